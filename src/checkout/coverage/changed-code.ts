// Finds the statements that a change has written, as opposed to moved or laid out anew.

import { diffArrays } from "diff";
import { LIMITS } from "../../core/input/limits.ts";
import { languageOf } from "../../ecosystems/index.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import { textAt } from "../guard/compare/file-version.ts";
import { isPathToTest } from "../project/product-code.ts";
import { isGenerated } from "./generated.ts";
import { type Statement, statementsOf } from "./statements.ts";

export interface ChangedStatement extends Statement {
  /** Those of its lines that are new. */
  changed: number[];
}

export interface ChangedFile {
  path: string;
  length: number;
  statements: ChangedStatement[];
}

export interface ChangedCode {
  files: ChangedFile[];
  /** Why the files could not be listed. */
  reason?: string;
}

/** Beyond this many edits, a file's statements are matched without regard to their order. */
const MAX_EDITS = 2000;

async function versionOf(content: FileTree, path: string) {
  const text = (await textAt(content, path))?.text ?? "";
  const statements = text === "" ? [] : await statementsOf(text, await languageOf(path));
  return { length: text.length, statements, lines: text.split("\n").map((line) => line.replace(/[\s,;]/g, "")) };
}

async function compare(before: FileTree, after: FileTree, path: string) {
  const [old, now] = [await versionOf(before, path), await versionOf(after, path)];
  const parts = diffArrays(old.statements, now.statements, {
    comparator: (a, b) => a.key === b.key,
    maxEditLength: MAX_EDITS,
  });
  const removed = parts?.flatMap((part) => (part.removed ? part.value : [])) ?? old.statements;
  const added = parts?.flatMap((part) => (part.added ? part.value : [])) ?? now.statements;
  // Of a long statement that was edited, the other lines are still there.
  const kept = new Set(removed.flatMap(({ lines }) => lines.map((line) => old.lines[line - 1])));
  const statements = added.map((statement) => ({
    ...statement,
    changed: statement.lines.filter((line) => !kept.has(now.lines[line - 1])),
  }));
  return { path, length: now.length, statements, removed };
}

export async function changedCode(before: FileTree, after: FileTree): Promise<ChangedCode> {
  const paths = changedPaths(before, after).filter(isPathToTest);
  if (paths.length > LIMITS.coveredFiles)
    return { files: [], reason: `over ${LIMITS.coveredFiles} source files changed` };
  const compared = [];
  for (const path of paths)
    if (!(await isGenerated(before, after, path))) compared.push(await compare(before, after, path));

  const gone = new Map<string, number>();
  for (const { key } of compared.flatMap(({ removed }) => removed)) gone.set(key, (gone.get(key) ?? 0) + 1);
  const wasMoved = ({ key }: Statement) => {
    const left = gone.get(key) ?? 0;
    gone.set(key, left - 1);
    return left > 0;
  };
  const files = compared
    .map(({ path, length, statements }) => ({
      path,
      length,
      statements: statements.filter((statement) => !wasMoved(statement) && statement.changed.length > 0),
    }))
    .filter(({ statements }) => statements.length > 0);
  const lines = files.flatMap(({ statements }) => statements.flatMap(({ changed }) => changed));
  return lines.length > LIMITS.coveredLines
    ? { files: [], reason: `over ${LIMITS.coveredLines} lines of code changed` }
    : { files };
}
