// Learns how one check fares on earlier content: from the ledger's runs where it has one, and else in a scratch copy.

import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseRef } from "../../core/input/refs.ts";
import { STATE_OF_OUTCOME } from "../../core/verdict/requirement-states.ts";
import type { RunEvidence, RunOutcome, TestCounts } from "../../core/verdict/run-evidence.ts";
import { cannotStart } from "../../system/process/process.ts";
import { atCommit } from "../check/commit-runs.ts";
import type { Proposal } from "../check/proposal.ts";
import { contentOnDisk, type FileTree } from "../content/content.ts";
import { textAt } from "../guard/compare/file-version.ts";
import type { CheckJob } from "../project/check-job.ts";
import { evidenceOf } from "../runner/check-run.ts";
import type { Execution } from "../runner/execute.ts";
import { executeOnCopy } from "../runner/scratch-run.ts";
import { bytePath } from "../snapshot/byte-paths.ts";
import { narrowToInputs } from "../snapshot/check-inputs.ts";
import { type CheckoutScan, inputsOf } from "../snapshot/checkout-scan.ts";
import { byPath, snapshotOf } from "../snapshot/snapshot.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isPathIn, ownNameOf, type ReportedTest } from "./own-tests.ts";

/** Some content on the way from the last pass to the failure. */
export interface Point {
  /** Null where it is not a commit's. */
  commit: string | null;
  /** The task whose handoff it is, if it is not committed. */
  task?: string;
  content(): Promise<FileTree>;
  /** The version that a run on it has as its input, once that has been worked out. */
  source?: string;
}

/** What is followed through the history: a test, or with null the check as a whole. */
export type Target = ReportedTest | null;

export type Standing = "passes" | "fails" | "untestable";

/** One run. */
export interface Observation {
  /** Later runs have higher numbers. It is 0 for one that could not be recorded. */
  order: number;
  outcome: RunOutcome;
  counts: TestCounts | null;
  tests: ReadonlyMap<string, RunEvidence["tests"][number]["status"]>;
}

/** Thrown when a search has used up its runs. */
export class OutOfRuns extends Error {}

const orderOf = (run: string) => parseRef(run).id ?? 0;

export async function recordRerun({ ledger }: Workspace, job: CheckJob, execution: Execution): Promise<string> {
  const measured = {
    command: job.shown,
    inputs: inputsOf(execution.after, job.check).inputs,
    ...evidenceOf(execution),
  };
  return (await ledger.call("record_rerun", { check: job.check.name }, { measured })).id;
}

export const observationOf = (run: string | null, { result, tally }: Execution): Observation => ({
  order: run === null ? 0 : orderOf(run),
  outcome: result.outcome,
  counts: result.tests,
  tests: tally?.names ?? new Map(),
});

export class Probes {
  /** How many runs it has made. */
  runs = 0;
  /** The order of the failure that is being traced. Runs from this one on are new. */
  firstOrder = 0;
  /** The checkout as it is. */
  readonly present: Point;
  readonly #workspace: Workspace;
  readonly #scanned: CheckoutScan;
  readonly #job: CheckJob;
  readonly #disk: FileTree;
  /** The runs on each content, oldest first. One of the ledger's is read when it is needed. */
  readonly #bySource = new Map<string, (Observation | { id: string; outcome: RunOutcome })[]>();

  private constructor(workspace: Workspace, scanned: CheckoutScan, job: CheckJob) {
    this.#workspace = workspace;
    this.#scanned = scanned;
    this.#job = job;
    this.#disk = contentOnDisk(scanned.repository.root, scanned.snapshot);
    this.present = {
      commit: null,
      content: async () => this.#disk,
      source: inputsOf(scanned, job.check).inputs.source,
    };
  }

  /** `failure` is the run that has just failed in the checkout. */
  static async open(workspace: Workspace, scanned: CheckoutScan, job: CheckJob, failure: Observation): Promise<Probes> {
    const probes = new Probes(workspace, scanned, job);
    const { declaration, source } = inputsOf(scanned, job.check).inputs;
    const { items } = await workspace.ledger.call("check_history", { check: job.check.name, declaration });
    for (const run of items) if (orderOf(run.id) !== failure.order) probes.#runsOn(run.source).push(run);
    probes.#runsOn(source).push(failure);
    probes.firstOrder = failure.order;
    return probes;
  }

