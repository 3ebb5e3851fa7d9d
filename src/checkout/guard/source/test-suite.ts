// Searches the text of the tests, so that only the few files that could matter are parsed.

import { basename } from "node:path";
import { ecosystemOf } from "../../../ecosystems/index.ts";
import { once } from "../../../util/lazy/lazy.ts";
import type { FileTree } from "../../content/content.ts";
import { isTestPath, mayHoldInlineTests } from "../../project/test-paths.ts";
import { textAt } from "../compare/file-version.ts";
import { type CacheFolder, remembered } from "../remembered/remembered.ts";
import { parseTogether, readCode } from "./code.ts";
import { type Example, examplesIn } from "./examples.ts";
import { exampleOfPair, examplesOfTable, fixturePairs, isTable } from "./fixtures.ts";
import { type KnownExamples, knownExamples, storeExamples } from "./known-examples.ts";

/** For one source file, at most this many files of each sort are read, and parsed. The nearest come first. */
const MOST_SEARCHED = 2000;
const MOST_PARSED = 12;

export const stemOf = (path: string): string => basename(path).replace(/\..*/, "");

export class TestSuite {
  readonly #before: FileTree;
  readonly #after: FileTree;
  readonly #cache: CacheFolder;
  readonly #texts = new Map<string, Promise<string>>();
  readonly #examples = new Map<string, Promise<KnownExamples>>();
  #paths: string[] | undefined;

  constructor(before: FileTree, after: FileTree, cache: CacheFolder) {
    this.#cache = cache;
    this.#before = before;
    this.#after = after;
  }

  get paths(): string[] {
    this.#paths ??= [...this.#after.keys()].filter(isTestPath);
    return this.#paths;
  }

  /** The tests in the language of a source file. */
  testsFor(source: string): Promise<{ path: string; text: string }[]> {
    const ecosystem = ecosystemOf(source);
    const own = mayHoldInlineTests(source) ? [source] : [];
    return this.#read(source, [...own, ...this.paths.filter((path) => ecosystemOf(path) === ecosystem)]);
  }

  /** The examples of the files whose text gets the highest scores above 0. */
  async examplesFor(source: string, score: (text: string) => number, withFixtures: boolean): Promise<KnownExamples> {
    const best = (files: { path: string; text: string }[]) =>
      files
        .map(({ path, text }) => ({ path, points: score(text) }))
        .filter(({ points }) => points > 0)
        .sort((a, b) => b.points - a.points)
        .slice(0, MOST_PARSED);
    const data = withFixtures ? this.paths.filter((path) => !ecosystemOf(path)) : [];
    const pairs = fixturePairs(data);
    const outputs = await this.#read(source, [...pairs.keys()]);
    const inputs = new Map((await this.#read(source, [...pairs.values()])).map(({ path, text }) => [path, text]));
    const joined = outputs.map(({ path, text }) => ({ path, text: `${inputs.get(pairs.get(path) ?? "")}\n${text}` }));
    const tables = await this.#read(source, data.filter(isTable));
    const files: KnownExamples[] = [];
    for (const { path } of [...best(await this.testsFor(source)), ...best(tables), ...best(joined)]) {
      const examples = this.#examples.get(path) ?? this.#dated(path, pairs.get(path));
      this.#examples.set(path, examples);
      files.push(await examples);
    }
    return {
      all: once(() => files.flatMap((file) => file.all())),
      expecting: (spelling) => files.flatMap((file) => file.expecting(spelling)),
    };
  }

  async #read(source: string, paths: string[]): Promise<{ path: string; text: string }[]> {
    const stem = stemOf(source).toLowerCase();
    const isNear = (path: string) => Number(path.toLowerCase().includes(stem));
    const chosen = paths.toSorted((a, b) => isNear(b) - isNear(a)).slice(0, MOST_SEARCHED);
    const unread = chosen.filter((path) => !this.#texts.has(path));
    for (const path of unread) this.#after.get(path)?.expectRead?.();
    for (const path of unread) this.#texts.set(path, textIn(this.#after, path));
    return Promise.all(chosen.map(async (path) => ({ path, text: (await this.#texts.get(path)) ?? "" })));
  }

  async #dated(path: string, input: string | undefined): Promise<KnownExamples> {
    const isSame = [path, input ?? path].every((file) => this.#before.get(file)?.id === this.#after.get(file)?.id);
    const versionIn = async (content: FileTree) => ({
      text: await textIn(content, path),
      given: input ? await textIn(content, input) : "",
    });
    const now = await versionIn(this.#after);
    const old = isSame ? now : await versionIn(this.#before);
    const question = { about: ["examples", path, input, isSame], texts: [now.text, now.given, old.text, old.given] };
    const stored = await remembered(this.#cache, question, async () => {
      if (!isSame) await parseTogether(path, old.text, now.text);
      const identity = ({ inputs, expected }: Example) => JSON.stringify([inputs, expected]);
      const known = new Set(isSame ? [] : (await examplesOf(path, input, old)).map(identity));
      return storeExamples(await examplesOf(path, input, now), (example) => isSame || known.has(identity(example)));
    });
    return knownExamples(stored, ecosystemOf(path) ? now.text : "");
  }
}

const textIn = async (content: FileTree, path: string) => (await textAt(content, path))?.text ?? "";

/** A file of expected output has an `input`, whose text is `given`. */
async function examplesOf(
  path: string,
  input: string | undefined,
  { text, given }: { text: string; given: string },
): Promise<Example[]> {
  if (text === "") return [];
  if (input) return [exampleOfPair(input, given, text)];
  if (isTable(path)) return examplesOfTable(path, text);
  const code = await readCode(path, text, "tests");
  return code ? examplesIn(code, basename(path)) : [];
}
