// The registry of ecosystems, through which the rest of Vouch asks about languages, tools and test runners.

import { c } from "./c/index.ts";
import { dotnet } from "./dotnet/index.ts";
import { elixir } from "./elixir/index.ts";
import { go } from "./go/index.ts";
import type { Ecosystem, Patterns } from "./interface/interface.ts";
import type { Language } from "./interface/language.ts";
import type { LoadedRunner } from "./interface/test-runner.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import { lua } from "./lua/index.ts";
import { make } from "./make/index.ts";
import { perl } from "./perl/index.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby/index.ts";
import { rust } from "./rust/index.ts";
import { shell } from "./shell/index.ts";
import { swift } from "./swift/index.ts";

/** Where several detect a command for the same check, `vouch init` takes the first. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  javascript,
  rust,
  go,
  python,
  make,
  c,
  java,
  ruby,
  php,
  dotnet,
  swift,
  elixir,
  perl,
  lua,
  shell,
];

/** Joins `common` and the patterns that `pick` takes from each ecosystem into the source of one non-capturing group. */
export function anyPattern(pick: (ecosystem: Ecosystem) => Patterns | undefined, common: Patterns = []): string {
  const patterns = [common, ...ECOSYSTEMS.map((ecosystem) => pick(ecosystem) ?? [])].flat();
  return `(?:${patterns.map(({ source }) => source).join("|")})`;
}

/** Finds the ecosystem that a source file belongs to. */
export function ecosystemOf(path: string): Ecosystem | undefined {
  return ECOSYSTEMS.find(({ files }) => files?.source?.test(path));
}

/** The language of a source file, if the guard can parse it. */
export async function languageOf(path: string): Promise<Language | undefined> {
  return (await ecosystemOf(path)?.loadLanguage?.())?.languageOf(path);
}

export function loadRunners(): Promise<LoadedRunner[]> {
  const runners = ECOSYSTEMS.flatMap(({ runners = [] }) => runners);
  return Promise.all(runners.map(async ({ name, load }) => ({ name, ...(await load?.()) })));
}

/** The names of the folders that a search of the project skips. */
export const neverSearched = (): string[] =>
  ECOSYSTEMS.flatMap(({ dependencies }) => dependencies?.neverSearched ?? []);
