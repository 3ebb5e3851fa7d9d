import type { Output } from "../../../app/operations.ts";
import { type Rendering, type Screen, shorten } from "../../output/output.ts";
import { comparisonLine, verdictLine } from "./render-checks.ts";

const attribution = ({ report }: Output<"artifact_review_fresh" | "prose_review_fresh">, { paint }: Screen) =>
  paint("dim", `The opinion of ${report.model}. It proves and approves nothing.`);

function groundsLines(grounds: { reason: string; citations: { ref: string; quote: string }[] }, screen: Screen) {
  const citations = grounds.citations.map(({ ref, quote }) => `${ref}: "${shorten(quote, 200, screen)}"`);
  return [shorten(grounds.reason, 400, screen), ...citations].map((line) => `      ${line}`);
}

export function renderFreshAssessment(reply: Output<"artifact_review_fresh">, screen: Screen): Rendering {
  const { comparisons, answers, unavailable } = reply.report;
  const lines = comparisons.flatMap((comparison) => [
    // The model answered and has edited nothing, so the caller's own edits are irrelevant.
    comparisonLine({ ...comparison, overlappingContribution: false }, screen),
    ...answers
      .filter(({ id }) => id === comparison.id && comparison.status !== "agrees")
      .flatMap((answer) => groundsLines(answer, screen)),
  ]);
  return {
    lines: [verdictLine(reply, screen), ...lines, ...unavailable.map((ref) => `  Not read: ${ref} (unavailable)`)],
    more: attribution(reply, screen),
    next: `vouch work ${reply.task}`,
  };
}

export function renderProseReview(reply: Output<"prose_review_fresh">, screen: Screen): Rendering {
  const { findings, limitations, unavailableReasons } = reply.report;
  const mark = { contradicted: screen.paint("red", "✗"), unverified: screen.paint("yellow", "~") };
  return {
    lines: [
      verdictLine(reply, screen),
      ...findings.flatMap((finding) => [
        `  ${mark[finding.status]} "${shorten(finding.quote, 200, screen)}"`,
        ...groundsLines(finding, screen),
      ]),
      ...Object.entries(unavailableReasons).map(([ref, why]) => `  Not read: ${ref} (${why})`),
      ...limitations.map((limitation) => `  Limitation: ${shorten(limitation, 300, screen)}`),
    ],
    more: attribution(reply, screen),
  };
}
