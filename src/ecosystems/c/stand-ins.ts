// `#include "…"` looks beside the including file first, so a header among the tests hides any other of its name.

import { posix } from "node:path";
import type { StandInSearch } from "../interface/stand-ins.ts";

const { basename, dirname, join } = posix;

export async function replacedBy(path: string, { before, after }: StandInSearch): Promise<string[]> {
  const namesakes = after.sources.filter((source) => basename(source) === basename(path));
  if (namesakes.length === 0) return [];
  const tests = before.tests.filter((test) => `./${path}`.includes(`${dirname(test)}/`));
  const included = tests.map(async (test) =>
    [...(await before.read(test)).matchAll(/^\s*#\s*include\s*"([^"]+)"/gm)]
      .map(([, name = ""]) => name)
      .filter((name) => join(dirname(test), name) === path),
  );
  const names = (await Promise.all(included)).flat();
  return namesakes.filter((source) => names.some((name) => `/${source}`.endsWith(`/${name}`)));
}
