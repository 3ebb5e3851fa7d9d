import type { Action, HarnessEvent, ToolResult } from "./hook-events.ts";
import type { Fields } from "./payload-fields.ts";

/** How one harness's hooks differ from the others'. */
export interface Dialect {
  /** The events that `vouch setup` adds a hook for, and what each means. */
  events: Readonly<Record<string, HarnessEvent["type"]>>;
  /** Whether `cwd` in its payloads follows the agent's shell. */
  followsShell: boolean;
  /** Whether to repeat the briefing at this prompt. That is needed where no event reports a compaction. */
  briefsAt?(prompt: string): boolean;
  /** What a tool call does. Undefined for a tool that neither reads, edits nor runs a command. */
  action(tool: string, input: Fields, cwd: string): Action | undefined;
  /** What a tool is called in a definition, where that is not its own name. */
  aliases(tool: string, input: Fields): string[];
  result(payload: Fields, action: Action): ToolResult;
  /** Whether a stop event only marks the harness's own housekeeping. */
  isInternalStop?(payload: Fields): boolean;
  /** The field of a stop event with the agent's last message, where that is not `last_assistant_message`. */
  lastMessageField?: string;
  /** The answer that denies a tool call. */
  denial(reason: string): object;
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
