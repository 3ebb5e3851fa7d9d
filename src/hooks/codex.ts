import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { unlessDiskFails } from "../checkout/files.ts";
import { MIB } from "../core/limits.ts";
import { COMMON_EVENTS, commonDenial, type Dialect } from "./dialect.ts";
import { durationOf, type Fields, fieldsOf, requiredText, textOf } from "./payload.ts";

const PATCHED_PATH = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

const CUT = /\d+ (tokens|chars|characters|bytes) (truncated|omitted)|^Warning: truncated output/m;

/** How much of a transcript's end is searched. The line is there as a rule, and holds the command's output. */
const WINDOWS = [MIB / 16, 16 * MIB];

export const codex: Dialect = {
  events: COMMON_EVENTS,
  followsShell: false,
  denial: commonDenial,

  action(tool, input, cwd) {
    if (tool === "Bash") return { type: "shell", line: requiredText(input, "command"), cwd, background: false };
    if (tool !== "apply_patch") return tool === "view_image" ? { type: "read" } : undefined;
    const paths = [...(textOf(input.command) ?? "").matchAll(PATCHED_PATH)].map(([, path = ""]) => path.trim());
    return { type: "edit", paths };
  },

  result(payload, action) {
    if (action.type !== "shell") return { ended: "ok" };
    // A failure looks like a success here. Only the transcript, whose format Codex does not promise, has the status.
    const [transcript, id] = [textOf(payload.transcript_path), textOf(payload.tool_use_id)];
    const completed = transcript && id ? unlessDiskFails(() => completionOf(id, transcript)) : undefined;
    const { exit_code: status, aggregated_output, status: state } = fieldsOf(completed?.item);
    if (!completed || typeof status !== "number" || (status === 0 && state === "failed")) return { ended: "unknown" };
    const shown = textOf(payload.tool_response) ?? "";
    const kept = textOf(aggregated_output) ?? "";
    const text = kept.length > shown.length || (CUT.test(shown) && kept !== "") ? kept : shown;
    const ms = durationOf(Number(completed.completed_at_ms) - Number(completed.started_at_ms));
    return { ended: "exit", status, output: { text, isCut: CUT.test(text) }, ms };
  },
};

function completionOf(id: string, transcript: string): Fields | undefined {
  const fd = openSync(transcript, "r");
  try {
    const { size } = fstatSync(fd);
    for (const window of WINDOWS) {
      const tail = Buffer.allocUnsafe(Math.min(window, size));
      const lines = tail.toString("utf8", 0, readSync(fd, tail, 0, tail.length, size - tail.length)).split("\n");
      const found = lines
        .filter((line) => line.includes(id))
        .map(entryOf)
        .findLast(({ type, item }) => type === "item_completed" && fieldsOf(item).id === id);
      if (found || size <= window) return found;
    }
    return undefined;
  } finally {
    closeSync(fd);
  }
}

function entryOf(line: string): Fields {
  try {
    return fieldsOf(fieldsOf(JSON.parse(line)).payload);
  } catch {
    return {};
  }
}
