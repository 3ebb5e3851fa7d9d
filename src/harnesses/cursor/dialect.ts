import { resolve } from "node:path";
import { type HookDialect, NATIVE_SHELL } from "../interface/dialect.ts";
import { durationOf, fieldsIn, optionalText, requiredText } from "../interface/payload-fields.ts";

const EDITS = ["Write", "Edit", "StrReplace", "Delete", "EditNotebook"];
const READS = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];
const HARMLESS = /^(Task|TodoWrite|AskQuestion|CreatePlan|SwitchMode|Await\w*)$/;

/** The documentation does not say how a cut output is marked, so any likely mark counts. */
const TRUNCATED = /(output|lines|characters|bytes) (was |were )?(truncated|omitted)|[[(<]truncated/i;

/** Cursor's `Write` also changes a file, so either name allows it. */
const ALIASES = new Map([["Shell", "Bash"], ["Task", "Agent"], ...EDITS.map((tool) => [tool, "Edit"] as const)]);

export const dialect: HookDialect = {
  events: {
    sessionStart: "start",
    beforeSubmitPrompt: "prompt",
    preToolUse: "before",
    postToolUse: "after",
    postToolUseFailure: "after",
    afterAgentResponse: "message",
    stop: "stop",
    sessionEnd: "end",
  },
  normalise: (payload) => ({
    ...payload,
    session_id: payload.conversation_id || payload.session_id,
    // On Windows a root is written as a URL's path: /c:/project.
    cwd: payload.cwd || optionalText([payload.workspace_roots].flat()[0])?.replace(/^\/(?=[a-z]:)/i, ""),
    tool_input: fieldsIn(payload.tool_input),
    last_assistant_message: payload.text,
    stop_hook_active: Number(payload.loop_count) > 0,
  }),
  followsShell: false,
  briefsAt: () => true,
  lastMessage: ({ status }) => (status === "completed" ? null : ""),
  denial: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
  context: (text) => ({ additional_context: text }),
  reminder: (text) => ({ followup_message: text }),
  // Cursor does not say whose tool it is, so names that another server may well have, such as `read`, are left out.
  vouchTool:
    /^MCP:(catch_up|ready_tasks|list_tasks|task_status|create_task|claim_next|set_status|add_task_note|(?:describe|call)_operation)$/,
  aliases: (tool) => (tool.startsWith("MCP:") ? [tool.replace("MCP:", "mcp__")] : [ALIASES.get(tool) ?? []].flat()),

  action(tool, input, cwd) {
    if (tool === "Shell") {
      const folder = resolve(cwd, optionalText(input.working_directory || input.cwd) ?? "");
      return { type: "shell", line: requiredText(input, "command"), cwd: folder, background: false, ...NATIVE_SHELL };
    }
    if (EDITS.includes(tool))
      return { type: "edit", paths: [optionalText(input.file_path ?? input.path) ?? []].flat() };
    if (HARMLESS.test(tool)) return { type: "other" };
    return READS.includes(tool) ? { type: "read" } : undefined;
  },

  result(payload, action) {
    const ms = durationOf(payload.duration);
    if (payload.hook_event_name === "postToolUseFailure") {
      if (payload.is_interrupt === true) return { ended: "interruption", ms };
      return { ended: payload.failure_type === "timeout" ? "timeout" : "error", ms };
    }
    if (action.type !== "shell") return { ended: "ok", ms };
    const { exitCode, stdout, stderr, output } = fieldsIn(payload.tool_output);
    if (typeof exitCode !== "number") return { ended: "unknown", ms };
    const text = [stdout ?? output, stderr].map(optionalText).filter(Boolean).join("\n");
    return { ended: "exit", status: exitCode, output: { text, isCut: TRUNCATED.test(text) }, ms };
  },
};
