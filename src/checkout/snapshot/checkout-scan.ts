import type { MeasuredCheck, RunInputs } from "../../core/measurement/measurement.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { git } from "../../system/git/git.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { declarationOf } from "../project/declaration.ts";
import { type Check, loadProject, type Project } from "../project/project.ts";
import { headOf } from "../repository/head.ts";
import type { Repository } from "../repository/repository.ts";
import { gitCheckout } from "../repository/repository.ts";
import { changesIn } from "../sessions/worktree-records.ts";
import { narrowToInputs } from "./check-inputs.ts";
import { type Scan, scan } from "./scan.ts";
import type { Snapshot } from "./snapshot.ts";
import { requireInputsMatch } from "./snapshot.ts";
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
    headOf(repository, env),
    git(["ls-files", "-z", "--stage"], { cwd: root, env }),
  ]);
  return { head: head ?? "unborn", index: sha256(entries), calls };
}

/** What a run of `check` would read now. */
export function inputsOf(
  { project, snapshot, repository, position }: CheckoutScan,
  check: Check,
): Pick<MeasuredCheck, "declaration" | "inputs"> & { source: Snapshot } {
  const declaration = declarationOf(project, check);
  const source = narrowToInputs({ snapshot, repository }, check);
  requireInputsMatch(source, check);
  return {
    declaration,
    source,
    inputs: { declaration: declaration?.version ?? "undeclared", source: source.version, ...position },
  };
}
