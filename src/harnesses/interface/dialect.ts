import type { HarnessEvent, ToolAction, ToolResult } from "./hook-events.ts";
import type { PayloadFields } from "./payload-fields.ts";

/** How one harness's hooks differ from the others'. */
export interface HookDialect {
  /** The events that `vouch setup` adds a hook for, and what each means. */
  events: Readonly<Record<string, HarnessEvent["type"]>>;
  /** Gives a payload the field names that most harnesses use. */
  normalise?(payload: PayloadFields): PayloadFields;
  /** Whether `cwd` in its payloads follows the agent's shell. */
  followsShell: boolean;
  /** Whether to repeat the briefing at this prompt. That is needed where no event reports a compaction. */
  briefsAt?(prompt: string): boolean;
  /** Says what a tool call does. Returns undefined for a tool that the harness is not known to have. */
  action(tool: string, input: PayloadFields, cwd: string): ToolAction | undefined;
  /** Matches its name for a tool of Vouch's MCP server, and captures the server's own name for it. */
  vouchTool: RegExp;
  /** An MCP tool's own name, where the harness does not write it as `mcp__SERVER__TOOL`. */
  withoutServer?(tool: string, payload: PayloadFields): string;
  /** The names by which definitions refer to a tool, if they differ from the harness's name for it. */
  aliases(tool: string, input: PayloadFields): string[];
  result(payload: PayloadFields, action: ToolAction): ToolResult;
  /** Whether a stop event only marks the harness's own housekeeping. */
  isInternalStop?(payload: PayloadFields): boolean;
  /** The agent's last message at a stop event, where that is not in `last_assistant_message`. */
  lastMessage?(payload: PayloadFields): string | null;
  /** The answer that denies a tool call. */
  denial(reason: string): object;
  /** The answers that tell the agent something and that keep it from stopping, where they are not the usual ones. */
  context?(text: string): object;
  reminder?(text: string): object;
}

/** The events that several harnesses share. */
export const COMMON_EVENTS = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before",
  PostToolUse: "after",
  Stop: "stop",
  SubagentStop: "stop",
  SessionEnd: "end",
} as const;

export const commonDenial = (reason: string) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
});

/** A server that comes with a plugin has the plugin's name before its own. */
export const COMMON_VOUCH_TOOL = /^mcp__(?:plugin_[a-z\d-]+_)?vouch__([a-z]\w*)$/;

/** Most harnesses run the agent's commands in PowerShell on Windows. */
export const NATIVE_SHELL = process.platform === "win32" ? { isPowerShell: true } : {};
