import { formatDuration } from "../../core/duration.ts";
import type { Requirement, RequirementState } from "../../core/verdict.ts";
import type { Judgement } from "../../ledger/proof/judge.ts";
import type { Output } from "../../vouch.ts";
import type { Rendering, Screen } from "../command.ts";
import { type Colour, indented } from "../terminal.ts";
import { joined, localTime, paintVerdict, shortened } from "./layout.ts";

const MARKS: Record<RequirementState, [string, Colour]> = {
  passed: ["✓", "green"],
  failed: ["✗", "red"],
  stale: ["~", "yellow"],
  missing: ["·", "yellow"],
  unavailable: ["!", "yellow"],
  "needs-review": ["?", "cyan"],
};

function mark(state: RequirementState, { paint }: Screen): string {
  const [symbol, colour] = MARKS[state];
  return paint(colour, symbol);
}

const widest = (names: string[]) => Math.max(0, ...names.map((name) => name.length));

/** `withRuns` adds the command and receipt behind each check. */
export function requirementLines(requirements: readonly Requirement[], screen: Screen, withRuns = false): string[] {
  if (requirements.length === 0) return ["  It has no checks or criteria, so nothing can verify it."];
  const width = widest(requirements.map(({ name }) => name));
  return requirements.map(({ name, state, reason, run }) => {
    const source =
      run &&
      (withRuns ? `${shortened(run.command, 200, screen)}, ${run.id}` : state === "failed" && `vouch show ${run.id}`);
    const finding = joined([state, reason && shortened(reason, 600, screen)], ": ");
    return `  ${mark(state, screen)} ${joined([name.padEnd(width), finding, source && screen.paint("dim", `(${source})`)])}`;
  });
}

/** Says what the verdict rests on, unless that is simply the folder that the reader is in. */
export function basisLines({ judged: { from, place, at } }: Judgement, { paint }: Screen): string[] {
  if (!place || from === "handoff" || (from === "checkout" && `${process.cwd()}/`.startsWith(`${place.worktree}/`)))
    return [];
  const basis =
    from === "report"
      ? `As last reported from ${place.worktree} on ${place.machine}, ${localTime(at)}.`
      : `Judged in ${place.worktree}.`;
  return [paint("dim", `  ${basis} Add --here for this checkout.`)];
}

export function renderStatus(status: Output<"task_status">, screen: Screen): Rendering {
  const { paint } = screen;
  const { verdict, judged, not_covered } = status;
  const standing =
    judged.from === "handoff"
      ? `${status.status}, as handed off ${localTime(judged.at)}`
      : status.status !== "doing" && status.status;
  const showsLimits = verdict === "verified" && not_covered.length > 0;
  return {
    lines: [
      joined([
        paint("bold", status.task),
        shortened(status.title, 200, screen),
        paintVerdict(verdict, screen),
        standing && paint("dim", `(${standing})`),
      ]),
      ...requirementLines(status.requirements, screen),
      ...(showsLimits ? [paint("dim", `  Not covered: ${not_covered.join("; ")}.`)] : []),
      ...basisLines(status, screen),
    ],
    next: status.next,
  };
}

export function renderRun({ runs, requirements, next }: Output<"run_checks">, screen: Screen): Rendering {
  const { paint } = screen;
  const width = widest(runs.map(({ check }) => check));
  // The room for failing output is shared, so that every check keeps its line.
  const room = 5000 / Math.max(1, runs.filter(({ excerpt }) => excerpt).length);
  const lines = runs.flatMap(({ check, outcome, reason, reused, duration_ms, excerpt, hint, id }) => {
    const state = outcome === "passed" ? "passed" : outcome === "void" ? "stale" : "failed";
    const finding =
      outcome === "passed" ? "passed" : outcome === "failed" || outcome === "void" ? `${outcome}: ${reason}` : reason;
    return [
      `${mark(state, screen)} ${joined([check.padEnd(width), finding, paint("dim", reused ? "reused, nothing changed" : formatDuration(duration_ms))])}`,
      ...(excerpt ? indented(shortened(excerpt, room, screen), "    ") : []),
      ...(excerpt && id ? [paint("dim", `  Whole log: vouch show ${id}`)] : []),
      ...(hint ? [`  ${hint}`] : []),
    ];
  });
  // What the runs' own lines do not tell: checks that were not run, and passes that do not count.
  const untold = requirements.filter(
    ({ name, state }) => state !== "passed" && !runs.some((run) => run.check === name && run.outcome !== "passed"),
  );
  return {
    lines: [...lines, ...(untold.length > 0 ? requirementLines(untold, screen).map((line) => line.slice(2)) : [])],
    next,
  };
}
