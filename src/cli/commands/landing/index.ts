// The command that lands verified work.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { runControls } from "../../command-spec/controls.ts";
import { renderLanding } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  land: command({
    operation: "land",
    usage: "[ID|BRANCH…]",
    example: "vouch land --dry-run",
    args: ["targets"],
    controls: runControls,
    flags: {
      "--onto BRANCH": "onto",
      "-n, --dry-run": "dry_run",
      "--push": "push",
      "--method METHOD": "method",
      "--pull-request": "pull_request",
      "--waive REASON": "waive",
      "--watch": "watch",
      "-f, --force": "force",
    },
    render: renderLanding,
    isYes: ({ refused, waiting, broken }) => refused.length + waiting.length === 0 && broken === null,
  }),
};
