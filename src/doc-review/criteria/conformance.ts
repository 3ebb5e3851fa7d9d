import { posix } from "node:path";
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

function firstOf(fileCache: FileCache, note: Note, paths: string[]): Criterion | undefined {
  const found = paths.find((path) => path !== note.path && fileCache.read(path).text !== undefined);
  return found === undefined ? undefined : conformanceAt(fileCache, found);
}

export const typeSpecOf = (fileCache: FileCache, note: Note): Criterion | undefined =>
  firstOf(fileCache, note, typePaths(note));

export function collectionOf(fileCache: FileCache, note: Note): Criterion | undefined {
  return firstOf(
    fileCache,
    note,
    foldersAbove(note.path).map((folder) => posix.join(folder, COLLECTION_FILE)),
  );
}
