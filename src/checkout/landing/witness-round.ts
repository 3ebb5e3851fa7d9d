// A runner's part in a landing: what passed together, and what failed by itself, is recorded for each task.

import type { Notice } from "../../core/errors/notices.ts";
import { recordWitness, witnessedChecks } from "../witness/witness.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Candidate } from "./assembly/candidate.ts";
import type { Round } from "./round.ts";

const handoffsOf = (candidates: readonly Candidate[]) => ({
  handoffs: candidates.flatMap(({ subject }) => (subject ? { task: subject.task, handoff: subject.handoff } : [])),
});

/** `commit` is the one that has what passed. */
export async function witnessRound(
  workspace: Workspace,
  { passing, trial, refused }: Round,
  commit: string,
): Promise<Notice[]> {
  // A clash with other work is no failure of the task's own.
  for (const { candidate, obstacle } of refused.filter(
    ({ obstacle }) => obstacle.kind === "failure" && obstacle.with.length === 0,
  )) {
    const run = { id: obstacle.run, command: "vouch land", duration_ms: null, tests: null };
    const check = {
      name: "its landing",
      declaration: null,
      passed: false,
      reason: `it ${obstacle.reason}`,
      run,
      concerns: [],
    };
    await recordWitness(workspace, { commit: candidate.head, checks: [check], of: handoffsOf([candidate]) });
  }
  if (!trial || passing.length === 0) return [];
  // The landing has settled every concern, or these would not have passed.
  const checks = witnessedChecks(trial.requirements).map((check) => ({ ...check, concerns: [] }));
  return [await recordWitness(workspace, { commit, checks, of: handoffsOf(passing) })];
}
