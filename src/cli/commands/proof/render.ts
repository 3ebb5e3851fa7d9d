import type { Output } from "../../../app/operations.ts";
import type { CheckRun } from "../../../checkout/runner/check-run.ts";
import { formatDuration } from "../../../core/input/duration.ts";
import { planChangeText } from "../../../core/plan/passage.ts";
import { traitsOf } from "../../../core/verdict/kind-traits.ts";
import { describeTests } from "../../../core/verdict/run-result.ts";
import type { Requirement, RequirementState } from "../../../core/verdict/verdict.ts";
import type { Judgement } from "../../../ledger/proof/judge.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined } from "../../../util/text/text.ts";
import type { Colour } from "../../output/colours.ts";
import { localTime, paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { padded, widest } from "../../output/wrap.ts";
import { activityLines } from "./render-activity.ts";
import { cautionLines } from "./render-cautions.ts";
import { concernLines } from "./render-concerns.ts";
import { workLines } from "./render-findings.ts";
import { countsLine } from "./render-review-counts.ts";

const MARKS: Record<RequirementState, [string, Colour]> = {
  passed: ["✓", "green"],
  failed: ["✗", "red"],
  stale: ["~", "yellow"],
  missing: ["·", "yellow"],
  unavailable: ["!", "yellow"],
  "needs-review": ["?", "cyan"],
};

export function mark(state: RequirementState, { paint }: Screen): string {
  const [symbol, colour] = MARKS[state];
  return paint(colour, symbol);
}

/** `inDetail` adds the command and receipt behind each check, and more of the lines that need review. */
export function requirementLines(requirements: readonly Requirement[], screen: Screen, inDetail = false): string[] {
  if (requirements.length === 0) return ["  It has no checks or criteria, so nothing can verify it."];
  const width = widest(
    requirements.flatMap((requirement) => (traitsOf(requirement).hasLongName ? [] : requirement.name)),
  );
  return requirements.flatMap(({ name, state, reason, run, concerns, notices }) => {
    const source =
      run &&
      (inDetail ? `${shorten(run.command, 200, screen)}, ${run.id}` : state === "failed" && `vouch show ${run.id}`);
    const finding = state === "passed" && run?.tests && !run.tests.failed ? describeTests(run.tests) : state;
    const open = concerns.filter(({ approved_by }) => screen.full || approved_by === null);
    return [
      `  ${mark(state, screen)} ${joined([padded(name, width), joined([finding, reason && shorten(reason, 600, screen)], ": "), source && screen.paint("dim", `(${source})`)])}`,
      ...concernLines(open, screen, inDetail ? 60 : 12),
      ...notices.map(({ message }) => screen.paint("dim", `      ${message}`)),
    ];
  });
}

/** Says which checkout was judged, unless that is the one that the reader is in. */
export function basisLines({ judged: { from, place, at } }: Judgement, { paint, cwd }: Screen): string[] {
  if (
    !place ||
    from === "handoff" ||
    (from === "checkout" && `${cwd ?? process.cwd()}/`.startsWith(`${place.worktree}/`))
  )
    return [];
  const basis =
    from === "report"
      ? `As last reported from ${place.worktree} on ${place.machine}, ${localTime(at)}.`
      : `Judged in ${place.worktree}.`;
  return [paint("dim", `  ${basis} Add --here for this checkout.`)];
}

export function renderStatus(status: Output<"task_status">, screen: Screen): Rendering {
  const { paint } = screen;
  const { verdict, judged, not_covered, contract } = status;
  const reviews = status.review ? [`Reviews: ${countsLine(status.review)}`] : [];
  if (status.task === null && contract === null) return { lines: reviews, next: "vouch review status" };
  const state =
    judged.from === "handoff"
      ? `${status.status}, as handed off ${localTime(judged.at)}`
      : status.status !== "doing" && status.status;
  const planChange = status.plan && planChangeText(status.plan);
  const showsLimits = verdict === "verified" && not_covered.length > 0;
  return {
    lines: [
      joined([
        paint("bold", status.task ?? "Contract"),
        shorten(status.title ?? `${contract?.operation} in ${contract?.folder}`, 200, screen),
        paintVerdict(verdict, screen),
        state && paint("dim", `(${state})`),
      ]),
      ...(contract?.targets.length ? [`  Targets: ${shorten(contract.targets.join(", "), 600, screen)}`] : []),
      ...(status.read_only ? ["  This session is an inspection: no edits until the person asks for changes."] : []),
      ...(planChange ? indented(planChange) : []),
      ...requirementLines(status.requirements, screen),
      ...cautionLines(status.cautions, screen),
      ...workLines(status.work, status.requirements, screen),
      ...(showsLimits ? [paint("dim", `  Not covered: ${not_covered.join("; ")}.`)] : []),
      ...(status.task ? basisLines(status, screen) : []),
      ...activityLines(status.activity, screen),
      ...reviews,
    ],
    next: status.next,
  };
}

/** `room` is shared by the failing output of all runs, so that every check's own line still fits. */
export function runLines(runs: readonly CheckRun[], screen: Screen, room: number): string[] {
  const { paint } = screen;
  const width = widest(runs.map(({ check }) => check));
  const share = room / Math.max(1, runs.filter(({ excerpt }) => excerpt).length);
  return runs.flatMap((run) => {
    const { check, outcome, reused, duration_ms, excerpt, hint, id } = run;
    const pass = isUnread(run) ? "needs-review" : "passed";
    const state =
      outcome === "passed" ? pass : outcome === "void" ? "stale" : outcome === "unavailable" ? outcome : "failed";
    return [
      `${mark(state, screen)} ${joined([padded(check, width), findingOf(run), paint("dim", reused ? "reused, nothing changed" : formatDuration(duration_ms))])}`,
      ...(excerpt ? indented(shorten(excerpt, share, screen), "    ") : []),
      ...(excerpt && id ? [paint("dim", `  Whole log: vouch show ${id}`)] : []),
      ...(hint ? [`  ${hint}`] : []),
    ];
  });
}

const isUnread = ({ concerns }: CheckRun) => concerns.some(({ kind }) => kind === "unread-output");

function findingOf(run: CheckRun): string {
  const { outcome, reason, tests } = run;
  if (outcome === "void" || (outcome === "failed" && !tests?.failed)) return `${outcome}: ${reason}`;
  if (reason !== null) return reason;
  if (tests) return describeTests(tests);
  return isUnread(run) ? "exit status only" : "passed";
}

export function renderRun({ runs, requirements, cautions, next }: Output<"run_checks">, screen: Screen): Rendering {
  // These are not covered by the runs' own lines: checks that were not run, and passes that do not count yet.
  const unreported = requirements.filter(
    ({ name, state }) => state !== "passed" && !runs.some((run) => run.check === name && run.outcome !== "passed"),
  );
  const rest =
    unreported.length > 0
      ? requirementLines(
          unreported.map((requirement) => ({ ...requirement, notices: [] })),
          screen,
        )
      : [];
  // To run the tests before the first edit is good practice.
  const looks = cautions.filter(({ kind }) => kind !== "no-change");
  return {
    lines: [
      ...runLines(runs, screen, 5000),
      ...[...rest, ...cautionLines(looks, screen)].map((line) => line.replace("  ", "")),
    ],
    next,
  };
}
