// Which of a change's lines the tests ran, and when that is a reason to look.

import { plural, someOf, unique } from "../../util/text/text.ts";
import type { Notice } from "../errors/notices.ts";
import { LIMITS } from "../input/limits.ts";
import { type Caution, withinLimit } from "./caution.ts";
import type { Coverage, FileCoverage } from "./run-evidence.ts";

/** Joins sorted lines into ranges such as "10-24, 31". `joins` says whether two neighbours belong to one range. */
export function rangesOf(lines: readonly number[], joins = (a: number, b: number) => b === a + 1): string {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last && joins(last[1], line)) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", ");
}

export function linesIn(ranges = ""): number[] {
  const lines: number[] = [];
  for (const [, first, last = first] of ranges.matchAll(/(\d+)(?:-(\d+))?/g))
    for (let line = Number(first); line <= Number(last) && lines.length < LIMITS.coveredLines; line++) lines.push(line);
  return lines;
}

export type LineState = "ran" | "missed" | "unknown";

export function fileCoverage(
  path: string,
  states: ReadonlyMap<number, LineState>,
  why: Pick<FileCoverage, "reason" | "unwatched">,
): FileCoverage {
  const file: FileCoverage = { path };
  for (const state of unique([...states.values()]))
    file[state] = rangesOf([...states.keys()].filter((line) => states.get(line) === state).sort((a, b) => a - b));
  return file.unknown ? { ...file, ...why } : file;
}

/** Fewer untested lines than this in a file are never worth a look. */
const FEWEST_MISSED = 3;
/** From this many they always are. In between, they must be this share of the file's changed lines. */
const MANY_MISSED = 10;
const NOTABLE_SHARE = 1 / 3;
/** Closing brackets, blank lines and comments do not split a range. */
const LONGEST_GAP = 4;

function cautionOn({ path, ...file }: FileCoverage): Caution[] {
  const [missed, others] = [linesIn(file.missed), [...linesIn(file.ran), ...linesIn(file.unknown)]];
  const total = missed.length + others.length;
  if (missed.length < Math.max(FEWEST_MISSED, Math.min(MANY_MISSED, total * NOTABLE_SHARE))) return [];
  const ranges = rangesOf(missed, (a, b) => b - a <= LONGEST_GAP && !others.some((line) => line > a && line < b));
  const shown = ranges.replace(/^((?:[^,]+, ){12}).+/, "$1…");
  const message = `${missed.length} of ${total} changed lines are run by no test: ${shown}`;
  return [{ kind: "untested", path, line: missed[0] ?? null, message }];
}

const countOf = ({ files }: Coverage, ...states: LineState[]) =>
  files.flatMap((file) => states.flatMap((state) => linesIn(file[state]))).length;

/** One caution for the largely untested files that are each too small for their own, if together they are not. */
export function scatteredCaution(coverage: Coverage): Caution | undefined {
  const sizeOf = (files: FileCoverage[]) => countOf({ files }, "missed", "ran", "unknown");
  const files = coverage.files.filter(
    (file) =>
      file.missed && linesIn(file.missed).length >= sizeOf([file]) * NOTABLE_SHARE && cautionOn(file).length === 0,
  );
  const [[first, ...others], missed] = [files, countOf({ files }, "missed")];
  if (!first || missed < MANY_MISSED) return undefined;
  const message = `${missed} of ${sizeOf(files)} changed lines are run by no test, here and in ${someOf(others.map(({ path }) => path))}`;
  return { kind: "untested", path: first.path, line: linesIn(first.missed)[0] ?? null, message };
}

/** One caution for each file that is worth a look, the worst first. The last may stand for several. */
export function untestedCautions({ files }: Coverage): Caution[] {
  const worstFirst = files.toSorted((a, b) => linesIn(b.missed).length - linesIn(a.missed).length);
  return withinLimit(worstFirst.flatMap(cautionOn).concat(scatteredCaution({ files }) ?? []));
}

/** Says so if the lines that are known to have run fall short of the project's `min_coverage`. */
export function shortfallOf(coverage: Coverage): string | undefined {
  const [ran, missed, unknown] = [countOf(coverage, "ran"), countOf(coverage, "missed"), countOf(coverage, "unknown")];
  const [total, minimum] = [ran + missed + unknown, coverage.minimum ?? 0];
  const asked = `min_coverage asks for ${minimum}%`;
  if (coverage.reason && minimum > 0) return `${asked}, and coverage is unknown: ${coverage.reason}`;
  if (100 * ran >= minimum * total) return undefined;
  const share = `tests ran ${ran} of ${plural(total, "changed line")} (${Math.floor((100 * ran) / total)}%)`;
  const untested = coverage.files.filter((file) => file.missed).map(({ path, missed }) => `${path} (${missed})`);
  return [
    missed + ran > 0 ? `${asked}, and ${share}` : asked,
    ...(unknown > 0 ? [unknownPart(coverage)] : []),
    ...(missed > 0 ? [`none ran ${someOf(untested)}`] : []),
  ].join("; ");
}

function unknownPart({ files }: Coverage): string {
  const unknown = files.filter((file) => file.unknown);
  return `coverage is unknown in ${someOf(unknown.map(({ path }) => path))}: ${unknown[0]?.reason}`;
}

export function coverageNotices(coverage: Coverage | undefined): Notice[] {
  if (!coverage?.reason && !coverage?.files.some((file) => file.unknown)) return [];
  const text = coverage.reason ? `coverage is unknown: ${coverage.reason}` : unknownPart(coverage);
  return [{ code: "COVERAGE_UNKNOWN", message: `C${text.slice(1)}.` }];
}
