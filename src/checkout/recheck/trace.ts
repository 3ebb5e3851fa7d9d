// Traces the failures of one check to the changes that caused them.

import type { RecheckSubject } from "../../ledger/recheck/recheck.ts";
import { headCommit } from "../../system/git/git.ts";
import { once } from "../../util/lazy/lazy.ts";
import { unique } from "../../util/text/text.ts";
import type { Edit } from "../base/upstream.ts";
import type { CommitBlame } from "../blame/commit-blame.ts";
import { editsBetween } from "../blame/edits.ts";
import type { HandoffMatcher, Match } from "../blame/handoff-matcher.ts";
import { isShallow } from "../check/revisions.ts";
import type { Execution } from "../runner/execute.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { locate } from "../task-commits/locate.ts";
import type { Failure } from "./failure.ts";
import { firstFailure, type Step } from "./first-failure.ts";
import { failedTestsIn, isFolderIn, isPathIn, type ReportedTest } from "./own-tests.ts";
import { type Observation, OutOfRuns, type Point, type Probes, type Target } from "./probes.ts";
import { Timeline } from "./timeline.ts";

export interface Traced extends Omit<Failure, "check" | "tests" | "regressed" | "message"> {
  /** Empty if the check failed without naming a test. */
  tests: ReportedTest[];
  /** The tests that ran before such a failure, or that of a whole package, and do not run after it, while others still do. */
  lost: ReportedTest[];
  /** The change that broke them, if it is known. */
  edits: Edit[] | null;
}

interface Tracing {
  scanned: CheckoutScan;
  probes: Probes;
  matcher: HandoffMatcher;
  blame: CommitBlame;
  /** The done tasks whose change is in the checkout. */
  subjects: readonly RecheckSubject[];
  runHere(): Promise<Execution>;
}

const HANDOFFS_TRIED = 4;

const testsOf = (targets: readonly Target[]) => targets.flatMap((target) => target ?? []);

const untraced = (cause: Traced["cause"], targets: readonly Target[]): Traced => ({
  cause,
  tests: testsOf(targets),
  lost: [],
  commit: null,
  task: null,
  suspects: [],
  edits: null,
});

export class Tracer {
  readonly #tracing: Tracing;
  readonly #probes: Probes;
  readonly #timeline: Timeline;
  readonly #head = once(() => headCommit(this.#tracing.matcher.objects.call));
  readonly #line = once(() => this.#layOut());
  readonly #likely = once(() => this.#arrivals());
  /** The passes that searches have ended on. The last is that of the latest search. */
  readonly #visited = new Set<Point>();

  constructor(tracing: Tracing) {
    this.#tracing = tracing;
    this.#probes = tracing.probes;
    this.#timeline = new Timeline(tracing.probes, tracing.matcher);
  }

