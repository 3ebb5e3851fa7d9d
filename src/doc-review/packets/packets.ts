// A packet is the file in which a full pass records its advice on a note, and a person their decision on that.

import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { changedInputs } from "../../core/verdict/receipt.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { compareText } from "../../util/text/text.ts";
import { isMarkdown } from "../documents/documents.ts";
import { FileCache, readFileText } from "../documents/file-cache.ts";
import { givenPath, type Layout } from "../documents/layout.ts";
import { textsIn } from "../documents/note-parts.ts";
import { isPutAside } from "../documents/put-aside.ts";
import { Note } from "../documents/reviewed-note.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";

export const packetFile = ({ state }: Layout, note: string): string => `${state}/packets/${note}`;

const resolutionsIn = (meta: Record<string, unknown>): unknown[] =>
  Object.entries(meta).flatMap(([key, value]) => (key.toLowerCase() === "resolution" ? (value ?? []) : []));

/** People type it, so neither its case nor its key's counts. */
export function resolutionIn(meta: Record<string, unknown>): string | null {
  const words = textsIn(resolutionsIn(meta)).map((word) => word.toLowerCase());
  return words.find(isDecision) ?? words[0] ?? null;
}

/** Any resolution but those that Vouch writes is a person's decision. */
export const isDecision = (resolution: string | null): boolean =>
  resolution !== null && resolution !== "pending" && resolution !== "not-required";

export interface PacketView {
  note: string;
  /** `unreadable` is a file that is no packet. */
  state: "current" | "stale" | "missing" | "unreadable";
  /** The files that are not as it recorded them. */
  changed: string[];
  file: string | null;
  disposition: string | null;
  update: string | null;
  merge_target: string | null;
  closing: string | null;
  resolution: string | null;
  /** Why the file cannot be read. */
  problem: string | null;
}

export function packetOf(fileCache: FileCache, note: string): PacketView {
  const file = packetFile(fileCache.layout, note);
  const reading = readFileText(join(fileCache.layout.root, file));
  const isMissing = reading.text === undefined && reading.isMissing;
  const { markdown, flaw } = new Note(file, { text: reading.text ?? "" });
  const { meta } = markdown;
  const isWord = resolutionsIn(meta).every((value) => typeof value === "string");
  const problem =
    reading.text === undefined
      ? reading.why
      : (flaw && `has front matter that does not parse (${flaw})`) ||
        (!isWord && "has a resolution that is not a word such as rejected");
  const field = (key: string) => textsIn(meta[key])[0] ?? null;
  const [final, merge_target] = [field("final-sha256"), field("merge-target")];
  const inputs = { [note]: final ?? "", ...(merge_target && { [merge_target]: field("merge-target-sha256") ?? "" }) };
  const now = Object.fromEntries(Object.keys(inputs).map((path) => [path, fileCache.versionOf(path)]));
  const changed = final === null ? [] : changedInputs({ inputs, at: 0 }, now);
  return {
    note,
    state: isMissing ? "missing" : final === null || problem ? "unreadable" : changed.length > 0 ? "stale" : "current",
    changed,
    file: isMissing ? null : file,
    disposition: field("disposition"),
    update: field("update"),
    merge_target,
    closing: field("closing"),
    resolution: resolutionIn(meta),
    problem: (!isMissing && problem) || null,
  };
}

/** Checks the packets of these notes, or of all notes. A note may be named by its packet's path. */
export function checkPackets(context: ReviewContext, notes: readonly string[] = []) {
  const fileCache = new FileCache(context.layout);
  const { layout } = fileCache;
  const stored = () =>
    unlessDiskFails(() =>
      readdirSync(join(layout.root, packetFile(layout, "")), { recursive: true, encoding: "utf8" }),
    ) ?? [];
  const noteOf = (given: string) => {
    const [path, packets] = [givenPath(layout, given), packetFile(layout, "")];
    return path.startsWith(packets) ? path.slice(packets.length) : path;
  };
  const paths =
    notes.length > 0
      ? notes.map(noteOf)
      : stored()
          .filter((path) => isMarkdown(path) && !isPutAside(path))
          .map((path) => path.split(sep).join("/"))
          .sort(compareText);
  const items = paths.map((path) => packetOf(fileCache, path));
  return { total: items.length, complete: true, items, more: null, notices: [] };
}
