import type { Notice } from "../../core/errors/notices.ts";
import { MUTATION_CHECK, REGRESSION_CHECK } from "../../core/task/task.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import { hasValidPass } from "../../core/verdict/verdict.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import { changeOfTask } from "../change/task-change.ts";
import { statusOn } from "../facts/facts.ts";
import { type MutationRequest, shownForMutants } from "../mutation/mutation.ts";
import type { CheckJob } from "../project/check-job.ts";
import { type Check, undeclaredCheck } from "../project/project.ts";
import { type CheckoutScan, inputsOf } from "../snapshot/checkout-scan.ts";
import { saveManifest } from "../snapshot/manifests.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { runAgainstStart } from "./against-start.ts";
import { type CheckRun, describeRun, evidenceOf } from "./check-run.ts";
import { type Execution, execute } from "./execute.ts";
import { mutateCheckout } from "./mutation-run.ts";
import { addRunConcerns, coveringTask } from "./run-concerns.ts";
import { plainResult } from "./run-reader.ts";

/** The runs of one `vouch run`. The snapshot after each is the snapshot before the next. */
export class RunSession {
  readonly runs = new Map<string, CheckRun>();
  readonly notices: Notice[] = [];
  readonly #workspace: Workspace;
  readonly #plan: ProofPlan | null;
  /** The version of the source that each check last ran on. */
  readonly #sources = new Map<string, string>();
  #scanned: CheckoutScan;

  /** Without a plan there is no task, and nothing is recorded. */
  constructor(workspace: Workspace, plan: ProofPlan | null, first: CheckoutScan) {
    this.#workspace = workspace;
    this.#plan = plan;
    this.#scanned = first;
  }

  run(job: CheckJob, mayReuse: boolean): Promise<void> {
    return this.#record(job.check, job.shown, mayReuse, async (before) => {
      const covering = await coveringTask(job, this.#plan, this.#workspace.ledger, before);
      const execution = await execute(this.#workspace, covering, before);
      await addRunConcerns(job, execution, this.#plan, { ledger: this.#workspace.ledger, controls: this.#workspace });
      return execution;
    });
  }

  /**
   * A formatter's run proves only the content that it began with, so it runs again if it or a later formatter changed
   * that.
   */
  async repeatIfChanged(job: CheckJob): Promise<void> {
    const { name } = job.check;
    const hasChanged = this.#sources.get(name) !== inputsOf(this.#scanned, job.check).inputs.source;
    if (hasChanged && this.runs.get(name)?.outcome !== "timed-out") await this.run(job, false);
  }

  runAgainstStart(plan: ProofPlan, jobs: readonly CheckJob[], mayReuse: boolean): Promise<void> {
    const shown = `${jobs.map((job) => job.shown).join("; ")}, on the starting content`;
    return this.#record(undeclaredCheck(REGRESSION_CHECK), shown, mayReuse, (scanned) =>
      runAgainstStart(this.#workspace, jobs, scanned, plan),
    );
  }

  mutate(plan: ProofPlan, request: MutationRequest, mayReuse: boolean): Promise<void> {
    return this.#record(undeclaredCheck(MUTATION_CHECK), shownForMutants(request), mayReuse, async (scanned) =>
      mutateCheckout(this.#workspace, await changeOfTask(plan, this.#workspace.ledger, scanned), scanned, request),
    );
  }

  async #record(
    check: Check,
    command: string,
    mayReuse: boolean,
    perform: (before: CheckoutScan) => Promise<Execution>,
  ): Promise<void> {
    const { ledger, signal } = this.#workspace;
    if (signal?.aborted) return;
    const { inputs, source } = inputsOf(this.#scanned, check);
    this.#sources.set(check.name, source.version);
    const requirement = mayReuse
      ? (await this.status())?.requirements.find(({ name }) => name === check.name)
      : undefined;
    // The environment is not in the snapshot, so one that needed review may have been mended since.
    const isSettled = !requirement?.concerns.some(
      ({ kind, approved_by }) => kind === "environment" && approved_by === null,
    );
    if (requirement?.run && hasValidPass(requirement) && isSettled) {
      const { id, duration_ms, tests } = requirement.run;
      const result: RunResult = {
        ...plainResult("passed"),
        exit_code: 0,
        duration_ms: duration_ms ?? 0,
        tests,
        concerns: requirement.concerns,
      };
      this.runs.set(check.name, { ...describeRun(check, command, id, { result }), reused: true });
      return;
    }

    // The run is recorded before it starts, so that if Vouch is killed an earlier pass on this content no longer counts.
    const begun =
      this.#plan &&
      (await ledger.call("begin_run", { task: this.#plan.task, check: check.name }, { measured: { command, inputs } }));
    if (begun) saveManifest(this.#scanned.repository, source);
    let execution: Execution | undefined;
    try {
      execution = await perform(this.#scanned);
      this.#scanned = execution.after;
      this.runs.set(check.name, describeRun(check, command, begun?.id ?? null, execution));
    } finally {
      if (begun)
        await ledger.call(
          "finish_run",
          { run: begun.id },
          { measured: evidenceOf(execution ?? { result: plainResult("interrupted") }) },
        );
    }
  }

  async status(): Promise<TaskStatusView | null> {
    if (!this.#plan) return null;
    const { ledger } = this.#workspace;
    const status = await statusOn(ledger, this.#plan.task, this.#scanned);
    this.notices.push(...status.notices);
    return status;
  }
}
