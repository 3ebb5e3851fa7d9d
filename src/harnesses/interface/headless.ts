import type { Effort } from "../../core/model-call/effort.ts";
import type { Usage } from "../../core/model-call/spend.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { ToolFolder } from "../../system/sandbox/tool-folder.ts";

// How a harness is started without a terminal, and how its result is read. The prompt goes on standard input.

export interface Permissions {
  /** The tools to approve in advance, as definitions name them. Null means the shell, edits and Vouch's own tools. */
  tools: string[] | null;
  /** A folder outside the worktree that its commands must be able to write to. */
  writable: string;
  /** Whether Vouch confines it. A full sandbox of its own cannot be made within that. */
  isConfined: boolean;
  /** How many dollars it may spend, where it can be told. */
  dollars?: number | undefined;
}

export interface HarnessOutput {
  /** The exit status. It is null if the harness was killed, or if its exit was not observed. */
  status: number | null;
  stdout: string;
  stderr: string;
  /** The text of the file that `usageFlag` named. */
  usageReport?: string | undefined;
}

/** `text` is the agent's last message, or else what went wrong. */
export interface HarnessResult {
  outcome: "finished" | "usage-limit" | "failed";
  text: string;
  /** Is set if the model was reached but gave no complete answer. */
  cut?: "truncated" | "refused" | "empty" | undefined;
}

export interface Headless {
  /** The arguments for work on a task. */
  args(permissions: Permissions, env: Environment): string[];
  /** Where it keeps its settings and working files, when it runs in `cwd`. */
  stateFolders(cwd: string, env: Environment): ToolFolder[];
  /** Its own variable for the temporary folder, if TMPDIR is not enough. */
  temporaryVariable?: string;
  /** The flag that names a file for what it used, where it does not print that. */
  usageFlag?: string;
  /** How to ask the harness one question, without tools. `files` are written into the folder that it starts in. */
  consult(
    effort: Effort | undefined,
    env: Environment,
  ): { args: string[]; env?: Record<string, string>; files?: Record<string, string> };
  result(printed: HarnessOutput): HarnessResult;
  usage(printed: HarnessOutput): Usage;
}

// biome-ignore lint/suspicious/noExplicitAny: a harness's JSON, of which each use checks what it needs
export function jsonOf(text: string): any {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

export const jsonLinesOf = (text: string) => text.split("\n").map(jsonOf);

const USAGE_LIMIT = /\b429\b|usage limit|rate limit|quota|credit balance/i;

export function failure(message: unknown, { status, stderr }: HarnessOutput, isLimit = false): HarnessResult {
  const text =
    typeof message === "string" ? message : stderr.trim().split("\n").slice(-3).join(" ") || `exit status ${status}`;
  return { outcome: isLimit || USAGE_LIMIT.test(text) ? "usage-limit" : "failed", text };
}

export const finished = (message: unknown): HarnessResult => ({
  outcome: "finished",
  text: typeof message === "string" ? message : "",
});

/** Sums the values that are counts. Returns null if none is. */
export function sum(...values: unknown[]): number | null {
  const numbers = values.filter((value): value is number => typeof value === "number" && value >= 0);
  return numbers.length === 0 ? null : numbers.reduce((total, value) => total + value);
}

/** Joins the model names that are the keys of a usage table. */
export const modelsIn = (table: unknown) => Object.keys(table ?? {}).join(", ") || null;
