// Breaks a change's lines one at a time in a scratch copy, to find those that no test notices.

import { readFileSync, writeFileSync } from "node:fs";
import { formatDuration, MINUTE, parseDuration, SECOND } from "../../core/input/duration.ts";
import { type Caution, plainCaution } from "../../core/verdict/caution.ts";
import { linesIn } from "../../core/verdict/coverage.ts";
import type { Coverage, RunResult } from "../../core/verdict/run-evidence.ts";
import { plural } from "../../util/text/text.ts";
import { policyOf, underPolicy } from "../cautions/cautions.ts";
import { editedFiles } from "../cautions/new-lines.ts";
import type { Change } from "../change/change.ts";
import { contentBefore } from "../change/change.ts";
import { changedPaths } from "../content/content.ts";
import { withCoverage } from "../coverage/coverage.ts";
import type { CheckJob } from "../project/check-job.ts";
import { isPathToTest } from "../project/product-code.ts";
import type { CautionPolicy } from "../project/project.ts";
import { bytePath, diskPath } from "../snapshot/byte-paths.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";
import { isViable, type Mutant, mutantsOf } from "./mutants.ts";
import { byReach, cautionsOnUnreached } from "./reach.ts";

const DEFAULT_BUDGET = 2 * MINUTE;

/** A scratch copy that holds the change. */
export interface MutationPlace {
  root: string;
  run(job: CheckJob): Promise<RunResult>;
}

export interface MutationRequest {
  /** The checks that run tests. */
  jobs: readonly CheckJob[];
  budget: string | undefined;
  /** Whether a task requires it, so that what goes unnoticed or untried is a concern. */
  isRequired: boolean;
}

/** The command as a receipt shows it. */
export const shownForMutants = ({ jobs }: MutationRequest): string =>
  `${jobs.map(({ shown }) => shown).join("; ")}, on each mutant`;

export type MutationResult = Pick<RunResult, "outcome" | "reason" | "concerns" | "cautions" | "duration_ms">;

export async function mutate(change: Change, place: MutationPlace, request: MutationRequest): Promise<MutationResult> {
  const began = performance.now();
  const budget = parseDuration(request.budget ?? "") ?? DEFAULT_BUDGET;
  const ended = (outcome: RunResult["outcome"], reason: string) => ({
    outcome,
    reason,
    concerns: [],
    duration_ms: Math.round(performance.now() - began),
  });
  const mutants = await mutantsIn(change);
  if (mutants.length === 0) return ended("passed", "no changed line of source can be mutated");

  // A run that fails anyway would seem to notice every mutant.
  const jobs: CheckJob[] = [];
  const coverages: (Coverage | undefined)[] = [];
  let usual = 0;
  for (const job of request.jobs) {
    const { outcome, duration_ms, coverage } = await place.run(
      await withCoverage(job, contentBefore(change), change.content),
    );
    if (outcome === "interrupted") return ended(outcome, "the run was interrupted");
    if (outcome !== "passed")
      return ended(
        "unavailable",
        `the tests do not pass on a copy. Mend them, or give checks.${job.check.name} a \`setup\``,
      );
    // The copy is set up now, and a mutant may loop for ever.
    jobs.push({ ...job, check: { ...job.check, setup: null, timeoutMs: 3 * duration_ms + 5 * SECOND } });
    coverages.push(coverage);
    usual += duration_ms;
  }
  const { reached, unreached } = byReach(mutants, coverages);

  const deadline = performance.now() + budget;
  const unnoticed: Mutant[] = [];
  let [tried, untried] = [0, 0];
  for (const mutant of reached) {
    // One finding is enough for a line.
    if (unnoticed.some(({ path, line }) => path === mutant.path && line === mutant.line)) continue;
    const fate = performance.now() + usual > deadline ? "untried" : await tryMutant(mutant, place, jobs, deadline);
    if (fate === "interrupted") return ended(fate, "the run was interrupted");
    if (fate === "untried") untried++;
    else if (fate !== "not viable") tried++;
    if (fate === "unnoticed") unnoticed.push(mutant);
  }

  const found = unnoticed.map(
    ({ path, line, description }): Caution => ({
      kind: "unnoticed",
      path,
      line,
      message: `no test fails if ${description}`,
    }),
  );
  if (untried > 0)
    found.push(
      plainCaution(
        "unnoticed",
        `${plural(untried, "mutant")} did not fit into the budget of ${formatDuration(budget)}`,
      ),
    );
  const project = await policyOf(change);
  const policy: CautionPolicy = request.isRequired ? { ...project, raise: ["unnoticed"] } : project;
  found.push(...cautionsOnUnreached(unreached, policy));
  const neverRun = unreached.flatMap(({ missed }) => linesIn(missed)).length;
  const rest = neverRun > 0 ? `, and never ran ${plural(neverRun, "changed line")}` : "";
  return {
    ...ended("passed", `tests noticed ${tried - unnoticed.length} of ${plural(tried, "mutant")}${rest}`),
    ...underPolicy(change, policy, found),
  };
}

async function mutantsIn(change: Change): Promise<Mutant[]> {
  const [before, after] = [contentBefore(change), change.content];
  const isSource = (path: string) => isPathToTest(path) && after.get(path)?.mode !== FILE_MODES.link;
  const mutants: Mutant[] = [];
  for (const file of await editedFiles(before, after, changedPaths(before, after).filter(isSource)))
    mutants.push(...(await mutantsOf(file)));
  return mutants.sort((a, b) => a.rank - b.rank);
}

async function tryMutant(mutant: Mutant, { root, run }: MutationPlace, jobs: readonly CheckJob[], deadline: number) {
  const file = diskPath(root, bytePath(mutant.path));
  const original = readFileSync(file);
  if (!(await isViable(mutant, original.toString()))) return "not viable";
  writeFileSync(file, mutant.text());
  try {
    for (const job of jobs) {
      const timeoutMs = Math.min(job.check.timeoutMs, Math.max(1, deadline - performance.now()));
      const { outcome } = await run({ ...job, check: { ...job.check, timeoutMs } });
      if (outcome === "interrupted") return outcome;
      if (outcome === "unavailable" || (outcome === "timed-out" && timeoutMs < job.check.timeoutMs)) return "untried";
      if (outcome !== "passed") return "noticed";
    }
    return "unnoticed";
  } finally {
    writeFileSync(file, original);
  }
}
