import * as z from "zod/mini";
import type { ContractFacts } from "../../core/measurement/task-facts.ts";
import { VERIFICATION_CHECK } from "../../core/task/contract.ts";
import { insert } from "../../store/store.ts";
import { defineOperation, requireMeasured } from "../context/context.ts";
import { ownContract, type Terms } from "../evidence/session-contract.ts";
import { ownClaims } from "../tasks/claims.ts";
import { defaultChecks, withPins } from "../tasks/pinned-checks.ts";

export const implyContract = defineOperation({
  summary: "Hold a session that has changed files, with neither task nor contract, to the project's checks",
  effect: "write",
  input: () => z.strictObject({}),
  async handler(context, _, measured: ContractFacts | undefined): Promise<{ ref: string | null }> {
    const { machine, worktree, folder, declared = [], own_commits = [] } = requireMeasured(measured);
    const { db, caller, session, now } = context;
    const own = await ownContract(context);
    if (session.mode === "read-only" || (own && !own.is_implied) || (await ownClaims(context)).length > 0)
      return { ref: null };
    const checks = defaultChecks({ declared }) ?? [VERIFICATION_CHECK];
    const pins = withPins({ pins: [], started_at: now }, checks, { declared });
    const terms = JSON.stringify({
      folder,
      checks,
      targets: [],
      pins,
      baseline: null,
      is_implied: true,
      own_commits,
    } satisfies Terms);
    if (own) {
      // The base may have moved, and its checks with it.
      await db.updateTable("session_contracts").set({ terms }).where("id", "=", own.id).execute();
      return { ref: own.ref };
    }
    const holder = { session_id: session.id, subagent: caller.subagent, machine, worktree };
    await insert(db, "session_contracts", { ...holder, operation: "code", terms, bound_at: now });
    return { ref: (await ownContract(context))?.ref ?? null };
  },
});
