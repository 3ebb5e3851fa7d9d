// What can be said of a proposal from its files and from the ledger, without starting any of its code.

import { MUTATION_CHECK } from "../../core/task/task.ts";
import type { OpenAlteration } from "../../core/verdict/alteration.ts";
import { type Concern, uniqueConcerns } from "../../core/verdict/concern.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { type PassingRun, type WeakenedTests, weakenedTests } from "../change/change.ts";
import { declarationChange } from "../change/declared-checks.ts";
import { changedPathsOrModes } from "../content/content.ts";
import { type CheckJob, jobToGuard } from "../project/check-job.ts";
import { declarationOf } from "../project/declaration.ts";
import { undeclaredCheck } from "../project/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Proposal } from "./proposal.ts";

export function jobsOf(workspace: Workspace, { project, change }: Proposal): CheckJob[] {
  const { root } = change.repository;
  return project.checks.map((check) => jobToGuard(workspace, root, check));
}

/** Stands in where the base has no check, since the tests that the project has are guarded all the same. */
export function impliedJobs(workspace: Workspace, { change }: Proposal, jobs: readonly CheckJob[]): CheckJob[] {
  const { root } = change.repository;
  return jobs.length > 0 ? [] : [jobToGuard(workspace, root, undeclaredCheck("tests"))];
}

export async function concernsOf(
  { change, project, areDetected, fileCautions }: Proposal,
  job: CheckJob,
  open: readonly OpenAlteration[],
  run?: PassingRun,
): Promise<WeakenedTests> {
  const detected = areDetected ? declarationOf(project, job.check) : null;
  const declared = await declarationChange(change, job.check.name, open, detected);
  const weakened = await weakenedTests(change, job, open, run);
  return { ...weakened, concerns: [...declared.concerns, ...weakened.concerns, ...(await fileCautions()).concerns] };
}

/** Names the proposal's whole content. */
export function versionOf({ change: { base, content } }: Proposal): string {
  const files = changedPathsOrModes(base.content, content).map((path) => [path, content.get(path)?.id ?? null]);
  return fingerprint([base.commit, files]);
}

/** Fills in the approvals that the ledger has, if there is a ledger. */
export async function settled(proposal: Proposal, found: readonly Concern[]): Promise<Concern[]> {
  const { ledger } = proposal.change;
  const concerns = uniqueConcerns(found);
  if (!ledger || concerns.length === 0) return concerns;
  return (await ledger.call("settle_concerns", {}, { measured: { concerns, content: versionOf(proposal) } })).concerns;
}

/** Names what an approval would settle, so that a reviewer can approve what they read and nothing newer. */
export function reviewKeyOf(concerns: readonly Concern[]): string | null {
  const open = concerns.filter(({ approved_by }) => approved_by === null).map(({ id }) => id);
  return open.length > 0 ? fingerprint(open.sort()).slice(0, 12) : null;
}

/** The job under which the runs on a change's mutants are recorded. */
export const mutationJob = (workspace: Workspace, { change }: Proposal): CheckJob =>
  jobToGuard(workspace, change.repository.root, undeclaredCheck(MUTATION_CHECK));
