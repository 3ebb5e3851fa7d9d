// What happens in a harness, in terms that are the same for all of them.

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

/** How a tool call ended. `isOffline` looks up whether a command ran in the harness's offline sandbox. */
export type ToolResult = {
  ms?: number | undefined;
} & (
  | { ended: "exit"; status: number; output: CommandOutput; isOffline?: () => boolean }
  | { ended: "ok" | "error" | "background" | "timeout" | "interruption" | "unknown" }
);

export type HarnessEvent =
  | { type: "start"; source: "new" | "clear" | "resume" }
  /** `text` is null where the harness, and not the person, is speaking. `briefs` asks for a briefing. */
  | { type: "prompt"; text: string | null; briefs: boolean }
  | { type: "before"; call: ToolCall }
  | { type: "after"; call: ToolCall; result: ToolResult }
  | { type: "stop"; message: string; isRepeat: boolean }
  | { type: "end" };

/** The event by which `doctor` tries a hook. It opens the ledger, and is not recorded. */
export const PROBE_EVENT = "VouchProbe";
