import { traitsOf } from "../../../core/verdict/kind-traits.ts";
import type { Requirement } from "../../../core/verdict/verdict.ts";
import type { Feedback, Finding } from "../../../core/work/work-summary.ts";
import type { Colour } from "../../output/colours.ts";
import { type Screen, shorten } from "../../output/output.ts";

const SHOWN = 8;

const OUTCOME_COLOURS: Record<string, Colour> = {
  discrepancies: "red",
  disagreements: "red",
  findings: "red",
  "invalid-assessment": "red",
  unverified: "yellow",
};

export const paintOutcome = (outcome: string, { paint }: Screen): string =>
  paint(OUTCOME_COLOURS[outcome] ?? "green", outcome);

/** Lists the first few findings, each with the edits that would fix it. */
export function findingLines(findings: readonly Finding[], total: number, screen: Screen, limit = SHOWN): string[] {
  const { paint } = screen;
  const shown = screen.full ? findings : findings.slice(0, limit);
  const lines = shown.flatMap(({ id, path, status, message, edits }) => [
    `  ${status === "discrepancy" ? paint("red", "✗") : paint("yellow", "~")} ${id === path ? "" : `${id}  `}${shorten(message, 300, screen)}`,
    ...(edits ? [paint("dim", `      mend with: ${JSON.stringify(edits)}`)] : []),
  ]);
  return total > shown.length ? [...lines, paint("dim", `  and ${total - shown.length} more`)] : lines;
}

export function feedbackLines(
  { findings, findingsTotal, notices }: Feedback,
  screen: Screen,
  limit?: number,
): string[] {
  return [
    ...findingLines(findings, findingsTotal, screen, limit),
    ...notices.map((notice) => screen.paint("dim", `  ${notice}`)),
  ];
}

/**
 * Shows the work's findings in `status`, `show` and `done`. A lone finding is skipped if a requirement's line has it.
 */
export function workLines(work: Feedback | null, requirements: readonly Requirement[], screen: Screen): string[] {
  const isRequired = requirements.some((requirement) => traitsOf(requirement).restsOn === "work");
  if (!work || (isRequired && work.findingsTotal < 2)) return [];
  const heading = `  Work at revision ${work.checkedRevision}: ${paintOutcome(work.outcome, screen)}${isRequired ? "" : " (advisory)"}`;
  const notices = work.findingsTotal === 0 && work.outcome === "unverified" ? work.notices : [];
  return [heading, ...feedbackLines({ ...work, notices }, screen, 5).map((line) => `  ${line}`)];
}
