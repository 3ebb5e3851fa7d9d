import { VouchError } from "../../core/errors/errors.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { MeasuredCheck, Measurement, RunInputs, UnmeasuredCheck } from "../../core/verdict/measurement.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { ProofPlan } from "../../ledger/proof/plan.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { git, headOf } from "../../system/git/git.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { someOf } from "../../util/text/text.ts";
import { declarationOf } from "../project/declaration.ts";
import { type Check, checkNamed, loadProject, type Project } from "../project/project.ts";
import { gitCheckout, type Repository } from "../repository/repository.ts";
import { machineName } from "../sessions/machine.ts";
import { changesIn } from "../sessions/worktree-records.ts";
import { loadManifest } from "../snapshot/manifests.ts";
import { type Scan, scan } from "../snapshot/scan.ts";
import { changesBetween, narrow, requireInputsMatch, type Snapshot } from "../snapshot/snapshot.ts";
import { measurePaths } from "./paths.ts";

/** A checkout at one moment. */
export interface CheckoutScan extends Scan {
  repository: Repository;
  project: Project;
  env: Environment;
  /** What strict binding adds to the content, where it was asked for. */
  position: Pick<RunInputs, "head" | "index" | "calls">;
}

export async function scanCheckout(
  repository: Repository,
  env: Environment,
  withPosition: boolean,
  project = loadProject(repository.root),
): Promise<CheckoutScan> {
  const [position, scanned] = await Promise.all([
    withPosition ? positionOf(repository, env) : {},
    scan(repository, project.outputs, env),
  ]);
  return { ...scanned, repository, project, env, position };
}

async function positionOf(repository: Repository, env: Environment): Promise<CheckoutScan["position"]> {
  const { root } = repository;
  const calls = changesIn(gitCheckout(repository));
  // What the index holds, not its file, which git rewrites whenever it refreshes timestamps.
  const [head, entries] = await Promise.all([
    headOf({ cwd: root, env }),
    git(["ls-files", "-z", "--stage"], { cwd: root, env }),
  ]);
  return { head: head ?? "unborn", index: sha256(entries), calls };
}

/** What a run of `check` would read now. */
export function inputsOf(
  { project, snapshot, position }: CheckoutScan,
  check: Check,
): Pick<MeasuredCheck, "declaration" | "inputs"> & { source: Snapshot } {
  const declaration = declarationOf(project, check);
  const source = narrow(snapshot, check);
  requireInputsMatch(source, check);
  return {
    declaration,
    source,
    inputs: { declaration: declaration?.version ?? "undeclared", source: source.version, ...position },
  };
}

/** The status of a task on content that has just been looked at. */
export async function statusOn(ledger: LedgerClient, task: string, seen: CheckoutScan): Promise<Reply<TaskStatusView>> {
  const plan = await ledger.call("proof_plan", { task });
  return ledger.call("task_status", { task }, { measured: await measure(seen, plan) });
}

export async function measure(seen: CheckoutScan, plan: ProofPlan): Promise<Measurement> {
  const { checks, paths, scope, outputs } = plan;
  const hasTerms = scope !== null || outputs.length > 0;
  const narrowed = checks
    .filter(({ name }) => checkNamed(seen.project, name).inputs.length > 0)
    .map(({ name }) => name);
  return {
    place: { machine: machineName(seen.env), worktree: seen.repository.root },
    checks: checks.map(({ name, last_source }) => measureCheck(seen, name, last_source)),
    paths: measurePaths(seen.repository.root, paths),
    ...(hasTerms && (await (await import("./terms.ts")).measureTerms(seen, plan))),
    ...(plan.reviews.length > 0 && {
      reviews: await (await import("../../doc-review/task-reviews/task-reviews.ts")).measureReviews(seen, plan),
    }),
    not_covered: [
      "ignored files, caches and outputs",
      "installed tools and dependencies",
      "the environment",
      ...(narrowed.length > 0 ? [`files outside the inputs of ${someOf(narrowed)}`] : []),
      ...(seen.skipped.length > 0 ? [someOf(seen.skipped)] : []),
    ],
  };
}

function measureCheck(seen: CheckoutScan, name: string, since: string | null): MeasuredCheck | UnmeasuredCheck {
  const check = checkNamed(seen.project, name);
  try {
    const { declaration, inputs, source } = inputsOf(seen, check);
    const earlier = since !== null && since !== source.version && loadManifest(seen.repository, since);
    const changes = earlier ? { since, ...changesBetween(earlier, source.manifest) } : null;
    return { name, declaration, inputs, max_age_ms: check.maxAgeMs, changes };
  } catch (error) {
    return unmeasured(name, error);
  }
}

function unmeasured(name: string, error: unknown): UnmeasuredCheck {
  if (error instanceof VouchError) return { name, problem: error.message, fix: error.hint };
  throw error;
}

/** For a reader who did not ask for a judgement, or cannot mend the checkout: trouble makes its checks unavailable. */
export function measureNothing(
  { repository: { root }, env }: Pick<CheckoutScan, "repository" | "env">,
  { checks, paths }: ProofPlan,
  error: unknown,
): Measurement {
  if (!(error instanceof VouchError)) throw error;
  return {
    place: { machine: machineName(env), worktree: root },
    checks: checks.map(({ name }) => unmeasured(name, error)),
    paths: measurePaths(root, paths),
    not_covered: [],
  };
}
