import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { runControls } from "../../command-spec/controls.ts";
import { MENTION, PAGING, PRIVATE, REASON, RESTRICTION, SPACE } from "../../command-spec/shared-flags.ts";
import { renderRun, renderStatus } from "../proof/render.ts";
import { renderDiff } from "../proof/render-diff.ts";
import { renderRecheck } from "../proof/render-recheck.ts";
import { renderInit, renderSetting, renderSettings } from "../settings/render.ts";
import { renderShown } from "../show/render.ts";
import { renderNoted } from "../talk/render.ts";
import { renderApproved, renderChange, renderDone, renderStarted } from "./render.ts";
import { renderList, renderReady } from "./render-lists.ts";

/** Reads "db::open op=add state=draft". */
function contractFlag(side: "provides" | "consumes") {
  const read = (item: string) => {
    const [name, ...rest] = item.split(/\s+(?=(?:op|state)=)/);
    return { name, side, ...Object.fromEntries(rest.map((part) => part.split("="))) };
  };
  return { field: "contracts", help: `An interface that it ${side}, as "NAME [op=add] [state=draft]"`, read } as const;
}

const TASK_FLAGS = {
  "-d, --description TEXT": "description",
  "-p, --priority N": "priority",
  "-l, --label NAME": "labels",
  "--check NAME": "checks",
  "--review GATE:PATH": "reviews",
  "--accept TEXT": "criteria",
  "--regression": "regression",
  "--definition NAME": "definition",
  "--after ID": "after",
  "--parent ID": "parent",
  "--assignee, --assign WHO": "assignee",
  "--provides ITEM": contractFlag("provides"),
  "--consumes ITEM": contractFlag("consumes"),
  ...RESTRICTION,
} as const;

const LABEL = { "-l, --label NAME": "labels" } as const;

function stop(
  status: "todo" | "blocked" | "failed" | "cancelled",
  said: string,
  summary: string,
  example: string,
): AnyCommand {
  return command({
    operation: "set_status",
    summary,
    usage: status === "todo" ? "[ID]" : "[ID] --reason TEXT",
    example,
    args: ["task"],
    flags: { ...REASON, ...MENTION },
    fixed: { status },
    render: renderChange(said),
  });
}

