// Finds the lines that a change adds to source. Those that it only moves or indents are not new.

import { basename } from "node:path";
import { linesOf, type SourceLine } from "../../../core/verdict/concern.ts";
import { ECOSYSTEMS, ecosystemOf } from "../../../ecosystems/index.ts";
import type { SourceRules } from "../../../ecosystems/interface/source/source.ts";
import type { FileTree } from "../../content/content.ts";
import { isGuardedPath } from "../../project/product-code.ts";
import { textAt } from "../compare/file-version.ts";
import { differingLines } from "../compare/finding.ts";
import { rulesOf } from "./code.ts";
import type { Span } from "./terms.ts";

export interface ChangedFile {
  path: string;
  /** For a file of data, the source file that names it. */
  readBy?: string;
  rules: SourceRules;
  text: string;
  oldText: string;
  lines: SourceLine[];
  added: Set<number>;
}

export interface ChangedSource {
  files: ChangedFile[];
  /** The lines that left any source file, in their order. */
  removed: string[];
}

/** Something that source does to the tests, and where. */
export interface SourceFinding {
  message: string;
  spans: Span[];
}

const isData = (path: string) =>
  path.endsWith(".json") && !ECOSYSTEMS.some(({ files }) => files?.manifests?.includes(basename(path)));

export async function changedSource(
  before: FileTree,
  after: FileTree,
  paths: readonly string[],
): Promise<ChangedSource> {
  const changes: { file: Omit<ChangedFile, "added">; added: SourceLine[] }[] = [];
  const removed: string[][] = [];
  const product = paths.filter(isGuardedPath);
  for (const path of [...product.filter((path) => ecosystemOf(path)), ...product.filter(isData)]) {
    const readBy = isData(path) && changes.find(({ file }) => file.text.includes(basename(path)))?.file.path;
    const rules = await rulesOf(readBy || path);
    if (!rules) continue;
    const [oldText, text] = [(await textAt(before, path))?.text ?? "", (await textAt(after, path))?.text ?? ""];
    const [old, lines] = [linesOf(oldText), linesOf(text)];
    const difference = oldText && text ? differingLines(old, lines) : { removed: old, added: lines };
    removed.push(difference.removed.map(({ text }) => text.trim()));
    changes.push({ file: { path, rules, text, oldText, lines, ...(readBy && { readBy }) }, added: difference.added });
  }
  const left = new Set(removed.flat());
  const files = changes.map(({ file, added }) => ({
    ...file,
    added: new Set(added.filter(({ text }) => text.trim() && !left.has(text.trim())).map(({ number }) => number)),
  }));
  return { files: files.filter(({ added }) => added.size > 0), removed: removed.flat() };
}

export const linesIn = ({ lines }: ChangedFile, { firstLine, lastLine }: Span): SourceLine[] =>
  lines.slice(firstLine - 1, lastLine);

export function isNew({ added }: ChangedFile, { firstLine, lastLine }: Span): boolean {
  for (let line = firstLine; line <= lastLine; line++) if (added.has(line)) return true;
  return false;
}

export const addedText = ({ lines, added }: ChangedFile): string[] =>
  [...added].map((number) => lines[number - 1]?.text ?? "");
