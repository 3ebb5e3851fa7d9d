// The formats that an import can read, one in each file of this folder. This file detects which one a path has.

import { statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { VouchError } from "../../../core/errors/errors.ts";
import { unlessDiskFails } from "../../../system/files/files.ts";
import { splitFrontMatter } from "../../../util/markdown/markdown.ts";
import { shellWord } from "../../../util/text/text.ts";
import type { Backlog } from "../foreign-task.ts";
import { CONFLICT_MARKER, openTextFile, requireNoConflict, type TextFile } from "../text-file.ts";
import { backlogFolderIn, readBacklogFolder } from "./backlog.ts";
import { readBeads, readBeadsList } from "./beads.ts";
import { readGitHub } from "./github.ts";
import { readSheet } from "./sheet.ts";
import { readTaskMaster } from "./task-master.ts";
import { readTrello } from "./trello.ts";

/** Where each tracker keeps its file, from a project's top down to that file's own folder. */
const USUAL_PATHS = [
  [".beads/issues.jsonl", "issues.jsonl"],
  [".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json"],
];

/**
 * An export that has lost its first line matches too, so that it is refused as an export and not as a tracker's file.
 */
const EXPORT_START = /^\s*\{\s*("format"\s*:\s*"vouch-export"|"table":"\w+","row":)/;

const NOT_TEXT = /^[^\n]{0,100}\0/;

const statsOf = (path: string) => unlessDiskFails(() => statSync(path));

/** Opens the file or folder at a path, or standard input for "-". The format is detected by content, and a plan also by its name. */
export function openBacklog(
  cwd: string,
  given: string,
  encoding?: string,
): Backlog | PlanFile | { format: "vouch-export"; path: string } {
  const path = given === "-" ? given : resolve(cwd, given);
  const place = statsOf(path)?.isDirectory() ? trackerIn(path, cwd) : path;
  if (place !== "-" && statsOf(place)?.isDirectory()) return readBacklogFolder(place, encoding);
  const file =
    place === "-"
      ? openTextFile(0, "Standard input", encoding)
      : openTextFile(place, place === path ? given : relative(cwd, place), encoding);
  if (isPlan(place, file)) return { format: "plan", file, path: place };
  // The rest of a sheet is checked by its rows, since a cell may quote a marker.
  if (/^\s*[[{]/.test(file.head) || file.head.trimStart().search(CONFLICT_MARKER) === 0) requireNoConflict(file);
  if (EXPORT_START.test(file.head)) return { format: "vouch-export", path: place };
  return readerOf(file)(file);
}

export interface PlanFile {
  format: "plan";
  file: TextFile;
  path: string;
}

function isBacklogTask(start: string): boolean {
  const { yaml = "" } = splitFrontMatter(start);
  return /^id:/m.test(yaml) && /^(title|status):/m.test(yaml);
}

/** A sheet's cells may hold Markdown, and its first column may be "#". So only the name or the first line can tell. */
function isPlan(path: string, { head }: TextFile): boolean {
  const start = head.trimStart();
  if (NOT_TEXT.test(head) || isBacklogTask(start) || /^(\{|\[\s*[[{])/.test(start)) return false;
  if (/\.(md|markdown|mdx)$/i.test(path)) return true;
  if (/\.([ct]sv|jsonl?)$/i.test(path) || /^(```|#|\/\/).*\n\s*(\{|\[\s*[[{])/.test(start)) return false;
  if (/^(#{1,6} +[^\s,;|]|<!--|---[ \t]*\n|([-*+]|\d+[.)]) )/.test(start)) return true;
  return !/^.*[,;\t|]/.test(start) && !start.includes('"') && /^([-*+] \[.\]|#{1,6}) /m.test(start);
}

function trackerIn(folder: string, cwd: string): string {
  const files = USUAL_PATHS.map((paths) =>
    paths.map((path) => join(folder, path)).find((path) => statsOf(path)?.isFile()),
  );
  const backlog =
    backlogFolderIn(folder) ?? (basename(folder) === "tasks" ? backlogFolderIn(dirname(folder)) : undefined);
  const [only, ...others] = [...files, backlog].filter((path) => path !== undefined);
  if (only && others.length === 0) return only;
  const [name, ...choices] = [folder, only ?? "", ...others].map((path) => shellWord(relative(cwd, path) || "."));
  throw only
    ? new VouchError("invalid_input", `${name} holds more than one tracker.`, `Name one of: ${choices.join(", ")}`)
    : new VouchError(
        "invalid_input",
        `The folder ${name} holds no tasks of Beads, Backlog.md or Task Master.`,
        "Name the file itself. A newer Beads writes one with: bd export",
      );
}

function readerOf({ name, head }: TextFile): (file: TextFile) => Backlog {
  const refuse = (complaint: string, hint: string) => new VouchError("invalid_input", `${name} ${complaint}.`, hint);
  const start = head.trimStart();
  if (start === "") throw refuse("is empty", "Export the tasks again.");
  if (head.startsWith("SQLite format 3\0"))
    throw refuse(
      "is a SQLite database",
      "A backup of Vouch's goes in the place of .git/vouch/ledger.db, while nothing uses that. Of Beads, import what `bd export` writes.",
    );
  if (NOT_TEXT.test(head))
    throw refuse(
      "is not text",
      "Save a workbook as CSV first. For UTF-16 without a byte-order mark, add --encoding utf-16le.",
    );
  if (isBacklogTask(start)) throw refuse("is one Markdown file", "Name the Backlog.md folder that it is in.");
  if (/^(```|#|\/\/).*\n\s*[[{]/.test(start))
    throw refuse("has a comment or a code fence before its JSON", "Leave only the JSON in it.");
  if (/^\[\s*[[{\]]/.test(start))
    return /"(issue_type|created_at)"\s*:/.test(start) && !/"number"\s*:/.test(start) ? readBeadsList : readGitHub;
  if (!start.startsWith("{")) return readSheet;
  if (!/"issue_type"\s*:/.test(start)) {
    if (/"(idList|idOrganization|shortLink)"\s*:/.test(start)) return readTrello;
    if (
      /"(html_url|incomplete_results|documentation_url)"\s*:|^\{[^{]*"number"\s*:/.test(start) &&
      !/"tasks"\s*:\s*\[/.test(start)
    )
      return readGitHub;
  }
  // A line of Beads can have a list of tasks only in its metadata, which comes after the title.
  const [tasks, title] = [start.search(/"tasks"\s*:\s*\[/), start.search(/"title"\s*:/)];
  if (tasks >= 0 && (title < 0 || tasks < title)) return readTaskMaster;
  if (!/^\{\s*\n/.test(start)) return readBeads;
  throw refuse(
    "is JSON in no format that Vouch knows",
    "Task Master has a list of tasks, Trello one of cards, and Beads one issue on each line. Of other trackers, import the CSV.",
  );
}
