// A report as Markdown, for a pull request or a job summary. Each line opens with Vouch's own markup, never a user's text.

import type { Notice } from "../../../core/errors/notices.ts";
import { describeSize } from "../../../core/verdict/change-size.ts";
import { type Concern, messageOfConcern } from "../../../core/verdict/concern.ts";
import { describeTests } from "../../../core/verdict/run-result.ts";
import type { Requirement } from "../../../core/verdict/verdict.ts";
import { codeSpan, fenced, hostedText } from "../../../core/work/markdown-text.ts";
import { escapeControls } from "../../../util/text/escape.ts";
import { countFitting, joined } from "../../../util/text/text.ts";
import type { CheckRun } from "../../runner/check-run.ts";
import type { CheckReport } from "../check.ts";
import { diffLinesOf } from "./marks.ts";

interface Block {
  text: string;
  /** Lines of a file or of output, which are the first to go where room is short. */
  isListing?: boolean;
}

const CUT = "This report is cut to fit. `vouch check --format markdown` prints all of it.";

export function markdownReport(report: CheckReport, maxBytes = Number.POSITIVE_INFINITY): string {
  const { requirements, runs, concerns, cautions, notices, next } = report;
  const runOf = ({ name }: Requirement) => runs.find(({ check }) => check === name);
  const blocks = [
    { text: `## Vouch: ${report.verdict}` },
    { text: subjectOf(report) },
    ...notices.map((notice) => ({ text: noteOf(notice) })),
    ...section(
      "Checks",
      requirements.flatMap((check) => checkBlocks(check, runOf(check))),
    ),
    ...section("To review", concerns.filter(({ approved_by }) => approved_by === null).flatMap(concernBlocks)),
    ...section("Approved", concerns.filter(({ approved_by }) => approved_by !== null).flatMap(concernBlocks)),
    ...section(
      "Worth a look",
      cautions.map((caution) => ({ text: `${placeOf(caution)}: ${hostedText(caution.message)}` })),
    ),
    ...(next === null ? [] : [{ text: `Next: ${codeSpan(next)}` }]),
  ];
  return fitted(blocks, maxBytes).join("\n\n");
}

const section = (title: string, blocks: Block[]) => (blocks.length > 0 ? [{ text: `### ${title}` }, ...blocks] : []);

const noteOf = ({ message }: Notice) => `Note: ${hostedText(message)}`;

const listing = (lines: string[], language: string): Block[] =>
  lines.length > 0 ? [{ text: fenced(lines.join("\n"), language), isListing: true }] : [];

const placeOf = ({ path, line }: Pick<Concern, "path" | "line">) =>
  path === null ? "In the change" : `In ${codeSpan(line ? `${path}:${line}` : path)}`;

function subjectOf({ head, head_name, base, base_name, size: { files, added, removed } }: CheckReport): string {
  const named = (name: string, commit: string) =>
    joined([!commit.startsWith(name) && codeSpan(name), codeSpan(commit.slice(0, 12))], " at ");
  const subject = head_name === null ? "the working tree" : named(head_name, head);
  const size = describeSize({ files, added, removed });
  return `Judged ${subject} against ${named(base_name, base)}: ${size}.`;
}

function checkBlocks({ name, state, reason, notices }: Requirement, run: CheckRun | undefined): Block[] {
  // The reason of a pass only repeats its concerns.
  const finding = run?.outcome === "passed" ? run.tests && describeTests(run.tests) : reason;
  const failures = run?.tests?.failures ?? [];
  const unnamed = failures.length > 0 ? (run?.tests?.failed ?? 0) - failures.length : 0;
  const items = [
    ...failures.map((test) => `Failed: ${codeSpan(test)}`),
    ...(unnamed > 0 ? [`Failed: ${unnamed} more`] : []),
    ...(run?.hint ? [`Hint: ${hostedText(run.hint)}`] : []),
    ...notices.map(noteOf),
  ];
  const heading = joined([`**${state}** ${codeSpan(name)}`, finding && hostedText(finding)], ": ");
  return [
    { text: joined([heading, run && `(${codeSpan(run.command)})`], " ") },
    ...(items.length > 0 ? [{ text: items.map((item) => `- ${item}`).join("\n") }] : []),
    ...listing(run?.excerpt?.split("\n").map(escapeControls) ?? [], "text"),
  ];
}

function concernBlocks(concern: Concern): Block[] {
  const approval = concern.approved_by !== null && `(approved by ${codeSpan(concern.approved_by)})`;
  return [
    { text: joined([`${placeOf(concern)}:`, hostedText(messageOfConcern(concern)), approval], " ") },
    ...listing(diffLinesOf(concern), "diff"),
  ];
}

/** Leaves out whole blocks, so that no fence stays open: the listings that find no room, and then the end. */
function fitted(blocks: Block[], maxBytes: number): string[] {
  const bytesOf = (some: Block[]) => some.reduce((sum, { text }) => sum + Buffer.byteLength(text) + 2, 0);
  if (bytesOf(blocks) <= maxBytes) return blocks.map(({ text }) => text);
  const room = maxBytes - CUT.length;
  let spare = room - bytesOf(blocks.filter(({ isListing }) => !isListing));
  const kept: string[] = [];
  for (const block of blocks) {
    if (block.isListing && bytesOf([block]) > spare) continue;
    if (block.isListing) spare -= bytesOf([block]);
    kept.push(block.text);
  }
  const paragraphs = kept.map((text) => `${text}\n`);
  return [...kept.slice(0, countFitting(paragraphs, room)), CUT];
}
