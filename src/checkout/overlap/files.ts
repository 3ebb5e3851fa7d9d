// A task's files, as far as they are known, and where those of two tasks meet.

import { readdirSync } from "node:fs";
import { posix } from "node:path";
import type { Footprint } from "../../ledger/landing/unlanded-work.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { unique } from "../../util/text/text.ts";
import { scopeMatcher } from "../snapshot/byte-paths.ts";

export interface Files {
  /** These are surely files of the project. */
  paths: string[];
  /** These are words of a text. One may be a folder, a glob, or the last part of a path, and may be no path at all. */
  named: string[];
  scope: string[] | null;
}

/** What one task's text says beyond this many names is not compared. */
const MOST_NAMES = 200;

const GLOB = /[*?]/;

const HAS_EXTENSION = /\.[a-z]\w*$/i;

/** Tells paths from the other words, for a project with this top folder. */
export class PathWords {
  readonly #root: string;
  readonly #top: Map<string, boolean>;

  constructor(root: string) {
    this.#root = root;
    const entries = unlessDiskFails(() => readdirSync(root, { withFileTypes: true })) ?? [];
    this.#top = new Map(entries.map((entry) => [entry.name, entry.isDirectory()]));
  }

  filesOf({ texts, paths, scope }: Footprint): Files {
    const words = texts.flatMap((text) => text.split(/[\s"'`<>|,;“”‘’]+|\]\(/)).filter((word) => word.length < 500);
    return { paths, scope, named: unique(words.flatMap((word) => this.#pathIn(word) ?? [])).slice(0, MOST_NAMES) };
  }

  /** Whether the word is a path even if no such file is known, which `Node.js` and `and/or` are not. */
  isSurelyPath(word: string): boolean {
    return this.#top.has(word.split("/")[0] ?? "") || (word.includes("/") && HAS_EXTENSION.test(word));
  }

  #pathIn(word: string): string | undefined {
    if (word.includes("://")) return undefined;
    const path = word
      .replace(/^\*\*([^/*].*[^/*])\*\*\W*$/, "$1")
      .replace(/^[([{]+|[)\]}.:!?]+$/g, "")
      .replace(/^file:|([:#@]L?\d[\w:-]*)$/g, "")
      .replaceAll("\\", "/")
      .replace(`${this.#root}/`, "")
      .replace(/^\.\//, "");
    // A folder's name alone is mostly a plain word, as in "test the docs".
    const isPath = path.includes("/") || HAS_EXTENSION.test(path) || this.#top.get(path) === false;
    return isPath && /\w/.test(path) && !path.startsWith("/") ? posix.normalize(path).replace(/\/$/, "") : undefined;
  }
}

export const isEmpty = ({ paths, named, scope }: Files): boolean => paths.length + named.length === 0 && !scope?.length;

/** Whether a path is one of the task's, or lies in a folder of its. */
function covering({ paths, named, scope }: Files): (path: string) => boolean {
  const [known, plain] = [new Set(paths), named.filter((word) => !GLOB.test(word))];
  const globs = named.filter((word) => GLOB.test(word) && !word.startsWith("!"));
  const matchers = [scope ?? [], globs].filter(({ length }) => length > 0).map(scopeMatcher);
  const isNamed = (path: string, word: string) =>
    `${path}/`.startsWith(`${word}/`) || (HAS_EXTENSION.test(word) && path.endsWith(`/${word}`));
  return (path) =>
    known.has(path) || plain.some((word) => isNamed(path, word)) || matchers.some((matches) => matches(path));
}

/** Returns the function that lists what another task shares with this one: of two that meet, the narrower. */
export function sharingWith(own: Files, words: PathWords): (other: Files) => string[] {
  const listed = ({ paths, named, scope }: Files) => [
    ...paths,
    ...named.filter((word) => words.isSurelyPath(word)),
    ...(scope ?? []).filter((glob) => !glob.startsWith("!")),
  ];
  const [mine, isMine] = [listed(own), covering(own)];
  return (other) => unique([...listed(other).filter(isMine), ...mine.filter(covering(other))]);
}
