// Finds a project's notes, and reads each of its files once.

import { existsSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { neverSearched } from "../../ecosystems/index.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { compareText, someOf, unique } from "../../util/text/text.ts";
import type { FileCache } from "./file-cache.ts";
import { givenPath, type Layout } from "./layout.ts";
import { COLLECTION_FILE, hasType } from "./note-types.ts";
import type { Note } from "./reviewed-note.ts";

export const isMarkdown = (path: string): boolean => /\.(md|markdown|mdx)$/i.test(path);

export interface NamedNotes {
  notes: Note[];
  /** How many could not be read. */
  unread: number;
  notices: Notice[];
}

/** The notes that these files and folders stand for. One that cannot be read is reported, and the rest go on. */
export function notesNamed(fileCache: FileCache, named: readonly string[], isRecursive = false): NamedNotes {
  const { layout } = fileCache;
  const [deeper, empty, others]: [string[], string[], string[]] = [[], [], []];
  const closed: string[] = [];
  const paths = named.flatMap((given) => {
    const path = givenPath(layout, given);
    const stats = unlessDiskFails(() => statSync(join(layout.root, path)));
    if (!stats)
      throw new VouchError("not_found", `${given} does not exist.`, "Name Markdown files, or folders of them.");
    if (!stats.isDirectory()) {
      if (isMarkdown(path)) return path;
      throw new VouchError(
        "invalid_input",
        `${given} is not Markdown.`,
        "Name files that end in .md, or folders of them.",
      );
    }
    const isOwn = (file: string) => isRecursive || posix.dirname(file) === (path || ".");
    const found = [
      ...markdownBelow(layout, path, (other, why) => {
        if (other === path || isOwn(other)) (why === "unreadable" ? closed : others).push(other);
      }),
    ];
    const isDeeper = found.some((file) => !isOwn(file) && isContent(layout, file));
    const isNote = (file: string) => isContent(layout, file) && !isOtherThanNote(layout, fileCache.note(file));
    const own = found.filter(isOwn);
    others.push(...own.filter((file) => !isNote(file) && posix.basename(file) !== COLLECTION_FILE));
    if (isDeeper) deeper.push(given);
    else if (!own.some(isNote)) empty.push(given);
    return own.filter(isNote);
  });
  for (const folder of closed) fileCache.report(folder, "This folder cannot be read, so it is left out.");
  const notes = unique(paths)
    .sort(compareText)
    .flatMap((path) => {
      const [reading, note] = [fileCache.read(path), fileCache.note(path)];
      if (reading.text === undefined) fileCache.report(path, `It ${reading.why}, so it is left out.`);
      const flaw = note?.flaw;
      if (flaw)
        fileCache.report(path, `Its front matter does not parse (${flaw}), so it counts as having no type or traits.`);
      return note ?? [];
    });
  const notices: Notice[] = [];
  if (deeper.length > 0)
    notices.push({
      code: "NESTED_NOTES",
      message: `Folders below ${someOf(deeper)} have notes too. Add --recursive for them.`,
    });
  if (empty.length > 0) notices.push({ code: "NO_NOTES", message: `There are no notes in ${someOf(empty)}.` });
  const leftOut = unique(others).filter((path) => !paths.includes(path));
  if (leftOut.length > 0)
    notices.push({
      code: "NOT_NOTES",
      message: `Left out, as no notes of their folder: ${someOf(leftOut)}. To review such a file, name it.`,
    });
  return { notes, unread: unique(paths).length - notes.length + closed.length, notices };
}

/** False for a type spec, a collection's contract and an index, which are not reviewed as notes. */
function isContent({ commonplace }: Layout, path: string): boolean {
  const name = posix.basename(path);
  if (name === COLLECTION_FILE) return false;
  return !commonplace || !(/(^|-)index\.md$|\.replaced\./.test(name) || path.split("/").includes("types"));
}

/** Whether the file's front matter says that it is not a note. In Commonplace, a file without front matter is raw material. */
function isOtherThanNote({ commonplace }: Layout, note: Note | undefined): boolean {
  if (!note) return false;
  return (
    ["index", "type-spec"].some((type) => hasType(note, type)) ||
    (commonplace !== null && !note.markdown.hasFrontMatter && !note.flaw)
  );
}

/** The project's own Markdown in a folder and below it. `onPassed` hears of what may hold Markdown, and is not gone into. */
export function* markdownBelow(
  layout: Layout,
  folder: string,
  onPassed?: (path: string, why: "ignored" | "link" | "unreadable") => void,
): Generator<string> {
  const absolute = join(layout.root, folder);
  if (existsSync(join(absolute, ".commonplace-validation-ignore"))) return onPassed?.(folder, "ignored");
  const entries = unlessDiskFails(() => readdirSync(absolute, { withFileTypes: true }));
  if (!entries) return onPassed?.(folder, "unreadable");
  for (const entry of entries) {
    const path = posix.join(folder, entry.name);
    if (
      entry.name.startsWith(".") ||
      neverSearched().includes(entry.name) ||
      [layout.state, layout.gates, layout.steps].includes(path)
    )
      continue;
    if (entry.isDirectory()) yield* markdownBelow(layout, path, onPassed);
    else if (entry.isFile() && isMarkdown(path)) yield path;
    else if (onPassed && entry.isSymbolicLink() && (isMarkdown(path) || isFolder(join(layout.root, path))))
      onPassed(path, "link");
  }
}

const isFolder = (path: string) => unlessDiskFails(() => statSync(path))?.isDirectory();
