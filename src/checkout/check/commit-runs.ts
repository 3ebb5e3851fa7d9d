// Runs checks in a scratch copy of a commit, with the dependencies that this commit needs.

import { join } from "node:path";
import { pathWithin } from "../../system/files/files.ts";
import { someOf } from "../../util/text/text.ts";
import { checkOutCommit } from "../content/commit-copy.ts";
import { inScratchFolder } from "../content/scratch.ts";
import { type MutationRequest, type MutationResult, mutate } from "../mutation/mutation.ts";
import type { CheckJob } from "../project/check-job.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { installedVersion, rememberRecords } from "../run-environment/installed-packages.ts";
import { RunLog } from "../run-log/run-log.ts";
import type { Execution } from "../runner/execute.ts";
import { plainResult } from "../runner/run-reader.ts";
import { executeInScratch, lacksDependency, setUpScratch } from "../runner/scratch-run.ts";
import { type CheckoutScan, inputsOf, scanCheckout } from "../snapshot/checkout-scan.ts";
import type { CallControls } from "../workspace/workspace.ts";
import { type DependencyPlan, notInstalled, planDependencies } from "./dependencies.ts";
import type { Proposal } from "./proposal.ts";
import type { RunPlace } from "./proposal-runs.ts";

interface Copying {
  commit: string;
  /** Whether the checkout's dependencies will do whatever the commit needs, as they do to learn which tests it has. */
  borrows?: boolean;
}

/** The copy is removed when `use` returns. */
export function atCommit<T>(
  controls: CallControls,
  proposal: Proposal,
  { commit, borrows = false }: Copying,
  use: (place: RunPlace) => Promise<T>,
): Promise<T> {
  const { change, project, workingTree } = proposal;
  const { repository, env } = change;
  return inScratchFolder(repository, async (root) => {
    const isSparse = workingTree?.isSparse ?? false;
    const missing = await checkOutCommit(commit, root, { cwd: repository.root, env }, { isSparse });
    const scanned = await scanCheckout(repositoryAt(root) as Repository, env, false, project);
    return use(new CommitCopy(controls, proposal, scanned, { missing, borrows }));
  });
}

/** Under this name the checkout remembers which of its packages a copy has used. */
const inCopies = ({ check }: CheckJob) => `${check.name} in a copy`;

class CommitCopy implements RunPlace {
  readonly #controls: CallControls;
  readonly #proposal: Proposal;
  readonly #scanned: CheckoutScan;
  readonly #options: { missing: readonly string[]; borrows: boolean };
  /** All checks share one installation. */
  #installation: Promise<Execution | undefined> | undefined;

  constructor(
    controls: CallControls,
    proposal: Proposal,
    scanned: CheckoutScan,
    options: { missing: readonly string[]; borrows: boolean },
  ) {
    this.#controls = controls;
    this.#proposal = proposal;
    this.#scanned = scanned;
    this.#options = options;
  }

  inputsOf({ check }: CheckJob) {
    return inputsOf(this.#scanned, check).inputs;
  }

  async installedVersion(job: CheckJob): Promise<string | undefined> {
    const { repository } = this.#proposal.change;
    if (job.check.setup || (await this.#plan(job)).source !== "checkout") return undefined;
    return installedVersion(repository, inCopies(job)) ?? installedVersion(repository, job.check.name);
  }

  async #plan(job: CheckJob): Promise<DependencyPlan> {
    if (job.check.setup) return { source: "check" };
    const plan = await planDependencies(this.#proposal, this.#scanned.repository.root, job);
    return this.#options.borrows && plan.source === "none" ? { source: "checkout" } : plan;
  }

  async execute(job: CheckJob): Promise<Execution> {
    const { change, project } = this.#proposal;
    const copy = this.#scanned.repository;
    const plan = await this.#plan(job);
    const original = { repository: change.repository, env: change.env, project };
    const scratch = { original, copy, linksDependencies: plan.source !== "check" };
    const unrun = { log: new RunLog(), tally: null, after: this.#scanned, environmentConcerns: [] };
    if (plan.source === "none") return { ...unrun, result: plainResult("unavailable", plan.reason) };
    if (plan.source === "install") {
      const atTop = { ...job, command: { ...job.command, cwd: change.repository.root } };
      this.#installation ??= setUpScratch(this.#controls, atTop, scratch, plan.command);
      const failure = await this.#installation;
      if (failure && !plan.isOptional && !this.#options.borrows) return notInstalled(failure, plan.command);
    }

    const execution = await executeInScratch(this.#controls, job, scratch);
    if (plan.source === "checkout") this.#rememberPackages(job, execution);
    const failure = plan.source === "install" && lacksDependency(execution) && (await this.#installation);
    if (failure) return notInstalled(failure, plan.command);
    return this.#explained({ ...execution, result: { ...execution.result, in_copy: true } });
  }

  mutate(request: MutationRequest): Promise<MutationResult> {
    const run = async (job: CheckJob) => (await this.execute(job)).result;
    return mutate(this.#proposal.change, { root: this.#scanned.repository.root, run }, request);
  }

  #rememberPackages(job: CheckJob, { installRecords = [] }: Execution): void {
    const { repository } = this.#proposal.change;
    const records = installRecords.map((record) => {
      const inside = pathWithin(this.#scanned.repository.root, record.path);
      return inside === undefined ? record : { ...record, path: join(repository.root, inside) };
    });
    rememberRecords(repository, inCopies(job), records);
  }

  /** A failure may be for lack of a submodule, and then says nothing about the change. */
  #explained(execution: Execution): Execution {
    const { missing } = this.#options;
    if (missing.length === 0 || !["failed", "empty"].includes(execution.result.outcome)) return execution;
    const reason = `it failed without the submodule ${someOf(missing)}, whose commit this clone lacks. Get it with: git submodule update --init && git submodule foreach git fetch`;
    return { ...execution, result: { ...execution.result, outcome: "unavailable", reason } };
  }
}
