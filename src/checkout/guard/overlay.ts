import { rust } from "../../ecosystems/rust/language.ts";
import { type Content, type ContentFile, changedPaths, fileOf } from "../content/content.ts";
import { isTestPath } from "../project/test-paths.ts";
import { codeOf } from "./compare/compare.ts";
import { testsIn } from "./declared-tests.ts";
import { textAt } from "./file-moves.ts";

/** The content that a task started from, with its new and changed tests laid over it. */
export interface Overlay {
  content: Content;
  /** Whether the task added or changed a test, or what tests use, rather than only removed some. */
  hasTests: boolean;
  /** The tests that the task wrote or changed. */
  touched: string[];
  /** New Rust source files, whose tests cannot be laid over anything. */
  inseparable: string[];
}

export async function overlayOf(
  before: Content,
  after: Content,
  isWatched: (path: string) => boolean,
): Promise<Overlay> {
  const content = new Map(before);
  const overlay: Overlay = { content, hasTests: false, touched: [], inseparable: [] };
  for (const path of changedPaths(before, after)) {
    const isTest = isTestPath(path) || isWatched(path);
    if (!isTest && !path.endsWith(".rs")) continue;
    const old = new Set((await testsIn(before, path)).map(({ statement }) => statement.form));
    const touched = (await testsIn(after, path)).filter(({ statement }) => !old.has(statement.form));
    const file = isTest ? after.get(path) : await withNewRustTests(before, after, path);
    if (file) {
      content.set(path, file);
      overlay.hasTests = true;
      overlay.touched.push(...touched.map(({ name }) => name));
    } else if (isTest) content.delete(path);
    else if (touched.length > 0) overlay.inseparable.push(path);
  }
  return overlay;
}

/** A Rust source file as it was, but with the tests that it has now. */
async function withNewRustTests(before: Content, after: Content, path: string): Promise<ContentFile | undefined> {
  const [old, now] = await Promise.all(
    [before, after].map(async (content) => {
      const file = await textAt(content, path);
      return file && codeOf(file, rust, false);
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
  return fileOf(Buffer.from(`${lines.map(({ text }) => text).join("\n")}\n`));
}
