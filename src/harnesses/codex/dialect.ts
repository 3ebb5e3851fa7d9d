import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { MIB } from "../../core/input/limits.ts";
import { COMMON_EVENTS, commonDenial, type Dialect } from "../interface/dialect.ts";
import { durationOf, type Fields, fieldsOf, requiredText, textOf } from "../interface/payload-fields.ts";

const PATCHED_PATH = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

const ALIASES = new Map([
  ["view_image", ["Read"]],
  ["write_stdin", ["Bash"]],
  ["spawn_agent", ["Agent"]],
]);

const CUT =
  /\d+ (tokens|chars|characters|bytes) (truncated|omitted)|^Warning: truncated output|output truncated for persistence/m;

/** How much of a transcript's end is searched, first a little and then more, since one line holds a command's whole output. */
const WINDOWS = [MIB / 16, 16 * MIB];

export const dialect: Dialect = {
  events: COMMON_EVENTS,
  followsShell: false,
  denial: commonDenial,

  aliases(tool, input) {
    if (tool !== "apply_patch") return ALIASES.get(tool) ?? [];
    const headers = textOf(input.command)?.match(PATCHED_PATH) ?? [];
    return headers.map((header) => (header.includes("*** Add") ? "Write" : "Edit"));
  },

  action(tool, input, cwd) {
    if (tool === "Bash") return { type: "shell", line: requiredText(input, "command"), cwd, background: false };
    if (tool !== "apply_patch") return tool === "view_image" ? { type: "read" } : undefined;
    const paths = [...(textOf(input.command) ?? "").matchAll(PATCHED_PATH)].map(([, path = ""]) => path.trim());
    return { type: "edit", paths };
  },

  result(payload, action) {
    if (action.type !== "shell") return { ended: "ok" };
    // A failure looks like a success here. Only the transcript, whose format Codex does not promise, has the status.
    const [transcript, id] = [textOf(payload.transcript_path), requiredText(payload, "tool_use_id")];
    const find = (clue: string, isIt: (entry: Fields) => boolean) =>
      transcript ? lastEntry(transcript, clue, isIt) : undefined;
    const completed = find(id, ({ type, item }) => type === "item_completed" && fieldsOf(item).id === id);
    const { exit_code: status, aggregated_output, status: state } = fieldsOf(completed?.item);
    if (!completed || typeof status !== "number" || (status === 0 && state === "failed")) return { ended: "unknown" };
    const shown = textOf(payload.tool_response) ?? "";
    const kept = textOf(aggregated_output) ?? "";
    const text = kept.length > shown.length || (CUT.test(shown) && kept !== "") ? kept : shown;
    const ms = durationOf(Number(completed.completed_at_ms) - Number(completed.started_at_ms));
    const isOffline = () =>
      fieldsOf(find('"turn_context"', (turn) => turn.turn_id === payload.turn_id)?.permission_profile).network ===
      "restricted";
    return { ended: "exit", status, output: { text, isCut: CUT.test(text) }, ms, isOffline };
  },
};

/** The transcript's last entry that `isIt` accepts, if it can be read. Only lines that hold `clue` are parsed. */
function lastEntry(transcript: string, clue: string, isIt: (entry: Fields) => boolean): Fields | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(transcript, "r");
    const { size } = fstatSync(fd);
    for (const window of WINDOWS) {
      const tail = Buffer.allocUnsafe(Math.min(window, size));
      const lines = tail.toString("utf8", 0, readSync(fd, tail, 0, tail.length, size - tail.length)).split("\n");
      const found = lines
        .filter((line) => line.includes(clue))
        .map(entryOf)
        .findLast(isIt);
      if (found || size <= window) return found;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function entryOf(line: string): Fields {
  try {
    return fieldsOf(fieldsOf(JSON.parse(line)).payload);
  } catch {
    return {};
  }
}
