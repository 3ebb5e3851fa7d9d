// Reads the LCOV and Cobertura files that a check declares.

import { createReadStream } from "node:fs";
import { isAbsolute, join, posix, relative } from "node:path";
import { createInterface } from "node:readline";
import sax from "sax";
import { fileCoverage, type LineState } from "../../core/verdict/coverage.ts";
import type { FileCoverage } from "../../core/verdict/run-evidence.ts";
import type { RunPlace } from "../../ecosystems/interface/run-support.ts";
import type { ChangedFile } from "./changed-code.ts";

/** Takes the names that a report may mean for one file, and returns what takes that file's lines. */
type OnFile = (names: string[]) => (line: number, hits: number) => void;

function lcovReader(onFile: OnFile) {
  let onLine: ReturnType<OnFile> | undefined;
  return (text: string) => {
    if (text.startsWith("SF:")) onLine = onFile([text.slice(3).trim()]);
    const [, line, hits] = /^DA:(\d+),([^,]+)/.exec(text) ?? [];
    if (line) onLine?.(Number(line), Number(hits));
  };
}

function coberturaReader(onFile: OnFile) {
  const parser = sax.parser(true);
  const sources: string[] = [];
  let onLine: ReturnType<OnFile> | undefined;
  let open = "";
  parser.onerror = (error) => {
    throw error;
  };
  parser.ontext = (text) => void (open === "source" && text.trim() && sources.push(text.trim()));
  parser.onopentag = ({ name, attributes }) => {
    const { filename = "", number, hits } = attributes as Record<string, string | undefined>;
    open = name;
    if (name === "class") onLine = onFile([...sources.map((source) => `${source}/${filename}`), filename]);
    else if (name === "line") onLine?.(Number(number), Number(hits));
  };
  return (text: string) => void parser.write(`${text}\n`);
}

async function readFile(path: string, onFile: OnFile): Promise<void> {
  const input = createReadStream(path);
  let read: ((text: string) => void) | undefined;
  try {
    for await (const line of createInterface({ input })) {
      if (line.trim() === "") continue;
      read ??= line.trim().startsWith("<") ? coberturaReader(onFile) : lcovReader(onFile);
      read(line.trim());
    }
  } finally {
    input.destroy();
  }
}

/** Tools name files from the top, from where they ran, from a source folder, or by their place in a container. */
function pathFinder({ root, cwd, files }: RunPlace): (names: string[], report: string) => string | undefined {
  const known = new Set(files);
  const byName = new Map<string, string[]>();
  for (const path of files) {
    const name = posix.basename(path);
    byName.get(name)?.push(path) ?? byName.set(name, [path]);
  }
  const slashed = (path: string) => posix.normalize(path.replaceAll("\\", "/"));
  return (names, report) => {
    const folders = [join(root, report, "../.."), cwd, root];
    const exact = names
      .flatMap((name) => (isAbsolute(name) ? name : folders.map((folder) => join(folder, name))))
      .map((path) => slashed(relative(root, path)))
      .find((path) => known.has(path));
    if (exact) return exact;
    const name = slashed(names[0] ?? "");
    const namesakes = byName.get(posix.basename(name)) ?? [];
    const [longest] = namesakes.filter((path) => name.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
    const below = namesakes.filter((path) => path.endsWith(`/${slashed(names.at(-1) ?? "")}`));
    return longest ?? (below.length === 1 ? below[0] : undefined);
  };
}

/** `reports` are the declared files that the run wrote. */
export async function coverageInFiles(
  place: RunPlace,
  reports: readonly string[],
  changed: readonly ChangedFile[],
): Promise<FileCoverage[]> {
  const find = pathFinder(place);
  const hits = new Map(changed.map(({ path }) => [path, new Map<number, boolean>()]));
  const listed = new Set<string>();
  let problem = reports.length === 0 ? "this run wrote no coverage file" : undefined;
  for (const report of reports)
    await readFile(join(place.root, report), (names) => {
      const path = find(names, report);
      if (path) listed.add(path);
      const lines = hits.get(path ?? "");
      return (line, count) => lines?.set(line, count > 0 || lines.get(line) === true);
    }).catch(() => {
      problem = `${report} cannot be read as LCOV or Cobertura`;
    });

  return changed.map(({ path, statements }) => {
    const own = hits.get(path) as Map<number, boolean>;
    // Many tools list only what was loaded. Where a file has no function, they may have found nothing to count.
    const isUnloaded =
      !listed.has(path) && statements.some(({ entries }) => entries.length > 0) && hasNeighbour(path, listed);
    const states = new Map<number, LineState>();
    for (const { lines, changed } of statements) {
      const hasRun = lines.some((line) => own.get(line));
      const state = hasRun ? "ran" : problem || (own.size === 0 && !isUnloaded) ? "unknown" : "missed";
      if (state !== "missed" || isUnloaded || lines.some((line) => own.has(line)))
        for (const line of changed) states.set(line, state);
    }
    return fileCoverage(path, states, problem ? { reason: problem } : { reason: UNLISTED, unwatched: true });
  });
}

/** Whether a file of the same kind is listed in its folder, or in one above it other than the project's top. */
function hasNeighbour(path: string, listed: ReadonlySet<string>): boolean {
  const { dirname, extname } = posix;
  const isNear = (other: string) => dirname(other) === dirname(path) || path.startsWith(`${dirname(other)}/`);
  return [...listed].some((other) => extname(other) === extname(path) && isNear(other));
}

const UNLISTED = "the check's coverage file has no lines for it";
