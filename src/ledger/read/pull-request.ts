import { isHandedOff } from "../../core/task/task.ts";
import { refText } from "../../core/task/trail.ts";
import { cautionsOfRuns, describeCaution } from "../../core/verdict/caution.ts";
import { describeConcern } from "../../core/verdict/concern.ts";
import { describeTests } from "../../core/verdict/run-result.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { blockQuote, hostedText, inline } from "../../core/work/markdown-text.ts";
import { joined, someOf } from "../../util/text/text.ts";
import type { Handoff } from "../tasks/handoff-record.ts";
import type { TaskStory } from "./read-task.ts";

/** A task's evidence in Markdown. It names no machine or folder, and what the holder claims stands apart from what was measured. */
export function pullRequestText(task: TaskStory): string {
  const handoff = isHandedOff(task.status) ? task.handoff : null;
  const blocks = [
    `## ${hostedText(task.title)}`,
    standingOf(task, handoff),
    task.description && blockQuote(task.description, hostedText),
    "### Evidence",
    task.requirements.length > 0
      ? tableOf(task.requirements)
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

function tableOf(requirements: Requirement[]): string {
  const rows = requirements.map(({ name, state, reason, run }) => {
    const counts = state === "passed" && run?.tests && describeTests(run.tests);
    return [cell(name), state, joined([run && code(run.command), counts, reason && cell(reason)], ": ")];
  });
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
