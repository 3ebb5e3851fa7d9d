import { escapeControls, spelled } from "../../util/text/escape.ts";
import { VouchError } from "../errors/errors.ts";

// Markdown snapshots of a deliverable, and the named sections of a file that hold them.

const longestRun = (text: string, run: RegExp) =>
  (text.match(run) ?? []).reduce((most, { length }) => Math.max(most, length), 0);

/** In a fence that nothing inside can close. */
export function fenced(content: string, language: string): string {
  const fence = "~".repeat(Math.max(3, longestRun(content, /~+/g) + 1));
  return `${fence}${language}\n${content}${content.endsWith("\n") ? "" : "\n"}${fence}`;
}

/** These are invisible, and change the order in which the text around them is shown. */
const spellDirectionMarks = (text: string) => text.replace(/\p{Bidi_Control}/gu, spelled);

/** Puts a user's text on one line, with its markup and control characters made harmless. */
export function inline(text: string): string {
  return spellDirectionMarks(text)
    .replace(/[^ -~\u00a0-\uffff]+/g, " ")
    .replace(/[\\`*_[\]<>&~#|]/g, "\\$&");
}

/** On one line, between backticks that nothing inside can close. It is not for a table, where `|` would end the cell. */
export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestRun(text, /`+/g) + 1);
  const pad = /^[` ]|[` ]$|^$/.test(text) ? " " : "";
  return `${ticks}${pad}${spellDirectionMarks(escapeControls(text))}${pad}${ticks}`;
}

/** What GitHub or GitLab would make a mention, a reference, a link, an emoji or a formula of, escaped or not. */
const LINKED_WORD = /[@#$]|[!%~&]\w|:\S|www\.|GH-\d/i;

/** Like `inline`, for a page on a code host. Such a host leaves only code alone. */
export const hostedText = (text: string): string =>
  escapeControls(text)
    .split(" ")
    .map((word) => (LINKED_WORD.test(word) ? codeSpan(word) : inline(word)))
    .join(" ");

export const blockQuote = (text: string, asText = inline): string =>
  text
    .split(/\r\n?|\n/)
    .map((line) => `> ${asText(line)}`.trimEnd())
    .join("\n");

const MARKER = /^\ufeff?<!-- vouch:(begin|end) (\S+) -->[ \t]*\r?$/gm;

const brokenSection = (file: string) =>
  new VouchError(
    "conflict",
    `The section markers in ${file} are nested, repeated or unpaired.`,
    "Leave one begin and one end for each section, and none inside another.",
  );

/** The content of each of a file's sections. */
export function sectionsOf(text: string): string[] {
  const markers = [...text.matchAll(MARKER)];
  return markers.flatMap(({ 1: edge, index }, at) =>
    edge === "begin" ? text.slice(index, markers[at + 1]?.index) : [],
  );
}

/** The text with this section's content replaced, or the section added at its end. Everything else stays as it is. */
export function withSection(text: string, file: string, section: string, content: string): string {
  if (content.match(MARKER))
    throw new VouchError("invalid_input", "The snapshot itself holds a section marker.", "Remove that line from it.");
  const markers = [...text.matchAll(MARKER)];
  const seen = new Set<string>();
  let place: [number, number] | undefined;
  for (let at = 0; at < markers.length; at += 2) {
    const [begin, end] = [markers[at], markers[at + 1]];
    const name = begin?.[2] ?? "";
    if (!begin || !end || begin[1] !== "begin" || end[1] !== "end" || end[2] !== name || seen.has(name))
      throw brokenSection(file);
    seen.add(name);
    if (name === section) place = [begin.index + begin[0].length + 1, end.index];
  }
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const body = `${content.trimEnd()}\n`.replace(/\r?\n/g, lineEnd);
  if (place) return text.slice(0, place[0]) + body + text.slice(place[1]);
  const gap = text === "" ? "" : text.endsWith("\n") ? lineEnd : lineEnd.repeat(2);
  return `${text}${gap}<!-- vouch:begin ${section} -->${lineEnd}${body}<!-- vouch:end ${section} -->${lineEnd}`;
}
