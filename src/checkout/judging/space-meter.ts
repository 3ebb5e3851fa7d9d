import { HARNESSES } from "../../harnesses/index.ts";
import type { Meter } from "../../models/models.ts";
import type { Profile } from "../../models/profile-schema.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Whether the cost of a call is sure to be known. */
const isPriced = (profile: Profile) =>
  profile.price !== undefined || ("harness" in profile && HARNESSES[profile.harness].models?.reportsCost === true);

/** Holds calls to a space's monthly budget, and records each in the ledger. Without `space`, it is the caller's own. */
export function spaceMeter({ ledger }: Workspace, purpose: string, space?: string): Meter {
  return {
    async admit(profile) {
      await ledger.call("admit_model_call", { space, profile: profile.name, is_priced: isPriced(profile) });
    },
    async record({ name }, { outcome, usage }) {
      const tokens = (count: number | null) => count && Math.round(count);
      const counted = { input_tokens: tokens(usage.input_tokens), output_tokens: tokens(usage.output_tokens) };
      const measured = { ...usage, ...counted, outcome };
      await ledger.call("record_model_call", { space, purpose, profile: name }, { measured });
    },
  };
}
