// What happens in a harness, in terms that are the same for all of them.

export type ToolAction =
  /** `isForeign` is set if the tool is not the harness's shell, so that the line may mean something else to it. */
  | { type: "shell"; line: string; cwd: string; background: boolean; isPowerShell?: boolean; isForeign?: boolean }
  /** A tool that Vouch does not know, and that does not look as if it only reads. `paths` are the files it names. */
  | { type: "unknown"; paths: string[] }
  | { type: "edit"; paths: string[] }
  | { type: "vouch"; operation: string; input: Record<string, unknown> }
  | { type: "read" | "other" };

export interface ToolCall {
  /** Is null if the harness gives its calls no id. */
  id: string | null;
  tool: string;
  /** The tool's equivalents among the names that definitions use for every harness. */
  aliases: string[];
  /** The call's input as text, which is the same if the call is repeated. */
  inputText: string;
  action: ToolAction;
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
  /** `text` is null if the prompt comes from the harness and not the person. `briefs` asks for a briefing. */
  | { type: "prompt"; text: string | null; briefs: boolean }
  | { type: "before"; call: ToolCall }
  | { type: "after"; call: ToolCall; result: ToolResult }
  /** A message of the agent, from a harness whose stop event lacks it. The stop's `message` is then null. */
  | { type: "message"; message: string }
  | { type: "stop"; message: string | null; isRepeat: boolean }
  | { type: "end" };

/** The event that `doctor` sends to test a hook. It opens the ledger, and is not recorded. */
export const PROBE_EVENT = "VouchProbe";
