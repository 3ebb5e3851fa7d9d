// Turns a reference into the text, version and status of a source, and finds what depends on one.

import { formatRef, type Ref } from "../../core/input/refs.ts";
import { FilesWanted } from "../../core/operation/source-files.ts";
import type { SourceStatus } from "../../core/task/entry-kinds.ts";
import { unique } from "../../util/text/text.ts";
import { disclose, raiseLabel } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import { type Entry, findEntry } from "../entries/entries.ts";
import { contentOf } from "../entries/versions.ts";
import { isBriefWithheld } from "../tasks/policies.ts";
import { loadTask } from "../tasks/tasks.ts";
import { statusAt, versionAt, wordingAt } from "./as-of.ts";

export interface Source {
  ref: string;
  status: SourceStatus;
  /** Changes whenever the text does: a number for what the ledger keeps, a hash for a repository file. */
  version: string;
  /** Null for a file that is not text. */
  text: string | null;
  bytes: number;
  /** A file's exact bytes in base64, where they are not just `text` in UTF-8. */
  base64: string | null;
  /** Null for a repository file. */
  entry: Entry | null;
}

/** A source that does not exist and one that the reader may not read both resolve to this. */
export interface Unavailable {
  ref: string;
  status: "unavailable";
}

export interface Resolving {
  /** Resolves the source as it stood at this time. One that was made later is unavailable. */
  asOf?: number | undefined;
  /** An earlier version of a note or asset. */
  version?: number | undefined;
  /** Where to look for an asset's path. */
  space?: string | undefined;
}

/** Asks checkout code, in one go, for all the repository files among these that it has not read yet. */
export function requireFiles({ files }: Context, refs: readonly Ref[]): void {
  const asked = new Set(files?.map(([path]) => path));
  const wanted = refs.flatMap((ref) => (ref.type === "file" && !asked.has(ref.path) ? ref.path : []));
  if (files && wanted.length > 0) throw new FilesWanted(unique(wanted));
}

/** Turns any reference into what the caller may know of it. Whatever quotes or rests on a source asks here. */
export async function resolveSource(
  context: Context,
  ref: Ref,
  { asOf, version, space }: Resolving = {},
): Promise<Source | Unavailable> {
  const unavailable = { ref: formatRef(ref), status: "unavailable" } as const;
  const isLater = (time: number) => asOf !== undefined && time > asOf;
  if (ref.type === "file") {
    requireFiles(context, [ref]);
    const file = context.files?.find(([path]) => path === ref.path)?.[1];
    if (!file || isLater(file.modified_at)) return unavailable;
    return {
      ref: formatRef(ref),
      status: "current",
      version: file.version,
      text: file.text,
      bytes: file.bytes,
      base64: null,
      entry: null,
    };
  }
  const entry = await findEntry(context, ref, space);
  disclose(context, entry?.ref);
  if (!entry || entry.type === "session" || isLater(entry.at)) return unavailable;
  const found = {
    ref: entry.ref,
    status: asOf === undefined ? entry.status : await statusAt(context, entry, asOf),
    entry,
  };
  if (entry.type === "task") {
    const task = await loadTask(context, entry.number);
    const { title, description, edits } =
      asOf === undefined ? { ...task, edits: 0 } : await wordingAt(context, task, asOf);
    const isWithheld = await isBriefWithheld(context, task);
    const text = description === "" || isWithheld ? title : `${title}\n\n${description}`;
    // A title alone counts as another version, since offsets into the whole text mean nothing in it.
    return {
      ...found,
      version: `${entry.version - edits}${isWithheld ? " (title)" : ""}`,
      text,
      bytes: Buffer.byteLength(text),
      base64: null,
    };
  }
  // The label rises at once, since this call may go on to write what it has read.
  if (entry.session_id !== context.session.id) raiseLabel(context, entry.level);
  const wanted = version ?? (asOf === undefined ? entry.version : await versionAt(context, entry, asOf));
  const { body, bytes, size, is_text } = await contentOf(context, entry, wanted);
  return { ...found, version: String(wanted), text: is_text ? body : null, bytes: size, base64: bytes };
}
