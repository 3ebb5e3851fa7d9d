import type { Action, HarnessEvent, ToolCall, ToolResult } from "../checkout/hook-handlers/reaction.ts";
import type { HookMoment } from "../harnesses/index.ts";
import { type Fields, fieldsOf, requiredText, textOf } from "./payload.ts";

/** What one harness does its own way. */
export interface Dialect {
  events: Record<string, HookMoment>;
  /** Whether `cwd` in its payloads follows the agent's shell. */
  followsShell: boolean;
  /** Set where nothing tells of a compaction, after which the briefing would be gone. */
  briefsAtPrompt?: true;
  /** Undefined for a tool that it has nothing special to say about. */
  action(tool: string, input: Fields, cwd: string): Action | undefined;
  /** What its tools are called in a definition, where that is not their own name. */
  aliases(tool: string, input: Fields): string[];
  result(payload: Fields, action: Action): ToolResult;
  denial(reason: string): object;
}

export const commonDenial = (reason: string) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
});

/** Null for an event that is none of Vouch's business. */
export function eventOf(dialect: Dialect, name: string, payload: Fields, cwd: string): HarnessEvent | null {
  const type = Object.hasOwn(dialect.events, name) ? dialect.events[name] : undefined;
  switch (type) {
    case undefined:
      return null;
    case "start": {
      const { source } = payload;
      return {
        type,
        source: source === "clear" ? source : source === "resume" || source === "compact" ? "resume" : "new",
      };
    }
    case "prompt": {
      const prompt = requiredText(payload, "prompt");
      return {
        type,
        text: personsWords(prompt),
        briefs: dialect.briefsAtPrompt === true && !prompt.includes("<hook_context>"),
      };
    }
    case "before":
      return { type, call: callOf(dialect, payload, cwd) };
    case "after": {
      const call = callOf(dialect, payload, cwd);
      return { type, call, result: dialect.result(payload, call.action) };
    }
    case "stop": {
      // Claude ends a compaction as a subagent of no type.
      if (payload.agent_type === "") return null;
      const message = textOf(payload.last_assistant_message) ?? textOf(payload.prompt_response) ?? "";
      return { type, message, isRepeat: Boolean(payload.stop_hook_active) };
    }
    case "end":
      return { type };
  }
}

function callOf(dialect: Dialect, payload: Fields, cwd: string): ToolCall {
  const [tool, input] = [requiredText(payload, "tool_name"), fieldsOf(payload.tool_input)];
  const action = vouchAction(tool, input) ?? dialect.action(tool, input, cwd) ?? { type: "other" };
  const asked = action.type === "shell" ? `${action.line} ${action.cwd}` : JSON.stringify(input);
  return { id: textOf(payload.tool_use_id) ?? null, tool, aliases: dialect.aliases(tool, input), asked, action };
}

function vouchAction(tool: string, input: Fields): Action | undefined {
  const operation = /^mcp_(?:\w*_)?vouch_+([a-z]\w*)$/.exec(tool)?.[1];
  if (operation === undefined) return undefined;
  return operation === "call_operation"
    ? { type: "vouch", operation: textOf(input.operation) ?? "", input: fieldsOf(input.input) }
    : { type: "vouch", operation, input };
}

/** What a harness puts before the person's own words. */
const PREAMBLE = /^(\s*<(hook_context|system-reminder|ide_\w+)>[\s\S]*<\/\2>)+\s*/;

/** A notification comes as a prompt too, and may quote anything that the agent chose. So can a hook's own reminder. */
const NOT_THE_PERSON =
  /^(<[a-z]+[-_][\w-]+[ >]|\[?system( notification)?[:\]]|stop hook feedback|vouch:)|<task-notification>/i;

function personsWords(prompt: string): string | null {
  const words = prompt.replace(PREAMBLE, "").trim();
  return words === "" || NOT_THE_PERSON.test(words) ? null : words;
}
