// Tells whether a setting of the build leaves some of the project's files out. Go does that without a word.

import { join } from "node:path";
import { textOrEmpty } from "../../system/files/files.ts";
import type { RunPlace } from "../interface/run-support.ts";

/** The build tags that a setting turns on and off. */
interface TagChange {
  on?: string | undefined;
  off?: string | undefined;
}

/** Go builds nothing from these unless it is told to. */
const PASSED_OVER = /(^|\/)((vendor|testdata)\/|[._])/;

export const isGoSource = (path: string): boolean => path.endsWith(".go") && !PASSED_OVER.test(path);
export const isGoTest = (path: string): boolean => isGoSource(path) && path.endsWith("_test.go");

/** The tags in a constraint, with `!` before those that count against the file. */
function termsOf(constraint: string): string[] {
  const terms: string[] = [];
  const groups = [false];
  let isNegated = false;
  for (const [token] of constraint.matchAll(/[!()]|[\w.]+/g)) {
    const isAgainst = isNegated !== groups.at(-1);
    if (token === "(") groups.push(isAgainst);
    else if (token === ")") groups.pop();
    else if (token !== "!") terms.push(isAgainst ? `!${token}` : token);
    isNegated = token === "!" && !isNegated;
  }
  return terms;
}

/** What decides whether a file is built: its constraint, the end of its name, and an import of C. */
function conditionsOf(path: string, text: string): string[] {
  const header = text.split(/^package\s/m, 1)[0] ?? "";
  const suffixes = path
    .replace(/^.*\/|(_test)?\.go$/g, "")
    .split("_")
    .slice(1)
    .slice(-2);
  return [
    ...[...header.matchAll(/^\/\/(?:go:| *\+)build (.*)/gm)].flatMap(([, constraint = ""]) => termsOf(constraint)),
    ...suffixes.filter((suffix) => suffix !== "cgo"),
    ...(/^(import\s+|\t)"C"\s*$/m.test(text) ? ["cgo"] : []),
  ];
}

/** It errs towards yes, since the command may set further tags. */
export function mayLeaveOut(
  { on, off }: TagChange,
  { root, files }: RunPlace,
  counts: (path: string) => boolean,
): boolean {
  return files
    .filter(counts)
    .some((path) =>
      conditionsOf(path, textOrEmpty(join(root, path))).some((term) => term === off || term === `!${on}`),
    );
}
