import { measuredStatus } from "../checkout/facts/measured-status.ts";
import { gitCheckout, requireRepository } from "../checkout/repository/repository.ts";
import { runChecks } from "../checkout/runner/runner.ts";
import { SessionRecords } from "../checkout/sessions/session-records.ts";
import { HarnessSettings, ledgerFolder } from "../checkout/setup/harness-settings.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { saysItCouldNot } from "../core/activity/inability.ts";
import { toVouchError, VouchError } from "../core/errors/errors.ts";
import { HOUR, parseDuration } from "../core/input/duration.ts";
import { isUnmet } from "../core/verdict/verdict.ts";
import type { TaskView } from "../ledger/task-views/task-view.ts";
import { currentBranch } from "../system/git/git.ts";
import { someOf } from "../util/text/text.ts";
import { taskBranch } from "./branches.ts";
import { commitWork } from "./commit-work.ts";
import { type Conclusion, INTERRUPTED } from "./conclusion.ts";
import type { Confined } from "./confinement.ts";
import { launchOnBudget } from "./launch.ts";
import { hasMarkers, type MergedIn } from "./merge-in.ts";
import { gitLimits, promptFor } from "./task-prompt.ts";
import type { WorkerRun } from "./work-on-task.ts";
import { installDependencies } from "./worktree.ts";

/** `feedback` goes to the next attempt. `giveUp` is the conclusion if no attempts are left. */
export interface FailedAttempt {
  feedback: string;
  /** Whether a check failed, which it may also do without the agent's change. */
  failsCheck?: boolean;
  giveUp: Conclusion;
}

const checkoutOf = ({ checkout }: Workspace) => gitCheckout(requireRepository(checkout));

const failing = (text: string, detail = text): FailedAttempt => ({
  feedback: detail,
  giveUp: { status: "failed", text },
});

/** Refuses a checkout without Vouch's hooks, since only they keep an agent to its definition's tools. */
export async function requireHooks({ harness, base }: WorkerRun, holder: Workspace): Promise<void> {
  const settings = await HarnessSettings.load(checkoutOf(holder), harness);
  if (settings.guardsToolCalls) return;
  throw new VouchError(
    "invalid_config",
    `A task with a definition needs Vouch's hooks, and ${settings.hooks.file.name} ${base === null ? "has none" : "has none on its branch"}.`,
    `Run: vouch setup ${harness}${base === null ? "" : ", and commit what it writes"}`,
  );
}

function whyNotLaunched(thrown: unknown): Conclusion {
  const { code, message, hint } = toVouchError(thrown);
  if (code === "over_budget") return { status: "todo", text: `${message} ${hint}`, stop: "over-budget" };
  if (code === "interrupted") return INTERRUPTED;
  throw thrown;
}

