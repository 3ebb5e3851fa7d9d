import { posix } from "node:path";
import type { FileCache } from "../documents/file-cache.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { type Criterion, plainCriterion } from "./criteria.ts";

// The two criteria that follow from a note itself: the spec of its type, and the contract of its collection.

export const COLLECTION_FILE = "COLLECTION.md";

/** The folders that a path lies in, the nearest first. */
function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Where the spec of a note's type may be. A type is a path from the note, from the top or from kb/, or a bare name. */
function typePaths({ path, type }: Note): string[] {
  if (type === undefined) return [];
  if (/^\.\.?\//.test(type)) return [posix.join(posix.dirname(path), type)];
  if (type.endsWith(".md")) return [posix.join(".", type), posix.join("kb", type)];
  return foldersAbove(path).map((folder) => posix.join(folder, "types", `${type}.md`));
}

export const typeName = (type: string): string => posix.basename(type, ".md").toLowerCase();

/** `wanted` is a type's name, or the path of its spec. */
export function hasType(note: Note, wanted: string): boolean {
  if (note.type === undefined) return false;
  if (!wanted.includes("/")) return typeName(note.type) === typeName(wanted);
  return typePaths(note).some((path) => path === wanted || path === `kb/${wanted}`);
}

/** The type spec or collection contract at this path, if it can be read. */
export function conformanceAt(shelf: FileCache, path: string): Criterion | undefined {
  const reading = shelf.read(path);
  if (reading.text === undefined) return undefined;
  return posix.basename(path) === COLLECTION_FILE
    ? plainCriterion("collection", path, reading, "The note keeps the contract of its collection.")
    : plainCriterion("type", path, reading, "The note is what the spec of its type asks for.");
}

function firstOf(shelf: FileCache, note: Note, paths: string[]): Criterion | undefined {
  const found = paths.find((path) => path !== note.path && shelf.read(path).text !== undefined);
  return found === undefined ? undefined : conformanceAt(shelf, found);
}

export const typeSpecOf = (shelf: FileCache, note: Note): Criterion | undefined =>
  firstOf(shelf, note, typePaths(note));

export function collectionOf(shelf: FileCache, note: Note): Criterion | undefined {
  return firstOf(
    shelf,
    note,
    foldersAbove(note.path).map((folder) => posix.join(folder, COLLECTION_FILE)),
  );
}
