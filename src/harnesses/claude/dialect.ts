import { COMMON_EVENTS, COMMON_VOUCH_TOOL, commonDenial, type HookDialect } from "../interface/dialect.ts";
import { durationOf, fieldsOf, optionalText, requiredText } from "../interface/payload-fields.ts";

const EDITS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const READS = ["Read", "Grep", "Glob", "LS", "NotebookRead", "WebFetch", "WebSearch", "LSP"];

/** Its tools that change no file. What a subagent, a skill or a workflow then does comes as calls of its own. */
const HARMLESS =
  /^(Agent|Task\w*|Team\w+|Workflow|Skill|ToolSearch|TodoWrite|AskUserQuestion|(Enter|Exit)PlanMode|EnterWorktree|Cron\w+|ScheduleWakeup|Sleep|Send\w+|\w+Notifications?|Propose\w+|ReportFindings|StructuredOutput|RefreshMcpTools|BashOutput|KillShell|Monitor)$/;

/** Claude passes on this many characters of an output, and names a file for the rest if it kept one. */
const INLINE_OUTPUT = 30_000;

export const dialect: HookDialect = {
  events: { ...COMMON_EVENTS, PostToolUseFailure: "after" },
  followsShell: true,
  denial: commonDenial,
  // Claude reports the end of a compaction as the stop of a subagent without a type.
  isInternalStop: (payload) => payload.agent_type === "",
  vouchTool: COMMON_VOUCH_TOOL,
  aliases: (tool) => (tool === "MultiEdit" ? ["Edit"] : []),

  action(tool, input, cwd) {
    if (tool === "Bash" || tool === "PowerShell") {
      const [line, background] = [requiredText(input, "command"), input.run_in_background === true];
      return { type: "shell", line, cwd, background, ...(tool === "PowerShell" && { isPowerShell: true }) };
    }
    if (tool === "Monitor" && input.command !== undefined)
      return { type: "shell", line: requiredText(input, "command"), cwd, background: true, isForeign: true };
    if (EDITS.includes(tool))
      return { type: "edit", paths: [optionalText(input.file_path ?? input.notebook_path) ?? []].flat() };
    if (HARMLESS.test(tool) || (tool === "ExitWorktree" && input.action === "keep")) return { type: "other" };
    return READS.includes(tool) ? { type: "read" } : undefined;
  },

  result(payload, action) {
    const ms = durationOf(payload.duration_ms);
    if (payload.hook_event_name === "PostToolUseFailure") {
      if (payload.is_interrupt === true) return { ended: "interruption", ms };
      const [, status, text = ""] = /^Exit code ([1-9]\d*)\n?(.*)/s.exec(optionalText(payload.error) ?? "") ?? [];
      if (action.type !== "shell" || status === undefined) return { ended: "error", ms };
      return { ended: "exit", status: Number(status), output: { text, isCut: true }, ms };
    }
    if (action.type !== "shell") return { ended: "ok", ms };

    // Claude reports all of the following as a success.
    const response = fieldsOf(payload.tool_response);
    if (response.timedOutAfterMs !== undefined) return { ended: "timeout", ms };
    if (response.backgroundTaskId !== undefined || action.background) return { ended: "background" };
    if (response.interrupted === true) return { ended: "interruption", ms };
    // PowerShell's own success says nothing sure about the status of the program that it ran.
    const stdout = action.isPowerShell ? undefined : optionalText(response.stdout);
    if (stdout === undefined || (response.exitMeaning ?? response.returnCodeInterpretation) !== undefined)
      return { ended: "unknown", ms };
    const file = optionalText(response.persistedOutputPath);
    const text = [stdout, optionalText(response.stderr)].filter(Boolean).join("\n");
    return { ended: "exit", status: 0, output: file ? { file } : { text, isCut: stdout.length >= INLINE_OUTPUT }, ms };
  },
};
