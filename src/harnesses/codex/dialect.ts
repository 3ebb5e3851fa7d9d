import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { MIB } from "../../core/input/limits.ts";
import { COMMON_EVENTS, commonDenial, type HookDialect } from "../interface/dialect.ts";
import { durationOf, fieldsOf, optionalText, type PayloadFields, requiredText } from "../interface/payload-fields.ts";

const PATCHED_PATH = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

const ALIASES = new Map([
  ["view_image", ["Read"]],
  ["write_stdin", ["Bash"]],
  ["spawn_agent", ["Agent"]],
]);

const TRUNCATED =
  /\d+ (tokens|chars|characters|bytes) (truncated|omitted)|^Warning: truncated output|output truncated for persistence/m;

/** The sizes of the transcript's tail to search, in turn. The second is large, since a line holds a whole output. */
const TAIL_SIZES = [MIB / 16, 16 * MIB];

export const dialect: HookDialect = {
  events: COMMON_EVENTS,
  followsShell: false,
  denial: commonDenial,

  aliases(tool, input) {
    if (tool !== "apply_patch") return ALIASES.get(tool) ?? [];
    const headers = optionalText(input.command)?.match(PATCHED_PATH) ?? [];
    return headers.map((header) => (header.includes("*** Add") ? "Write" : "Edit"));
  },

  action(tool, input, cwd) {
    if (tool === "Bash") return { type: "shell", line: requiredText(input, "command"), cwd, background: false };
    if (tool !== "apply_patch") return tool === "view_image" ? { type: "read" } : undefined;
    const paths = [...(optionalText(input.command) ?? "").matchAll(PATCHED_PATH)].map(([, path = ""]) => path.trim());
    return { type: "edit", paths };
  },

  result(payload, action) {
    if (action.type !== "shell") return { ended: "ok" };
    // The payload is the same for a failure as for a success. Only the transcript has the exit status, and Codex does
    // not promise its format.
    const [transcript, id] = [optionalText(payload.transcript_path), requiredText(payload, "tool_use_id")];
    const find = (needle: string, matches: (entry: PayloadFields) => boolean) =>
      transcript ? lastEntry(transcript, needle, matches) : undefined;
    const completed = find(id, ({ type, item }) => type === "item_completed" && fieldsOf(item).id === id);
    const { exit_code: status, aggregated_output, status: state } = fieldsOf(completed?.item);
    if (!completed || typeof status !== "number" || (status === 0 && state === "failed")) return { ended: "unknown" };
    const shown = optionalText(payload.tool_response) ?? "";
    const kept = optionalText(aggregated_output) ?? "";
    const text = kept.length > shown.length || (TRUNCATED.test(shown) && kept !== "") ? kept : shown;
    const ms = durationOf(Number(completed.completed_at_ms) - Number(completed.started_at_ms));
    const isOffline = () =>
      fieldsOf(find('"turn_context"', (turn) => turn.turn_id === payload.turn_id)?.permission_profile).network ===
      "restricted";
    return { ended: "exit", status, output: { text, isCut: TRUNCATED.test(text) }, ms, isOffline };
  },
};

/** Finds the transcript's last entry that `matches` accepts. Only lines that contain `needle` are parsed. */
function lastEntry(
  transcript: string,
  needle: string,
  matches: (entry: PayloadFields) => boolean,
): PayloadFields | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(transcript, "r");
    const { size } = fstatSync(fd);
    for (const tailSize of TAIL_SIZES) {
      const tail = Buffer.allocUnsafe(Math.min(tailSize, size));
      const lines = tail.toString("utf8", 0, readSync(fd, tail, 0, tail.length, size - tail.length)).split("\n");
      const found = lines
        .filter((line) => line.includes(needle))
        .map(entryOf)
        .findLast(matches);
      if (found || size <= tailSize) return found;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function entryOf(line: string): PayloadFields {
  try {
    return fieldsOf(fieldsOf(JSON.parse(line)).payload);
  } catch {
    return {};
  }
}
