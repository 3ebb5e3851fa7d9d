import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { changedInputs } from "../../core/verdict/receipt.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { compareText } from "../../util/text/text.ts";
import { isMarkdown } from "../documents/documents.ts";
import { FileCache, readFileText } from "../documents/file-cache.ts";
import { givenPath, type Layout } from "../documents/layout.ts";
import { parseMarkdown, textsIn, withFrontMatter } from "../documents/note-parts.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import type { Closing, Packet } from "./decisions.ts";

// A packet is the file in which a full pass records its decision on a note, with the hashes of the texts that it read.

export const packetFile = ({ state }: Layout, note: string): string => `${state}/packets/${note}`;

interface Provenance {
  note: string;
  "start-sha256": string;
  /** The hash of the text that the pass left in the note. */
  "final-sha256": string;
  "merge-target-sha256": string | undefined;
  direction: string | undefined;
  run: string;
  resolution: "pending" | "not-required";
}

export function packetText(
  { body, ...decided }: Packet,
  closing: Closing | undefined,
  { note, ...provenance }: Provenance,
): string {
  const closed = closing && { closing: closing.status, "closing-update": closing.update, defects: closing.defects };
  return withFrontMatter(
    { note, ...decided, ...closed, ...provenance },
    closing ? `${body}\n\n## Closing\n\n${closing.body}` : body,
  );
}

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
}

export function packetOf(fileCache: FileCache, note: string): PacketView {
  const file = packetFile(fileCache.layout, note);
  const { text } = readFileText(join(fileCache.layout.root, file));
  const { meta } = parseMarkdown(text ?? "");
  const field = (key: string) => textsIn(meta[key])[0] ?? null;
  const [final, merge_target] = [field("final-sha256"), field("merge-target")];
  const inputs = { [note]: final ?? "", ...(merge_target && { [merge_target]: field("merge-target-sha256") ?? "" }) };
  const now = Object.fromEntries(Object.keys(inputs).map((path) => [path, fileCache.versionOf(path)]));
  const changed = final === null ? [] : changedInputs({ inputs, at: 0 }, now);
  return {
    note,
    state: text === undefined ? "missing" : final === null ? "unreadable" : changed.length > 0 ? "stale" : "current",
    changed,
    file: text === undefined ? null : file,
    disposition: field("disposition"),
    update: field("update"),
    merge_target,
    closing: field("closing"),
    resolution: field("resolution"),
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
          .filter(isMarkdown)
          .map((path) => path.split(sep).join("/"))
          .sort(compareText);
  const items = paths.map((path) => packetOf(fileCache, path));
  return { total: items.length, complete: true, items, more: null, notices: [] };
}
