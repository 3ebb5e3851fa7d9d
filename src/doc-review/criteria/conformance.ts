import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { quoted } from "../../util/text/text.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { COLLECTION_FILE, foldersAbove, typePaths } from "../documents/note-types.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { type Criterion, plainCriterion } from "./criteria.ts";

// The two criteria that follow from a note itself: the spec of its type, and the contract of its collection.

/** The type spec or collection contract at this path, if it can be read. */
export function conformanceAt(fileCache: FileCache, path: string): Criterion | undefined {
  const reading = fileCache.read(path);
  if (reading.text === undefined) return undefined;
  return posix.basename(path) === COLLECTION_FILE
    ? plainCriterion("collection", path, reading, "The note keeps the contract of its collection.")
    : plainCriterion("type", path, reading, "The note is what the spec of its type asks for.");
}

/** The nearest of these files decides, even if it cannot be read. One further up would be another criterion. */
function nearestOf(fileCache: FileCache, note: Note, paths: string[]): Criterion | string | undefined {
  for (const path of paths.filter((path) => path !== note.path)) {
    const reading = fileCache.read(path);
    if (reading.text !== undefined) return conformanceAt(fileCache, path);
    if (!reading.isMissing) return `${path} ${reading.why}`;
  }
  return undefined;
}

const isPath = ({ type = "" }: Note) => /\/|\.md$/.test(type);

/** The spec of the note's type, or why it cannot be had. Undefined if the note needs none. */
export function typeSpecOf(fileCache: FileCache, note: Note): Criterion | string | undefined {
  const [paths, { type = null }] = [typePaths(note), note.markdown.meta];
  if (paths.length === 0) return type === null || type === "" ? undefined : "its type is neither a name nor a path";
  const place = isPath(note) ? "such file" : `${paths.at(-1)} in a folder above it`;
  const missing = `its type is ${quoted(note.type ?? "")}, and there is no ${place}`;
  return nearestOf(fileCache, note, paths) ?? (paths.includes(note.path) ? undefined : missing);
}

/** Whether the type is a mere word, in a project that keeps no specs above the note. */
export const isLabelOnly = ({ layout }: FileCache, note: Note): boolean =>
  note.type !== undefined &&
  !isPath(note) &&
  !typePaths(note).some((path) => existsSync(join(layout.root, posix.dirname(path))));

/** The contract of the note's collection, or why it cannot be had. Undefined if there is none. */
export function collectionOf(fileCache: FileCache, note: Note): Criterion | string | undefined {
  return nearestOf(
    fileCache,
    note,
    foldersAbove(note.path).map((folder) => posix.join(folder, COLLECTION_FILE)),
  );
}
