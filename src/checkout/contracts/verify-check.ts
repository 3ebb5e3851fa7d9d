import { VouchError } from "../../core/errors/errors.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { categoriesImpliedBy } from "../../core/task/contract.ts";
import { isSuppliedCheck } from "../../core/task/task.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import { hasValidPass } from "../../core/verdict/verdict.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import { homeOf } from "../../system/environment/environment.ts";
import { didYouMean, quoted } from "../../util/text/text.ts";
import { requireContractFolder } from "../facts/measure-task.ts";
import { measuredStatus } from "../facts/measured-status.ts";
import { checkJobOf } from "../project/check-job.ts";
import { checkNamed, loadProject } from "../project/project.ts";
import { isSameCommand, narrowingOf } from "../project/recognise.ts";
import { type Checkout, requireRepository } from "../repository/repository.ts";
import { evidenceOf } from "../runner/check-run.ts";
import { judgeHarnessRun } from "../runner/harness-run.ts";
import { commandToRequire } from "../runner/jobs.ts";
import { type WatchedCall, watchedCalls } from "../sessions/call-records.ts";
import { SessionRecords } from "../sessions/session-records.ts";
import { inputsOf, scanCheckout } from "../snapshot/checkout-scan.ts";
import { saveManifest } from "../snapshot/manifests.ts";
import { watchedSpelling } from "../snapshot/path-states.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface VerifyRequest {
  check: string;
  tool_call?: string | undefined;
  absent?: string[] | undefined;
  present?: string[] | undefined;
  task?: string | undefined;
}

export interface Verified extends TaskStatusView {
  check: string;
  /** Whether that check holds now. */
  passed: boolean;
}

/** Verifies a check by evidence that Vouch itself measures. The caller only names the tool call or the paths. */
export async function verifyCheck(workspace: Workspace, request: VerifyRequest): Promise<Reply<Verified>> {
  const { check, tool_call, absent, present } = request;
  if ((tool_call === undefined) === ((absent ?? present) === undefined)) {
    const hint = "Give --tool-call ID, or else --absent PATH or --present PATH. To run a command, use: vouch run";
    throw new VouchError("invalid_input", "A check is verified either by a tool call or by paths.", hint);
  }
  const plan = await workspace.ledger.call("proof_plan", { task: request.task, to_run: true });
  requireContractFolder(workspace, plan);
  const names = plan.checks.map(({ name }) => name);
  if (!names.includes(check)) {
    const hint = didYouMean(check, names, `Require it with: ${commandToRequire(plan, check)}`);
    throw new VouchError("not_found", `${plan.task} has no check ${quoted(check)}.`, hint);
  }
  const checkout = workspace.checkout ?? requireRepository(null);
  if (tool_call !== undefined) await linkCall(workspace, plan, check, tool_call);
  if (absent) await watchPaths(workspace, checkout, plan, check, absent, "absent");
  if (present) await watchPaths(workspace, checkout, plan, check, present, "present");

  const status = await measuredStatus(workspace, { task: plan.task });
  return { ...status, check, passed: status.requirements.some((found) => found.name === check && hasValidPass(found)) };
}

async function watchPaths(
  { ledger, cwd, env, caller }: Workspace,
  { root }: Pick<Checkout, "root">,
  { task, contract }: ProofPlan,
  check: string,
  given: string[],
  expected: "absent" | "present",
): Promise<void> {
  const pattern = expected === "absent" && given.find((path) => /[*?]|\$\w|\$\{/.test(path));
  if (pattern) {
    const hint =
      "Name each path in full. A pattern that matches nothing reaches Vouch as it is, and is absent everywhere.";
    throw new VouchError("not_proof", `${quoted(pattern)} is a pattern, not a path.`, hint);
  }
  const targets = contract?.targets.filter((target) => /[\\/]/.test(target)) ?? [];
  const measured = {
    machine: caller.machine ?? "",
    paths: given.map((path) => watchedSpelling(path, cwd, root, homeOf(env))),
    expected,
    has_command: checkNamed(loadProject(root), check).argv !== null,
    targets: targets.map((target) => watchedSpelling(target, contract?.folder ?? root, root, homeOf(env))),
  };
  await ledger.call("watch_paths", { task, check }, { measured });
}

async function linkCall(workspace: Workspace, plan: ProofPlan, name: string, id: string): Promise<void> {
  const { ledger, env, caller, checkout } = workspace;
  const repository = requireRepository(checkout);
  const project = loadProject(repository.root);
  const check = checkNamed(project, name);
  const hint = `Run the check with: vouch run ${name}${check.argv ? "" : " -- COMMAND"}`;
  const refuse = (why: string) => new VouchError("not_proof", `The call ${quoted(id)} ${why}.`, hint);

  const calls = checkout ? watchedCalls(SessionRecords.of(checkout, caller)) : [];
  const call = calls.find((known) => known.id === id);
  if (!call) throw refuse("is not a direct command that hooks watched in this session, while it had this to prove");
  const { ended = { flaw: "has not finished" } } = call;
  if (ended.flaw !== undefined) throw refuse(ended.flaw);
  if (call.task !== plan.task || call.began_at < plan.since) throw refuse("was made for earlier work");
  if (call.worktree !== repository.root) throw refuse(`ran in ${call.worktree}`);
  if (call.runs.some((run) => run.check === name)) return;

  const planned = plan.checks.find((known) => known.name === name);
  if (check.argv || planned?.has_command || isSuppliedCheck(name)) {
    const isSame = check.argv !== null && isSameCommand(check.argv, call.argv);
    const message = `The check "${name}" has a command of its own, and ${isSame ? "that call did not run it as declared" : "no other can satisfy it"}.`;
    throw new VouchError("command_mismatch", message, `Run it with: vouch run ${name}`);
  }
  const narrowing = categoriesImpliedBy(name).length > 0 && narrowingOf(call.argv);
  if (narrowing) throw refuse(`was narrowed by ${quoted(narrowing)}`);
  const isLater = (other: WatchedCall) => other.shown === call.shown && other.began_at > call.began_at;
  if (calls.some(isLater) || (planned?.last_run_at ?? 0) > call.began_at)
    throw refuse("has been superseded by a later run");
  const scanned = await scanCheckout(repository, env, true, project);
  if (scanned.snapshot.version !== call.source) throw refuse("is stale: the source has changed since it ran");

  const job = checkJobOf(workspace, repository.root, check, call.argv, call.cwd);
  const output = { text: ended.output ?? "", isCut: ended.output === null };
  const finished = { status: 0, output, began_at: call.began_at, duration_ms: ended.duration_ms, changes: null };
  const execution = await judgeHarnessRun(job, finished, scanned, plan, workspace.ledger);
  if (execution.result.outcome === "unavailable") throw refuse(`shows nothing: ${describeResult(execution.result)}`);
  const { inputs, source } = inputsOf({ ...scanned, position: call.position }, check);
  const measured = { command: job.shown, inputs, call: { id, at: call.began_at } };
  const run = await ledger.call("begin_run", { task: plan.task, check: name }, { measured });
  saveManifest(repository, source);
  await ledger.call("finish_run", { run: run.id }, { measured: evidenceOf(execution) });
}
