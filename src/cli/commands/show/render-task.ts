import { LIMITS } from "../../../core/input/limits.ts";
import { placeText, planChangeText } from "../../../core/plan/passage.ts";
import { HIDDEN_TASK, isHandedOff } from "../../../core/task/task.ts";
import { refText } from "../../../core/task/trail.ts";
import { cautionsOfRuns } from "../../../core/verdict/caution.ts";
import type { TaskStory } from "../../../ledger/read/read-task.ts";
import type { Handoff } from "../../../ledger/tasks/handoff-record.ts";
import { indented } from "../../../util/text/escape.ts";
import { countFitting, joined, someOf } from "../../../util/text/text.ts";
import { originText } from "../../../wording/origin-text.ts";
import { changedSourceText, waitingTexts } from "../../../wording/task-warnings.ts";
import { landedText, readersOf, termRows } from "../../../wording/wording.ts";
import {
  columns,
  facts,
  localTime,
  paintVerdict,
  type Rendering,
  type Screen,
  section,
  shorten,
} from "../../output/output.ts";
import { basisLines, requirementLines } from "../proof/render.ts";
import { cautionLines } from "../proof/render-cautions.ts";
import { workLines } from "../proof/render-findings.ts";
import { refusalLines, remarkLines } from "../proof/render-refusal.ts";
import { valueLines } from "../proof/render-values.ts";
import { storyLines } from "./render-story.ts";

const TASK_TEXT = 1500;

export function renderTask(task: TaskStory, screen: Screen): Rendering {
  const { paint, full } = screen;
  const { plan } = task;
  const planChange = plan && planChangeText(plan);
  const few = (items: string[]) => someOf(items, items.length, full ? items.length : 10);
  const subtasks = task.subtasks.map(({ id, status, title }) => [`  ${id}`, status, shorten(title, 80, screen)]);
  const fields = (task.origin?.fields ?? []).map(({ name, value }): [string, string] => [
    shorten(name, 30, screen),
    shorten(value.replaceAll("\n", " "), 80, screen),
  ]);
  const lines = [
    joined([paint("bold", task.id), task.title, paintVerdict(task.verdict, screen)]),
    ...facts(
      [
        [
          "status",
          joined(
            [
              joined([task.status, task.regressed && "regressed", task.archived && "archived"], ", "),
              task.reason ?? task.not_admitted_because,
            ],
            ": ",
          ),
        ],
        ["landed", landedText(task)],
        ["priority", `P${task.priority}`],
        ["holder", task.holder && joined([task.holder, ...task.co_claimants], ", ")],
        ["assignee", task.assignee && `${task.assignee}${task.accepted ? " (accepted)" : ""}`],
        ["definition", task.definition && `${task.definition}: ${shorten(task.terms?.purpose ?? "", 200, screen)}`],
        ...(task.terms ? termRows(task.terms) : []),
        ["labels", few(task.labels)],
        ["parent", task.parent],
        ["after", few(task.after.map((id) => (task.waits_on.includes(id) ? `${id} (not done)` : id)))],
        ["waits on", task.waits_on_hidden && HIDDEN_TASK],
        ["blocks", few(task.blocks)],
        ...(["provides", "consumes"] as const).map((side): [string, string] => [
          side,
          few(
            task.contracts
              .filter((item) => item.side === side)
              .map(({ name, op, state }) => joined([name, (op ?? state) && `(${joined([op, state], ", ")})`], " ")),
          ),
        ]),
        ["rests on", few(task.sources.map(({ id, status }) => (status === "current" ? id : `${id} (${status})`)))],
        ["origin", task.origin && originText(task.origin)],
        [
          "lines",
          plan && plan.change !== "gone" && `${placeText(plan)}${plan.compared ? "" : " (when last imported)"}`,
        ],
        ["issue", task.issue],
        ["space", task.space !== "main" && task.space],
        ["readers", readersOf(task)],
        ["brief", task.brief_withheld && "shown once you start it"],
      ],
      screen,
    ),
    ...(task.description ? ["", ...indented(shorten(task.description, TASK_TEXT, screen))] : []),
    ...section(
      "Waits on a failure",
      waitingTexts(task).flatMap((text) => indented(text)),
      screen,
    ),
    ...section(
      "Changed sources",
      task.changed_sources.slice(0, full ? undefined : 10).map((source) => `  ${changedSourceText(source)}`),
      screen,
    ),
    ...section("Changed plan", planChange ? indented(planChange) : [], screen),
    ...section("Sent back", task.landing_refusal ? refusalLines(task.landing_refusal, screen) : [], screen),
    ...section(`Other fields (${fields.length})`, facts(full ? fields : fields.slice(0, 10), screen), screen),
    ...section(
      "Requirements",
      [
        ...requirementLines(task.requirements, screen, true),
        ...cautionLines(
          [...cautionsOfRuns(task.requirements), ...task.cautions.filter(({ kind }) => kind === "model-finding")],
          screen,
        ),
        ...task.stale_findings.slice(0, full ? undefined : 5).map((text) => `  ! ${shorten(text, 300, screen)}`),
        ...workLines(task.work, task.requirements, screen),
        ...basisLines(task, screen),
      ],
      screen,
    ),
    ...section("Values", valueLines(task.values.slice(0, full ? undefined : 10), screen), screen),
    ...section(`Subtasks (${subtasks.length})`, columns(full ? subtasks : subtasks.slice(0, 10)), screen),
    ...section(
      isHandedOff(task.status) ? "Handoff" : "Earlier handoff",
      task.handoff ? handoffLines(task.handoff, task.id, screen) : [],
      screen,
    ),
  ];
  // The story gets the room that is left, and loses its oldest lines first.
  const story = storyLines(task.story, screen);
  const fitting = full
    ? story.length
    : countFitting(story.toReversed(), LIMITS.replyBytes - Buffer.byteLength(lines.join("\n")));
  lines.push(...section("Story", story.slice(story.length - fitting), screen));
  const isCut =
    !task.complete ||
    fitting < story.length ||
    Math.max(subtasks.length, fields.length, task.changed_sources.length, task.values.length) > 10 ||
    lines.some((line) => line.includes("…"));
  return { lines, more: !full && isCut ? `All of it: vouch show ${task.id} --full` : undefined, next: task.next };
}

function handoffLines(handoff: Handoff, task: string, screen: Screen): string[] {
  const { code, review, waiver } = handoff;
  const list = (items: string[]) => shorten(items.join("; "), 400, screen);
  const short = (id: string) => id.slice(0, 12);
  return [
    ...indented(shorten(handoff.what, TASK_TEXT, screen)),
    ...facts(
      [
        ["by", `${handoff.by}, ${localTime(handoff.at)}, ${handoff.verdict} then`],
        ["waived", waiver && `by ${waiver.by}: ${waiver.reason}`],
        ["refs", list(handoff.refs.map(refText))],
        ["checked", list(handoff.checked)],
        ["not checked", list(handoff.not_checked)],
        ["remaining", list(handoff.remaining)],
        ["amended", handoff.amended_by && `by ${handoff.amended_by}`],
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
        ["lines", code && code.changes_total > 0 ? `vouch diff ${task}` : null],
        ["too big to keep", code && someOf(code.omitted)],
        [
          "review",
          review &&
            joined([`${review.decision} by ${review.by}${review.own_work ? " (own work)" : ""}`, review.message], ": "),
        ],
      ],
      screen,
    ),
    ...remarkLines(review?.remarks ?? [], task, 2500, screen),
  ];
}
