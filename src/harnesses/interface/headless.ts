import type { Effort } from "../../core/model-call/effort.ts";
import type { Usage } from "../../core/model-call/spend.ts";

// How a harness is started without a terminal, and how its ending is read. The prompt goes on standard input.

export interface Permissions {
  /** The tools to approve in advance, as definitions name them. Null for the shell, edits and Vouch's own. */
  tools: string[] | null;
  /** A folder outside the worktree that its commands must be able to write to. */
  writable: string;
}

export interface Printed {
  /** Null where it was killed, or nobody saw it end. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** `text` is the agent's last message, or else what went wrong. */
export interface Ending {
  outcome: "finished" | "usage-limit" | "failed";
  text: string;
  /** Set where the model was reached, and its message is not a whole answer. */
  cut?: "truncated" | "refused" | "empty" | undefined;
}

export interface Headless {
  /** The arguments for work on a task. */
  args(permissions: Permissions): string[];
  /** How to put one question to it, without tools. `files` go into the folder that it starts in. */
  consult(effort: Effort | undefined): { args: string[]; env?: Record<string, string>; files?: Record<string, string> };
  ending(printed: Printed): Ending;
  usage(printed: Printed): Usage;
}

// biome-ignore lint/suspicious/noExplicitAny: a harness's JSON, of which each use checks what it needs
export function jsonOf(text: string): any {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

const USAGE_LIMIT = /\b429\b|usage limit|rate limit|quota|credit balance/i;

export function failure(message: unknown, { status, stderr }: Printed, isLimit = false): Ending {
  const text =
    typeof message === "string" ? message : stderr.trim().split("\n").slice(-3).join(" ") || `exit status ${status}`;
  return { outcome: isLimit || USAGE_LIMIT.test(text) ? "usage-limit" : "failed", text };
}

export const finished = (message: unknown): Ending => ({
  outcome: "finished",
  text: typeof message === "string" ? message : "",
});

/** The sum of those that are numbers, or null if none is. */
export function sum(...values: unknown[]): number | null {
  const numbers = values.filter((value): value is number => typeof value === "number" && value >= 0);
  return numbers.length === 0 ? null : numbers.reduce((total, value) => total + value);
}

/** The keys of a table of usage by model, as one name. */
export const modelsIn = (table: unknown) => Object.keys(table ?? {}).join(", ") || null;
