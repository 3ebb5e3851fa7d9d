// Decides whether some candidates hold together. It remembers each content, and tells a flaky test from a failing one.

import { VouchError } from "../../../core/errors/errors.ts";
import { parseRef } from "../../../core/input/refs.ts";
import type { Requirement } from "../../../core/verdict/verdict.ts";
import type { Assembly } from "../assembly/assembly.ts";
import type { Candidate } from "../assembly/candidate.ts";
import type { Attempt, Failure } from "./attempt.ts";
import type { Trying } from "./reuse.ts";

export interface Trial {
  /** Flaky tests are among them only if nothing else fails. */
  failures: Failure[];
  requirements: Requirement[];
  /** Orders trials by when their checks last ran. It is 0 if none did. */
  time: number;
}

interface Tried extends Trial {
  /** For each failure, in how many of the latest runs on this content it has occurred. */
  streaks: Map<string, number>;
  attempts: number;
}

/** How often a test must fail on one content before it counts: in general, and once it has been seen to be flaky. */
const [USUAL_STREAK, FLAKY_STREAK] = [2, 5];

const MOST_ATTEMPTS = 8;

/** The runs of this process come after all that the ledger had. */
const NOW = 2 ** 32;

export class Trials {
  /** By their keys. */
  readonly flaky = new Map<string, Failure>();
  /** The failures that the base has by itself. */
  ofBase: Trial | undefined;
  readonly #assembly: Assembly;
  readonly #attempt: (trying: Trying) => Promise<Attempt>;
  readonly #options: { tip: string; force: boolean; signal: AbortSignal | undefined };
  readonly #tried = new Map<string, Tried>();
  /** The tests that have failed twice on one content, and so need no second run on another. */
  readonly #confirmed = new Set<string>();
  /** When the checks ran without a failure that the base does not have. */
  readonly #goodTimes = new Set<number>();
  #clock = NOW;

  constructor(
    assembly: Assembly,
    attempt: (trying: Trying) => Promise<Attempt>,
    options: { tip: string; force: boolean; signal: AbortSignal | undefined },
  ) {
    this.#assembly = assembly;
    this.#attempt = attempt;
    this.#options = options;
  }

  /** Its failures that the base does not have. */
  newIn({ failures }: Trial): Failure[] {
    return failures.filter(({ key }) => !this.ofBase?.failures.some((known) => known.key === key));
  }

  /** A server that the tests need may be down. So a failure counts against a candidate only if something has passed since. */
  hasPassedSince({ time }: Pick<Trial, "time">): boolean {
    return time === 0 || [...this.#goodTimes].some((good) => good >= time);
  }

  /** Whether an earlier landing saw this failure, and no pass after it. Whatever was down then may be up now. */
  isLeftOver({ time }: Pick<Trial, "time">): boolean {
    return time > 0 && time < NOW && ![...this.#goodTimes].some((good) => good > time && good < NOW);
  }

  /** `base` is another commit than the branch's tip to merge them onto. */
  of(members: readonly Candidate[], base?: string): Promise<Trial> {
    return this.#decide(members, base, () => undefined);
  }

  /** Runs the checks again, whatever is known. */
  again(members: readonly Candidate[]): Promise<Trial> {
    return this.#decide(members, undefined, () => "none");
  }

  /** Like `of`. But a failure that is known from fewer than `streak` runs is put to the test once more. */
  confirm(members: readonly Candidate[], streak = USUAL_STREAK): Promise<Trial> {
    return this.#decide(members, undefined, ({ failures, streaks }) =>
      failures.some(({ key, kind }) => kind === "failure" && (streaks.get(key) ?? 0) < streak) ? "passes" : undefined,
    );
  }

  /** `rerun` says, of content that has been tried before, whether to run it again and what to reuse then. */
  async #decide(
    candidates: readonly Candidate[],
    base = this.#options.tip,
    rerun: (known: Tried) => Trying["reuses"] | undefined,
  ): Promise<Trial> {
    const { last, stages, merged: members } = await this.#assembly.of(base, candidates);
    const run = async (reuses: Trying["reuses"]) => {
      const found = await this.#attempt({
        base,
        head: last.commit,
        members,
        stages: stages.map(({ commit }) => commit),
        reuses,
      });
      if (this.#options.signal?.aborted)
        throw new VouchError("interrupted", "The landing was interrupted, and nothing has moved.", "Run it again.");
      const tried = this.#after(this.#tried.get(last.tree), found);
      this.#tried.set(last.tree, tried);
      return tried;
    };
    // To call the branch itself broken stops everybody, so that never rests on an earlier run.
    const first = this.#options.force ? "none" : members.length === 0 ? "passes" : "all";
    const known = this.#tried.get(last.tree);
    const reuses = known ? rerun(known) : first;
    let tried = known && !reuses ? known : await run(reuses ?? first);
    while (!this.#isDecided(tried)) tried = await run("passes");

    const steady = tried.failures.filter(({ key }) => !this.flaky.has(key));
    const trial = { ...tried, failures: steady.length > 0 ? steady : tried.failures };
    if (members.length === 0 && base === this.#options.tip) this.ofBase = trial.failures.length > 0 ? trial : undefined;
    if (this.newIn(trial).length === 0) this.#goodTimes.add(trial.time);
    return trial;
  }

  #after(earlier: Tried | undefined, { failures, requirements, reused, hasRun }: Attempt): Tried {
    const streaks = new Map(
      failures.map(({ key, check }) => [
        key,
        reused.get(check ?? "")?.in_a_row ?? (earlier?.streaks.get(key) ?? 0) + 1,
      ]),
    );
    for (const [key, streak] of streaks) if (streak >= USUAL_STREAK) this.#confirmed.add(key);
    for (const failure of earlier?.failures ?? [])
      if (failure.kind === "failure" && hasPassed(failure, requirements)) this.flaky.set(failure.key, failure);
    const time = hasRun ? ++this.#clock : Math.max(0, ...[...reused.values()].map(({ id }) => parseRef(id).id ?? 0));
    return { failures, requirements, streaks, time, attempts: (earlier?.attempts ?? 0) + 1 };
  }

  #isDecided({ failures, streaks, attempts }: Tried): boolean {
    const tests = failures.filter(({ kind }) => kind === "failure");
    const steady = tests.filter(({ key }) => !this.flaky.has(key));
    if (attempts >= MOST_ATTEMPTS) return true;
    if (steady.length > 0) return steady.every(({ key }) => this.#confirmed.has(key));
    return tests.length === 0 || tests.some(({ key }) => (streaks.get(key) ?? 0) >= FLAKY_STREAK);
  }
}

/** A test that a failing run does not name has passed only if that run names all its failures. */
function hasPassed({ check, test }: Failure, requirements: readonly Requirement[]): boolean {
  const run = requirements.find(({ name }) => name === check)?.run;
  const failures = run?.tests?.failures ?? [];
  return (
    run?.passed ||
    (test !== null && failures.length > 0 && failures.length === run?.tests?.failed && !failures.includes(test))
  );
}
