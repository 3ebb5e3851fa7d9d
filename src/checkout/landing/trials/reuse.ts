// Decides whether an earlier run on the same content can stand for a landing's own.

import { HOUR } from "../../../core/input/duration.ts";
import { isSelfContained } from "../../base/ignored-files.ts";
import type { Proposal } from "../../check/proposal.ts";
import { concernsOfRun, type StoredRun } from "../../check/proposal-runs.ts";
import type { Candidate } from "../assembly/candidate.ts";

export interface Trying {
  base: string;
  head: string;
  members: readonly Candidate[];
  /** The commits from `base` to `head`: one more for each member. */
  stages: readonly string[];
  /** Which earlier runs on the same content will do. */
  reuses: "all" | "passes" | "none";
}

/** Whatever made a check fail may have been mended since, without a change of any file. */
const FAILURES_LAST = HOUR;

export async function willDo(
  stored: StoredRun,
  { base, members, reuses }: Trying,
  proposal: Proposal,
): Promise<boolean> {
  const { id, result, age_ms } = stored;
  if (result.outcome !== "passed") {
    // A new handoff of the same content asks for another try.
    const oldest = Math.min(FAILURES_LAST, ...members.map(({ subject }) => subject?.age_ms ?? FAILURES_LAST));
    return reuses === "all" && result.outcome === "failed" && age_ms < oldest;
  }
  if (reuses === "none" || members.length === 0) return reuses !== "none";
  // What only a run can show was found against that run's base.
  if (result.base?.commit !== base && (result.base === undefined || concernsOfRun(result).length > 0)) return false;
  if (result.in_copy) return true;
  const { change, project } = proposal;
  const code = members.find(({ requirements }) => requirements.some(({ run }) => run?.id === id))?.subject?.code;
  return code
    ? code.self_contained === true
    : isSelfContained(project.outputs, { cwd: change.repository.root, env: change.env });
}
