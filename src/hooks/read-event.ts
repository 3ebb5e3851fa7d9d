import { anyHarnessPattern } from "../harnesses/index.ts";
import type { HookDialect } from "../harnesses/interface/dialect.ts";
import type { HarnessEvent, ToolAction, ToolCall } from "../harnesses/interface/hook-events.ts";
import { fieldsOf, optionalText, type PayloadFields, requiredText } from "../harnesses/interface/payload-fields.ts";
import { unknownToolAction } from "./unknown-tool.ts";

/** Reads a harness's payload as an event. Returns null for an event that Vouch does not use. */
export function eventOf(dialect: HookDialect, name: string, payload: PayloadFields, cwd: string): HarnessEvent | null {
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
        briefs: dialect.briefsAt?.(prompt) ?? false,
      };
    }
    case "before":
      return { type, call: callOf(dialect, payload, cwd) };
    case "after": {
      const call = callOf(dialect, payload, cwd);
      const { action } = call;
      // Only the harness's own shell reports how a line ended.
      const isForeign = action.type === "shell" && action.isForeign && !action.background;
      return { type, call, result: dialect.result(payload, isForeign ? { type: "other" } : action) };
    }
    case "message":
      return { type, message: optionalText(payload.last_assistant_message) ?? "" };
    case "stop": {
      if (dialect.isInternalStop?.(payload)) return null;
      const message = dialect.lastMessage
        ? dialect.lastMessage(payload)
        : (optionalText(payload.last_assistant_message) ?? "");
      return { type, message, isRepeat: Boolean(payload.stop_hook_active) };
    }
    case "end":
      return { type };
  }
}

function callOf(dialect: HookDialect, payload: PayloadFields, cwd: string): ToolCall {
  const [tool, input] = [requiredText(payload, "tool_name"), fieldsOf(payload.tool_input)];
  const action =
    vouchAction(dialect, tool, input) ??
    dialect.action(tool, input, cwd) ??
    unknownToolAction(dialect.withoutServer?.(tool, payload) ?? tool.replace(/^mcp__.+?__/, ""), input, cwd);
  const inputText = action.type === "shell" ? `${action.line} ${action.cwd}` : JSON.stringify(input);
  return {
    id: optionalText(payload.tool_use_id) ?? null,
    tool,
    aliases: dialect.aliases(tool, input),
    inputText,
    action,
  };
}

function vouchAction({ vouchTool }: HookDialect, tool: string, input: PayloadFields): ToolAction | undefined {
  const operation = vouchTool.exec(tool)?.[1];
  if (operation === undefined) return undefined;
  return operation === "call_operation"
    ? { type: "vouch", operation: optionalText(input.operation) ?? "", input: fieldsOf(input.input) }
    : { type: "vouch", operation, input };
}

/** What a harness puts before the person's own words. */
const PREAMBLE = new RegExp(String.raw`^(\s*<(${anyHarnessPattern("preambleTags")})>[\s\S]*</\2>)+\s*`);

/** Notifications and a hook's own reminders also arrive as prompts, and may quote text that the agent chose. */
const NOT_THE_PERSON = new RegExp(
  String.raw`^(<[a-z]+[-_][\w-]+[ >]|\[?system( notification)?[:\]]|stop hook feedback|vouch:)|${anyHarnessPattern("notificationTag")}`,
  "i",
);

function personsWords(prompt: string): string | null {
  const words = prompt.replace(PREAMBLE, "").trim();
  return words === "" || NOT_THE_PERSON.test(words) ? null : words;
}
