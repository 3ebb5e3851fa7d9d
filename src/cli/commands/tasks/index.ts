// Commands that file, list, claim, hand off and review tasks.

import { VouchError } from "../../../core/errors/errors.ts";
import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { MENTION, PAGING, REASON, RESTRICTION, SPACE } from "../../command-spec/shared-flags.ts";
import { renderChange, renderDone, renderStarted } from "./render.ts";
import { renderList, renderReady } from "./render-lists.ts";

const REMARK = {
  field: "remarks",
  help: "A remark on a line, as PATH:LINE: TEXT. For a line that was removed, write its old number as -LINE",
  read(value: string) {
    const [, path, minus, line, message] = /^(.+?):(-?)(\d+):(.*)$/s.exec(value) ?? [];
    if (path !== undefined) return { path, line: Number(line), side: minus ? "old" : "new", message };
    const hint = 'For example: --remark "src/price.js:12: This rounds the wrong way"';
    throw new VouchError("invalid_input", "A remark begins with its file and line.", hint);
  },
} as const;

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
  "--mutate": "mutation",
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
    flags: { ...REASON, ...MENTION, "--if-updated-at TIME": "if_updated_at" },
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
      "--if-updated-at TIME": "if_updated_at",
    },
    presets: {
      "--drop-mutate": { input: { mutation: false }, help: "No longer require tests that notice broken lines" },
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
  reject: command({
    operation: "reject_handoff",
    usage: "ID --reason TEXT",
    example: 'vouch reject T-1 --reason "It rounds the wrong way"',
    args: ["task"],
    flags: { ...REASON, "--remark REMARK": REMARK, "--if-key KEY": "if_key" },
    render: renderChange("rejected and reopened"),
  }),
};