  #runsOn(source: string) {
    const runs = this.#bySource.get(source) ?? [];
    this.#bySource.set(source, runs);
    return runs;
  }

  /** Where git converts files on their way out, no run in the ledger has this version, and so none is reused. */
  sourceOf(content: ReadonlyMap<string, { id: string; mode: string }>): string {
    const entries = [...content].map(([path, { mode, id }]) => `${mode} ${id.slice(0, 40)} ${bytePath(path)}`);
    const snapshot = snapshotOf(entries.sort(byPath));
    return narrowToInputs({ snapshot, repository: this.#scanned.repository }, this.#job.check).version;
  }

  async identify(point: Point): Promise<string> {
    point.source ??= this.sourceOf(await point.content());
    return point.source;
  }

  hasPassed(source: string): boolean {
    return this.#bySource.get(source)?.at(-1)?.outcome === "passed";
  }

  /** The latest few runs on a point that has been identified, oldest first. */
  async observations({ source }: Point): Promise<Observation[]> {
    const runs = this.#bySource.get(source ?? "") ?? [];
    const seen: Observation[] = [];
    for (let index = Math.max(0, runs.length - RUNS_READ); index < runs.length; index++) {
      const run = runs[index] as (typeof runs)[number];
      const observation = "id" in run ? await this.#read(run) : run;
      runs[index] = observation;
      seen.push(observation);
    }
    return seen;
  }

  async #read({ id, outcome }: { id: string; outcome: RunOutcome }): Promise<Observation> {
    const run = await this.#workspace.ledger.call("read", { id });
    const [counts, tests] = run.type === "run" ? [run.result?.tests ?? null, run.tests] : [null, []];
    // The names of the first failures outlive the log.
    const failures = (counts?.failures ?? []).map((name) => [name, "failed"] as const);
    const named = tests.map(({ name, status }) => [name, status] as const);
    return { order: orderOf(id), outcome, counts, tests: new Map([...failures, ...named]) };
  }

  /** What is known without a run. */
  async known(point: Point, target: Target): Promise<Standing | undefined> {
    if (this.hasPassed(point.source ?? "")) return "passes";
    const latest = (await this.observations(point)).at(-1);
    return latest && this.standingIn(latest, point, target);
  }

  async standing(point: Point, target: Target): Promise<Standing> {
    await this.identify(point);
    return (await this.known(point, target)) ?? this.standingIn(await this.run(point), point, target);
  }

  /** A test that does not exist yet has not broken yet, so it counts as passing. */
  async standingIn({ outcome, counts, tests }: Observation, point: Point, target: Target): Promise<Standing> {
    if (outcome === "passed") return "passes";
    if (STATE_OF_OUTCOME[outcome] !== "failed") return "untestable";
    // Where tests failed by name, the check did not fail in the way that is being followed.
    if (!target) return outcome === "failed" && counts?.failures.length ? "passes" : "fails";
    const status = tests.get(target.name);
    if (status) return status === "failed" ? "fails" : "passes";
    return outcome !== "empty" && (await this.#isHidden(target, point, counts, tests)) ? "untestable" : "passes";
  }

  /** Whether a failed run that does not name the test may have stopped short of it, as when its file does not load. */
  async #isHidden({ name, file }: ReportedTest, point: Point, counts: TestCounts | null, tests: Observation["tests"]) {
    const namedPasses = [...tests.values()].filter((status) => status === "passed").length;
    const content = await point.content();
    // A run that names its failures would have named this file or package.
    if (isPathIn(this.#disk, name)) return !counts?.failures.length && isPathIn(content, name);
    const mayHoldIt = (failure: string) => (file === undefined ? isPathIn(content, failure) : failure === file);
    const isBroken = !counts?.passed || counts.failures.length === 0 || counts.failures.some(mayHoldIt);
    if (file === undefined || !this.#disk.has(file)) return isBroken;
    const spellsIt = async (files: FileTree) => (await textAt(files, file))?.text.includes(ownNameOf(name)) ?? false;
    if (!(await spellsIt(this.#disk))) return isBroken && content.has(file);
    return (isBroken || namedPasses >= counts.passed) && spellsIt(content);
  }

  /** Runs the check on a point, whatever is known of it. */
  async run(point: Point): Promise<Observation> {
    const source = await this.identify(point);
    const observation = await this.#observe(() => this.#execute(point));
    this.#runsOn(source).push(observation);
    return observation;
  }

  /** Runs the check in the checkout itself. */
  async runHere(perform: () => Promise<Execution>): Promise<Observation> {
    const observation = await this.#observe(perform);
    this.#runsOn(this.present.source ?? "").push(observation);
    return observation;
  }

  async #observe(perform: () => Promise<Execution>): Promise<Observation> {
    if (this.runs >= LIMITS.bisectRuns) throw new OutOfRuns();
    this.runs++;
    // An earlier commit may lack the command.
    const execution = await perform().catch((error: unknown) => (cannotStart(error) ? null : Promise.reject(error)));
    if (!execution) return { order: 0, outcome: "unavailable", counts: null, tests: new Map() };
    if (execution.result.outcome === "interrupted")
      throw new VouchError("interrupted", "The search for what broke was interrupted.", "Go on with: vouch recheck");
    const hasInputs = execution.result.outcome !== "unavailable" && this.#hasInputs(execution);
    return observationOf(hasInputs ? await recordRerun(this.#workspace, this.#job, execution) : null, execution);
  }

  /** The check's `inputs` may name files that an earlier commit lacks, and then its run has no version to be stored under. */
  #hasInputs({ after }: Execution): boolean {
    try {
      return Boolean(inputsOf(after, this.#job.check));
    } catch (error) {
      if (error instanceof VouchError) return false;
      throw error;
    }
  }

  async #execute(point: Point): Promise<Execution> {
    // The output of every run of a search would bury that of the failure.
    const { signal, onProgress } = this.#workspace;
    const controls: Pick<Workspace, "signal" | "onProgress"> = {
      signal,
      onProgress: onProgress && ((progress) => (progress.type === "output" ? undefined : onProgress(progress))),
    };
    const content = await point.content();
    if (point.commit === null)
      return executeOnCopy(controls, this.#job, this.#scanned, point === this.present ? undefined : content);
    const proposal = this.#proposalOf(point.commit, content);
    return atCommit(controls, proposal, { commit: point.commit }, (place) => place.execute(this.#job));
  }

  /** The commit as a change from the checkout, so that it gets its own dependencies if it asks for others. */
  #proposalOf(commit: string, content: FileTree): Proposal {
    const { repository, env, project } = this.#scanned;
    const base = { commit, content: this.#disk, mergedIn: new Set<string>() };
    return {
      project,
      areDetected: false,
      notices: [],
      revisions: { head: commit, headRef: commit, base: commit, baseName: commit },
      change: { repository, env, ledger: null, base, start: null, content, filesAt: async () => null },
      fileCautions: async () => ({ cautions: [], concerns: [] }),
      workingTree: null,
    };
  }
}

const RUNS_READ = 6;
