import type { Change } from "../change/change.ts";
import { ContentStore } from "../content/content-store.ts";
import { inScratchCopy } from "../content/scratch.ts";
import { type MutationPlace, type MutationRequest, mutate } from "../mutation/mutation.ts";
import { RunLog } from "../run-log/run-log.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import type { CallControls } from "../workspace/workspace.ts";
import type { Execution } from "./execute.ts";
import { plainResult } from "./run-reader.ts";
import { executeInScratch } from "./scratch-run.ts";

/** Tries the mutants of a change in a copy of the checkout. Without a change, its start is not on this machine. */
export async function mutateCheckout(
  controls: CallControls,
  change: Change | null,
  original: CheckoutScan,
  request: MutationRequest,
): Promise<Execution> {
  const { repository, env, snapshot } = original;
  const store = new ContentStore(repository, env);
  const inCopy = async (known: Change) =>
    inScratchCopy(repository, store, await store.keep(snapshot), (copy) => {
      const run: MutationPlace["run"] = async (job) =>
        (await executeInScratch(controls, job, { original, copy, linksDependencies: true })).result;
      return mutate(known, { root: copy.root, run }, request);
    });
  const unknown = plainResult("unavailable", "what the task started from is not on this machine");
  const result = {
    ...unknown,
    ...(change && (await inCopy(change))),
    ...(request.isRequired && { required: true as const }),
  };
  return { result, log: new RunLog(), tally: null, after: original, environmentConcerns: [] };
}
