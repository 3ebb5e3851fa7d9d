import fc from "fast-check";
import { expect, test } from "vitest";
import { reviewsIn } from "../../src/review/answer.ts";
import { findingsOf, locateQuote } from "../../src/review/findings.ts";
import { finding, PASS } from "./project.ts";

const NOTE = "# Retries\n\nWe retry a **few** times,\n  and then give up.\n\n> Keep it\n> short.\n\nVerdict: pending\n";
const GATE = { id: "own/one", kind: "gate" };
const outcomeOf = (answer, criterion = GATE) => reviewsIn(answer, [criterion], NOTE)[0].outcome;
const before = (line) => PASS.replace("## Result", `${line}\n\n## Result`);

test.each([
  ["a plain pass", PASS, "pass"],
  ["a quotation across lines", finding("**few** times, and then"), "warn"],
  ["a quotation of a block quote", finding("Keep it short.", "FAIL"), "fail"],
  ["a quotation in quotation marks", finding('"then give up"'), "warn"],
  ["a quoted line that looks like a verdict", finding("Verdict: pending"), "warn"],
  ["a level in bold", finding("give up").replace("WARN:", "**WARN:**"), "warn"],
  ["a remark with a pass", PASS.replace("None.", "- INFO: Short."), "pass"],
  ["a line with one word in capitals", before("API"), "pass"],
  ["a revision with a heading Outcome", before("## Suggested Revision\n## Outcome\nWe retry twice."), "pass"],
])("%s stands", (_, answer, outcome) => {
  expect(outcomeOf(answer)).toBe(outcome);
});

test.each([
  [PASS.replace("PASS", "OK"), /last line must be exactly/],
  [PASS.replace("PASS", "pass"), /last line must be exactly/],
  [PASS.replace("PASS", "REPORT"), /last line must be exactly/],
  [`${PASS}\nThank you.`, /last line must be exactly/],
  ["## Result: PASS", /no review/],
  ...[
    "## Result: FAIL",
    "Verdict: fine",
    "**Outcome:** WARN",
    "### Verdict",
    "## Outcome\n\nFail",
    "Revised verdict: PASS",
    "I am flagging as WARN.",
    "FAIL",
    "```\n## Result: WARN\n```",
  ].map((line) => [before(line), /reads as a second result/]),
  [finding("We retry forever"), /does not hold the quotation "We retry forever"/],
  [finding("We retry … give up"), /does not hold the quotation/],
  [finding("give up").replace(/ {2}>.*/, ""), /quotes nothing/],
  [PASS.replace("PASS", "WARN"), /no WARN or FAIL finding/],
  [finding("give up").replace("Result: WARN", "Result: PASS"), /is PASS, and it has a WARN/],
  [finding("give up", "FAIL").replace("Result: FAIL", "Result: WARN"), /is WARN, and it has a FAIL/],
])("it is rejected: %j", (answer, why) => {
  expect(() => outcomeOf(answer)).toThrow(why);
});

test("a critique ends as a report, and only so", () => {
  const critique = { id: "vouch/critique", kind: "critique" };
  expect(outcomeOf(finding("give up").replace("Result: WARN", "Result: REPORT"), critique)).toBe("report");
  expect(() => outcomeOf(PASS, critique)).toThrow(/Result: REPORT/);
});

test("a bundle has one review for each gate, each judged by itself", () => {
  const gates = [GATE, { ...GATE, id: "own/two" }];
  const [one, two] = [`# Gate: own/one\n${PASS}`, `# Gate: own/two\n${finding("give up")}`];
  expect(reviewsIn(`${two}\n\n${one}`, gates, NOTE).map(({ outcome, text }) => [outcome, text])).toEqual([
    ["pass", PASS],
    ["warn", finding("give up")],
  ]);
  for (const answer of [one, `${one}\n${two}\n${two}`])
    expect(() => reviewsIn(answer, gates, NOTE)).toThrow(/exactly one line "# Gate: own\/two"/);
  expect(() => reviewsIn(`${one}\n${two.replace("give", "gave")}`, gates, NOTE)).toThrow(
    /under own\/two, the note does not hold/,
  );
});

test("a finding has its level, its words and each of its quotations", () => {
  const review =
    "## Findings\n1. [fail] Both\n   cannot hold.\n   > one\n   > line\n\n   > another\n- A remark.\n## Suggested Revision\n> new words";
  expect(findingsOf(review)).toEqual([
    { level: "fail", message: "Both cannot hold.", quotes: ["one line", "another"] },
    { level: null, message: "A remark.", quotes: [] },
  ]);
});

test("a passage is found where it stands, however it is wrapped", () => {
  const gaps = fc.array(fc.constantFrom(" ", "\n", "\n\n  ", "\n> ", "\t "), { minLength: 2, maxLength: 12 });
  fc.assert(
    fc.property(gaps, fc.nat(), fc.nat(), (between, a, b) => {
      const words = between.map((_, index) => `w${index}.`);
      const text = words.map((word, index) => between[index] + word).join("");
      const [from, to] = [a % words.length, b % words.length].sort((x, y) => x - y);
      const place = { start: text.indexOf(words[from]), end: text.indexOf(words[to]) + words[to].length };
      expect(locateQuote(text, words.slice(from, to + 1).join(" "))).toEqual(place);
    }),
    { seed: 9 },
  );
});
