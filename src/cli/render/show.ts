import { formatDuration } from "../../core/duration.ts";
import { LIMITS } from "../../core/limits.ts";
import { describeResult } from "../../core/run-result.ts";
import { isHandedOff } from "../../core/task.ts";
import { countFitting, plural, someOf } from "../../core/text.ts";
import type { RunView } from "../../ledger/proof/runs.ts";
import type { TaskStory } from "../../ledger/read.ts";
import type { Handoff } from "../../ledger/tasks/handoff-record.ts";
import type { Output } from "../../vouch.ts";
import type { Rendering, Screen } from "../command.ts";
import { indented } from "../terminal.ts";
import { columns, joined, localTime, paintVerdict, shortened } from "./layout.ts";
import { basisLines, requirementLines } from "./proof.ts";
import { storyLines } from "./story.ts";

const LONG_TEXT = 6000;
const TASK_TEXT = 1500;

export function renderShown(shown: Output<"read">, screen: Screen): Rendering {
  if (shown.kind === "task") return renderTask(shown, screen);
  if (shown.kind === "run") return renderRunLog(shown, screen);
  const heading = `${screen.paint("bold", shown.id)} on ${shown.task}, by ${shown.by}, ${localTime(shown.at)}`;
  const isCut = !screen.full && shown.body.length > LONG_TEXT;
  return {
    lines: [heading, ...indented(shortened(shown.body, LONG_TEXT, screen))],
    next: isCut ? `vouch show ${shown.id} --full` : `vouch show ${shown.task}`,
  };
}

function renderRunLog(run: RunView, { paint, full }: Screen): Rendering {
  const ending = run.result
    ? `${describeResult(run.result) ?? "passed"}, ${formatDuration(run.result.duration_ms)}`
    : "not finished";
  const heading = [
    `${paint("bold", run.id)}  ${run.check} ${run.task ? `on ${run.task}` : "in a recheck"}, by ${run.by}, ${localTime(run.at)}: ${ending}`,
    `$ ${run.command}`,
  ];
  const log = indented(run.log);
  const start = full ? 0 : log.length - countFitting(log.toReversed(), LONG_TEXT);
  const cut = start > 0 ? [paint("dim", `… ${plural(start, "earlier line")}: vouch show ${run.id} --full`)] : [];
  return { lines: [...heading, ...cut, ...log.slice(start)], next: run.task && `vouch status ${run.task}` };
}

/** Label and value, for each value that there is. */
function facts(rows: [string, string | false | null | undefined][], { paint }: Screen): string[] {
  const present = rows.flatMap(([label, value]) => (value ? [[`  ${label}`, value]] : []));
  return columns(present, (cell, column) => (column === 0 ? paint("dim", cell) : cell));
}

function renderTask(task: TaskStory, screen: Screen): Rendering {
  const { paint, full } = screen;
  const few = (items: string[]) => someOf(items, items.length, full ? items.length : 10);
  const section = (title: string, lines: string[]) => (lines.length > 0 ? ["", paint("bold", title), ...lines] : []);
  const subtasks = task.subtasks.map(({ id, status, title }) => [`  ${id}`, status, shortened(title, 80, screen)]);
  const lines = [
    joined([paint("bold", task.id), task.title, paintVerdict(task.verdict, screen)]),
    ...facts(
      [
        [
          "status",
          joined(
            [joined([task.status, task.regressed && "regressed", task.archived && "archived"], ", "), task.reason],
            ": ",
          ),
        ],
        ["priority", `P${task.priority}`],
        ["holder", task.holder && joined([task.holder, ...task.co_claimants], ", ")],
        ["assignee", task.assignee && `${task.assignee}${task.accepted ? " (accepted)" : ""}`],
        ["labels", few(task.labels)],
        ["parent", task.parent],
        ["after", few(task.after.map((id) => (task.waits_on.includes(id) ? `${id} (not done)` : id)))],
        ["blocks", few(task.blocks)],
      ],
      screen,
    ),
    ...(task.description ? ["", ...indented(shortened(task.description, TASK_TEXT, screen))] : []),
    ...section("Requirements", [...requirementLines(task.requirements, screen, true), ...basisLines(task, screen)]),
    ...section(`Subtasks (${subtasks.length})`, columns(full ? subtasks : subtasks.slice(0, 10))),
    ...section(
      isHandedOff(task.status) ? "Handoff" : "Earlier handoff",
      task.handoff ? handoffLines(task.handoff, screen) : [],
    ),
  ];
  // The story takes the room that is left, and loses its oldest lines first.
  const story = storyLines(task.story, screen);
  const told = full
    ? story.length
    : countFitting(story.toReversed(), LIMITS.replyBytes - Buffer.byteLength(lines.join("\n")));
  lines.push(...section("Story", story.slice(story.length - told)));
  const isCut =
    !task.complete || told < story.length || subtasks.length > 10 || lines.some((line) => line.includes("…"));
  return { lines, more: !full && isCut ? `All of it: vouch show ${task.id} --full` : undefined, next: task.next };
}

function handoffLines(handoff: Handoff, screen: Screen): string[] {
  const { code, review, waiver } = handoff;
  const list = (items: string[]) => shortened(items.join("; "), 400, screen);
  const short = (id: string) => id.slice(0, 12);
  return [
    ...indented(shortened(handoff.what, TASK_TEXT, screen)),
    ...facts(
      [
        ["by", `${handoff.by}, ${localTime(handoff.at)}, ${handoff.verdict} then`],
        ["waived", waiver && `by ${waiver.by}: ${waiver.reason}`],
        ["refs", list(handoff.refs.map(({ verb, link_or_id }) => `${verb} ${link_or_id}`))],
        ["checked", list(handoff.checked)],
        ["not checked", list(handoff.not_checked)],
        ["remaining", list(handoff.remaining)],
        ["next", list(handoff.next)],
        [
          "code",
          code &&
            joined(
              [
                code.branch ?? "no branch",
                code.base && `on ${short(code.base)}`,
                `tree ${short(code.tree)}`,
                `in ${code.worktree}`,
              ],
              ", ",
            ),
        ],
        [
          "changed",
          code &&
            someOf(
              code.changes.map(({ path }) => path),
              code.changes_total,
              screen.full ? code.changes.length : 5,
            ),
        ],
        ["too big to keep", code && someOf(code.omitted)],
        [
          "review",
          review &&
            joined([`${review.decision} by ${review.by}${review.own_work ? " (own work)" : ""}`, review.message], ": "),
        ],
      ],
      screen,
    ),
  ];
}
