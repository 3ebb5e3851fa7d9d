import type { Usage } from "../core/model-call/spend.ts";
import type { Environment } from "../system/environment/environment.ts";

/** All that a model is told. It has no tools and no history. */
export interface Question {
  system: string;
  prompt: string;
  /** A JSON Schema that the provider is to hold the answer to. For API profiles only. */
  schema?: object | undefined;
}

/** In these outcomes the model was reached but gave nothing of use, so asking again may help. */
export const UNANSWERED = ["truncated", "refused", "empty", "timeout"] as const;

/** In the last three the call did not complete, and asking again at once will not help. */
export type AttemptOutcome = "answered" | (typeof UNANSWERED)[number] | "usage-limit" | "failed" | "interrupted";

/** One request to an API, or one launch of a harness. */
export interface Attempt {
  outcome: AttemptOutcome;
  /** The answer, or else what went wrong. */
  text: string;
  /** What an API had answered when it was cut off. It is never a result. */
  partial?: string;
  usage: Usage;
  /** Is set for a harness that a signal ended. */
  was_killed?: boolean;
  /** For a fault that may be temporary, how long to wait before a retry. */
  retry_after_ms?: number;
  /** The HTTP status of a request that was turned down. */
  status?: number;
}

/** A shell or a sandbox reports death by a signal as 128 and its number. */
export const wasKilled = (status: number | null): boolean => status === null || (status > 128 && status < 160);

/** Whether the model may have been at work, and was stopped before it could say what it had used. */
export const isCutOff = ({ outcome, usage, was_killed }: Attempt): boolean =>
  (was_killed || outcome === "interrupted" || outcome === "timeout") && !usage.input_tokens && !usage.cost_usd;

export interface AskOptions {
  env: Environment;
  signal?: AbortSignal | undefined;
  /** Where the output of a harness's present launch goes, so that it outlasts this process. Default: a temporary folder. */
  folder?(): string;
  onStart?(pid: number): void;
}
