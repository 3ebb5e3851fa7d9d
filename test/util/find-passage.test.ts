import { expect, test } from "vitest";
import { findPassage } from "../../src/util/markdown/find-passage.ts";

const passageOf = (text, quote) => {
  const found = findPassage(text, quote);
  return found && text.slice(found.start, found.end);
};

test.each([
  ["Sales grew by\r\n  31 percent.", "by 31 percent", "by\r\n  31 percent"],
  ["> Sales grew\n> > by 31%.", "grew by 31%", "grew\n> > by 31%"],
  ["Sales grew **31**% in _May_, see `a_b`.", "grew 31% in May, see a_b", "grew **31**% in _May_, see `a_b"],
  [
    "See [the\nreport](https://a.example/x_(y)) or [this][1] now",
    "the report or this now",
    "the\nreport](https://a.example/x_(y)) or [this][1] now",
  ],
  ["It is <b>31</b>\u00a0percent", "is 31 percent", "is <b>31</b>\u00a0percent"],
  ["It’s 1\\.5 “units”", 'It\'s 1.5 "units"', "It’s 1\\.5 “units”"],
  ["売上は\n**31**％増えた", "売上は31％増えた", "売上は\n**31**％増えた"],
  ["It grew 31 percent", "grew **31\npercent**", "grew 31 percent"],
  ["a\nb, a b", "a b", "a b"],
])("%j holds %j", (text, quote, passage) => {
  expect(passageOf(text, quote)).toBe(passage);
});

test.each([
  ["It is 2*3 units", "is 23 units"],
  ["It is 1_000 units", "is 1000 units"],
  ["It grew ~~31~~ 83", "grew 31"],
  ["It grew 3\n1 percent", "grew 31"],
  ["It needs > 31 days", "needs 31 days"],
  ["It grew", "**"],
])("%j does not hold %j", (text, quote) => {
  expect(passageOf(text, quote)).toBeUndefined();
});

test("long runs of marks are read to their end", () => {
  for (const mark of ["*", "_", "[", "](", "> ", " ", "<a "])
    expect(passageOf(`${mark.repeat(100_000)}x a\nb`, "a b")).toBe("a\nb");
});
