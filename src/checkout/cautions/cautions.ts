// Finds the reasons to look at a change, and turns those that the project has raised into concerns.

import { VouchError } from "../../core/errors/errors.ts";
import { type Caution, plainCaution, withinLimit } from "../../core/verdict/caution.ts";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import { untestedCautions } from "../../core/verdict/coverage.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import { cacheFolder } from "../../system/environment/environment.ts";
import { secretMask } from "../../system/environment/secrets.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { clip, someOf, unique } from "../../util/text/text.ts";
import type { Change } from "../change/change.ts";
import { contentBefore } from "../change/change.ts";
import { projectIn } from "../change/declared-checks.ts";
import { heldToMinimum } from "../coverage/minimum.ts";
import type { CheckJob } from "../project/check-job.ts";
import type { CautionPolicy } from "../project/project.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import { cautionsInFiles } from "./file-cautions.ts";

export interface Cautions {
  cautions: Caution[];
  /** The cautions that the project has raised. */
  concerns: Concern[];
}

const knownPolicies = new WeakMap<Change, Promise<CautionPolicy>>();

export function policyOf(change: Change): Promise<CautionPolicy> {
  const policy = knownPolicies.get(change) ?? strictestPolicy(change);
  knownPolicies.set(change, policy);
  return policy;
}

/** The stricter of the base's rules and the change's own, so that no change excuses itself. */
async function strictestPolicy({ base, start, content }: Change): Promise<CautionPolicy> {
  const policies: CautionPolicy[] = [];
  const versions = new Map([base?.content, start, content].map((files) => [files?.get(PROJECT_FILE)?.id, files]));
  for (const files of versions.values()) {
    const project = await (files && projectIn(files).catch(unlessInvalid));
    if (project) policies.push(project.cautions);
  }
  return {
    raise: unique(policies.flatMap(({ raise }) => raise)),
    sensitive: unique(policies.flatMap(({ sensitive }) => sensitive)),
    minCoverage: Math.max(0, ...policies.map(({ minCoverage }) => minCoverage)),
  };
}

const unlessInvalid = (error: unknown) => (error instanceof VouchError ? null : Promise.reject(error));

/** What the files show. `wantsSource` says that a change of tests alone would fall short of what was asked. */
export async function fileCautions(change: Change, wantsSource: boolean): Promise<Cautions> {
  const policy = await policyOf(change);
  const found = await cautionsInFiles(
    contentBefore(change),
    change.content,
    { policy, wantsSource },
    cacheFolder(change.env),
  );
  return underPolicy(change, policy, found);
}

/** What a passing run shows. `coverage` is the run's own, with what the project asks of it. */
export async function runCautions(
  change: Change,
  job: CheckJob,
  { tests, coverage: taken }: RunResult,
): Promise<Cautions & Pick<RunResult, "coverage">> {
  const policy = await policyOf(change);
  const retried = tests?.retried && `in ${job.check.name}, these passed only on a retry: ${someOf(tests.retried)}`;
  const { cautions, concerns } = underPolicy(change, policy, [
    ...(retried ? [plainCaution("retried", retried)] : []),
    ...(taken ? untestedCautions(taken) : []),
  ]);
  const held = await heldToMinimum(job, taken, policy.minCoverage, {
    before: contentBefore(change),
    after: change.content,
  });
  const coverage = held.coverage && { ...held.coverage, ...(change.start && { since_start: true as const }) };
  return { cautions, concerns: [...concerns, ...held.concerns], coverage };
}

export function underPolicy(
  { env, repository, content }: Change,
  { raise }: CautionPolicy,
  found: readonly Caution[],
): Cautions {
  const { mask } = secretMask(env, repository.root);
  const shown = found.map((caution) => ({ ...caution, message: clip(mask(caution.message), 300) }));
  const asConcern = ({ kind, path, line, message }: Caution): Concern => {
    // An approval holds for the file as it is.
    const id = fingerprint([kind, path, message.toWellFormed(), content.get(path ?? "")?.id ?? null]);
    return { ...plainConcern("caution", id, message), path, line, raised: kind };
  };
  const isRaised = ({ kind }: Caution) => raise.includes(kind);
  return {
    cautions: withinLimit(shown.filter((caution) => !isRaised(caution))),
    concerns: withinLimit(shown.filter(isRaised)).map(asConcern),
  };
}
