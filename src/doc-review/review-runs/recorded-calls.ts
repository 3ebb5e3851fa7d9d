import { join } from "node:path";
import { toVouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import {
  type Budget,
  formatBudget,
  mostOf,
  NO_SPEND,
  NO_USAGE,
  type Spend,
  shareUsed,
  type Usage,
  withUsage,
} from "../../core/model-call/spend.ts";
import { readAttempt } from "../../models/ask-harness.ts";
import { estimateFor } from "../../models/cost.ts";
import { ask, checkAttempt, type Meter, whyUnanswered } from "../../models/models.ts";
import type { Profile } from "../../models/profile-schema.ts";
import { type Attempt, isCutOff, type Question, UNANSWERED } from "../../models/question.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { identifyProcess, isGone } from "../../system/process/process-status.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { grouped } from "../../util/text/text.ts";
import { problemIn, Rejection } from "../model-answers/model-answers.ts";
import { type Launch, Launches } from "./launches.ts";
import type { ReviewContext } from "./review-context.ts";
import type { RunFolder } from "./run-folder.ts";

const ATTEMPTS = 3;

/** Why a run asks nothing more. */
export interface Stop {
  code: "usage-limit" | "launch-failed" | "budget" | "interrupted" | "error";
  message: string;
}

export type Unanswered = { state: "problem" | "out-of-attempts" | "not-run"; reason: string | null };

export type Asked<Value> = { state: "answered"; value: Value; launch: Launch } | Unanswered;

export interface Call<Value> {
  job: string;
  profile: Profile;
  question: Question;
  /** Throws a `Rejection` for an answer that is not acceptable. It sees replayed answers too, in their order. */
  accept(answer: string, launch: Launch): Value | Promise<Value>;
  /** What is still to ask, where `accept` has kept a part of an answer that it rejected. */
  remainder?(): Question;
  /** Sees each launch that spent an attempt. */
  onSpent?(launch: Launch): void;
}

export interface CallOptions extends Pick<ReviewContext, "env" | "signal"> {
  budget: Budget | undefined;
  /** Overrides the timeout of each profile. */
  timeout_ms: number | undefined;
  /** The ledger's meter, if there is a ledger. */
  meter: Meter | undefined;
  /** Called when a launch begins and when it ends. */
  onLaunch?(): void;
}

/** Statuses with which a provider turns down one request, such as for its size. */
const OF_ONE_REQUEST = [400, 413, 422];

/** The parts of a profile that are recorded. Calls that differ in them are different calls. */
export const describeProfile = (profile: Profile) => ({
  ...("api" in profile ? { api: profile.api } : { harness: profile.harness }),
  "launch-model": profile.model ?? null,
  effort: profile.effort ?? null,
});

/**
 * Calls to a model that are kept in a folder, so that the same program run again pays for none of them twice.
 * The caller must hold the folder's lock.
 */
export class RecordedCalls {
  stop: Stop | null = null;
  /** The cost of all launches, also those before a resume. */
  spend: Spend;
  /** What each call that a dry run could not replay is expected to use. */
  readonly due: Usage[] = [];
  readonly folder: RunFolder;
  readonly launches: Launches;
  readonly #replayed = new Set<number>();
  #turnedDown = 0;
  /** The calls under way, with what each is expected to use. */
  readonly #running = new Map<Promise<unknown>, Usage>();
  readonly #conditions: CallOptions;
  readonly #earlier: (key: string) => Launch[];

  constructor(folder: RunFolder, conditions: CallOptions) {
    this.folder = folder;
    this.launches = new Launches(folder.absolute, folder.isReadOnly);
    this.#conditions = conditions;
    this.#earlier = grouped(this.launches.all, ({ key }) => key);
    this.spend = this.launches.all.reduce(
      (sum, { attempt }) => (attempt ? withUsage(sum, attempt.usage) : sum),
      NO_SPEND,
    );
  }

  get replayed(): number {
    return this.#replayed.size;
  }

  /** Counts an answer as replayed, if it is one that this run had before. */
  countReplay(launch: Pick<Launch, "id" | "key">): void {
    if (this.#earlier(launch.key).some(({ id }) => id === launch.id)) this.#replayed.add(launch.id);
  }

  async ask<Value>(call: Call<Value>): Promise<Asked<Value>> {
    const key = fingerprint([call.job, call.question, describeProfile(call.profile)]);
    const kept = this.#earlier(key).filter(({ dismissed }) => !dismissed);
    let [spent, complaint] = [0, undefined as string | undefined];
    while (spent < ATTEMPTS) {
      const replay = kept.shift();
      if (replay && !replay.attempt && !(await this.#recover(replay, call.profile)))
        return {
          state: "not-run",
          reason: `Its launch ${replay.id} may still be running. Once it is gone: vouch review acknowledge ${this.folder.path} ${replay.id}`,
        };
      const launch =
        replay ?? (await this.#launch({ ...call, question: call.remainder?.() ?? call.question }, key, complaint));
      const attempt = launch?.attempt;
      if (!launch || !attempt) return { state: "not-run", reason: null };
      if (attempt.outcome === "answered") {
        const judged = await this.#judge(call, launch, attempt.text);
        this.countReplay(launch);
        if (typeof judged !== "string") return judged;
        complaint = judged;
      } else if (UNANSWERED.some((outcome) => outcome === attempt.outcome)) complaint = whyUnanswered(attempt);
      else if (replay) continue;
      else return this.#afterFault(attempt);
      call.onSpent?.(launch);
      if (!launch.uncounted) spent++;
    }
    return { state: "out-of-attempts", reason: complaint ?? null };
  }

  /** The file that holds a launch's answer, from the root. */
  fileOf = ({ id }: Launch): string => `${this.folder.path}/launches/${id}/launch.json`;

  /** Returns the accepted answer, or the complaint to send back to the model. */
  async #judge<Value>({ accept }: Call<Value>, launch: Launch, answer: string): Promise<Asked<Value> | string> {
    try {
      const problem = problemIn(answer);
      const judged: Asked<Value> =
        problem === undefined
          ? { state: "answered", value: await accept(answer, launch), launch }
          : { state: "problem", reason: problem };
      // A dry run starts no validator, so it goes by what the run made of the answer.
      if (!launch.taken_as && this.folder.isReadOnly) return "The answer was not taken.";
      if (!launch.taken_as) this.launches.save(launch, { taken_as: problem === undefined ? "answer" : "problem" });
      return judged;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      // A schema or validator may have come since it was taken. It then counts as a spent attempt, which a retry dismisses.
      if (launch.taken_as) this.launches.save(launch, { taken_as: undefined });
      return `The answer was rejected, since ${error.message}.`;
    }
  }

  #afterFault(attempt: Attempt): Unanswered {
    const { outcome, status = 0 } = attempt;
    const message = whyUnanswered(attempt);
    // If the first few requests are all turned down, the profile is the likelier cause.
    const isOfThisCall =
      OF_ONE_REQUEST.includes(status) &&
      (++this.#turnedDown < ATTEMPTS || this.launches.all.some(({ taken_as }) => taken_as));
    if (isOfThisCall) return { state: "problem", reason: message };
    this.stop ??= { code: outcome === "usage-limit" || outcome === "interrupted" ? outcome : "launch-failed", message };
    return { state: "not-run", reason: null };
  }

  /** Settles a launch whose controller was killed. A harness outlives that, and may have answered. Returns false if it is still running. */
  async #recover(launch: Launch, profile: Profile): Promise<boolean> {
    const left = launch.harness && (await readAttempt(launch.harness, this.launches.folderOf(launch.id), null));
    if (left?.outcome === "answered") await this.#end(launch, profile, checkAttempt(profile, left, this.#conditions));
    else if (launch.process && !isGone(launch.process)) return false;
    else this.launches.save(launch, { attempt: { outcome: "interrupted", text: "", usage: NO_USAGE } });
    return true;
  }

  async #end(launch: Launch, profile: Profile, attempt: Attempt): Promise<void> {
    this.launches.save(launch, { attempt, ended_at: isoTime(Date.now()) });
    this.spend = withUsage(this.spend, attempt.usage);
    this.#conditions.onLaunch?.();
    await this.#conditions.meter?.record(profile, attempt, launch.call).catch((error: unknown) => this.stopFor(error));
  }

  stopFor(thrown: unknown): void {
    const { code, message, hint } = toVouchError(thrown);
    if (code === "interrupted") this.stop ??= this.#reasonToStop();
    this.stop ??= {
      code: code === "over_budget" ? "budget" : code === "program_not_found" ? "launch-failed" : "error",
      message: `${message} ${hint}`,
    };
  }

  /** The share of the budget that is used, if launches that could not report used their estimates, and `more` too. */
  #shareWith(budget: Budget, more: readonly Usage[] = []): number {
    const unreported = this.launches.all.flatMap((launch) => {
      const isLost = launch.attempt ? isCutOff(launch.attempt) : this.#earlier(launch.key).includes(launch);
      return (isLost && launch.estimate) || [];
    });
    return shareUsed([...unreported, ...more].reduce(withUsage, this.spend), budget);
  }

  /** Whether the budget covers one more call beside those under way. The first shows what the next will cost. */
  #hasRoomFor(estimate: Usage): boolean {
    const { budget } = this.#conditions;
    if (!budget || this.#running.size === 0) return true;
    const isKnown = this.launches.all.some(({ attempt }) => attempt?.outcome === "answered");
    return isKnown && this.#shareWith(budget, [...this.#running.values(), estimate].map(this.#expected)) <= 1;
  }

  readonly #expected = (estimate: Usage) =>
    mostOf([estimate, ...this.launches.all.flatMap(({ attempt }) => attempt?.usage ?? [])]);

  #reasonToStop(): Stop | null {
    const { budget, signal } = this.#conditions;
    if (signal?.aborted) return { code: "interrupted", message: "It was interrupted." };
    if (budget && this.#shareWith(budget) >= 1)
      return {
        code: "budget",
        message: `This run's budget of ${formatBudget(budget)} is used up. Go on with a larger --budget.`,
      };
    const isUncounted = ({ attempt }: Launch) =>
      attempt?.outcome === "answered" && !attempt.usage.input_tokens && !attempt.usage.cost_usd;
    if (budget && this.launches.all.some(isUncounted))
      return {
        code: "budget",
        message: "This model reports no usage, so no budget can be kept. Start a run without one.",
      };
    if (budget?.unit === "usd" && this.spend.unpriced > 0)
      return {
        code: "budget",
        message: "This model reports no cost. Give its profile a price, or give --budget in tokens, such as 500k.",
      };
    return null;
  }

  /** The last launch of one new attempt, or undefined if the run has stopped. */
  async #launch(call: Call<unknown>, key: string, complaint: string | undefined): Promise<Launch | undefined> {
    const estimate = estimateFor(call.profile, call.question);
    if (this.folder.isReadOnly) return void this.due.push(estimate);
    while (!this.#hasRoomFor(estimate)) await Promise.race(this.#running.keys());
    this.stop ??= this.#reasonToStop();
    if (this.stop) return undefined;
    const launched: Promise<Launch | undefined> = this.#launchNow(call, key, complaint).finally(() =>
      this.#running.delete(launched),
    );
    this.#running.set(launched, estimate);
    return launched;
  }

  async #launchNow(
    { job, profile, question }: Call<unknown>,
    key: string,
    complaint: string | undefined,
  ): Promise<Launch | undefined> {
    const { env, signal, meter, timeout_ms = profile.timeout_ms } = this.#conditions;
    const prompt = complaint
      ? `${question.prompt}\n\nYou were asked this before. ${complaint} Answer again, in full.`
      : question.prompt;
    const harness = "harness" in profile ? profile.harness : null;
    const fresh = (): Launch => ({ id: this.launches.nextId(), job, key, began_at: isoTime(Date.now()), harness });
    let launch = fresh();
    const journal: Meter = {
      admit: async (timed, estimate) => {
        const admission = (await meter?.admit(timed, estimate)) ?? { release: async () => {} };
        if (launch.attempt) launch = fresh();
        writeAtomically(join(this.launches.folderOf(launch.id), "prompt.md"), `${question.system}\n\n${prompt}\n`);
        this.launches.save(launch, { call: admission.call, estimate: this.#expected(estimate) });
        this.#conditions.onLaunch?.();
        return admission;
      },
      record: (_, attempt) => this.#end(launch, profile, attempt),
    };
    const onStart = (pid: number) => this.launches.save(launch, { process: identifyProcess(pid) });
    try {
      await ask({ ...profile, timeout_ms }, { ...question, prompt }, journal, {
        env,
        signal,
        onStart,
        folder: () => this.launches.folderOf(launch.id),
      });
      this.stop ??= signal?.aborted ? this.#reasonToStop() : null;
      return launch;
    } catch (error) {
      this.stopFor(error);
      return undefined;
    }
  }
}
