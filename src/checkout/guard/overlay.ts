import { type Content, changedPaths } from "../content/content.ts";
import { textAt } from "./changes.ts";
import { codeOf } from "./compare-files.ts";
import { rust } from "./languages/rust.ts";
import { isTestPath } from "./paths.ts";
import { testsIn } from "./roll-call.ts";

/** The task's new and changed tests, as files to lay over the content that it started from. */
export interface Overlay {
  /** Null for a file to remove. */
  files: Map<string, { bytes: Buffer; mode: string } | null>;
  /** Whether any of that is a test, or what tests use, rather than a mere removal. */
  hasTests: boolean;
  /** The tests, among those that these files declare, which the task wrote or changed. */
  touched: string[];
}

export async function overlayOf(
  before: Content,
  after: Content,
  isWatched: (path: string) => boolean,
): Promise<Overlay> {
  const overlay: Overlay = { files: new Map(), hasTests: false, touched: [] };
  for (const path of changedPaths(before, after)) {
    const file = after.get(path);
    const isTest = isTestPath(path) || isWatched(path);
    const bytes = isTest
      ? await file?.read()
      : path.endsWith(".rs")
        ? await withNewRustTests(before, after, path)
        : undefined;
    if (isTest && !file) overlay.files.set(path, null);
    if (!file || !bytes) continue;
    overlay.files.set(path, { bytes, mode: file.mode });
    overlay.hasTests = true;
    const old = new Set((await testsIn(before, path)).map(({ form }) => form));
    overlay.touched.push(...(await testsIn(after, path)).filter(({ form }) => !old.has(form)).map(({ name }) => name));
  }
  return overlay;
}

/** A Rust source file as it was, but with the tests that it has now. */
async function withNewRustTests(before: Content, after: Content, path: string): Promise<Buffer | undefined> {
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
  return Buffer.from(`${lines.map(({ text }) => text).join("\n")}\n`);
}
