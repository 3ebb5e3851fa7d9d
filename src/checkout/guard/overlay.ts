import { languageOf } from "../../ecosystems/index.ts";
import { type ContentFile, changedPaths, type FileTree, fileFromBytes } from "../content/content.ts";
import { isTestPath, mayHoldInlineTests } from "../project/test-paths.ts";
import { parseTests } from "./compare/compare.ts";
import { textAt } from "./compare/file-version.ts";
import { testsIn } from "./declared-tests.ts";

/** The content that a task started from, with its new and changed tests laid over it. */
export interface Overlay {
  content: FileTree;
  /** Whether the task added or changed a test or a test helper, rather than only removed some. */
  hasTests: boolean;
  /** The tests that the task wrote or changed. */
  touched: string[];
  /** The new source files with inline tests. Their tests cannot be laid over an older version, since there is none. */
  inseparable: string[];
}

export async function overlayOf(
  before: FileTree,
  after: FileTree,
  isWatched: (path: string) => boolean,
): Promise<Overlay> {
  const content = new Map(before);
  const overlay: Overlay = { content, hasTests: false, touched: [], inseparable: [] };
  for (const path of changedPaths(before, after)) {
    const isTest = isTestPath(path) || isWatched(path);
    if (!isTest && !mayHoldInlineTests(path)) continue;
    const old = new Set((await testsIn(before, path)).map(({ statement }) => statement.form));
    const touched = (await testsIn(after, path)).filter(({ statement }) => !old.has(statement.form));
    const file = isTest ? after.get(path) : await withNewInlineTests(before, after, path);
    if (file) {
      content.set(path, file);
      overlay.hasTests = true;
      overlay.touched.push(...touched.map(({ name }) => name));
    } else if (isTest) content.delete(path);
    else if (touched.length > 0) overlay.inseparable.push(path);
  }
  return overlay;
}

/** Returns the old version of a source file with the inline tests of its new version. */
async function withNewInlineTests(before: FileTree, after: FileTree, path: string): Promise<ContentFile | undefined> {
  const [old, now] = await Promise.all(
    [before, after].map(async (content) => {
      const [file, language] = [await textAt(content, path), await languageOf(path)];
      return file && language && parseTests(file, language, false);
    }),
  );
  const forms = (code: typeof old) => code?.statements.map(({ form }) => form).join();
  if (!old || !now?.statements.length || forms(old) === forms(now)) return undefined;

  const tests = now.statements.flatMap(({ firstLine, lastLine }) => now.lines.slice(firstLine - 1, lastLine));
  const kept = old.lines.filter(
    ({ number }) => !old.statements.some(({ firstLine, lastLine }) => number >= firstLine && number <= lastLine),
  );
  const at = old.statements[0]?.firstLine ?? Number.POSITIVE_INFINITY;
  const lines = [...kept.filter(({ number }) => number < at), ...tests, ...kept.filter(({ number }) => number > at)];
  return fileFromBytes(Buffer.from(`${lines.map(({ text }) => text).join("\n")}\n`));
}
