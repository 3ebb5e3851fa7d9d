// Lands what a worker has handed off, and keeps track of what must go back to an agent.

import { realpathSync } from "node:fs";
import { Branches, isAncestor } from "../checkout/base/integration.ts";
import type { Waiting } from "../checkout/landing/assembly/candidate.ts";
import { land } from "../checkout/landing/land.ts";
import type { LandReport } from "../checkout/landing/report.ts";
import { findTarget } from "../checkout/landing/target.ts";
import { attempt } from "../checkout/landing/trials/attempt.ts";
import { describeFailures } from "../checkout/landing/trials/obstacles.ts";
import { type Repository, requireRepository } from "../checkout/repository/repository.ts";
import { locate } from "../checkout/task-commits/locate.ts";
import { fetchTask } from "../checkout/workspace/fetch-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { VouchError } from "../core/errors/errors.ts";
import type { Notice } from "../core/errors/notices.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { LandingRefusal } from "../core/measurement/landing-facts.ts";
import { describeObstacle } from "../core/task/obstacle.ts";
import { isHandedOff, type TaskStatus } from "../core/task/task.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import { pathWithin } from "../system/files/files.ts";
import type { GitCall } from "../system/git/git.ts";
import { unconfined } from "../system/process/confinement.ts";
import { clip, someOf, unique } from "../util/text/text.ts";
import { taskBranch, worktreesFolder } from "./branches.ts";
import { type Confines, confineLanding } from "./confinement.ts";
import { confiningGitPrograms } from "./git-programs.ts";
import type { WorkerRequest } from "./index.ts";

/** The sum of a worker's landings. */
export interface WorkerLanding extends Pick<LandReport, "branch" | "landed" | "commit" | "runs" | "flaky" | "broken"> {
  /** Each time that a task was sent back. */
  refused: { task: string; reason: string; with: string[] }[];
  /** The tasks that are handed off, and have not landed. */
  waiting: Waiting[];
  pull_request: LandReport["pull_request"];
}

/** How often a task goes back to an agent. The next refusal fails it. */
const MOST_RETURNS = 3;

