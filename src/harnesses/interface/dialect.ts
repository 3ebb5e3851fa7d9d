import type { HarnessEvent, ToolAction, ToolResult } from "./hook-events.ts";
import type { PayloadFields } from "./payload-fields.ts";

/** How one harness's hooks differ from the others'. */
export interface HookDialect {
  /** The events that `vouch setup` adds a hook for, and what each means. */
  events: Readonly<Record<string, HarnessEvent["type"]>>;
  /** Whether `cwd` in its payloads follows the agent's shell. */
  followsShell: boolean;
  /** Whether to repeat the briefing at this prompt. That is needed where no event reports a compaction. */
  briefsAt?(prompt: string): boolean;
  /** Says what a tool call does. Returns undefined for a tool that neither reads, edits nor runs a command. */
  action(tool: string, input: PayloadFields, cwd: string): ToolAction | undefined;
  /** The names by which definitions refer to a tool, if they differ from the harness's name for it. */
  aliases(tool: string, input: PayloadFields): string[];
  result(payload: PayloadFields, action: ToolAction): ToolResult;
  /** Whether a stop event only marks the harness's own housekeeping. */
  isInternalStop?(payload: PayloadFields): boolean;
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
