// The commands that keep tasks and GitHub issues in step.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { SPACE } from "../../command-spec/shared-flags.ts";
import { syncControls } from "./controls.ts";
import { renderConflicts, renderSynced } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  "sync github": command({
    operation: "sync_github",
    usage: "",
    example: "vouch sync github --label agents --dry-run",
    flags: {
      "--label NAME": "labels",
      "--issue NUMBER": "issues",
      "--task ID": "tasks",
      "--all": "all",
      "--drop ID": "drop",
      "--forget": "forget",
      "--repo REPO": "repo",
      "--user LOGIN=NAME": "users",
      "--retry": "retry",
      "-n, --dry-run": "dry_run",
      "-y, --yes": "yes",
      ...SPACE,
    },
    controls: syncControls,
    render: renderSynced,
    isYes: ({ needs_approval, items }) =>
      !needs_approval &&
      items.every(({ conflicts, left }) => conflicts.length === 0 && !left.some((one) => one.is_waiting)),
  }),
  "sync resolve": command({
    operation: "resolve_sync_conflict",
    usage: "ID",
    example: "vouch sync resolve T-1 --keep github",
    args: ["task"],
    flags: { "--keep SIDE": "keep", "--field NAME": "field" },
    render: renderConflicts,
  }),
};
