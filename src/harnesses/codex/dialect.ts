import {
  COMMON_EVENTS,
  COMMON_VOUCH_TOOL,
  commonDenial,
  type HookDialect,
  NATIVE_SHELL,
} from "../interface/dialect.ts";
import { patchAliases, patchedPaths } from "../interface/patch.ts";
import { durationOf, fieldsOf, optionalText, type PayloadFields, requiredText } from "../interface/payload-fields.ts";
import { lastEntry } from "../interface/transcript.ts";

/** Its tools that change no file. A hook gets a tool's name joined to that of its namespace, if it has one. */
const HARMLESS =
  /^(update_plan|request_(user_input\w*|permissions)|tool_search|web_?(search|run)|[a-z]+_goal|wait|(clock)?(sleep|curr_time)|collaboration\w+|(spawn|wait|close|resume)_agent|send_(input|message\w*))$/;

const ALIASES = new Map([
  ["view_image", ["Read"]],
  ["write_stdin", ["Bash"]],
  ["spawn_agent", ["Agent"]],
  ["collaborationspawn_agent", ["Agent"]],
]);

const TRUNCATED =
  /\d+ (tokens|chars|characters|bytes) (truncated|omitted)|^Warning: truncated output|output truncated for persistence/m;

export const dialect: HookDialect = {
  events: COMMON_EVENTS,
  followsShell: false,
  denial: commonDenial,
  vouchTool: COMMON_VOUCH_TOOL,
  aliases: (tool, input) =>
    tool === "apply_patch" ? patchAliases(optionalText(input.command)) : (ALIASES.get(tool) ?? []),

  action(tool, input, cwd) {
    const shell = { type: "shell", cwd, background: false, ...NATIVE_SHELL } as const;
    if (tool === "Bash") return { ...shell, line: requiredText(input, "command") };
    // What is typed into a running program may be a line for a shell.
    if (tool === "write_stdin")
      return input.chars ? { ...shell, line: String(input.chars), isForeign: true } : { type: "other" };
    if (tool === "apply_patch") return { type: "edit", paths: patchedPaths(optionalText(input.command)) };
    if (tool === "view_image") return { type: "read" };
    return HARMLESS.test(tool) ? { type: "other" } : undefined;
  },

  result(payload, action) {
    if (action.type !== "shell") return { ended: "ok" };
    // The payload is the same for a failure as for a success. Only the transcript has the exit status, and Codex does
    // not promise its format.
    const [transcript, id] = [optionalText(payload.transcript_path), requiredText(payload, "tool_use_id")];
    const find = (needle: string, matches: (entry: PayloadFields) => boolean) =>
      fieldsOf(transcript && lastEntry(transcript, needle, (entry) => matches(fieldsOf(entry.payload)))?.payload);
    const completed = find(id, ({ type, item }) => type === "item_completed" && fieldsOf(item).id === id);
    const { exit_code: status, aggregated_output, status: state } = fieldsOf(completed.item);
    if (typeof status !== "number" || (status === 0 && state === "failed")) return { ended: "unknown" };
    const shown = optionalText(payload.tool_response) ?? "";
    const kept = optionalText(aggregated_output) ?? "";
    const text = kept.length > shown.length || (TRUNCATED.test(shown) && kept !== "") ? kept : shown;
    const ms = durationOf(Number(completed.completed_at_ms) - Number(completed.started_at_ms));
    const isOffline = () =>
      fieldsOf(find('"turn_context"', (turn) => turn.turn_id === payload.turn_id).permission_profile).network ===
      "restricted";
    return { ended: "exit", status, output: { text, isCut: TRUNCATED.test(text) }, ms, isOffline };
  },
};
