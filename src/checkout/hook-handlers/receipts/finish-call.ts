import { readFileSync, statSync } from "node:fs";
import { LIMITS } from "../../../core/input/limits.ts";
import type { Changes } from "../../../core/input/measured-fields.ts";
import { HARNESSES } from "../../../harnesses/index.ts";
import type { CommandOutput, ToolResult } from "../../../harnesses/interface/hook-events.ts";
import { secretMask } from "../../../system/environment/secrets.ts";
import { unlessDiskFails } from "../../../system/files/files.ts";
import { statusOn } from "../../facts/facts.ts";
import { checkJobOf, declaredJob } from "../../project/check-job.ts";
import { type Check, checkNamed, loadProject } from "../../project/project.ts";
import { repositoryAt } from "../../repository/repository.ts";
import { type CheckRun, describeRun, evidenceOf } from "../../runner/check-run.ts";
import { judgeHarnessRun } from "../../runner/harness-run.ts";
import { plainResult } from "../../runner/run-reader.ts";
import { saveCall, type WatchedCall } from "../../sessions/call-records.ts";
import { narrowToInputs } from "../../snapshot/check-inputs.ts";
import { type CheckoutScan, scanCheckout } from "../../snapshot/checkout-scan.ts";
import { loadManifest } from "../../snapshot/manifests.ts";
import { changesBetween } from "../../snapshot/snapshot.ts";
import type { HookContext } from "../hook-context.ts";
import type { Reaction } from "../reaction.ts";

const NO_STATUS: Record<Exclude<ToolResult["ended"], "exit">, string> = {
  background: "ran in the background",
  timeout: "outlasted the harness's time limit",
  interruption: "was interrupted",
  unknown: "ended with an exit status that the harness did not report",
  ok: "ended with an exit status that the harness did not report",
  error: "could not be run",
};

/** Finishes the runs that a watched command began, and saves what is needed to link the command to a check later. */
export async function finishCall(
  context: HookContext,
  call: WatchedCall,
  result: ToolResult,
): Promise<Reaction | null> {
  const { ledger, records, env } = context;
  const repository = repositoryAt(call.worktree);
  if (result.ended !== "exit" || !repository) {
    const flaw = NO_STATUS[result.ended === "exit" ? "error" : result.ended];
    saveCall(records, { ...call, ended: { flaw } });
    const measured = evidenceOf({ result: plainResult("unavailable", `its last run ${flaw}`) });
    for (const { id } of call.runs) await ledger.call("finish_run", { run: id }, { measured });
    const [run] = call.runs;
    return run
      ? { type: "no-receipt", why: flaw, next: `vouch run ${run.check}${commandPlaceholder(context, run.check)}` }
      : null;
  }

  const duration_ms = Math.round(result.ms ?? Date.now() - call.began_at);
  // The ledger is opened while git lists the files on another core.
  const planned = () => (call.runs.length > 0 ? ledger.call("proof_plan", { task: call.task }) : null);
  const planning = new Promise((resume) => setImmediate(resume)).then(planned);
  const [after] = await Promise.all([scanCheckout(repository, env, true), Promise.allSettled([planning])]);
  const flaw =
    (result.status !== 0 && `ended with exit status ${result.status}`) ||
    (after.snapshot.version !== call.source && "changed the source while it ran");
  const output = keptOutput(result.output);
  saveCall(records, {
    ...call,
    ended: flaw ? { flaw } : { duration_ms, output: output && secretMask(env, repository.root).mask(output) },
  });
  const plan = await planning;
  if (!plan) return null;

  // A hook runs outside the sandbox, so it lacks the variables that the command had.
  const sandbox = result.isOffline?.() ? HARNESSES[context.identity.harness].offlineSandbox : undefined;
  const shell = { ...context, env: { ...env, ...sandbox?.variables } };
  const runs: CheckRun[] = [];
  for (const { id, check: name, source } of call.runs) {
    const check = checkNamed(after.project, name);
    const job =
      declaredJob(shell, call.worktree, check)[0] ?? checkJobOf(shell, call.worktree, check, call.argv, call.cwd);
    const finished = { ...result, began_at: call.began_at, duration_ms, changes: changesSince(source, after, check) };
    const execution = await judgeHarnessRun(job, finished, after, plan, context.ledger);
    await ledger.call("finish_run", { run: id }, { measured: evidenceOf(execution) });
    runs.push(describeRun(check, job.shown, id, execution));
  }
  return { type: "receipt", runs, status: await statusOn(ledger, call.task, after) };
}

function commandPlaceholder({ checkout }: HookContext, check: string): string {
  return checkNamed(loadProject(checkout.root), check).argv ? "" : " -- COMMAND";
}

function changesSince(version: string, after: CheckoutScan, check: Pick<Check, "inputs">): Changes | null {
  const now = narrowToInputs(after, check);
  if (now.version === version) return null;
  const earlier = loadManifest(after.repository, version);
  return earlier ? changesBetween(earlier, now.manifest) : { paths: [], total: 0 };
}

/** The output to save for linking. It is null if it was truncated or is too long. */
function keptOutput(output: CommandOutput): string | null {
  if ("text" in output) return output.isCut || output.text.length > LIMITS.keptOutputBytes ? null : output.text;
  const fits = () => statSync(output.file).size <= LIMITS.keptOutputBytes;
  return unlessDiskFails(() => (fits() ? readFileSync(output.file, "utf8") : null)) ?? null;
}
