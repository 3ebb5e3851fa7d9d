import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Ref } from "../../core/input/refs.ts";
import { countFitting, plural, quoted, shellWord } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { tellOfBlocks } from "../definitions/in-notes.ts";
import { notFound } from "../entries/entries.ts";
import { type EntryView, viewEntry } from "../posts/entry-view.ts";
import { type Resolving, resolveSource, type Source } from "../sources/sources.ts";

/** Some lines of a source. */
export interface Lines {
  body: string;
  /** Null for a file that is not text. */
  lines: { from: number; to: number; total: number } | null;
  bytes: number;
  /** With `full`: a file's exact bytes, where they are not just `body` in UTF-8. */
  content_base64?: string;
  /** False where fewer lines are given than were asked for. `more` then prints the next. */
  complete: boolean;
  more: string | null;
}

export type ShownSource =
  | ({ type: "note" | "msg" | "chronicle" | "asset" } & EntryView & Lines)
  | ({ type: "file"; id: string; kind: "file"; path: string; status: "current"; version: string } & Lines);

export interface Reading extends Resolving {
  lines?: string | undefined;
  full?: boolean | undefined;
}

/** This leaves room for the lines' numbers and the rest of the reply. */
const PAGE_BYTES = LIMITS.replyBytes - 1000;

export async function readSource(context: Context, ref: Ref, reading: Reading): Promise<ShownSource> {
  const source = await resolveSource(context, ref, reading);
  if (source.status === "unavailable") throw notFound(ref);
  const { entry } = source;
  const lines = linesIn(source, reading, entry === null || entry.type === "asset");
  if (!entry)
    return {
      type: "file",
      id: source.ref,
      kind: "file",
      path: ref.path ?? "",
      status: "current",
      version: source.version,
      ...lines,
    };
  if (entry.type === "note") await tellOfBlocks(context, entry);
  return {
    type: entry.type as "note",
    ...(await viewEntry(context, entry)),
    version: Number(source.version),
    ...lines,
  };
}

function parseRange(range: string, { ref }: Source, total: number): [number, number] {
  const [, first, dash, last] = /^(\d{1,9})([-:,])?(\d{1,9})?$/.exec(range) ?? [];
  const [from, to] = [Number(first), Number(dash ? (last ?? Math.max(total, Number(first))) : first)];
  if (!(from >= 1 && to >= from))
    throw new VouchError("invalid_input", `${quoted(range)} is not a range of lines.`, "Use 10-40, 10- or 10.");
  if (from > total)
    throw new VouchError("invalid_input", `${ref} has ${plural(total, "line")}.`, `Ask for some of 1-${total}.`);
  return [from, Math.min(to, total)];
}

/** A file comes a page at a time, unless the caller asks for all of it or for a closed range. */
function linesIn(source: Source, { lines: range, full, version }: Reading, isFile: boolean): Lines {
  const { text, bytes, base64 } = source;
  const exact = full && range === undefined && base64 !== null && { content_base64: base64 };
  if (text === null) return { body: "", lines: null, bytes, ...exact, complete: true, more: null };
  const all = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [from, last] = range === undefined ? [1, all.length] : parseRange(range, source, all.length);
  const asked = all.slice(from - 1, last);
  const isPaged = isFile && !full && !/\d$/.test(range ?? "");
  const shown = isPaged
    ? asked.slice(
        0,
        Math.max(
          1,
          countFitting(
            asked.slice(0, PAGE_BYTES).map((line) => `1234567 ${line}`),
            PAGE_BYTES,
          ),
        ),
      )
    : asked;
  const to = from - 1 + shown.length;
  const more =
    to < last
      ? `vouch show ${shellWord(source.ref)} --lines ${to + 1}-${version === undefined ? "" : ` --at-version ${version}`}`
      : null;
  return {
    body: shown.join(""),
    lines: { from, to, total: all.length },
    bytes,
    ...exact,
    complete: more === null,
    more,
  };
}