export const COMMANDS: Record<string, AnyCommand> = {
  add: command({
    operation: "create_task",
    usage: "TITLE",
    example: 'vouch add "Release it" --after T-1 --accept "The changelog is current"',
    args: ["title"],
    flags: { ...TASK_FLAGS, "--triage": "triage", ...SPACE },
    presets: { "--no-checks": { input: { checks: [] }, help: "Require no checks" } },
    render: renderChange("filed"),
  }),
  edit: command({
    operation: "update_task",
    usage: "[ID]",
    example: "vouch edit T-2 --priority 1 --label backend --drop-after T-1",
    args: ["task"],
    flags: {
      "--title TEXT": "title",
      ...TASK_FLAGS,
      "--co-claimant WHO": "co_claimants",
      "--drop-label NAME": "drop_labels",
      "--drop-check NAME": "drop_checks",
      "--drop-review GATE:PATH": "drop_reviews",
      "--drop-accept TEXT": "drop_criteria",
      "--drop-after ID": "drop_after",
      "--drop-contract ITEM": "drop_contracts",
    },
    presets: {
      "--drop-regression": {
        input: { regression: false },
        help: "No longer require tests that fail without the change",
      },
    },
    render: renderChange("edited"),
  }),
  list: command({
    operation: "list_tasks",
    usage: "",
    example: "vouch list --status doing,blocked --label backend",
    flags: {
      "--status STATUS": "status",
      "-a, --all": "all",
      "--archived": "archived",
      ...LABEL,
      "--assignee WHO": "assignee",
      "--holder WHO": "holder",
      "--parent ID": "parent",
      ...SPACE,
      ...PAGING,
    },
    render: renderList,
  }),
  ready: command({
    operation: "ready_tasks",
    usage: "",
    example: "vouch ready --limit 5",
    flags: { ...LABEL, ...SPACE, ...PAGING },
    render: renderReady,
  }),
  board: command({
    operation: "read",
    summary: "Sum up a space's tasks and people, then list what is open or just finished",
    usage: "",
    example: "vouch board --status open --limit 50",
    flags: { "--status STATUS": "status", "--assignee WHO": "assignee", ...SPACE, ...PAGING },
    fixed: { view: "board" },
    render: renderShown,
  }),
  show: command({
    operation: "read",
    usage: "[REF]",
    example: "vouch show T-1",
    args: ["id"],
    flags: {
      "--full": "full",
      "--here": "here",
      "--lines RANGE": "lines",
      "--at-version N": "version",
      "--view VIEW": "view",
      "--format FORMAT": "format",
      ...SPACE,
    },
    bytes: (shown) => (shown.type === "task" && shown.markdown ? Buffer.from(shown.markdown) : undefined),
    render: renderShown,
  }),
  note: command({
    operation: "add_task_note",
    usage: "TEXT",
    example: 'vouch note "We ship on Fridays" --kind decision --why "Support is staffed then"',
    args: ["body"],
    flags: {
      "--task ID": "task",
      "-k, --kind KIND": "kind",
      "--replaces REF": "replaces",
      ...MENTION,
      "--reply REF": "note_id",
      "--handled": "handled",
      ...SPACE,
      ...PRIVATE,
      ...RESTRICTION,
    },
    render: renderNoted,
  }),

  start: command({
    operation: "set_status",
    summary: "Claim a task. A reason overrides another's claim or an unfinished dependency",
    usage: "ID",
    example: "vouch start T-1",
    args: ["task"],
    flags: { ...REASON, ...MENTION },
    fixed: { status: "doing" },
    render: renderStarted,
  }),
  next: command({
    operation: "claim_next",
    usage: "",
    example: "vouch next --label backend",
    flags: { ...LABEL, ...SPACE },
    render: renderStarted,
  }),
  run: command({
    operation: "run_checks",
    usage: "[CHECK…] [-- COMMAND]",
    example: "vouch run smoke -- ./scripts/smoke.sh",
    args: ["checks"],
    rest: "command",
    // No check's name has a capital, so this is a task, as it would be after any other command.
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
  done: command({
    operation: "set_status",
    summary: "Hand a task off, with the verdict on this checkout",
    usage: "[ID] -m TEXT",
    example: 'vouch done -m "Discount is subtracted" --ref opens=pr#63 --not-checked "Refunds"',
    args: ["task"],
    flags: {
      "-m, --message TEXT": "handoff_notes",
      "--next, --mention WHO": "mentions",
      "--waive TEXT": "waive",
    },
    fixed: { status: "done" },
    render: renderDone,
  }),

  release: stop("todo", "released", "Let go of a task, so that another can take it", "vouch release"),
  block: stop(
    "blocked",
    "blocked",
    "Say that a task cannot go on, and why",
    'vouch block --reason "Needs the API key"',
  ),
  fail: stop("failed", "failed", "Give a task up as not achieved", 'vouch fail --reason "The vendor has no such API"'),
  cancel: stop(
    "cancelled",
    "cancelled",
    "Close a task that is no longer needed",
    'vouch cancel T-3 --reason "Covered by T-1"',
  ),
  archive: command({
    operation: "archive_task",
    usage: "ID",
    example: "vouch archive T-1",
    args: ["task"],
    flags: { "--undo": "undo" },
    render: (task, screen) => renderChange(task.archived ? "archived" : "restored")(task, screen),
  }),

  accept: command({
    operation: "accept_task",
    usage: "ID",
    example: "vouch accept T-2",
    args: ["task"],
    flags: REASON,
    render: renderChange("accepted"),
  }),
  decline: command({
    operation: "reject_task",
    usage: "ID --reason TEXT",
    example: 'vouch decline T-2 --reason "I have no access to billing"',
    args: ["task"],
    flags: REASON,
    render: renderChange("declined"),
  }),
  diff: command({
    operation: "diff_task",
    usage: "ID",
    example: "vouch diff T-1",
    args: ["task"],
    flags: { "--full": "full" },
    render: renderDiff,
  }),
  approve: command({
    operation: "approve_work",
    usage: "ID",
    example: "vouch approve T-1",
    args: ["task"],
    flags: { "-m, --message TEXT": "message", "--if-key KEY": "if_key" },
    render: renderApproved,
  }),
  recheck: command({
    operation: "recheck",
    usage: "[TASK]",
    example: "vouch recheck T-1 --clean",
    args: ["task"],
    controls: runControls,
    flags: { "--clean": "clean" },
    render: renderRecheck,
    isYes: ({ items }) => items.every(({ outcome }) => outcome === "holds"),
  }),
  reject: command({
    operation: "reject_handoff",
    usage: "ID --reason TEXT",
    example: 'vouch reject T-1 --reason "It rounds the wrong way"',
    args: ["task"],
    flags: REASON,
    render: renderChange("rejected and reopened"),
  }),

  init: command({
    operation: "init",
    usage: "",
    example: "vouch init",
    flags: { "--preset NAME": "preset" },
    render: renderInit,
  }),
  "config get": command({
    operation: "get_config",
    usage: "[KEY]",
    example: "vouch config get policy.lease",
    args: ["key"],
    render: renderSettings,
  }),
  "config set": command({
    operation: "set_config",
    usage: "KEY VALUE",
    example: "vouch config set gates.require_proof true",
    args: ["key", "value"],
    render: renderSetting,
  }),
};
