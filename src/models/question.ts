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
  usage: Usage;
  /** For a fault that may be temporary, how long to wait before a retry. */
  retry_after_ms?: number;
  /** The HTTP status of a request that was turned down. */
  status?: number;
}

export interface AskOptions {
  env: Environment;
  signal?: AbortSignal | undefined;
  /** Where the output of a harness's present launch goes, so that it outlasts this process. Default: a temporary folder. */
  folder?(): string;
  onStart?(pid: number): void;
}
