// Runs the checks of done tasks again, and works out what each run shows about each task.

import type { Blame, RecheckFinding, Rerun } from "../../core/measurement/task-facts.ts";
import { STATE_OF_OUTCOME } from "../../core/verdict/requirement-states.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import type { RecheckedCheck, RecheckSubject } from "../../ledger/recheck/recheck.ts";
import { cannotStart, requireRunnable } from "../../system/process/process.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { CommitBlame } from "../blame/commit-blame.ts";
import { editsOfHandoff } from "../blame/edits.ts";
import { HandoffMatcher } from "../blame/handoff-matcher.ts";
import { policyOf } from "../cautions/cautions.ts";
import { type Change, contentBefore } from "../change/change.ts";
import { changeOfTask } from "../change/task-change.ts";
import { presencesOf } from "../content/change-presence.ts";
import { contentOnDisk } from "../content/content.ts";
import { inScratchCopy } from "../content/scratch.ts";
import { withCoverage } from "../coverage/coverage.ts";
import { type CheckJob, declaredJob } from "../project/check-job.ts";
import { type CautionPolicy, checkNamed } from "../project/project.ts";
import { isTestPath } from "../project/test-paths.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import { innerWorktrees } from "../repository/worktrees.ts";
import { type CheckRun, describeRun } from "../runner/check-run.ts";
import { type Execution, execute } from "../runner/execute.ts";
import { commandConcerns } from "../runner/run-concerns.ts";
import { executeInScratch, executeOnCopy } from "../runner/scratch-run.ts";
import { machineName } from "../sessions/machine.ts";
import { type CheckoutScan, scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { describeFailure, type Failure } from "./failure.ts";
import { keptCommit, requireBytes } from "./kept-handoff.ts";
import { changeAtHandoff, ownLinesIn } from "./own-change.ts";
import { isPathIn } from "./own-tests.ts";
import { observationOf, Probes, recordRerun } from "./probes.ts";
import { type Guarded, RaisingGuard, restsOnOthers } from "./raising-guard.ts";
import { regressedBy } from "./regressions.ts";
import { Tracer } from "./trace.ts";

interface Ran {
  job: CheckJob;
  execution: Execution;
  id: string;
}

/** One run of a check, or why there could be none. */
type Attempt = Ran | { problem: string };

/** A task whose change is in the checkout, or was. */
interface Arrived {
  subject: RecheckSubject;
  state: "present" | "undone";
  missing: string[];
  /** The change whose coverage its runs take. */
  covered: Change | null;
  attempts: Map<string, Attempt>;
}

const decidesByCoverage = ({ minCoverage, raise }: CautionPolicy) => minCoverage > 0 || raise.includes("untested");

const hasFailed = (attempt: Attempt | undefined): boolean =>
  attempt !== undefined && "execution" in attempt && STATE_OF_OUTCOME[attempt.execution.result.outcome] === "failed";

export class Reruns {
  readonly runs: CheckRun[] = [];
  readonly failures: Failure[] = [];
  searchRuns = 0;
  readonly #workspace: Workspace;
  readonly #scanned: CheckoutScan;
  readonly #matcher: HandoffMatcher;
  readonly #guard: RaisingGuard;
  /** Looked up once a failure turns out to be the checkout's. */
  #worktrees: string[] = [];

  constructor(workspace: Workspace, scanned: CheckoutScan) {
    this.#workspace = workspace;
    this.#scanned = scanned;
    this.#matcher = new HandoffMatcher(workspace.ledger, scanned.repository, scanned.env);
    this.#guard = new RaisingGuard(workspace, scanned, this.#matcher);
  }

  async inCheckout(subjects: readonly RecheckSubject[]): Promise<RecheckFinding[]> {
    const { repository, env } = this.#scanned;
    const findings = new Map<RecheckSubject, RecheckFinding>();
    const find = (subject: RecheckSubject, missing: string[] | null, reruns: Rerun[] = []) => {
      const absent = missing && `missing: ${someOf(missing)}`;
      findings.set(subject, { task: subject.task, handoff: subject.handoff, absent, reruns });
    };
    const shared = new Map<string, Attempt>();
    const arrived: Arrived[] = [];
    const codes = subjects.flatMap(({ code }) => code ?? []);
    const presences = new Map((await presencesOf(repository, codes, env)).map((presence, at) => [codes[at], presence]));
    for (const subject of subjects) {
      if (this.#workspace.signal?.aborted) break;
      const { state = "present", missing = [] } = (subject.code && presences.get(subject.code)) || {};
      if (state === "absent") find(subject, missing);
      else arrived.push({ subject, state, missing, ...(await this.#runFor(subject, shared)) });
    }

    for (const name of unique(arrived.flatMap(({ subject }) => subject.checks.map((check) => check.name))))
      await this.#trace(name, arrived);
    for (const one of arrived) {
      const { subject, state, missing, attempts } = one;
      const reruns: Rerun[] = [];
      for (const check of subject.checks)
        reruns.push(await this.#rerunHere(one, check, attempts.get(check.name) as Attempt));
      // A change that was undone along with its tests fails no check, but it must not count as holding.
      const isBlamed = reruns.some(
        (rerun) => "result" in rerun && rerun.result.outcome !== "passed" && rerun.blame?.is_own !== false,
      );
      const isUndone = missing.length === subject.code?.changes.length || missing.some(isTestPath);
      if (state === "undone" && isUndone && !isBlamed) find(subject, missing);
      else find(subject, null, reruns);
    }
    return subjects.flatMap((subject) => findings.get(subject) ?? []);
  }

  async #runFor(subject: RecheckSubject, shared: Map<string, Attempt>): Promise<Pick<Arrived, "covered" | "attempts">> {
    const whole = needsCoverage(subject) ? await changeOfTask(subject, this.#workspace.ledger, this.#scanned) : null;
    // Coverage is of one task's change, so it takes runs of their own. They are worth it only where it decides the verdict.
    const covered =
      whole && decidesByCoverage(await policyOf(whole))
        ? await ownLinesIn(whole, await editsOfHandoff(subject.code?.changes ?? [], this.#matcher.store))
        : null;
    const attempts = covered ? new Map<string, Attempt>() : shared;
    const perform = async (job: CheckJob) =>
      this.#executeHere(covered ? await withCoverage(job, contentBefore(covered), covered.content) : job);
    for (const { name } of subject.checks)
      if (!attempts.has(name)) attempts.set(name, await this.#attempt(name, perform));
    return { covered, attempts };
  }

  async #executeHere(job: CheckJob): Promise<Execution> {
    requireRunnable(job.command, job.check.name);
    const { repository, env, project } = this.#scanned;
    const original = await scanCheckout(repository, env, true, project);
    // A recheck must not change the checkout, so a formatter gets a copy to work on.
    return job.check.rewrites ? executeOnCopy(this.#workspace, job, original) : execute(this.#workspace, job, original);
  }

  /** Finds out why a check has failed, if it has, and which tasks that regresses. */
  async #trace(check: string, arrived: readonly Arrived[]): Promise<void> {
    const failing = arrived.filter(
      ({ subject, attempts }) => subject.checks.some(({ name }) => name === check) && hasFailed(attempts.get(check)),
    );
    const ran = failing[0]?.attempts.get(check);
    if (!ran || "problem" in ran) return;
    const [workspace, scanned, matcher] = [this.#workspace, this.#scanned, this.#matcher];
    const [job = ran.job] = declaredJob(workspace, scanned.repository.root, ran.job.check);
    const probes = await Probes.open(workspace, scanned, job, observationOf(ran.id, ran.execution));
    const blame = new CommitBlame(matcher.objects.call, { client: workspace.ledger, matcher });
    const subjects = arrived.map(({ subject }) => subject);
    const tracer = new Tracer({ scanned, probes, matcher, blame, subjects, runHere: () => this.#executeHere(job) });
    const candidates = failing.map(({ subject, state }) => ({
      subject,
      hadPassed: subject.checks.some(({ name, concerns_at_handoff }) => name === check && concerns_at_handoff !== null),
      isUndone: state === "undone",
    }));
    for (const traced of await tracer.trace(ran.execution)) {
      const { cause, commit, task, suspects } = traced;
      const failure = { check, tests: unique(traced.tests.map(({ name }) => name)), cause, commit, task, suspects };
      if (cause === "checkout") this.#worktrees = innerWorktrees(scanned.repository);
      const regressed = await regressedBy(traced, candidates, { probes, store: matcher.store });
      this.failures.push({ ...failure, regressed, message: `${describeFailure(failure, this.#worktrees)}.` });
    }
    this.searchRuns += probes.runs;
  }

  async #rerunHere({ subject, covered }: Arrived, check: RecheckedCheck, attempt: Attempt): Promise<Rerun> {
    if ("problem" in attempt) return { check: check.name, ...attempt };
    if (hasFailed(attempt)) return this.#rerunOf(attempt, undefined, await this.#blameOf(subject, check, attempt));
    if (check.held || attempt.execution.result.outcome !== "passed") return this.#rerunOf(attempt);

    const isOwnContent = subject.code?.snapshot === this.#scanned.snapshot.version;
    const guarded = await this.#guard.guard(subject, check, attempt, { isOwnContent, covered });
    const isInDoubt = guarded.others.length + guarded.unowned.length > 0;
    // If the task passes on its own content, it needs none of what has been altered since.
    const own =
      isInDoubt && !isOwnContent && !check.concerns_at_handoff && (await this.#passOnOwnContent(subject, check));
    return own || this.#rerunOf(attempt, guarded);
  }

  async #blameOf(subject: RecheckSubject, check: RecheckedCheck, ran: Ran): Promise<Blame> {
    const failures = this.failures.filter((failure) => failure.check === check.name);
    const own = failures.filter(({ regressed }) => regressed.includes(subject.task));
    const telling =
      own.length > 0
        ? own.filter(({ tests, commit }) => tests.length > 0 || commit)
        : failures.filter(({ cause }) => cause !== "flaky");
    const failure = someOf(telling.map((one) => describeFailure({ ...one, task: null }, this.#worktrees))) || null;
    const tests = check.concerns_at_handoff && check.regressed_with;
    if (own.length > 0 || !tests) return { is_own: own.length > 0, failure };
    // The check still fails, but no longer for this task, unless that is only because a test was bent.
    const isTraced = failures.every(({ cause }) => ["commit", "uncommitted", "flaky"].includes(cause));
    const unrun = { ...ran, execution: { ...ran.execution, tally: null } };
    const guarded =
      isTraced && (await this.#guard.guard(subject, check, unrun, { isOwnContent: false, covered: null }));
    const { tally, result } = ran.execution;
    const present = contentOnDisk(this.#scanned.repository.root, this.#scanned.snapshot);
    // A file or a package is named only when it fails, and may then keep other tests from running.
    const isRunning =
      tests.every((name) => tally?.names.has(name) || isPathIn(present, name)) &&
      result.tests?.failures.some((name) => !isPathIn(present, name));
    const isMended = guarded && isRunning && guarded.others.length + guarded.unowned.length === 0;
    return { is_own: false, failure, ...(isMended && { is_mended: true as const }) };
  }

  async #passOnOwnContent(subject: RecheckSubject, check: RecheckedCheck): Promise<Rerun | undefined> {
    const change = await changeAtHandoff(subject, this.#workspace.ledger, this.#scanned);
    if (!change) return undefined;
    const perform = async (job: CheckJob) =>
      executeOnCopy(
        this.#workspace,
        await withCoverage(job, contentBefore(change), change.content),
        this.#scanned,
        change.content,
      );
    const attempt = await this.#attempt(check.name, perform, { isShown: false });
    if ("problem" in attempt || attempt.execution.result.outcome !== "passed") return undefined;
    return this.#rerunOf(
      attempt,
      await this.#guard.guard(subject, check, attempt, { isOwnContent: true, covered: null }),
    );
  }

  async atHandoff(subjects: readonly RecheckSubject[]): Promise<RecheckFinding[]> {
    const findings: RecheckFinding[] = [];
    for (const subject of subjects)
      findings.push({ task: subject.task, handoff: subject.handoff, absent: null, reruns: await this.#clean(subject) });
    return findings;
  }

  async #clean(subject: RecheckSubject): Promise<Rerun[]> {
    const [original, { store }] = [this.#scanned, this.#matcher];
    const commit = await keptCommit(store, subject, machineName(original.env));
    const change = needsCoverage(subject) && (await changeAtHandoff(subject, this.#workspace.ledger, original));
    const covering = async (job: CheckJob) => (change ? withCoverage(job, contentBefore(change), change.content) : job);
    return inScratchCopy(original.repository, store, { commit }, async (copy, inexact) => {
      await requireBytes(subject.task, inexact, await store.content(commit));
      const reruns: Rerun[] = [];
      for (const check of subject.checks) {
        const attempt = await this.#attempt(check.name, async (job) =>
          executeInScratch(this.#workspace, await covering(job), { original, copy, linksDependencies: false }),
        );
        const passed = "execution" in attempt && attempt.execution.result.outcome === "passed";
        const problem = `the secrets in ${someOf(inexact)} were not kept, and the checkout no longer has them`;
        if ("problem" in attempt) reruns.push({ check: check.name, ...attempt });
        // A run on other bytes than the handoff's may confirm its verdict, but never move it.
        else if (inexact.length > 0 && !(check.held && passed)) reruns.push({ check: check.name, problem });
        else {
          const raises = passed && !check.held;
          const guarded = raises
            ? await this.#guard.guard(subject, check, attempt, { isOwnContent: true, covered: null })
            : undefined;
          reruns.push(await this.#rerunOf(attempt, guarded));
        }
      }
      return reruns;
    });
  }

  async #attempt(
    name: string,
    perform: (job: CheckJob) => Promise<Execution>,
    { isShown = true } = {},
  ): Promise<Attempt> {
    const { repository, project } = this.#scanned;
    const [job] = declaredJob(this.#workspace, repository.root, checkNamed(project, name));
    if (!job) return { problem: `${PROJECT_FILE} gives it no command` };
    try {
      const execution = await perform(job);
      const id = await recordRerun(this.#workspace, job, execution);
      if (isShown) this.runs.push(describeRun(job.check, job.shown, id, execution));
      return { job, execution, id };
    } catch (error) {
      // A check that cannot start says nothing about any task.
      if (cannotStart(error)) return { problem: `${error.message} ${error.hint}` };
      throw error;
    }
  }

  async #rerunOf({ job, execution, id }: Ran, guarded?: Guarded, blame?: Blame): Promise<Rerun> {
    const check = job.check.name;
    if (guarded?.others.length) return { check, problem: restsOnOthers(guarded) };
    const { result } = execution;
    const found = [...(guarded?.own.concerns ?? []), ...(guarded?.unowned ?? [])];
    const concerns = result.outcome === "passed" ? [...(await commandConcerns(job, execution)), ...found] : [];
    const judged = { ...result, ...guarded?.own, reason: describeResult(result), concerns };
    return { check, run: id, command: job.shown, result: judged, ...(blame && { blame }) };
  }
}

/** Whether the task's coverage is unknown and a pass could yet raise its verdict. */
const needsCoverage = ({ lacks_coverage, checks }: RecheckSubject) =>
  lacks_coverage && checks.some(({ held }) => !held);
