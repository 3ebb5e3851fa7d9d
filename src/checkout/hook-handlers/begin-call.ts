import { realpathSync } from "node:fs";
import { VouchError } from "../../core/errors/errors.ts";
import type { ToolResult } from "../../harnesses/interface/hook-events.ts";
import type { ProofPlan } from "../../ledger/proof/plan.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { worktreeAt } from "../repository/repository.ts";
import { loadCall, saveCall } from "../sessions/call-records.ts";
import { ledgerStamp } from "../sessions/record-files.ts";
import type { HookContext } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";
import type { ClassifiedCall } from "./tool-call.ts";

/** These refusals only mean that the caller has nothing to prove here. */
const NOTHING_HELD = ["no_task", "held_by_another", "not_holder", "wrong_status"];

async function planFor({ ledger, checkout }: HookContext): Promise<ProofPlan | "several" | null> {
  try {
    const plan = await ledger.call("proof_plan", { to_run: true });
    const isHere = !plan.is_contract || plan.place?.worktree === checkout.root;
    return isHere && checkout.repository && plan.checks.length > 0 ? plan : null;
  } catch (error) {
    if (error instanceof VouchError && error.code === "ambiguous_task") return "several";
    if (error instanceof VouchError && NOTHING_HELD.includes(error.code)) return null;
    throw error;
  }
}

/** The folder that the command runs in. It is null if it does not exist or is outside this worktree. */
function folderOf({ checkout }: HookContext, { shell }: ClassifiedCall): string | null {
  const cwd = unlessDiskFails(() => realpathSync.native(shell?.cwd ?? ""));
  return cwd !== undefined && worktreeAt(checkout, cwd)?.root === checkout.root ? cwd : null;
}

const loadMatching = () => Promise.all([import("../project/project.ts"), import("./match-command.ts")]);

/** Takes a snapshot before a direct command runs, and begins a run for each check that the command serves. */
export async function beginCall(context: HookContext, call: ClassifiedCall): Promise<void> {
  const { ledger, records, checkout, env } = context;
  const [command, cwd, stamp] = [call.shell?.direct, folderOf(context, call), ledgerStamp(checkout)];
  const plan = await planFor(context);
  const needsNoLink = plan === null || plan === "several" || plan.checks.every(({ has_command }) => has_command);
  // This is cached only for a local ledger, whose files show a change without being opened.
  if (needsNoLink && !context.isRemote) records.noteNothingToLink(checkout, stamp);
  if (typeof command !== "object" || cwd === null || plan === null || plan === "several" || !checkout.repository)
    return;
  if (call.kind !== "check" && needsNoLink) return;
  const [{ loadProject, undeclaredCheck }, { matchCommandToCheck: matchCommandToCheck }] = await loadMatching();
  const project = loadProject(checkout.root);
  const { jobs, isLinkable } = matchCommandToCheck(context, project, plan, command, cwd);
  if (jobs.length === 0 && !isLinkable) return;

  const [{ inputsOf, scanCheckout }, { saveManifest }, { checkJobOf: jobOf }, { secretMask }] = await Promise.all([
    import("../snapshot/checkout-scan.ts"),
    import("../snapshot/manifests.ts"),
    import("../runner/jobs.ts"),
    import("../../system/environment/secrets.ts"),
  ]);
  const before = await scanCheckout(checkout.repository, env, true, project);
  const runs = [];
  for (const { check, shown } of jobs) {
    const { inputs, source } = inputsOf(before, check);
    const measured = { command: shown, inputs, call: { id: call.id } };
    const { id } = await ledger.call("begin_run", { task: plan.task, check: check.name }, { measured });
    saveManifest(checkout.repository, source);
    runs.push({ id, check: check.name, source: source.version });
  }
  saveCall(records, {
    id: call.id,
    task: plan.task,
    argv: command.argv.map(secretMask(env).mask),
    shown: jobOf(context, checkout.root, undeclaredCheck(""), command.argv, cwd).shown,
    cwd,
    worktree: checkout.root,
    began_at: Date.now(),
    source: before.snapshot.version,
    position: before.position,
    runs,
  });
}

/** Says why a test, lint or type-check command earned no receipt, if the caller had one to earn. */
export async function explainCall(
  context: HookContext,
  call: ClassifiedCall,
  result: ToolResult,
): Promise<Reaction | null> {
  const [{ shell, action }, cwd] = [call, folderOf(context, call)];
  const plan = cwd === null ? null : await planFor(context);
  if (plan === null || cwd === null || !shell) return null;
  if (plan === "several")
    return { type: "no-receipt", why: "could be for any of your tasks", next: "vouch run --task ID" };

  const [{ loadProject }, { matchCommandToCheck: matchCommandToCheck, plannedChecks }] = await loadMatching();
  const project = loadProject(context.checkout.root);
  const checks = plannedChecks(project, plan);
  const bare = checks.length > 0 && checks.every(({ argv }) => argv === null);
  const next = bare ? `vouch run ${checks.length === 1 ? checks[0]?.name : "CHECK"} -- COMMAND` : "vouch run";
  const withdrawn = await (await import("./withdraw-passes.ts")).withdrawPasses(context, project, plan, call, result);
  const none = { type: "no-receipt", next, withdrawn } as const;
  if (action.type === "shell" && action.background) return { ...none, why: "ran in the background" };
  if (typeof shell.direct === "string") return { ...none, why: shell.direct };
  const { jobs, why, isNarrowed } = matchCommandToCheck(context, project, plan, shell.direct, cwd);
  const ended = loadCall(context.records, call.id)?.ended;
  const isOffered = ended && ended.flaw === undefined && !isNarrowed;
  return {
    ...none,
    why: jobs.length > 0 ? "was not seen to begin, so there is no snapshot from before it" : why,
    link: isOffered ? call.id : undefined,
  };
}