  /** Gives one result for each independent cause. */
  async trace({ tally }: Execution): Promise<Traced[]> {
    const failed = tally ? failedTestsIn(tally, await this.#probes.present.content()) : [];
    let open: Target[] = failed.length > 0 ? failed : [null];
    const traced: Traced[] = [];
    const settle = (found: Traced, targets: readonly Target[]) => {
      if (targets.length === 0) return;
      const alike = traced.find(
        (one) => one.cause === found.cause && one.commit === found.commit && one.task === found.task,
      );
      alike?.tests.push(...found.tests);
      alike?.lost.push(...found.lost);
      if (!alike) traced.push(found);
      open = open.filter((target) => !targets.includes(target));
    };
    try {
      for (const [cause, targets] of await this.#unrepeated(open)) settle(untraced(cause, targets), targets);
      while (open.length > 0) settle(...(await this.#traceFirst(open)));
    } catch (error) {
      if (!(error instanceof OutOfRuns)) throw error;
      settle(untraced("too-many-runs", open), open);
    }
    return traced;
  }

  async #among(targets: readonly Target[], fits: (target: Target) => Promise<boolean>): Promise<Target[]> {
    const picked: Target[] = [];
    for (const target of targets) if (await fits(target)) picked.push(target);
    return picked;
  }

  async #runsWhere(point: Point, target: Target, standing: string): Promise<Observation[]> {
    const found: Observation[] = [];
    for (const run of await this.#probes.observations(point))
      if ((await this.#probes.standingIn(run, point, target)) === standing) found.push(run);
    return found;
  }

  /** Sorts out what does not fail in a copy of the same content: it is flaky, or it fails for something that the copy lacks. */
  async #unrepeated(targets: readonly Target[]): Promise<[Traced["cause"], Target[]][]> {
    const probes = this.#probes;
    const { present } = probes;
    const isSettled = async (target: Target) =>
      (await this.#runsWhere(present, target, "fails")).length > 2 &&
      (await this.#runsWhere(present, target, "passes")).length === 0;
    if ((await this.#among(targets, isSettled)).length === targets.length) return [];
    const inCopy = await probes.run(present);
    const doubtful = await this.#among(
      targets,
      async (one) => (await probes.standingIn(inCopy, present, one)) !== "fails",
    );
    if (doubtful.length === 0) return [];
    // Two runs in a row tell a test that fails every other time from one that fails only here.
    const flaky: Target[] = [];
    for (let run = 0; run < 2 && doubtful.some((target) => !flaky.includes(target)); run++) {
      const here = await probes.runHere(this.#tracing.runHere);
      flaky.push(
        ...(await this.#among(
          targets,
          async (one) => !flaky.includes(one) && (await probes.standingIn(here, present, one)) === "passes",
        )),
      );
    }
    const onlyHere = await this.#among(
      doubtful.filter((target) => !flaky.includes(target)),
      async (one) => (await probes.standingIn(inCopy, present, one)) === "passes",
    );
    return [
      ["flaky", flaky],
      ["checkout", onlyHere],
    ];
  }

  /** Traces the first of the targets. Returns the result with all those that it explains. */
  async #traceFirst(targets: readonly Target[]): Promise<[Traced, Target[]]> {
    const probes = this.#probes;
    const target = targets[0] as Target;
    const untracedWith = async (
      cause: Traced["cause"],
      fits: (one: Target) => Promise<boolean>,
    ): Promise<[Traced, Target[]]> => {
      const alike = await this.#among(targets, async (one) => one === target || fits(one));
      return [untraced(cause, alike), alike];
    };
    const hasPassedOn = (point: Point) => async (one: Target) =>
      (await this.#runsWhere(point, one, "passes")).length > 0 && (await probes.known(point, one)) === "fails";
    if (await hasPassedOn(probes.present)(target)) return untracedWith("environment", hasPassedOn(probes.present));

    const step = await this.#search(target);
    if (!step) {
      const cause = (await isShallow(this.#tracing.matcher.objects.call)) ? "shallow" : "no-pass";
      const [oldest] = await this.#line();
      return untracedWith(
        cause,
        async (one) => (await probes.known(oldest as Point, one)) === "fails" && !(await this.#hasKnownPass(one)),
      );
    }

    // Stored runs may be from before something outside the files changed, and one failure may be chance.
    const { good, bad } = step;
    if (!(await this.#hasPassedSinceFailure(step, target))) {
      await probes.run(good);
      if ((await probes.known(good, target)) !== "passes") return untracedWith("environment", hasPassedOn(good));
    }
    const failures = await this.#runsWhere(bad, target, "fails");
    // The checkout's own content has failed twice already, or there would be no search.
    if (failures.length < (bad.source === probes.present.source ? 3 : 2)) {
      const again = await probes.standingIn(await probes.run(bad), bad, target);
      const isChance = again === "passes" && failures.some(({ order }) => order >= probes.firstOrder);
      if (isChance) return untracedWith("flaky", async () => false);
      if (again !== "fails") return this.#traceFirst(targets);
    }

    const [culprit, narrowed] = await this.#culpritOf(step, target);
    const breaksIn = (one: Target) => async (at: Step) =>
      (await probes.known(at.bad, one)) === "fails" && (await probes.known(at.good, one)) === "passes";
    const alike = await this.#among(
      targets,
      async (one) => one === target || ((await breaksIn(one)(step)) && breaksIn(one)(narrowed)),
    );
    const edits = editsBetween(await narrowed.good.content(), await narrowed.bad.content());
    const present = await probes.present.content();
    const lost = alike.some((one) => !one || isFolderIn(present, one.name)) ? await this.#lostIn(step) : [];
    return [{ ...culprit, tests: testsOf(alike), lost, edits }, alike];
  }

  async #hasKnownPass(target: Target): Promise<boolean> {
    for (const point of await this.#line()) if ((await this.#probes.known(point, target)) === "passes") return true;
    return false;
  }

  /** Whether some content has passed since the failure was first seen, which shows that it is not the machine's. */
  async #hasPassedSinceFailure({ bad }: Step, target: Target): Promise<boolean> {
    const failures = [
      ...(await this.#runsWhere(bad, target, "fails")),
      ...(await this.#runsWhere(this.#probes.present, target, "fails")),
    ];
    const since = Math.min(...failures.flatMap(({ order }) => order || []));
    // A file or a package is named only when it fails.
    const name = target && !isPathIn(await this.#probes.present.content(), target.name) ? target.name : null;
    for (const point of this.#visited) {
      const latest = (await this.#probes.observations(point)).at(-1);
      // A run without the test says nothing about it.
      const hasRunIt = name === null || latest?.tests.has(name) || point === [...this.#visited].at(-1);
      if (latest && latest.order > since && hasRunIt && (await this.#probes.known(point, target)) === "passes")
        return true;
    }
    return false;
  }

  /** Follows the first parents, and then each merged branch that already had the failure. */
  async #search(target: Target): Promise<Step | null> {
    const probes = this.#probes;
    let step = await firstFailure(probes, await this.#line(), target, this.#likely);
    for (let inner = step; inner; ) {
      step = inner;
      this.#visited.delete(step.good);
      this.#visited.add(step.good);
      inner = null;
      const [first, ...merged] =
        step.bad.commit && step.untested.length === 0 ? await this.#timeline.parentsOf(step.bad.commit) : [];
      for (const parent of merged)
        if (!inner && (await probes.standing(this.#timeline.at(parent), target)) === "fails")
          inner = await firstFailure(probes, await this.#timeline.commitsTo(parent, first), target);
    }
    return step;
  }

  async #layOut(): Promise<Point[]> {
    const { scanned, subjects } = this.#tracing;
    const head = await this.#head();
    const commits = head === null ? [] : await this.#timeline.commitsTo(head);
    return [
      ...commits,
      ...(await this.#timeline.uncommitted(subjects, scanned.repository.root, head)),
      this.#probes.present,
    ];
  }

  /** The commits with which the latest handoffs that passed arrived. */
  async #arrivals(): Promise<Point[]> {
    const { scanned, subjects } = this.#tracing;
    const head = await this.#head();
    const passed = subjects.filter(({ checks }) => checks.some(({ concerns_at_handoff }) => concerns_at_handoff));
    const commits: string[] = [];
    for (const { task, code, baseline } of passed.sort((a, b) => b.handoff - a.handoff).slice(0, HANDOFFS_TRIED)) {
      const arrival =
        code && head && (await locate(scanned, { task, code, baseline, later_changes: [], earlier_code: [] }, head));
      const commit = arrival ? arrival.commit : code?.base;
      if (commit) commits.push(commit);
    }
    return unique(commits).map((commit) => this.#timeline.at(commit));
  }

  /** Names the task behind a step. Where that holds more than one task's change, it also returns the part that breaks the target. */
  async #culpritOf(
    step: Step,
    target: Target,
  ): Promise<[Pick<Traced, "cause" | "commit" | "task" | "suspects">, Step]> {
    const { matcher, blame } = this.#tracing;
    const { good, bad, untested } = step;
    const { commit } = bad;
    const found = (task: string | null, suspects: string[] = []) => ({
      cause: commit ? ("commit" as const) : ("uncommitted" as const),
      commit,
      task,
      suspects,
    });
    if (untested.length > 0) {
      const tasks = new Set<string | null>();
      for (const point of [...untested.slice(-HANDOFFS_TRIED * 4), bad]) {
        const behind = point.commit ? (await blame.visibleTasks(point.commit)).tasks : [];
        for (const task of behind.length > 0 ? behind : [point.task ?? null]) tasks.add(task);
      }
      const [only = null] = tasks.size === 1 && untested.length <= HANDOFFS_TRIED * 4 ? tasks : [];
      return [
        found(
          only,
          untested.flatMap((point) => point.commit ?? []),
        ),
        step,
      ];
    }
    if (bad.task) return [found(bad.task), step];

    const behind = commit
      ? await blame.visibleTasks(commit)
      : await matcher
          .match(editsBetween(await good.content(), await bad.content()), null)
          .then((all) => ({ ...all, tasks: all.matches.map(({ task }) => task) }));
    const [first = null] = behind.tasks;
    if (behind.matches.length === 0 || (behind.tasks.length === 1 && behind.isWhole))
      return [found(behind.tasks.length === 1 ? first : null), step];
    const narrowed = await this.#narrow(step, behind.matches, target);
    return [found(narrowed.untested.length > 0 ? null : (narrowed.bad.task ?? null)), narrowed];
  }

  /** Bisects within one step, by applying its handoffs one after another. What is left after the last is nobody's. */
  async #narrow(step: Step, matches: readonly Match[], target: Target): Promise<Step> {
    const line = [step.good, ...(await this.#timeline.applying(matches, step.good, step.bad)), step.bad];
    return (await firstFailure(this.#probes, line, target)) ?? step;
  }

  async #lostIn({ good, bad }: Step): Promise<ReportedTest[]> {
    const [before, after] = [
      (await this.#probes.observations(good)).at(-1),
      (await this.#probes.observations(bad)).at(-1),
    ];
    // Where nothing runs at all, no test is more broken than another.
    if (!before || !after?.counts?.passed || after.tests.size < after.counts.passed) return [];
    return [...before.tests].flatMap(([name, status]) =>
      status === "passed" && !after.tests.has(name) ? { name } : [],
    );
  }
}
