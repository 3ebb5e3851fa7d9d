import { quoted, unique } from "../../util/text/text.ts";
import { GENERAL_HINT, VouchError } from "../errors/errors.ts";
import { LIMITS } from "./limits.ts";

/** What the ledger keeps as entries: the things that can be found, linked to and restricted. */
export type EntryType = "task" | "note" | "msg" | "chronicle" | "asset" | "session";

export type Ref =
  | { type: EntryType | "run" | "report"; id: number; path?: undefined }
  | { type: "asset" | "file"; path: string; id?: undefined };

const NUMBERED = /^(?:(note|msg|chronicle|asset|session|run|report)[:_]|task:|task:T-|T-?)?(\d{1,9})$/i;

// No pattern that ignores case takes in the rest of the text, since a `.` in one is slow to compile.
const PLACE = /^(asset|file):/i;

/** Undefined where the text is not shaped like a reference. */
export function tryRef(given: string): Ref | undefined {
  const text = given.trim();
  const [, type = "task", id] = NUMBERED.exec(text) ?? [];
  if (id !== undefined) return { type: type.toLowerCase() as EntryType, id: Number(id) };
  const place = PLACE.exec(text)?.[1];
  const path = place && text.slice(place.length + 1);
  const plain = path ? tryPath(path) : undefined;
  return plain === undefined ? undefined : { type: place?.toLowerCase() as "asset" | "file", path: plain };
}

export function parseRef(text: string): Ref {
  const ref = tryRef(text);
  if (ref) return ref;
  if (PLACE.test(text)) throw notAPath(text.replace(/^\w+:/, ""));
  if (/^(https?:\/\/|www\.)/i.test(text.trim())) {
    const hint =
      "Vouch fetches nothing. Save the page's text, keep it with `vouch asset put page.md`, and cite asset:page.md.";
    throw new VouchError("invalid_input", `${quoted(text)} is a web address, not an id.`, hint);
  }
  if (splitFormerId(text)) {
    const hint = "NAME/T-1 is what NAME brought from a clone as T-1. To list the ids of this clone's: vouch connect";
    throw new VouchError("invalid_input", `${quoted(text)} is not an id here.`, hint);
  }
  const path = /^\S+[./]\w\S*$/.test(text) && tryPath(text);
  const hint = path
    ? `Write file:${path} for a file of the repository, or asset:${path} for one in the ledger.`
    : "Ids look like T-7, note:42, msg:9, chronicle:3, asset:5, run:3 or file:docs/spec.md.";
  throw new VouchError("invalid_input", `${quoted(text)} is not an id.`, hint);
}

/** Reads `ann/T-1`: the id that something had in the ledger that Ann brought. */
export function splitFormerId(text: string): { bringer: string; ref: Ref } | undefined {
  const slash = text.lastIndexOf("/");
  const id = text.slice(slash + 1);
  const ref = slash > 0 && /^(T-|[a-z]+:)\d+$/i.test(id) && !tryRef(text) && tryRef(id);
  return ref ? { bringer: text.slice(0, slash), ref } : undefined;
}

/** What has no shape of ours, but could be a name, may be the id that a task had before it was imported. */
export function refType(text: string): Ref["type"] {
  if (text.length > LIMITS.nameLength || tryRef(text)) return parseRef(text).type;
  return splitFormerId(text)?.ref.type ?? "task";
}

export function parseTaskId(text: string): number {
  const ref = parseRef(text);
  if (ref.type === "task") return ref.id;
  throw new VouchError("invalid_input", `${quoted(text)} is not a task.`, "Task ids look like T-7.", GENERAL_HINT);
}

export function formatRef({ type, id, path }: Ref): string {
  return type === "task" ? taskRef(id) : `${type}:${id ?? path}`;
}

export const refOf = ({ type, number }: { type: EntryType; number: number }): string => formatRef({ type, id: number });
export const taskRef = (id: number): string => `T-${id}`;
export const runRef = (id: number): string => `run:${id}`;
export const sessionRef = (id: number): string => `session:${id}`;
export const reportRef = (id: number): string => `report:${id}`;

/** A relative path in one spelling. Undefined for one that leads out of its root, or that no file could have. */
export function tryPath(text: string): string | undefined {
  if (text.length > LIMITS.pathLength || /^([/\\]|[a-z]:[/\\])|[^ -~\u00a0-\uffff]/i.test(text)) return undefined;
  const parts = text.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  return parts.length === 0 || parts.includes("..") ? undefined : parts.join("/");
}

export function parsePath(text: string): string {
  const path = tryPath(text);
  if (path === undefined) throw notAPath(text);
  return path;
}

function notAPath(text: string): VouchError {
  const hint = `Use a relative path without "..", of up to ${LIMITS.pathLength} characters, such as specs/plan.md.`;
  return new VouchError("invalid_input", `${quoted(text)} is not a usable path.`, hint);
}

/** The references that prose names: ids in their usual spelling, and whatever looks like a file's path. */
export function refsNamedIn(text: string): string[] {
  // Most titles have neither, and the patterns take longer to compile than this takes to say so.
  if (![":", ".", "T-"].some((mark) => text.includes(mark))) return [];
  const ids = text.match(/\b(?:T-|(?:task|note|msg|chronicle|asset):)\d{1,9}(?![\w/-]|\.\w)/g) ?? [];
  // A pattern for the words themselves could overflow the matcher's stack on one of many megabytes.
  const words = text.split(/[\s"'`<>()[\]{},;*|“”‘’]/);
  const paths = words
    .filter((word) => word.length <= LIMITS.pathLength && /\.[a-z]|:/.test(word))
    .flatMap((word) => pathNamedBy(word) ?? []);
  return unique([...ids.map((id) => formatRef(parseRef(id))), ...paths]);
}

/** Reads "docs/spec.md", "file:Makefile" and "src/a.js:12." alike. */
function pathNamedBy(word: string): string | undefined {
  const [, prefix = "", rest = ""] = /^(asset:|file:)?([^:#@]+)/.exec(word) ?? [];
  const path = tryPath(rest.replace(/[.!?]+$/, ""));
  const isPath = prefix ? !/^\d+$/.test(path ?? "") : /\.[a-z]\w{1,7}$/.test(path ?? "");
  return path !== undefined && isPath ? prefix + path : undefined;
}
