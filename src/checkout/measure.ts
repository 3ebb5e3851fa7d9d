import { hostname } from "node:os";
import { VouchError } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import type { MeasuredCheck, Measurement, RunInputs, UnmeasuredCheck } from "../core/measurement.ts";
import { someOf } from "../core/text.ts";
import type { ProofPlan } from "../ledger/proof/status.ts";
import { type Environment, git, headOf } from "./git.ts";
import type { Repository } from "./locate.ts";
import { type Check, checkNamed, loadProject, type Project } from "./project/config.ts";
import { declarationOf } from "./project/declaration.ts";
import { loadManifest } from "./snapshot/manifests.ts";
import { type Scan, scan } from "./snapshot/scan.ts";
import { changesBetween, narrow, requireInputsMatch, type Snapshot } from "./snapshot/snapshot.ts";

/** A checkout at one moment. */
export interface Look extends Scan {
  repository: Repository;
  project: Project;
  env: Environment;
  /** The versions of HEAD and the index, where they were asked for. */
  position: Pick<RunInputs, "head" | "index">;
}

export async function look(
  repository: Repository,
  env: Environment,
  withPosition: boolean,
  project = loadProject(repository.root),
): Promise<Look> {
  const [position, scanned] = await Promise.all([
    withPosition ? positionOf(repository, env) : {},
    scan(repository, project.outputs, env),
  ]);
  return { ...scanned, repository, project, env, position };
}

async function positionOf({ root }: Repository, env: Environment): Promise<Look["position"]> {
  // What the index holds, not its file, which git rewrites whenever it refreshes timestamps.
  const [head, entries] = await Promise.all([
    headOf({ cwd: root, env }),
    git(["ls-files", "-z", "--stage"], { cwd: root, env }),
  ]);
  return { head: head ?? "unborn", index: sha256(entries) };
}

/** What a run of `check` would read now. */
export function inputsOf(
  { project, snapshot, position }: Look,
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

export function measure(seen: Look, checks: ProofPlan["checks"]): Measurement {
  const narrowed = checks
    .filter(({ name }) => checkNamed(seen.project, name).inputs.length > 0)
    .map(({ name }) => name);
  return {
    place: { machine: hostname(), worktree: seen.repository.root },
    checks: checks.map(({ name, last_source }) => measureCheck(seen, name, last_source)),
    not_covered: [
      "ignored files, caches and outputs",
      "installed tools and dependencies",
      "the environment",
      ...(narrowed.length > 0 ? [`files outside the inputs of ${someOf(narrowed)}`] : []),
      ...(seen.skipped.length > 0 ? [someOf(seen.skipped)] : []),
    ],
  };
}

function measureCheck(seen: Look, name: string, since: string | null): MeasuredCheck | UnmeasuredCheck {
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
export function measureNothing({ root }: Repository, checks: ProofPlan["checks"], error: unknown): Measurement {
  return {
    place: { machine: hostname(), worktree: root },
    checks: checks.map(({ name }) => unmeasured(name, error)),
    not_covered: [],
  };
}
