import { isHandedOff } from "../../core/task/task.ts";
import { refText } from "../../core/task/trail.ts";
import { cautionsOfRuns, describeCaution } from "../../core/verdict/caution.ts";
import { describeConcern } from "../../core/verdict/concern.ts";
import { describeTests } from "../../core/verdict/run-result.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { blockQuote, hostedText, inline } from "../../core/work/markdown-text.ts";
import { joined, someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { sourceOf } from "../evidence/runs.ts";
import type { Handoff } from "../tasks/handoff-record.ts";
import type { TaskStory } from "./read-task.ts";

/** Like `pullRequestText`, and it knows which of the runs since the handoff were on the handoff's own content. */
export async function describeForPullRequest(context: Context, task: TaskStory): Promise<string> {
  const onOwnContent: string[] = [];
  for (const requirement of laterRequirements(task))
    if (requirement.run && (await sourceOf(context, requirement)) === task.handoff?.code?.snapshot)
      onOwnContent.push(requirement.run.id);
  return pullRequestText(task, onOwnContent);
}

const handoffOf = (task: TaskStory) => (isHandedOff(task.status) ? task.handoff : null);

const atHandoff = (task: TaskStory, { kind, name }: Requirement) =>
  handoffOf(task)?.requirements.find((then) => then.kind === kind && then.name === name);

/** Those that a run since the handoff has decided. */
const laterRequirements = (task: TaskStory) =>
  task.requirements.filter((now) => handoffOf(task) && now.run && now.run.id !== atHandoff(task, now)?.run?.id);

/**
 * A task's evidence in Markdown. It names no machine or folder, and what the holder claims stands apart from what was
 * measured. It names the handoff's tree, so of later runs it counts only the tests of those in `onOwnContent`.
 */
export function pullRequestText(task: TaskStory, onOwnContent: readonly string[] = []): string {
  const handoff = handoffOf(task);
  const later = laterRequirements(task).filter(({ run }) => !onOwnContent.includes(run?.id ?? ""));
  const shownBy = (now: Requirement) => (later.includes(now) ? shownLater(now, atHandoff(task, now)) : evidenceOf(now));
  const blocks = [
    `## ${hostedText(task.title)}`,
    standingOf(task, handoff),
    task.description && blockQuote(task.description, hostedText),
    "### Evidence",
    task.requirements.length > 0
      ? tableOf(task.requirements, shownBy)
      : "It has no checks or criteria, so nothing can verify it.",
    list([
      ...task.requirements.flatMap(concernsOf),
      ...cautionsOfRuns(task.requirements).map((caution) => `Caution: ${hostedText(describeCaution(caution))}`),
    ]),
    list([
      ...(handoff ? recordOf(handoff) : []),
      task.not_covered.length > 0 && `Not covered: ${hostedText(task.not_covered.join("; "))}`,
    ]),
    ...(handoff ? claimsOf(handoff) : []),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

const list = (items: (string | false | null)[]) => items.flatMap((item) => (item ? `- ${item}` : [])).join("\n");

const timeOf = (iso: string) => `${iso.slice(0, 16).replace("T", " ")} UTC`;

/** Text with markup goes in code tags and is escaped there, since a backslash escapes nothing between backticks. */
const code = (text: string) => (/^[\w ./:=@,+-]+$/.test(text) ? `\`${text}\`` : `<code>${inline(text)}</code>`);

function standingOf({ id, verdict, status, regressed, judged }: TaskStory, handoff: Handoff | null): string {
  const is = `${id} is **${verdict}**${regressed ? ", and has regressed" : ""}.`;
  if (!handoff) return `${is} It is ${status} and not handed off; this is as of ${timeOf(judged.at)}.`;
  const then = handoff.verdict === verdict ? "" : `, ${handoff.verdict} then`;
  return `${is} Handed off by ${hostedText(handoff.by)}, ${timeOf(handoff.at)}${then}.`;
}

/** A bar ends a cell even in a code span, so it is taken out of the words that become one. */
const cell = (text: string) => text.split("|").map(hostedText).join("\\|");

function evidenceOf({ state, reason, run }: Requirement): string {
  const counts = state === "passed" && run?.tests && describeTests(run.tests);
  return joined([run && code(run.command), counts, reason && cell(reason)], ": ");
}

function shownLater({ state, run }: Requirement, then: Requirement | undefined): string {
  const failures = run?.tests?.failures.length ? ` (${cell(someOf(run.tests.failures))})` : "";
  const since = `A recheck on other content ${run?.passed ? "passed" : state === "failed" ? "failed" : "gave no result"}${failures}`;
  return then
    ? `${since}. At the handoff: ${evidenceOf({ ...then, state: then.run?.passed ? "passed" : then.state })}`
    : since;
}

function tableOf(requirements: Requirement[], shownBy: (requirement: Requirement) => string): string {
  const rows = requirements.map((requirement) => [cell(requirement.name), requirement.state, shownBy(requirement)]);
  return [["Requirement", "State", "Shown by"], ["---", "---", "---"], ...rows]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

function concernsOf({ name, concerns }: Requirement): string[] {
  return concerns.flatMap((concern) => {
    const standing = concern.approved_by === null ? "**To review**" : `Approved by ${hostedText(concern.approved_by)}`;
    return concern.kind === "criterion"
      ? []
      : `${standing}, for ${hostedText(name)}: ${hostedText(describeConcern(concern))}`;
  });
}

function recordOf({ code: content, waiver, review }: Handoff): (string | false | null)[] {
  const paths = content?.changes.map(({ path }) => code(path)) ?? [];
  return [
    waiver && `**Proof waived** by ${hostedText(waiver.by)}: ${hostedText(waiver.reason)}`,
    review &&
      joined(
        [
          `Review: ${review.decision} by ${hostedText(review.by)}${review.own_work ? " (own work)" : ""}`,
          review.message && hostedText(review.message),
        ],
        ": ",
      ),
    content &&
      joined(
        [
          `Content: tree ${code(content.tree.slice(0, 12))}`,
          content.base && `on ${code(content.base.slice(0, 12))}`,
          content.branch && `in ${code(content.branch)}`,
        ],
        " ",
      ),
    content && paths.length > 0 && `Changed: ${someOf(paths, content.changes_total, 20)}`,
  ];
}

function claimsOf({ what, refs, checked, not_checked, remaining }: Handoff): string[] {
  const labelled = (label: string, items: string[]) => items.map((item) => `${label}: ${hostedText(item)}`);
  return [
    "### In the holder's words",
    blockQuote(what, hostedText),
    list([
      ...labelled("Checked", checked),
      ...labelled("Not checked", not_checked),
      ...labelled("Remaining", remaining),
      ...labelled("See", refs.map(refText)),
    ]),
  ];
}
