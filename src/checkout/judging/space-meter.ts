import { setTimeout as sleep } from "node:timers/promises";
import { VouchError } from "../../core/errors/errors.ts";
import { MODEL_CALL_LEASE } from "../../core/model-call/model-call.ts";
import { type Budget, NO_USAGE, type Usage } from "../../core/model-call/spend.ts";
import { isPriced } from "../../models/cost.ts";
import type { Admission, Meter } from "../../models/models.ts";
import type { Profile } from "../../models/profile-schema.ts";
import { type Attempt, isCutOff } from "../../models/question.ts";
import type { Workspace } from "../workspace/workspace.ts";

const WAIT = 500;

export interface SpaceMeter extends Meter {
  /** With `parts`, the call gets at least that part of what is left of the budget. `held` is what it got. */
  admit(profile: Profile, estimate: Usage, parts?: number): Promise<Admission & { held: Budget | null }>;
}

/** Holds calls to a space's monthly budget, and records each in the ledger. Without `space`, it is the caller's own. */
export function spaceMeter({ ledger, signal }: Workspace, purpose: string, space?: string): SpaceMeter {
  const unrecorded = new Set<number | undefined>();

  async function record({ name }: Profile, attempt: Attempt, call: number | undefined): Promise<void> {
    const { outcome, usage } = attempt;
    const tokens = (count: number | null) => count && Math.round(count);
    const counted = { input_tokens: tokens(usage.input_tokens), output_tokens: tokens(usage.output_tokens) };
    const measured = { ...usage, ...counted, outcome };
    unrecorded.delete(call);
    const input = { space, purpose, profile: name, call, is_cut_off: isCutOff(attempt) };
    await ledger.call("record_model_call", input, { measured });
  }

  return {
    record,
    async admit(profile, estimate, parts) {
      const input = { space, purpose, profile: profile.name, is_priced: isPriced(profile), parts };
      for (let waited = 0; waited < profile.timeout_ms; waited += WAIT) {
        const { call, held } = await ledger.call("admit_model_call", input, { measured: estimate });
        if (call !== null) {
          unrecorded.add(call);
          const renew = () => ledger.call("renew_model_call", { call }).catch(() => {});
          const renewal = held ? setInterval(renew, MODEL_CALL_LEASE / 4).unref() : undefined;
          const release = async () => {
            clearInterval(renewal);
            if (unrecorded.has(call))
              await record(profile, { outcome: "failed", text: "", usage: NO_USAGE }, call).catch(() => {});
          };
          return { call, held, release };
        }
        await sleep(WAIT, undefined, { signal }).catch(() => {
          throw new VouchError("interrupted", "The call was interrupted before it began.", "Ask again.");
        });
      }
      const message = "Calls that are under way may need all that is left of the budget for models.";
      throw new VouchError("over_budget", message, "Ask again when they have ended. See: vouch review spend");
    },
  };
}
