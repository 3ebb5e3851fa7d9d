// Reads examples from data files: an input beside its expected output, or a table of cases.

import { type Cell, type Example, examplesOfRow } from "./examples.ts";
import type { Value } from "./values.ts";

const INPUT = /(?<![a-z])(in|inputs?|stdin|given)(?![a-z])/gi;
const OUTPUT = /(?<![a-z])(out|outputs?|stdout|expected|ans|answers?|golden|want)(?![a-z])/gi;

const NO_CALLS = new Set<string>();

export const isTable = (path: string): boolean => /\.(json|jsonl|csv|tsv)$/.test(path) && !path.match(OUTPUT);

/** Maps each file of expected output to the file of its input. */
export function fixturePairs(paths: readonly string[]): Map<string, string> {
  const caseOf = (path: string) =>
    path
      .replace(INPUT, "")
      .replace(OUTPUT, "")
      .replace(/\.\w*$/, "")
      .replace(/[\W_]+/g, " ")
      .trim();
  const inputs = new Map(paths.filter((path) => !path.match(OUTPUT)).map((path) => [caseOf(path), path]));
  return new Map(
    paths.flatMap((path) => {
      const input = path.match(OUTPUT) && inputs.get(caseOf(path));
      return input ? [[path, input]] : [];
    }),
  );
}

export const exampleOfPair = (test: string, input: string, expected: string): Example => ({
  test,
  inputs: [input],
  expected,
  calls: NO_CALLS,
});

export function examplesOfTable(path: string, text: string): Example[] {
  const lines = text.split(/\r?\n/).filter(Boolean);
  const rows = path.endsWith("sv")
    ? lines.map((line) => line.split(/[,\t]/).map((value) => ({ value })))
    : rowsIn(path.endsWith("l") ? lines.map(parsed) : parsed(text));
  return rows.flatMap(examplesOfRow).map((example) => ({ ...example, test: path, calls: NO_CALLS }));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

const DEEPEST = 8;

function asValue(data: unknown, depth = 0): Value {
  if (typeof data !== "object" || data === null) return String(data);
  return depth > DEEPEST
    ? []
    : (Array.isArray(data) ? data : Object.entries(data)).map((item) => asValue(item, depth + 1));
}

function rowsIn(data: unknown, depth = 0): Cell[][] {
  if (typeof data !== "object" || data === null || depth > DEEPEST) return [];
  if (!Array.isArray(data)) return Object.values(data).flatMap((item) => rowsIn(item, depth + 1));
  return data.flatMap((row: unknown) =>
    typeof row === "object" && row !== null
      ? [Object.entries(row).map(([field, value]) => ({ field, value: asValue(value) }))]
      : [],
  );
}
