// Searches the text of the tests, so that only the few files that could matter are parsed.

import { basename } from "node:path";
import { ecosystemOf } from "../../../ecosystems/index.ts";
import type { FileTree } from "../../content/content.ts";
import { isTestPath, mayHoldInlineTests } from "../../project/test-paths.ts";
import { textAt } from "../compare/file-version.ts";
import { remembered } from "../remembered/remembered.ts";
import { readCode } from "./code.ts";
import { type Example, examplesIn } from "./examples.ts";
import { exampleOfPair, examplesOfTable, fixturePairs, isTable } from "./fixtures.ts";

export interface KnownExample extends Example {
  /** Whether the tests had it before the change. */
  isOld: boolean;
  /** The text of its file, or "" for a fixture. */
  text: string;
}

/** For one source file, at most this many files of each sort are read, and parsed. The nearest come first. */
const MOST_SEARCHED = 2000;
const MOST_PARSED = 12;

export const stemOf = (path: string): string => basename(path).replace(/\..*/, "");

export class TestSuite {
  readonly #before: FileTree;
  readonly #after: FileTree;
  readonly #texts = new Map<string, Promise<string>>();
  readonly #examples = new Map<string, Promise<KnownExample[]>>();
  #paths: string[] | undefined;

  constructor(before: FileTree, after: FileTree) {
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
  async examplesFor(source: string, score: (text: string) => number, withFixtures: boolean): Promise<KnownExample[]> {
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
    const examples: KnownExample[][] = [];
    for (const { path } of [...best(await this.testsFor(source)), ...best(tables), ...best(joined)]) {
      if (!this.#examples.has(path)) this.#examples.set(path, this.#dated(path, pairs.get(path)));
      examples.push((await this.#examples.get(path)) ?? []);
    }
    return examples.flat();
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

  async #dated(path: string, input: string | undefined): Promise<KnownExample[]> {
    const now = await examplesAt(this.#after, path, input);
    const isSame = [path, input ?? path].every((file) => this.#before.get(file)?.id === this.#after.get(file)?.id);
    const identity = ({ inputs, expected }: Example) => JSON.stringify([inputs, expected]);
    const old = new Set(isSame ? [] : (await examplesAt(this.#before, path, input)).map(identity));
    const text = ecosystemOf(path) ? ((await this.#texts.get(path)) ?? "") : "";
    return now.map((example) => ({ ...example, text, isOld: isSame || old.has(identity(example)) }));
  }
}

const textIn = async (content: FileTree, path: string) => (await textAt(content, path))?.text ?? "";

async function examplesAt(content: FileTree, path: string, input: string | undefined): Promise<Example[]> {
  const text = await textIn(content, path);
  if (text === "") return [];
  if (input) return [exampleOfPair(input, await textIn(content, input), text)];
  if (isTable(path)) return examplesOfTable(path, text);
  return remembered({ about: ["examples", path], texts: [text] }, async () => {
    const code = await readCode(path, text, "tests");
    return code ? examplesIn(code, basename(path)) : [];
  });
}