export class Landings {
  readonly report: WorkerLanding;
  /** The tasks to give to an agent again. The worker removes those that it takes. */
  readonly returned = new Set<string>();
  /** What has become of the tasks that were sent back. The worker removes those that it has worked on since. */
  readonly setbacks = new Map<string, { outcome: TaskStatus; verdict: Verdict; reason: string }>();
  readonly notices: Notice[] = [];
  /** Why the last landing could not be made at all. */
  problem: string | null = null;
  readonly #workspace: Workspace;
  readonly #repository: Repository;
  readonly #call: GitCall;
  readonly #filter: Pick<WorkerRequest, "labels" | "space">;
  readonly #confines: Confines | null;
  /** The handoffs whose end is not known yet. Another process may land them too, or send them back. */
  readonly #open = new Set<string>();
  readonly #handedOff = new Set<string>();
  /** The tasks that were released since the branch failed by itself, each with that commit. */
  readonly #postponed = new Map<string, string>();
  /** How each commit of the branch that has been tried fails by itself. */
  readonly #failures = new Map<string, WorkerLanding["broken"]>();
  #lastTried = "";
  #current: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  private constructor(workspace: Workspace, branch: string, request: WorkerRequest, confines: Confines | null) {
    this.#workspace = workspace;
    this.#repository = requireRepository(workspace.checkout);
    this.#call = { cwd: this.#repository.root, env: workspace.env };
    this.#filter = { labels: request.labels, space: request.space };
    this.#confines = confines;
    const lists = { landed: [], refused: [], waiting: [], flaky: [] };
    this.report = { branch, ...lists, commit: null, runs: 0, broken: null, pull_request: null };
  }

  /** `workspace` is the worker's agent, in the checkout that the worker was started in. */
  static async of(workspace: Workspace, request: WorkerRequest, confines: Confines | null): Promise<Landings> {
    const branch = (await Branches.of({ cwd: workspace.cwd, env: workspace.env })).integration;
    if (branch !== undefined) return new Landings(workspace, branch, request, confines);
    const hint = "Call it main, or name the remote's default: git remote set-head origin BRANCH";
    throw new VouchError("not_found", "There is no integration branch to land on.", hint);
  }

  target() {
    return findTarget(this.report.branch, false, this.#call);
  }

  returnsOf(task: string): number {
    return this.report.refused.filter((refusal) => refusal.task === task).length;
  }

  /** Whether `tip` has the task's handoff, in whatever commits. */
  async hasLanded(task: string, tip: string): Promise<boolean> {
    const { ledger, env } = this.#workspace;
    const { subject } = await ledger.call("landing_subject", { task });
    for (const { commit } of subject?.landings ?? []) if (await isAncestor(commit, tip, this.#call)) return true;
    return subject !== null && (await locate({ repository: this.#repository, env }, subject, tip)) !== null;
  }

  isKnownToFail(tip: string): boolean {
    return Boolean(this.#failures.get(tip));
  }

  /** If the branch fails by itself at `tip`, this says how, and has the task taken again once the branch has moved. */
  async postponeIfBroken(task: string, tip: string): Promise<string | undefined> {
    if (!this.#failures.has(tip)) {
      const trying = { base: tip, head: tip, members: [], stages: [tip], reuses: "passes" } as const;
      const confine = await confineLanding(this.#confines);
      const { failures } = await confine(() => attempt(this.#workspace, trying));
      const failed = failures.filter(({ kind }) => kind === "failure");
      const [first] = failed;
      this.#failures.set(tip, first ? { reason: describeFailures(failed), run: first.run, lines: first.lines } : null);
    }
    const broken = this.#failures.get(tip);
    if (!broken) return undefined;
    this.#postponed.set(task, tip);
    this.report.broken = broken;
    return `${this.report.branch} ${broken.reason} by itself. The work so far is kept.`;
  }

  /** Landings take turns, and all tasks that are handed off during one go into the next together. */
  land(task?: string): Promise<void> {
    if (task) for (const set of [this.#open, this.#handedOff]) set.add(task);
    // One pull request at the end does for the lot.
    if (task && this.report.pull_request) return Promise.resolve();
    this.#next ??= this.#current.then(() => {
      this.#next = undefined;
      return this.#landAll();
    });
    this.#current = this.#next.catch(() => {});
    return this.#next;
  }

  async #landAll(): Promise<void> {
    const own = await this.#ownHandoffs();
    const verified = own.filter(({ status, verdict }) => status === "done" && verdict === "verified");
    for (const { task } of verified) this.#open.add(task);
    const stateAt = ({ tip }: { tip: string }) =>
      [tip, ...verified.flatMap(({ task, handoff }) => (this.#open.has(task) ? handoff : []))].join();
    const isNew = verified.length > 0 && stateAt(await this.target()) !== this.#lastTried;
    if (isNew && !this.#workspace.signal?.aborted) await this.#tryToLand(verified.map(({ task }) => task));
    else if (isNew) this.report.waiting = verified.map(({ task }) => held(task, "was interrupted before it landed"));

    await this.#followUp();
    const unverified = own.filter((one) => !verified.includes(one));
    const waiting = this.report.waiting.filter(({ task }) => verified.some((one) => one.task === task));
    this.report.waiting = [
      ...waiting,
      ...unverified.map(({ task, status, verdict }) => held(task, whyUnverified(status, verdict))),
    ].filter(({ task }) => this.#open.has(task));
    const earlier = unverified.flatMap(({ task }) => (this.#handedOff.has(task) ? [] : task));
    const notices = this.notices.splice(0).filter(({ code }) => code !== "NOT_VERIFIED");
    const message = `Handed off earlier, and not landed since not verified: ${someOf(earlier)}.`;
    this.notices.push(...notices, ...(earlier.length > 0 ? [{ code: "NOT_VERIFIED", message } as const] : []));

    const target = await this.target();
    this.#lastTried = stateAt(target);
    for (const [task, tip] of this.#postponed)
      if (tip !== target.tip && this.#postponed.delete(task)) this.returned.add(task);
  }

  /** A worker of the same name may be at work in another clone, or may have worked in the person's checkout. */
  async #ownHandoffs() {
    const { ledger, checkout } = this.#workspace;
    const folder = worktreesFolder({ ...this.#repository, root: realpathSync.native(this.#repository.root) });
    const { items } = await ledger.call("worker_handoffs", this.#filter);
    return items
      .toReversed()
      .filter(({ task, branch, worktree }) => branch === taskBranch(checkout, task) && pathWithin(folder, worktree));
  }

  async #tryToLand(tasks: string[]): Promise<void> {
    const { report } = this;
    try {
      const { tip } = await this.target();
      const { landed, commit, runs, flaky, waiting, broken, pull_request, notices } = await this.#confined(tasks);
      if (broken) this.#failures.set(tip, broken);
      if (landed.length > 0) this.#tell(`Landed ${landed.join(", ")} on ${report.branch}.`);
      Object.assign(report, { waiting, pull_request, broken, commit: commit ?? report.commit });
      report.runs += runs;
      report.flaky = unique([...report.flaky, ...flaky]);
      this.notices.push(...notices.filter((one) => !this.notices.some(({ message }) => message === one.message)));
      this.problem = null;
    } catch (error) {
      if (!(error instanceof VouchError)) throw error;
      if (error.code !== "interrupted") this.problem = `${error.message} ${error.hint}`;
      report.waiting = tasks.map((task) => held(task, "lands when the worker is started again"));
    }
  }

  async #confined(only: string[]): Promise<LandReport> {
    const request = { onto: this.report.branch };
    if (!this.#confines) return land(this.#workspace, request, { only });
    const confine = await confineLanding(this.#confines);
    // The sandbox stays open for git's filters, while git itself must write objects, the branch and its checkout.
    return confine(async () => {
      const gitEnv = await confiningGitPrograms(this.#call);
      return unconfined(() => land(this.#workspace, request, { only, confine, gitEnv }));
    });
  }

  async #followUp(): Promise<void> {
    for (const task of this.#open) {
      const { status, verdict, landings, landing_refusal } = await fetchTask(this.#workspace, task);
      if (landings.length > 0) this.report.landed.push(task);
      else if (landing_refusal) await this.#takeBack(task, landing_refusal, status, verdict);
      else if (isHandedOff(status)) continue;
      this.#open.delete(task);
    }
  }

  async #takeBack(task: string, refusal: LandingRefusal, status: TaskStatus, verdict: Verdict): Promise<void> {
    const reason = describeObstacle(refusal);
    this.report.refused.push({ task, reason, with: refusal.with });
    this.#tell(`${task} is sent back: it ${reason}.`);
    this.setbacks.set(task, { outcome: status, verdict, reason: `It was sent back, since it ${reason}.` });
    if (status !== "todo") return;
    if (this.returnsOf(task) <= MOST_RETURNS) return void this.returned.add(task);
    const why = clip(`It could not land in ${this.returnsOf(task)} tries. It ${reason}.`, LIMITS.lineLength);
    await this.#workspace.ledger.call("set_status", { task, status: "failed", reason: why });
    this.setbacks.set(task, { outcome: "failed", verdict, reason: why });
  }

  #tell(message: string): void {
    this.#workspace.onProgress?.({ type: "worked", message });
  }
}

const held = (task: string, reason: string): Waiting => ({ task, reason, on: [] });

const whyUnverified = (status: TaskStatus, verdict: Verdict) =>
  verdict === "needs-review" || (status === "review" && verdict === "verified") ? "needs review" : `is ${verdict}`;
