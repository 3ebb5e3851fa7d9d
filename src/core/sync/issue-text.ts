// Text on its way to GitHub and back: its markers, its length, and what GitHub would take for a mention.

import { sha256 } from "../../util/hash/hash.ts";
import { LIMITS } from "../input/limits.ts";

type Marked = "task" | "note" | "part";

export const marker = (kind: Marked, key: string): string => `<!-- vouch:${kind} ${key} -->`;

export const STATUS_MARKER = "<!-- vouch:status -->";

const MARKERS = /\s*<!-- vouch:(?:status|(?:task|note|part) [\da-f]{16}) -->/g;

/** A quotation in a reply begins each line with ">", so a marker counts only on a line of its own. */
export function keyIn(body: string, kind: Marked): string | undefined {
  return new RegExp(`^<!-- vouch:${kind} ([\\da-f]{16}) -->\\s*$`, "m").exec(body)?.[1];
}

export const hasMarker = (body: string): boolean => body.includes("<!-- vouch:");

/** It is invisible, and keeps GitHub from reading a name or a number after it. */
const JOINER = "\u2060";

/** A text from GitHub as the ledger keeps it. */
export function fromGitHub(body: string): string {
  return body
    .replace(/\r\n?/g, "\n")
    .replace(MARKERS, "")
    .replace(/(?<=[@#-]|<!-- vouch)\u2060/g, "")
    .trim();
}

/** Line ends, and spaces at the end of a line, are no edit. */
export function digestOf(text: string): string {
  const lines = text.trim().split(/\r\n?|\n/);
  return sha256(lines.map((line) => line.trimEnd()).join("\n")).slice(0, 16);
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Code and addresses, which ping nobody and must stay fit to copy; or else a mention or a reference. */
const PINGS =
  /^(`{3,})[^`\n]*\n[\s\S]*?^\1|(?<![`\\])`[^`\n]+`(?!`)|https?:\/\/[^\s<>()[\]]+|(?<!\w)(@[a-z\d][\w-]*|GH-\d+)|(?<!&)(#\d+)/gim;

/** Keeps `@names` and `#123` from pinging anybody. Those that `present` has already are somebody's on GitHub, and stay. */
function quiet(text: string, present: string): string {
  const known = new Set([...present.matchAll(PINGS)].map(([, , name, number]) => name ?? number));
  return text
    .replaceAll("<!-- vouch:", `<!-- vouch${JOINER}:`)
    .replace(PINGS, (all, _fence, name, number) =>
      (name ?? number) === undefined || known.has(all) ? all : all.replace(/[@#-]/, `$&${JOINER}`),
    );
}

function within(length: number, text: string, ending: string): string {
  return text.length <= length ? text : text.slice(0, length - ending.length).replace(/[\ud800-\udbff]$/, "") + ending;
}

export const titleFor = (title: string, present = ""): string =>
  within(LIMITS.issueTitleLength, quiet(oneLine(title), present), "…");

/** `present` is the text that it replaces. */
export function bodyFor(text: string, mark: string | undefined, present = ""): string {
  const end = mark ? `\n\n${mark}` : "";
  const room = LIMITS.issueTextLength - end.length;
  return (within(room, quiet(text, present), "\n\n… (cut to fit; the rest is in Vouch)") + end).trim();
}
