// Commands that judge a change, and approve what it puts up for review.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { runControls } from "../../command-spec/controls.ts";
import { renderApproved } from "../tasks/render.ts";
import { renderApprovedChange, renderApprovedHandoffs, renderCheck } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  check: command({
    operation: "check_change",
    usage: "[REF]",
    example: "vouch check --no-run",
    args: ["ref"],
    controls: runControls,
    flags: {
      "--base REF": "base",
      "--no-run": "no_run",
      "--format FORMAT": "format",
      "-f, --force": "force",
      "--mutate": "mutate",
      "--budget DURATION": "budget",
    },
    render: renderCheck,
    bytes: ({ report }) => (report === null ? undefined : Buffer.from(`${report}\n`)),
    isYes: ({ verdict }) => verdict === "verified",
  }),
  approve: command({
    operation: "approve_change",
    usage: "[ID…|BRANCH]",
    example: "vouch approve T-1",
    args: ["target", "others"],
    flags: { "-m, --message TEXT": "message", "--if-key KEY": "if_key", "--base REF": "base" },
    render(reply, screen) {
      if ("refused" in reply) return renderApprovedHandoffs(reply, screen);
      return "approved" in reply ? renderApprovedChange(reply, screen) : renderApproved(reply, screen);
    },
    isYes: (reply) => !("refused" in reply) || reply.refused.length === 0,
  }),
};
