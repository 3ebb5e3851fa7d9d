// Finds the files among the tests that have come to take the place of other code, so that the tests no longer reach it.

import { linesOf } from "../../core/verdict/concern.ts";
import { ecosystemOf } from "../../ecosystems/index.ts";
import type { ProjectFiles, StandInSearch } from "../../ecosystems/interface/stand-ins.ts";
import { once } from "../../util/lazy/lazy.ts";
import { someOf } from "../../util/text/text.ts";
import type { FileTree } from "../content/content.ts";
import { isTestPath } from "../project/test-paths.ts";
import { textAt } from "./compare/file-version.ts";
import { differingLines, type GuardFinding } from "./compare/finding.ts";
import type { FileMove } from "./file-moves.ts";

export class StandInFinder {
  readonly #begin: () => StandInSearch;
  /** Most changes touch no test, and need no list of all files. */
  #search: StandInSearch | undefined;

  constructor(before: FileTree, after: FileTree, command: string) {
    this.#begin = () => ({ before: projectFilesOf(before), after: projectFilesOf(after), command });
  }

  async inspect({ from, to }: FileMove): Promise<GuardFinding[]> {
    const standIns = to !== undefined && isTestPath(to) && (await ecosystemOf(to)?.loadStandIns?.());
    if (!standIns) return [];
    this.#search ??= this.#begin();
    const { before, after } = this.#search;
    const now = await standIns.replacedBy(to, this.#search);
    const earlier = from && now.length > 0 ? await standIns.replacedBy(from, { ...this.#search, after: before }) : [];
    const replaced = now.filter((what) => !earlier.includes(what));
    if (replaced.length === 0) return [];
    const [old, text] = [from ? await before.read(from) : null, await after.read(to)];
    const { added } = differingLines(linesOf(old), linesOf(text));
    return [{ message: `the tests can get this code in place of ${someOf(replaced)}`, removed: [], added }];
  }
}

function projectFilesOf(content: FileTree): ProjectFiles {
  const sorted = once(() => {
    const [tests, sources]: [string[], string[]] = [[], []];
    for (const path of content.keys()) (isTestPath(path) ? tests : sources).push(path);
    return { tests, sources };
  });
  const texts = new Map<string, Promise<string>>();
  return {
    get tests() {
      return sorted().tests;
    },
    get sources() {
      return sorted().sources;
    },
    has: (path) => content.has(path),
    read(path) {
      content.get(path)?.expectRead?.();
      const text = texts.get(path) ?? textAt(content, path).then((file) => file?.text ?? "");
      texts.set(path, text);
      return text;
    },
  };
}
