// Commands that run checks and show what they prove.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { runControls } from "../../command-spec/controls.ts";
import { renderRun, renderStatus } from "./render.ts";
import { renderBlame } from "./render-blame.ts";
import { renderDiff } from "./render-diff.ts";
import { renderRecheck } from "./render-recheck.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  run: command({
    operation: "run_checks",
    usage: "[CHECK…] [-- COMMAND]",
    example: "vouch run smoke -- ./scripts/smoke.sh",
    args: ["checks"],
    rest: "command",
    // A check's name has no capital, so `T-7` must be a task, as it is after any other command.
    complete({ checks, task }) {
      const [first = "", ...others] = checks ?? [];
      return task === undefined && /^T-\d+$/.test(first)
        ? { task: first, checks: others.length > 0 ? others : undefined }
        : {};
    },
    controls: runControls,
    flags: {
      "--check NAME": "checks",
      "--task ID": "task",
      "-f, --force": "force",
      "--against-start": "against_start",
      "--mutate": "mutate",
      "--budget DURATION": "budget",
    },
    render: renderRun,
    isYes: ({ passed }) => passed,
  }),
  status: command({
    operation: "task_status",
    usage: "[ID]",
    example: "vouch status T-1 --here",
    args: ["task"],
    flags: { "--here": "here", "--review": "review" },
    render: renderStatus,
    isYes: ({ verdict, task, contract }) => verdict === "verified" || (task ?? contract) === null,
  }),
  diff: command({
    operation: "diff_task",
    usage: "ID",
    example: "vouch diff T-1",
    args: ["task"],
    flags: { "--full": "full" },
    render: renderDiff,
  }),
  recheck: command({
    operation: "recheck",
    usage: "[TASK]",
    example: "vouch recheck T-1 --clean",
    args: ["task"],
    controls: runControls,
    flags: { "--clean": "clean" },
    render: renderRecheck,
    isYes: ({ items, failures }) =>
      items.every(({ outcome }) => outcome === "holds") && failures.every(({ cause }) => cause === "flaky"),
  }),
  blame: command({
    operation: "blame",
    usage: "PATH[:LINE]|COMMIT",
    example: "vouch blame src/price.js:1",
    args: ["target"],
    render: renderBlame,
  }),
};
