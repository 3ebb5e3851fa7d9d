import { resolve } from "node:path";
import { type HookDialect, NATIVE_SHELL } from "../interface/dialect.ts";
import { fieldsOf, optionalText, requiredText } from "../interface/payload-fields.ts";

const READS = new Map([
  ["read_file", "Read"],
  ["read_many_files", "Read"],
  ["glob", "Glob"],
  ["list_directory", "Glob"],
  ["grep_search", "Grep"],
  ["search_file_content", "Grep"],
  ["web_fetch", "WebFetch"],
  ["google_web_search", "WebSearch"],
]);

const ALIASES = new Map([
  ...READS,
  ["run_shell_command", "Bash"],
  ["write_file", "Write"],
  ["replace", "Edit"],
  ["invoke_agent", "Agent"],
]);

/** Its tools that change no file of the project. */
const HARMLESS =
  /^(invoke_agent|activate_skill|ask_user|complete_task|(enter|exit)_plan_mode|tracker_\w+|update_topic|write_todos|take_snapshot)$/;

/** What Gemini writes after a command's output. It leaves the exit code out where that is 0. */
const TRAILER = /(?:\nExit Code: (-?\d+))?(\nSignal: \S+)?(\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+$/;

const TRUNCATED = /^Output too large\. Showing first|\[GEMINI_CLI_WARNING: Output truncated/m;

export const dialect: HookDialect = {
  events: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    BeforeTool: "before",
    AfterTool: "after",
    AfterAgent: "stop",
    SessionEnd: "end",
  },
  followsShell: false,
  // A prompt that carries a hook's context holds the briefing already.
  briefsAt: (prompt) => !prompt.includes("<hook_context>"),
  lastMessage: (payload) => optionalText(payload.prompt_response) ?? "",
  vouchTool: /^mcp_vouch_([a-z]\w*)$/,
  withoutServer: (tool, { mcp_context }) =>
    optionalText(fieldsOf(mcp_context).tool_name) ?? tool.replace(/^mcp_[^_]+_/, ""),
  denial: (reason) => ({ decision: "deny", reason }),
  aliases: (tool) => [ALIASES.get(tool) ?? []].flat(),

  action(tool, input, cwd) {
    if (tool === "run_shell_command") {
      const folder = resolve(cwd, optionalText(input.dir_path) ?? "");
      return {
        type: "shell",
        line: requiredText(input, "command"),
        cwd: folder,
        background: input.is_background === true,
        ...NATIVE_SHELL,
      };
    }
    if (tool === "write_file" || tool === "replace")
      return { type: "edit", paths: [optionalText(input.file_path) ?? []].flat() };
    if (HARMLESS.test(tool)) return { type: "other" };
    return READS.has(tool) ? { type: "read" } : undefined;
  },

  result(payload, action) {
    const response = fieldsOf(payload.tool_response);
    if (action.type !== "shell") return { ended: response.error ? "error" : "ok" };
    const report = (optionalText(response.llmContent) ?? "").replace(
      /^<untrusted_context>\n|\n<\/untrusted_context>\s*$/g,
      "",
    );
    if (action.background || report.startsWith("Command moved to background")) return { ended: "background" };
    if (report.startsWith("Command was automatically cancelled")) return { ended: "timeout" };
    if (report.startsWith("Command was cancelled")) return { ended: "interruption" };
    if (response.error) return { ended: "error" };
    const [trailer, status = "0", signal] = TRAILER.exec(report.slice(-1000)) ?? [];
    if (trailer === undefined) return { ended: "unknown" };
    if (signal) return { ended: "interruption" };
    const text = report.slice(0, -trailer.length).replace(/^Output: (\(empty\)$)?/, "");
    return { ended: "exit", status: Number(status), output: { text, isCut: TRUNCATED.test(text) } };
  },
};
