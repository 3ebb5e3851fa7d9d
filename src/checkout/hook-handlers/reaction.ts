import type { Confinement } from "../../core/confinement.ts";
import type { Notice } from "../../core/operation.ts";
import type { Item } from "../../ledger/inbox/items.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import type { CheckRun } from "../runner/check-run.ts";

// What happens in a harness, and what Vouch has to say to it, in no harness's own terms.

export type Action =
  | { type: "shell"; line: string; cwd: string; background: boolean }
  | { type: "edit"; paths: string[] }
  | { type: "vouch"; operation: string; input: Record<string, unknown> }
  | { type: "read" | "other" };

export interface ToolCall {
  /** Null where the harness gives calls no id. */
  id: string | null;
  tool: string;
  /** The tools that it amounts to, by the names that definitions use in every harness. */
  aliases: string[];
  /** What was asked, as text that is the same for a repeat. */
  asked: string;
  action: Action;
}

/** A shell command's output, or the file that the harness put all of it in. */
export type CommandOutput = { text: string; isCut: boolean } | { file: string };

export type ToolResult = {
  ms?: number | undefined;
} /** `isOffline` looks up whether it ran in Codex's sandbox without a network. */ & (
  | { ended: "exit"; status: number; output: CommandOutput; isOffline?: () => boolean }
  | { ended: "ok" | "error" | "background" | "timeout" | "interruption" | "unknown" }
);

export type HarnessEvent =
  | { type: "start"; source: "new" | "clear" | "resume" }
  /** `text` is null where the harness, and not the person, is speaking. */
  | { type: "prompt"; text: string | null; briefs: boolean }
  | { type: "before"; call: ToolCall }
  | { type: "after"; call: ToolCall; result: ToolResult }
  | { type: "stop"; message: string; isRepeat: boolean }
  | { type: "end" };

export interface Briefing {
  type: "briefing";
  /** Of the task or contract that the session works on. */
  status: TaskStatusView | null;
  other_tasks: string[];
  /** Counted only where the session holds nothing. */
  ready: number;
  read_only: boolean;
  confinements: Confinement[];
  waiting: { total: number; items: Item[] };
  notices: Notice[];
}

export type Reaction =
  | Briefing
  | { type: "news"; notices: Notice[]; read_only: boolean }
  /** Without a `reason` of a definition's, it is an inspection's. */
  | { type: "denial"; reason?: string }
  | { type: "receipt"; runs: CheckRun[]; status: TaskStatusView }
  /** `link` is the id by which the call can still be linked to a check. `withdrawn` are checks whose pass it has ended. */
  | { type: "no-receipt"; why: string; next: string; link?: string | undefined; withdrawn?: string[] }
  | { type: "reminder"; status: TaskStatusView };
