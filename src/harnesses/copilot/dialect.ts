import { SECOND } from "../../core/input/duration.ts";
import { commonDenial, type HookDialect, NATIVE_SHELL } from "../interface/dialect.ts";
import { patchAliases, patchedPaths } from "../interface/patch.ts";
import { fieldsOf, optionalText, type PayloadFields, requiredText } from "../interface/payload-fields.ts";
import { lastEntry } from "../interface/transcript.ts";

// Under these names for its events, Copilot gives its main tools the names that Claude Code has for them.

const READS = ["Read", "Grep", "Glob", "WebFetch", "WebSearch", "web_fetch", "web_search", "lsp"];

/** Its tools that change no file. `sql` works on the session's own database. */
const HARMLESS =
  /^(Agent|Task|Skill|skill|AskUserQuestion|ask_user|TodoWrite|update_todo|report_intent|task_complete|exit_plan_mode|(session_store_)?sql|write_agent|(store|vote)_memory|stop_(bash|powershell))$/;

const SHELL_SESSION = /^(read|write|stop|list)_(bash|powershell)$/;

const TRAILER = /\n?<shellId: \S+ completed with exit code (-?\d+)>$/;

const SAVED = /^Output too large to read at once \(.*?\)\. Saved to: (.+)/;

/** How long to wait for the transcript, which Copilot writes about a tenth of a second late, and how often to look. */
const [TRANSCRIPT_DELAY, TRANSCRIPT_POLL] = [3 * SECOND, 20];

export const dialect: HookDialect = {
  // A subagent's stop comes as a Stop too.
  events: {
    SessionStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before",
    PostToolUse: "after",
    PostToolUseFailure: "after",
    Stop: "stop",
    SessionEnd: "end",
  },
  normalise: (payload) => ({
    ...payload,
    session_id: payload.parent_agent_id ?? payload.session_id,
    ...(typeof payload.tool_input === "string" && { tool_input: { patch: payload.tool_input } }),
  }),
  followsShell: false,
  briefsAt: () => true,
  lastMessage,
  denial: commonDenial,
  context: (additionalContext) => ({ additionalContext }),
  withoutServer: (tool) => tool.replace(/^[^-]+-/, ""),
  vouchTool: /^vouch-([a-z]\w*)$/,

  aliases(tool, input) {
    if (tool === "Edit") return patchAliases(optionalText(input.patch));
    if (tool === "web_fetch" || tool === "web_search") return [tool === "web_fetch" ? "WebFetch" : "WebSearch"];
    return SHELL_SESSION.test(tool) ? ["Bash"] : [];
  },

  action(tool, input, cwd) {
    const shell = { type: "shell", cwd, background: input.mode === "async", ...NATIVE_SHELL } as const;
    if (tool === "Bash") return { ...shell, line: requiredText(input, "command") };
    if (/^write_(bash|powershell)$/.test(tool))
      return { ...shell, line: optionalText(input.input) ?? "", isForeign: true };
    if (READS.includes(tool) || (tool === "Edit" && input.command === "view")) return { type: "read" };
    if (tool === "Write" || tool === "Edit")
      return { type: "edit", paths: [optionalText(input.path) ?? [], patchedPaths(optionalText(input.patch))].flat() };
    return HARMLESS.test(tool) ? { type: "other" } : undefined;
  },

  result(payload, action) {
    if (payload.hook_event_name === "PostToolUseFailure") return { ended: "error" };
    if (action.type !== "shell") return { ended: "ok" };
    if (action.background) return { ended: "background" };
    const report = optionalText(fieldsOf(payload.tool_result).text_result_for_llm) ?? "";
    const [trailer, status] = TRAILER.exec(report.slice(-200)) ?? [];
    if (trailer === undefined) return { ended: "unknown" };
    const file = SAVED.exec(report)?.[1];
    const output = file ? { file } : { text: report.slice(0, -trailer.length), isCut: false };
    return { ended: "exit", status: Number(status), output };
  },
};

/** The message is only in the transcript, and is there once the entry for this very event is. */
function lastMessage({ transcript_path, timestamp, agent_id }: PayloadFields): string {
  const transcript = optionalText(transcript_path);
  if (!transcript) return "";
  const at = Date.parse(String(timestamp));
  const isWritten = () => lastEntry(transcript, '"agentStop"', (entry) => Date.parse(String(entry.timestamp)) >= at);
  while (Date.now() >= at && Date.now() < at + TRANSCRIPT_DELAY && !isWritten())
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, TRANSCRIPT_POLL);
  const isOwn = ({ type, agentId }: PayloadFields) => type === "assistant.message" && agentId === agent_id;
  return optionalText(fieldsOf(lastEntry(transcript, '"assistant.message"', isOwn)?.data).content) ?? "";
}
