import type { Environment } from "../checkout/git.ts";
import type { Usage } from "../core/spend.ts";

/** All that a model is told. It has no tools and no history. */
export interface Question {
  system: string;
  prompt: string;
  /** A JSON Schema that the provider is to hold the answer to. For API profiles only. */
  schema?: object | undefined;
}

/** The model was reached and gave nothing of use: to ask again may help. */
export const UNANSWERED = ["truncated", "refused", "empty", "timeout"] as const;

/** With the last three it was not reached, or not to the end, and to ask again at once will not help. */
export type AttemptOutcome = "answered" | (typeof UNANSWERED)[number] | "usage-limit" | "failed" | "interrupted";

/** One request to an API, or one launch of a harness. */
export interface Attempt {
  outcome: AttemptOutcome;
  /** The answer, or else what went wrong. */
  text: string;
  usage: Usage;
  /** Set for a fault that may pass: how long to wait before a retry. */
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
