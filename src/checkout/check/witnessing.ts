// A runner's part in `vouch check`: it reports its result for the handoffs in the change, and learns what is approved on them.

import type { Notice } from "../../core/errors/notices.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { ApprovalsOfChange } from "../../ledger/runner/approvals-of-change.ts";
import { declarationOf } from "../project/declaration.ts";
import { describeChange, recordWitness, witnessedChecks } from "../witness/witness.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Proposal } from "./proposal.ts";

export interface Witnessing {
  record(requirements: readonly Requirement[]): Promise<Notice>;
  approvals(concerns: Concern[]): Promise<ApprovalsOfChange>;
}

export async function witnessing(workspace: Workspace, { change, project, revisions }: Proposal): Promise<Witnessing> {
  const of = await describeChange(change, revisions.head);
  function versionOf(name: string): string | null {
    const check = project.checks.find((declared) => declared.name === name);
    return (check && declarationOf(project, check)?.version) ?? null;
  }
  return {
    record: (requirements) =>
      recordWitness(workspace, { commit: revisions.head, checks: witnessedChecks(requirements, versionOf), of }),
    approvals: async (concerns) =>
      concerns.length === 0
        ? { concerns, tasks: [] }
        : workspace.ledger.call("approvals_of_change", {}, { measured: { concerns, of } }),
  };
}
