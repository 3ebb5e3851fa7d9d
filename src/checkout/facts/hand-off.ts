import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import type { InputOf } from "../../core/operation/operation.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { Measurement } from "../../ledger/requirements/index.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { measurePathsOnly } from "./measure-task.ts";
import { beforeLeaving } from "./start-task.ts";

interface HandoffMeasurement {
  task: string;
  measurement: Measurement | undefined;
  /** Keeps the very content that was measured, and says where it is. */
  locateCode(): Promise<CodeLocation | undefined>;
}

/** The write is rehearsed before content is kept, so that a refusal leaves nothing behind. */
export async function handOff(
  workspace: Workspace,
  input: InputOf<LedgerOperations["set_status"]>,
  { by_worker = false } = {},
) {
  const { ledger } = workspace;
  const { task, measurement, locateCode } = await handoffFacts(workspace, input.task);
  const handoff = { measurement, by_worker };
  const rehearsed = await ledger.call("set_status", input, { measured: { handoff }, rehearse: true });
  if (rehearsed.verdict !== "verified") await beforeLeaving(workspace, task);
  const located = await locateCode();
  const { code, notices } = located
    ? await (await import("../diff/handoff-diff.ts")).bringDiff(workspace, task, located)
    : { code: undefined, notices: [] };
  const reply = await ledger.call("set_status", { ...input, task }, { measured: { handoff: { ...handoff, code } } });
  await tidyIfDue(workspace);
  return { ...reply, notices: [...reply.notices, ...notices] };
}

async function tidyIfDue(workspace: Workspace): Promise<void> {
  const repository = workspace.checkout?.repository;
  const folder = repository && new (await import("../content/store-folder.ts")).StoreFolder(repository, workspace.env);
  if (folder?.isUntidy) await (await import("../content-upkeep/tidy.ts")).tidyInPassing(workspace, folder);
}

/** A handoff is always judged on the caller's own checkout. */
async function handoffFacts(workspace: Workspace, ref: string | undefined): Promise<HandoffMeasurement> {
  const { ledger, checkout, env } = workspace;
  const plan = await ledger.call("proof_plan", { task: ref, task_only: true });
  const { task, strict, baseline } = plan;
  const repository = checkout?.repository;
  if (!repository) return { task, measurement: measurePathsOnly(workspace, plan), locateCode: async () => undefined };

  const [{ scanCheckout }, { measure }, { keepHandoff }] = await Promise.all([
    import("../snapshot/checkout-scan.ts"),
    import("./facts.ts"),
    import("../base/handoff-content.ts"),
  ]);
  const seen = await scanCheckout(repository, env, strict);
  const measurement = await measure(seen, plan);
  return {
    task,
    measurement,
    locateCode: async () => ({ ...measurement.place, ...(await keepHandoff(seen, baseline)) }),
  };
}
