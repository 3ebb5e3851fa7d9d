import type { SourceStatus } from "../../core/kinds.ts";
import type { SourceFiles } from "../../core/measurement.ts";
import { formatRef, type Ref } from "../../core/refs.ts";
import type { Context } from "../context.ts";
import { type Entry, findEntry } from "../entries/entry.ts";
import { contentOf } from "../entries/versions.ts";
import { isBriefWithheld } from "../policies.ts";
import { loadTask } from "../tasks/task.ts";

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

/** What does not exist and what the reader may not read resolve alike. */
export interface Unavailable {
  ref: string;
  status: "unavailable";
}

export interface Resolving {
  /** The repository files that checkout code has read for this call. */
  files?: SourceFiles | undefined;
  /** An earlier version of a note or asset. */
  version?: number | undefined;
  /** Where to look for an asset's path. */
  space?: string | undefined;
}

/** Turns any reference into what the caller may know of it. Whatever quotes or rests on a source asks here. */
export async function resolveSource(
  context: Context,
  ref: Ref,
  { files, version, space }: Resolving = {},
): Promise<Source | Unavailable> {
  const unavailable = { ref: formatRef(ref), status: "unavailable" } as const;
  if (ref.type === "file") {
    const file = files?.find(([path]) => path === ref.path)?.[1];
    return file ? { ref: formatRef(ref), status: "current", ...file, base64: null, entry: null } : unavailable;
  }
  const entry = await findEntry(context, ref, space);
  if (!entry || entry.type === "session") return unavailable;
  const found = { ref: entry.ref, status: entry.status, entry };
  if (entry.type === "task") {
    const task = await loadTask(context, entry.number);
    const text =
      task.description === "" || (await isBriefWithheld(context, task))
        ? task.title
        : `${task.title}\n\n${task.description}`;
    return { ...found, version: String(entry.version), text, bytes: Buffer.byteLength(text), base64: null };
  }
  const { body, bytes, size, is_text } = await contentOf(context, entry, version);
  return {
    ...found,
    version: String(version ?? entry.version),
    text: is_text ? body : null,
    bytes: size,
    base64: bytes,
  };
}
