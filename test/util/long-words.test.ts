import { expect, test } from "vitest";
import { refsNamedIn } from "../../src/core/input/refs.ts";
import { wordsOf } from "../../src/util/text/words.ts";

test("a text with a word of nine million letters is indexed", () => {
  const text = `Café ${"x".repeat(9e6)} docs/a.md`;
  const words = wordsOf(text);
  expect([words[0], words.at(-1), refsNamedIn(text)]).toEqual(["cafe", "md", ["docs/a.md"]]);
});
