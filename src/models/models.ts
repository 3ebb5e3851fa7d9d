// The one way to a model, through an API or a headless harness, with its cost metered.

import { setTimeout as sleep } from "node:timers/promises";
import { VouchError } from "../core/errors/errors.ts";
import { formatDuration, MINUTE, SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { Usage } from "../core/model-call/spend.ts";
import { secretMask } from "../system/environment/secrets.ts";
import { clip } from "../util/text/text.ts";
import { askApi } from "./ask-api.ts";
import { askHarness } from "./ask-harness.ts";
import { costOf, estimateFor } from "./cost.ts";
import type { Profile } from "./profile-schema.ts";
import type { AskOptions, Attempt, Question } from "./question.ts";

export interface Admission {
  /** The ledger's id for the call, where there is a ledger. */
  call?: number | undefined;
  /** Ends the call's hold on the budget. If it was not recorded, it could not be started, and used nothing. */
  release(): Promise<void>;
}

/** A meter admits each attempt before it is made, and records it afterwards. */
export interface Meter {
  /** Waits while calls under way may need the rest of the budget, and rejects with `over_budget` if there is none. */
  admit(profile: Profile, estimate: Usage): Promise<Admission>;
  record(profile: Profile, attempt: Attempt, call: number | undefined): Promise<void>;
}

/** Asks a model. After a fault that may be temporary it tries again, as often as the profile says. */
export async function ask(profile: Profile, given: Question, meter: Meter, options: AskOptions): Promise<Attempt> {
  if ("api" in profile && profile.api === "anthropic" && (profile.effort === "none" || profile.effort === "minimal"))
    throw new VouchError(
      "invalid_input",
      `Anthropic's API has no effort "${profile.effort}".`,
      "Use low, or leave it out.",
    );
  const question = { ...given, prompt: secretMask(options.env).maskProse(given.prompt) };
  const attempt = async () => {
    const { call, release } = await meter.admit(profile, estimateFor(profile, question));
    try {
      const made = "api" in profile ? askApi(profile, question, options) : askHarness(profile, question, options);
      const checked = checkAttempt(profile, await made, options);
      await meter.record(profile, checked, call);
      return checked;
    } finally {
      await release();
    }
  };
  for (let retried = 0; ; retried++) {
    const last = await attempt();
    const { retry_after_ms: asked } = last;
    if (asked !== undefined && asked > LIMITS.retryAfterMs)
      return { ...last, text: `${last.text} (It asks for a pause of ${formatDuration(asked)}.)` };
    const pause = "harness" in profile ? relaunchPause(last, retried) : asked;
    if (pause === undefined || retried >= profile.retries) return last;
    await sleep(pause, undefined, { signal: options.signal }).catch(() => {});
    if (options.signal?.aborted) return { ...last, outcome: "interrupted" };
  }
}

/** A harness does not say whether its fault is temporary, or how long to wait. */
function relaunchPause({ outcome }: Attempt, retried: number): number | undefined {
  if (outcome !== "failed") return undefined;
  return retried === 0 ? 30 * SECOND : 2 * MINUTE;
}

const storable = (text: string) => text.replaceAll("\0", "").replace(/\r\n?/g, "\n").toWellFormed().trim();

/** Cleans and bounds what a provider sent, so that it can be judged, shown and stored. */
export function checkAttempt(profile: Profile, attempt: Attempt, { env }: Pick<AskOptions, "env">): Attempt {
  const { model } = attempt.usage;
  const usage = {
    ...attempt.usage,
    model: model && clip(storable(model), LIMITS.nameLength),
    cost_usd: costOf(profile, attempt.usage),
  };
  const text = storable(attempt.text);
  if (attempt.outcome === "answered" && text.length > LIMITS.answerLength)
    return { outcome: "truncated", text: "", usage };
  if (attempt.outcome === "answered") return { outcome: text ? "answered" : "empty", text, usage };
  // A provider's complaint may repeat the key, whatever its variable is called.
  const key = "api" in profile && profile.key_env !== null ? { API_KEY: env[profile.key_env] } : {};
  return { ...attempt, text: clip(secretMask({ ...env, ...key }).mask(text), 500), usage };
}

/** Why an attempt has no answer, as a sentence. */
export function whyUnanswered({ outcome, text }: Pick<Attempt, "outcome" | "text">): string {
  const what = {
    answered: "The model's answer was of no use",
    truncated: "The answer was cut off at the limit of its length",
    refused: "The model refused",
    empty: "The model gave no answer",
    timeout: "The model did not answer in time",
    "usage-limit": "The provider's usage limit was reached",
    failed: "The model could not be asked",
    interrupted: "The call was interrupted",
  }[outcome];
  return text ? `${what}: ${text}` : `${what}.`;
}
