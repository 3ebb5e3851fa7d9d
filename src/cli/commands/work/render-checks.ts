import type { Output } from "../../../app/operations.ts";
import type { Comparison } from "../../../ledger/work/packets/assess.ts";
import type { Position } from "../../../ledger/work/work-context/work-context.ts";
import { joined, plural } from "../../../util/text/text.ts";
import { type Rendering, type Screen, shorten } from "../../output/output.ts";
import { feedbackLines, findingLines, paintOutcome } from "../proof/render-findings.ts";
import { workHeading } from "./render.ts";

const LISTED = 20;

export function verdictLine(reply: Position & { outcome: string; reused: boolean }, screen: Screen): string {
  return joined([
    workHeading(reply, screen),
    paintOutcome(reply.outcome, screen),
    reply.reused && screen.paint("dim", "(receipt reused)"),
  ]);
}

const nextAfter = ({ task, feedback }: Output<"work_check" | "artifact_check">) =>
  feedback.findingsTotal > 0 || feedback.outcome === "unverified" ? `vouch work ${task}` : `vouch status ${task}`;

export function renderRecordCheck(reply: Output<"work_check">, screen: Screen): Rendering {
  const matching = reply.report.checks.filter(({ status }) => status === "matches");
  const lines = matching.map(
    ({ id, field, op, actual, expected }) =>
      `  ${screen.paint("green", "✓")} ${id}  ${shorten(`${field} is ${JSON.stringify(actual)}, ${op} ${JSON.stringify(expected)}`, 200, screen)}`,
  );
  return {
    lines: [verdictLine(reply, screen), ...feedbackLines(reply.feedback, screen, LISTED), ...lines],
    next: nextAfter(reply),
  };
}

export function renderArtifactCheck(reply: Output<"artifact_check">, screen: Screen): Rendering {
  const { checks, coverage, audit } = reply.report;
  const count = (status: string) => checks.filter((check) => check.status === status).length;
  const summary = [
    checks.length > 0 && `${count("matches")} of ${plural(checks.length - count("inactive"), "active rule")} match`,
    coverage.complete !== null && `coverage ${coverage.complete ? "complete" : "incomplete"}`,
    audit && `audit ${audit.outcome}`,
  ].filter(Boolean);
  return {
    lines: [
      verdictLine(reply, screen),
      ...(summary.length > 0 ? [`  ${summary.join("; ")}`] : []),
      ...feedbackLines(reply.feedback, screen, LISTED),
    ],
    next: nextAfter(reply),
  };
}

export function renderAudit(reply: Output<"artifact_audit">, screen: Screen): Rendering {
  const { target, quotations, requirements, findings } = reply;
  const summary = [
    `${target.name}, SHA-256 ${target.sha256.slice(0, 12)}`,
    quotations.length > 0 &&
      `${quotations.filter(({ status }) => status === "authentic").length} of ${plural(quotations.length, "quotation")} authentic`,
    `${requirements.filter(({ status }) => status === "supported").length} of ${plural(requirements.length, "requirement")} supported`,
  ];
  const unlabelled = findings.map((finding) => ({ ...finding, id: finding.path }));
  return {
    lines: [
      verdictLine(reply, screen),
      `  ${joined(summary, "; ")}`,
      ...findingLines(unlabelled, findings.length, screen, LISTED),
    ],
  };
}

const MARKS = {
  agrees: ["green", "✓"],
  disagrees: ["red", "✗"],
  unverified: ["yellow", "~"],
  "invalid-answer": ["red", "!"],
} as const;

export function comparisonLine({ id, status, message, overlappingContribution }: Comparison, screen: Screen): string {
  const [colour, mark] = MARKS[status];
  return joined([
    `  ${screen.paint(colour, mark)} ${id}`,
    message,
    overlappingContribution && screen.paint("dim", "(you have edited this part)"),
  ]);
}

export function renderAssessment(reply: Output<"artifact_assess">, screen: Screen): Rendering {
  const lines = reply.report.comparisons.map((comparison) => comparisonLine(comparison, screen));
  return { lines: [verdictLine(reply, screen), ...lines], next: `vouch work ${reply.task}` };
}

export function renderCalculation({ result, fraction }: Output<"calc">): Rendering {
  return { lines: [fraction === null ? result : `${result}  (rounded; exactly ${fraction})`] };
}
