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
  ["| Year | Sales |\n|:--|--:|\n| 2024 | **31** |", "Sales\n2024\t31", "Sales |\n|:--|--:|\n| 2024 | **31"],
  ["Limits:\n\n- [x] 5 a day\n  1. or 9", "Limits:\n• 5 a day\nor 9", "Limits:\n\n- [x] 5 a day\n  1. or 9"],
  ["Intro\n\n## 3. Run\n\n```sh\nmake\n```", "Intro\n3. Run\nmake", "Intro\n\n## 3. Run\n\n```sh\nmake"],
  ["It rose in\n2024. Then it fell", "in 2024. Then", "in\n2024. Then"],
  ["R&amp;D cost 5&nbsp;&#8364;.", "R&D cost 5 €", "R&amp;D cost 5&nbsp;&#8364;"],
  ["<td>a<br>b</td><td>c</td>", "a\nb\tc", "a<br>b</td><td>c"],
  ["See <https://a.example> now", "See https://a.example now", "See <https://a.example> now"],
  ["Un cafe\u0301 noir", "caf\u00e9 noir", "cafe\u0301 noir"],
])("%j holds %j", (text, quote, passage) => {
  expect(passageOf(text, quote)).toBe(passage);
});

test.each([
  ["It is 2*3 units", "is 23 units"],
  ["It is 1_000 units", "is 1000 units"],
  ["It grew ~~31~~ 83", "grew 31"],
  ["It grew 3\n1 percent", "grew 31"],
  ["It needs > 31 days", "needs 31 days"],
  ["It is 2 * 3 units", "is 2 3 units"],
  ["It is 10<sup>3</sup>", "is 103"],
  ["It fell to\n-3 degrees", "to 3 degrees"],
  ["| 1 | 2 |", "12"],
  ["It grew", "**"],
])("%j does not hold %j", (text, quote) => {
  expect(passageOf(text, quote)).toBeUndefined();
});

test("long runs of marks are read to their end", () => {
  for (const mark of ["*", "_", "[", "](", "> ", " ", "<a ", "|", "- ", "|-", "<http:", ">", "&", "<!--"])
    expect(passageOf(`${mark.repeat(100_000)}x a\nb`, "a b")).toBe("a\nb");
});
