import { VouchError } from "../../core/errors/errors.ts";
import type { SettingsFile } from "./settings-file.ts";

// The block of AGENTS.md that tells an agent without hooks what hooks would have told it.

export const INSTRUCTIONS_FILE = "AGENTS.md";

const [BEGIN, END] = ["<!-- vouch:begin -->", "<!-- vouch:end -->"];

const LINES = [
  BEGIN,
  "## Tasks",
  "",
  "This project keeps its tasks in Vouch. Skip this section if a message that starts with `Vouch:` has briefed you.",
  "",
  "- Add `--agent agent` to every `vouch` command, or it acts as the person. Its MCP tools need no such flag.",
  "- Begin with `vouch catch-up`. Take a task with `vouch next`, or file one with `vouch add TITLE` and `vouch start` it.",
  "- Run the checks with `vouch run`, since no other run counts. `vouch status` says what is still unproven.",
  "- Hand off with `vouch done -m SUMMARY`. Say plainly what is not verified.",
  END,
];

/** Where the block is. A marker counts only as a line of its own. */
function blockIn({ name, text }: SettingsFile): { start: number; end: number } | undefined {
  const found = [...text.matchAll(/(?<=^\ufeff?)<!-- vouch:(?:begin|end) -->(?=[ \t]*$)/gm)];
  const [first, last] = found;
  if (!first) return undefined;
  if (found.length === 2 && first[0] === BEGIN && last?.[0] === END)
    return { start: first.index, end: last.index + END.length };
  const hint = `Leave one ${BEGIN} and one ${END} after it, or neither. Nothing was changed.`;
  throw new VouchError("invalid_config", `The markers of Vouch's block in ${name} do not pair up.`, hint);
}

export const hasInstructions = (file: SettingsFile): boolean => blockIn(file) !== undefined;

export function addInstructions(file: SettingsFile): string[] {
  const { text } = file;
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  const [block, place] = [LINES.join(eol), blockIn(file)];
  const gap = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
  file.text = place ? text.slice(0, place.start) + block + text.slice(place.end) : text + gap + block + eol;
  return file.text === text ? [] : [`${place ? "updated" : "added"} the block on working with Vouch`];
}

export function removeInstructions(file: SettingsFile): string[] {
  const place = blockIn(file);
  if (!place) return [];
  const [before, after] = [file.text.slice(0, place.start), file.text.slice(place.end).replace(/^[ \t]*\r?\n/, "")];
  // The empty line before the block was written with it.
  file.text = before.replace(/(?<=\n)\r?\n$/, "") + after;
  return ["removed the block on working with Vouch"];
}
