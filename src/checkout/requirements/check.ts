// Measures what each check would read if it ran now, and the paths that checks rest on.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { MeasuredCheck, UnmeasuredCheck } from "../../core/measurement/measurement.ts";
import { MUTATION_CHECK } from "../../core/task/task.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { someOf } from "../../util/text/text.ts";
import { checkNamed } from "../project/project.ts";
import { headOf } from "../repository/head.ts";
import { gitDirOf } from "../repository/repository.ts";
import { installedVersion } from "../run-environment/installed-packages.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { inputsOf } from "../snapshot/checkout-scan.ts";
import { loadManifest } from "../snapshot/manifests.ts";
import { measurePaths } from "../snapshot/path-states.ts";
import { changesBetween } from "../snapshot/snapshot.ts";
import type { Measure } from "./interface.ts";

export const measure: Measure = async (scanned, plan) => {
  const { checks, paths, has_optional_mutants } = plan;
  const overridden = await overriddenFor(scanned, plan);
  const narrowed = checks.map(({ name }) => name).filter((name) => checkNamed(scanned.project, name).inputs.length > 0);
  return {
    checks: [
      ...checks.map(({ name, last_source }) => ({ ...measureCheck(scanned, name, last_source), overridden })),
      ...(has_optional_mutants ? [measureCheck(scanned, MUTATION_CHECK, null)] : []),
    ],
    paths: measurePaths(scanned.repository.root, paths),
    not_covered: narrowed.length > 0 ? [`files outside the inputs of ${someOf(narrowed)}`] : [],
  };
};

function measureCheck(scanned: CheckoutScan, name: string, since: string | null): MeasuredCheck | UnmeasuredCheck {
  const check = checkNamed(scanned.project, name);
  try {
    const { declaration, inputs, source } = inputsOf(scanned, check);
    const earlier = since !== null && since !== source.version && loadManifest(scanned.repository, since);
    const changes = earlier ? { since, ...changesBetween(earlier, source.manifest) } : null;
    const dependencies = since === null ? undefined : installedVersion(scanned.repository, name);
    return { name, declaration, inputs, dependencies, max_age_ms: check.maxAgeMs, changes };
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return { name, problem: error.message, fix: error.hint };
  }
}

/** Nothing can have been merged in while HEAD is where it was at the start, and then git need not be asked. */
async function overriddenFor(scanned: CheckoutScan, { baseline, checks, handed_off }: ProofPlan) {
  const { repository, env } = scanned;
  if (!baseline || handed_off || checks.every(({ last_source }) => last_source === null)) return undefined;
  const isMerging = existsSync(join(gitDirOf(repository.root), "MERGE_HEAD"));
  if (!isMerging && (await headOf(repository, env)) === baseline.base) return undefined;
  const { History } = await import("../base/base.ts");
  return new History(scanned).overridden(baseline);
}
