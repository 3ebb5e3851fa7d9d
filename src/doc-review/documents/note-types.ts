import { posix } from "node:path";
import type { Note } from "./reviewed-note.ts";

export const COLLECTION_FILE = "COLLECTION.md";

/** The folders that a path lies in, the nearest first. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Where the spec of a note's type may be. A type is a path from the note, from the top or from kb/, or a bare name. */
export function typePaths({ path, type }: Note): string[] {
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
