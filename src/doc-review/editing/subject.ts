import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { decodeText } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { isMarkdown } from "../documents/documents.ts";
import { FileCache } from "../documents/file-cache.ts";
import { givenPath, type Layout } from "../documents/layout.ts";
import { textsIn } from "../documents/note-parts.ts";
import { Note } from "../documents/reviewed-note.ts";
import { type RunFolder, workflowFolder } from "../review-runs/run-folder.ts";
import { bytesAt } from "./original-file.ts";
import type { WorkflowName } from "./workflow-report.ts";

/** The file that a workflow is to improve, as it was at the start. */
export interface Subject {
  note: Note;
  bytes: Buffer;
  folder: RunFolder;
}

/** A sibling file that says what the note is for. */
export interface Brief {
  path: string;
  text: string;
}

export function subjectOf(fileCache: FileCache, workflow: WorkflowName, given: string): Subject {
  const path = givenPath(fileCache.layout, given);
  const refuse = (complaint: string, hint: string) => new VouchError("invalid_input", `${given} ${complaint}.`, hint);
  const reading = fileCache.read(path);
  if (reading.text === undefined) {
    const code = existsSync(join(fileCache.layout.root, path)) ? "invalid_input" : "not_found";
    throw new VouchError(code, `${given} ${reading.why}.`, "Name one Markdown file, saved as UTF-8.");
  }
  if (!isMarkdown(path)) throw refuse("is not Markdown", "Name a file that ends in .md.");
  // The note is decoded from these very bytes, so that the two cannot differ.
  const bytes = bytesAt(join(fileCache.layout.root, path)) ?? Buffer.alloc(0);
  const note = new Note(path, { text: decodeText(bytes, { name: given }) });
  if (note.text.length > LIMITS.editedLength)
    throw refuse(`is over the ${LIMITS.editedLength} characters that a model can be asked to rewrite`, "Split it.");
  fileCache.layout.secrets.refuseIn(note.text, given);
  if (note.flaw) throw refuse(`has front matter that does not parse (${note.flaw})`, "Mend that first.");
  return { note, bytes, folder: workflowFolder(fileCache.layout, workflow, path, note.versionFor(null)) };
}

/** The runs of this workflow on other texts of the note. */
export function runsBeside(layout: Layout, workflow: WorkflowName, { note, folder }: Subject): RunFolder[] {
  const names = unlessDiskFails(() => readdirSync(join(folder.absolute, ".."))) ?? [];
  return names
    .map((name) => workflowFolder(layout, workflow, note.path, name))
    .filter(({ path }) => path !== folder.path);
}

/** The note's brief as it is now, or null if the note names none. */
export function briefOf(layout: Layout, note: Note): Brief | null {
  const [name] = textsIn(note.markdown.meta.brief);
  if (name === undefined) return null;
  const path = posix.join(posix.dirname(note.path), name);
  const reading = isMarkdown(path) ? new FileCache(layout).read(path) : { why: "is not Markdown" };
  if ("text" in reading && reading.text !== undefined) return { path, text: reading.text };
  throw new VouchError(
    "invalid_input",
    `The brief of ${note.path}, ${path}, ${reading.why}.`,
    "Correct `brief` in its front matter, or remove it.",
  );
}

export function isBriefKept(layout: Layout, brief: Brief | null): boolean {
  return brief === null || new FileCache(layout).read(brief.path).text === brief.text;
}
