import { saveCall } from "../../sessions/call-records.ts";
import { ledgerStamp } from "../../sessions/record-files.ts";
import type { HookContext } from "../hook-context.ts";
import type { ClassifiedCall } from "../tool-call.ts";
import { commandFolder, loadMatching, planFor } from "./receipts.ts";

/** Takes a snapshot before a direct command runs, and begins a run for each check that the command serves. */
export async function beginCall(context: HookContext, call: ClassifiedCall): Promise<void> {
  const { ledger, records, checkout, env } = context;
  const [command, cwd, stamp] = [call.shell?.direct, commandFolder(context, call), ledgerStamp(checkout)];
  const plan = await planFor(context, call);
  const needsNoLink = plan === null || plan === "several" || plan.checks.every(({ has_command }) => has_command);
  // This is cached only for a local ledger, whose files show a change without being opened.
  if (needsNoLink && !context.isRemote) records.noteNothingToLink(checkout, stamp);
  if (typeof command !== "object" || cwd === null || plan === null || plan === "several" || !checkout.repository)
    return;
  if (call.kind !== "check" && needsNoLink) return;
  const [{ loadProject, undeclaredCheck }, { matchCommandToCheck }] = await loadMatching();
  const project = loadProject(checkout.root);
  const { jobs, isLinkable } = matchCommandToCheck(context, project, plan, command, cwd);
  if (jobs.length === 0 && !isLinkable) return;

  const [{ inputsOf, scanCheckout }, { saveManifest }, { checkJobOf: jobOf }] = await Promise.all([
    import("../../snapshot/checkout-scan.ts"),
    import("../../snapshot/manifests.ts"),
    import("../../project/check-job.ts"),
  ]);
  const before = await scanCheckout(checkout.repository, env, true, project);
  const { refreshModifiedTimes } = await import("../../run-environment/modified-times.ts");
  const { supportFor } = await import("../../run-environment/run-support.ts");
  refreshModifiedTimes(await supportFor({ argv: command.argv, cwd, env }, before));
  const runs = [];
  for (const { check, shown } of jobs) {
    const { inputs, source } = inputsOf(before, check);
    const measured = { command: shown, inputs, call: { id: call.id } };
    const { id } = await ledger.call("begin_run", { task: plan.task, check: check.name }, { measured });
    saveManifest(checkout.repository, source);
    runs.push({ id, check: check.name, source: source.version });
  }
  const { shown, secrets } = jobOf(context, checkout.root, undeclaredCheck(""), command.argv, cwd);
  saveCall(records, {
    id: call.id,
    task: plan.task,
    argv: command.argv.map(secrets.mask),
    shown,
    cwd,
    worktree: checkout.root,
    began_at: Date.now(),
    source: before.snapshot.version,
    position: before.position,
    runs,
  });
}
