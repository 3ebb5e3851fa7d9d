import { VouchError } from "../../core/errors.ts";
import type { RunResult } from "../../core/measurement.ts";
import type { Notice } from "../../core/operation.ts";
import { describeResult } from "../../core/run-result.ts";
import type { Requirement, Verdict } from "../../core/verdict.ts";
import type { ProofPlan, TaskStatusView } from "../../ledger/proof/status.ts";
import { PROJECT_FILE, requireRepository } from "../locate.ts";
import { inputsOf, type Look, look, measure } from "../measure.ts";
import { loadProject } from "../project/config.ts";
import type { Workspace } from "../workspace.ts";
import { type Execution, execute } from "./execute.ts";
import { type Job, planJobs, type RunRequest } from "./jobs.ts";
import { requireRunnable } from "./process.ts";

export interface CheckRun extends RunResult {
  check: string;
  id: string | null;
  command: string;
  /** True where a fresh pass stood in for a run. */
  reused: boolean;
  /** Why it is no pass. */
  reason: string | null;
  hint: string | null;
  /** The failing part of its output. */
  excerpt: string | null;
}

export interface RunReport {
  /** Null where the caller holds no task, and nothing was recorded. */
  task: string | null;
  /** Whether all that was asked for has passed, on the content as it is now. */
  passed: boolean;
  runs: CheckRun[];
  verdict: Verdict | null;
  requirements: Requirement[];
  next: string | null;
  notices: Notice[];
}

export async function runChecks(workspace: Workspace, request: RunRequest): Promise<RunReport> {
  const repository = requireRepository(workspace.checkout);
  const project = loadProject(repository.root);
  const plan = await planOrNone(workspace, request.task);
  const jobs = planJobs(workspace, repository.root, project, plan, request);
  for (const { command, check } of jobs) requireRunnable(command, check.name);
  const first = await look(repository, workspace.env, true, project);
  for (const { check } of jobs) inputsOf(first, check);

  const session = new RunSession(workspace, plan?.task ?? null, first);
  // Any call renews the claim; this is the cheapest.
  const heartbeat =
    plan &&
    setInterval(() => workspace.ledger.call("proof_plan", { task: plan.task }).catch(() => {}), plan.renew_every_ms);
  try {
    const mayReuse = !request.force && !request.checks?.length && !request.command;
    const rewriters = jobs.filter(({ check }) => check.rewrites);
    for (const job of rewriters) await session.run(job, mayReuse);
    for (const job of rewriters) await session.repeatIfChanged(job);
    for (const job of jobs.filter(({ check }) => !check.rewrites)) await session.run(job, mayReuse);
  } finally {
    if (heartbeat) clearInterval(heartbeat);
  }
  return session.report(request.checks?.length || request.command ? jobs.map(({ check }) => check.name) : null);
}

async function planOrNone({ ledger }: Workspace, task: string | undefined): Promise<ProofPlan | null> {
  try {
    return await ledger.call("proof_plan", { task, to_run: true });
  } catch (error) {
    if (error instanceof VouchError && error.code === "no_task") return null;
    throw error;
  }
}

/** A pass that waits for review still spares another run. */
const holds = ({ state, run }: Requirement) => run?.passed === true && (state === "passed" || state === "needs-review");

/** The runs of one `vouch run`. The snapshot after each is the snapshot before the next. */
class RunSession {
  readonly #workspace: Workspace;
  readonly #task: string | null;
  readonly #runs = new Map<string, CheckRun & { source: string }>();
  readonly #notices: Notice[] = [];
  #seen: Look;

  constructor(workspace: Workspace, task: string | null, first: Look) {
    this.#workspace = workspace;
    this.#task = task;
    this.#seen = first;
  }

  async run(job: Job, mayReuse: boolean): Promise<void> {
    if (this.#workspace.signal?.aborted) return;
    const check = job.check.name;
    const { source } = inputsOf(this.#seen, job.check).inputs;
    const requirement = mayReuse ? (await this.#status())?.requirements.find(({ name }) => name === check) : undefined;
    if (requirement?.run && holds(requirement)) {
      const { id, command, duration_ms } = requirement.run;
      const result = {
        outcome: "passed",
        exit_code: 0,
        signal: null,
        duration_ms: duration_ms ?? 0,
        changes: null,
      } as const;
      this.#runs.set(check, {
        check,
        id,
        command,
        reused: true,
        ...result,
        reason: null,
        hint: null,
        excerpt: null,
        source,
      });
      return;
    }
    const execution = await execute(this.#workspace, job, this.#seen, this.#task);
    this.#seen = execution.after;
    this.#runs.set(check, { ...describe(job, execution), source });
  }

  /** A formatter's run speaks for the content that it found, which it or a later formatter may have changed. */
  async repeatIfChanged(job: Job): Promise<void> {
    const last = this.#runs.get(job.check.name);
    if (last?.outcome !== "timed-out" && last?.source !== inputsOf(this.#seen, job.check).inputs.source)
      await this.run(job, false);
  }

  async #status(): Promise<TaskStatusView | null> {
    if (this.#task === null) return null;
    const { ledger } = this.#workspace;
    const { checks } = await ledger.call("proof_plan", { task: this.#task });
    const status = await ledger.call("task_status", { task: this.#task }, { measured: measure(this.#seen, checks) });
    this.#notices.push(...status.notices);
    return status;
  }

  /** `asked` names the checks that the caller asked for; null means all of the task's. */
  async report(asked: string[] | null): Promise<RunReport> {
    const status = await this.#status();
    const runs = [...this.#runs.values()].map(({ source: _, ...run }) => run);
    const requirements = status?.requirements ?? [];
    const counted = requirements.filter(({ kind, name }) => kind === "check" && (asked?.includes(name) ?? true));
    const passed =
      !this.#workspace.signal?.aborted && runs.every(({ outcome }) => outcome === "passed") && counted.every(holds);

    const tell = (code: string, message: string) => this.#notices.push({ code, message });
    if (!status) tell("NOT_RECORDED", "You hold no task, so this run is not proof of anything.");
    for (const { check } of status ? runs : []) {
      if (!requirements.some(({ name }) => name === check))
        tell("NOT_REQUIRED", `${this.#task} does not require "${check}", so it has no part in the verdict.`);
    }
    return {
      task: this.#task,
      passed,
      runs,
      verdict: status?.verdict ?? null,
      requirements,
      next: status ? status.next : "vouch ready",
      notices: this.#notices,
    };
  }
}

function describe({ check, shown }: Job, { id, result, log }: Execution): CheckRun {
  const failed = result.exit_code !== 0 || result.outcome === "timed-out";
  return {
    check: check.name,
    id,
    command: shown,
    reused: false,
    ...result,
    reason: describeResult(result),
    hint: hintFor(check, result),
    excerpt: failed ? log.excerpt() : null,
  };
}

function hintFor({ name, rewrites }: Job["check"], { outcome }: RunResult): string | null {
  const table = `[checks.${name}] in ${PROJECT_FILE}`;
  if (outcome === "timed-out") return `If it needs longer, raise \`timeout\` under ${table}.`;
  if (outcome !== "void") return null;
  if (rewrites)
    return "It changed files again on its second run. A check that rewrites must leave its own output alone.";
  return `If the check writes these, add them to .gitignore. Or change ${table}, which during a task needs review: \`outputs\` for reports, \`rewrites = true\` for a formatter.`;
}