/** Launches the harness once, and judges its work by the checks. The agent's own report can only count against it. */
export async function attemptTask(
  run: WorkerRun,
  holder: Workspace,
  confined: Confined,
  task: TaskView,
  { feedback, merged }: { feedback: string | null; merged: MergedIn | null },
): Promise<Conclusion | FailedAttempt> {
  const { harness, request } = run;
  const { caller, env, signal, ledger } = holder;
  const checkout = checkoutOf(holder);
  const launch = {
    harness,
    prompt: await promptFor(holder, task.id, {
      feedback,
      merged,
      limits: run.confines && gitLimits(run.base === null),
    }),
    cwd: checkout.root,
    env: { ...env, VOUCH_ACTOR: caller.name, VOUCH_SESSION: caller.session ?? undefined },
    token: run.agentToken,
    model: request.model,
    args: request.args ?? [],
    tools: task.terms?.tools ?? null,
    writable: ledgerFolder(checkout),
    timeoutMs: parseDuration(request.timeout ?? "") ?? HOUR,
    signal,
  };
  const payer = { space: task.space, profile: run.profiles.choose(harness), jobs: request.jobs ?? 1 };
  const launched = await confined.agent(harness, () => launchOnBudget(holder, payer, launch)).catch(whyNotLaunched);
  if (!("outcome" in launched)) return launched;
  const { outcome, text } = launched;
  if (outcome === "interruption") return INTERRUPTED;
  if (outcome === "usage-limit")
    return { status: "todo", text: `${harness} has reached a usage limit: ${text}`, stop: outcome };
  if (!(await ledger.call("proof_plan", { task: task.id })).held) return { text };
  if (outcome === "timeout") return failing(`${harness} ran out of time.`);
  // A failed harness is not the task's fault, and would fail on the next task too.
  if (outcome === "failed")
    return {
      feedback: "It was cut off.",
      giveUp: { status: "todo", text: `${harness} failed: ${text}`, stop: "harness-failed" },
    };
  if (task.definition !== null && SessionRecords.of(checkout, caller).activeAt === 0) {
    const why = `No hook fired, so ${harness} was not kept to the tools of ${task.definition}. See: vouch doctor`;
    return { status: "blocked", text: why, stop: "unconfined" };
  }
  const shortfall = await checkWork(run, holder, confined, task, merged);
  if (signal?.aborted) return INTERRUPTED;
  if (shortfall) return shortfall;
  // Checks that passed before the attempt pass after it too, and show nothing of the task.
  if (saysItCouldNot(text) && (await isUnchanged(holder, task)))
    return { status: "blocked", text: `${harness} changed nothing, and says: ${text}` };
  return { status: "done", text: text || `Done by ${harness}.` };
}

async function isUnchanged(holder: Workspace, { id }: TaskView): Promise<boolean> {
  const { cautions } = await measuredStatus(holder, { task: id });
  return cautions.some(({ kind }) => kind === "no-change");
}

async function checkWork(
  { base, repository }: WorkerRun,
  holder: Workspace,
  confined: Confined,
  task: TaskView,
  merged: MergedIn | null,
): Promise<FailedAttempt | undefined> {
  const branch = taskBranch(holder.checkout, task.id);
  const call = { cwd: holder.cwd, env: holder.env };
  if (base !== null && (await currentBranch(call)) !== branch)
    return failing(`The worktree has left the branch ${branch}, on which the work belongs.`);
  const marked = merged?.conflicts.filter((conflict) => hasMarkers(holder.cwd, conflict)).map(({ path }) => path);
  if (marked?.length) return failing(`Conflict markers are left in ${someOf(marked, marked.length, 20)}.`);
  const commit = async () => base !== null && (await confined.git(() => commitWork(holder, task)));
  const { checks } = await holder.ledger.call("proof_plan", { task: task.id });
  const check = async () =>
    checks.some(({ has_command }) => has_command) ? (await runChecks(holder, { task: task.id })).runs : [];
  try {
    // What was merged in may need other packages.
    const problem = merged && (await installDependencies(holder, repository, requireRepository(holder.checkout)));
    if (problem) return failing(problem);
    await commit();
    let runs = await check();
    // If a formatter among the checks changed something, the checks must run again.
    if (await commit()) runs = await check();
    const unmet = (await measuredStatus(holder, { task: task.id })).requirements.filter(isUnmet);
    if (unmet.length === 0) return undefined;
    const lines = unmet.map(({ name, state, reason }) => `${name} ${state}${reason ? `: ${reason}` : ""}`);
    const excerpts = runs.flatMap(({ excerpt }) => excerpt ?? []);
    const failsCheck = runs.some(({ outcome }) => outcome === "failed");
    return { ...failing(someOf(lines), [...lines, ...excerpts].join("\n")), failsCheck };
  } catch (thrown) {
    // The agent may have broken vouch.toml, or a commit hook may object.
    const { code, message } = toVouchError(thrown);
    if (["invalid_config", "program_not_found", "git_failed", "read_only", "interrupted"].includes(code))
      return failing(message);
    throw thrown;
  }
}
