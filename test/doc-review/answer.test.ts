import fc from "fast-check";
import { expect, test } from "vitest";
import { objectionIn, reviewIn } from "../../src/doc-review/model-answers/model-answers.ts";
import { findingsOf, locateQuote } from "../../src/doc-review/model-answers/review-findings.ts";
import { finding, PASS } from "./project.ts";

const NOTE =
  "# Retries\n\nWe retry a **few** times,\n  and then give up.\n\n> Keep it\n> short.\n\nVerdict: pending\nIt's so.\n";
const GATE = { id: "own/one", kind: "gate" };
const outcomeOf = (answer, criterion = GATE) => reviewIn(answer, criterion, NOTE).outcome;
const reviewsIn = (answer, gates, note) => gates.map((gate) => reviewIn(answer, gate, note, true));
const before = (line) => PASS.replace("## Result", `${line}\n\n## Result`);

test.each([
  ["a plain pass", PASS, "pass"],
  ["a quotation across lines", finding("**few** times, and then"), "warn"],
  ["a quotation of a block quote", finding("Keep it short.", "FAIL"), "fail"],
  ["a quotation in quotation marks", finding('"then give up"'), "warn"],
  ["a quoted line that looks like a verdict", finding("Verdict: pending"), "warn"],
  ["a level in bold", finding("give up").replace("WARN:", "**WARN:**"), "warn"],
  ...[
    "**WARN:**",
    "### Finding 1 (WARN)\n",
    "- **Warning:**",
    "- ⚠️ WARN:",
    "1. [warn]",
    "- Severity: WARN\n- Issue:",
  ].map((label) => [
    `a finding that starts ${JSON.stringify(label)}`,
    finding("give up").replace("- WARN:", label).replace("## Findings", "## Findings:"),
    "warn",
  ]),
  ["two passages on two lines", finding("# Retries\n  > give up"), "warn"],
  ["a quotation in a sub-item", finding("give up").replace("  >", "  - >"), "warn"],
  ["a quotation with a curled apostrophe", finding("It’s so"), "warn"],
  [
    "a word that starts as a level does",
    PASS.replace("None.", "- Fail-safe, and no failure.\n- Information is there."),
    "pass",
  ],
  ["new words in a revision", before("### Suggested Revision\n> We never retry.\n- FAIL: says the log"), "pass"],
  ["an answer in a code fence", `\`\`\`markdown\n${PASS}\n\`\`\``, "pass"],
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
  ["I am sorry, I cannot review this.\n## Result: PASS", /no heading "## Findings"/],
  ...["**FAIL:** Wrong.", "FAIL: Wrong.", "- Fine.\n  - FAIL: Wrong."].map((line) => [
    PASS.replace("None.", `${line}\n> give up`),
    /is PASS, and it has a FAIL/,
  ]),
  [finding("give up\n  - > never said"), /does not hold the quotation "never said"/],
  [PASS.replace("All is well.", "> never said"), /does not hold the quotation/],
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
  expect(() => outcomeOf("## Attack\n> never said\n## Result: REPORT", critique)).toThrow(/does not hold/);
  expect(() => outcomeOf(PASS, critique)).toThrow(/Result: REPORT/);
});

test("a bundle has one review for each gate, each judged by itself", () => {
  const gates = [GATE, { ...GATE, id: "own/two" }];
  const [one, two] = [`# Gate: own/one\n${PASS}`, `# Gate: own/two\n${finding("give up")}`];
  expect(reviewsIn(`${two}\n\n---\n\n${one}`, gates, NOTE).map(({ outcome, text }) => [outcome, text])).toEqual([
    ["pass", PASS],
    ["warn", finding("give up")],
  ]);
  for (const answer of [one, `${one}\n${two}\n${two}`])
    expect(() => reviewsIn(answer, gates, NOTE)).toThrow(/exactly one line "# Gate: own\/two"/);
  expect(() => reviewsIn(`${one}\n${two.replace("give", "gave")}`, gates, NOTE)).toThrow(
    /under own\/two, the note does not hold/,
  );
});

test.each([
  ["See [the limit](b.md#top) first.", "See the limit first."],
  ["See [the\nlimit][ref] first.", "“See the limit first.”"],
  ["See [[limits|the limit]] and [[retries]] first.", "See the limit and retries first."],
  ["It holds[^1] for `all` of *them*.", "It holds for all of them."],
  ["It holds [[1]](a.md) here.", "It holds [[1]](a.md)\n> here."],
])("a quotation may leave out the markup of %j", (note, quote) => {
  expect(reviewIn(finding(quote, "FAIL"), GATE, `# A\n\n${note}\n`).outcome).toBe("fail");
  expect(() => reviewIn(finding(`Not ${quote}`, "FAIL"), GATE, note)).toThrow(/does not hold/);
});

test.each([
  [finding("never said", "FAIL"), "fail"],
  ["It is wrong.\n**Verdict:** Failed", "fail"],
  ["## Findings\n- WARN: It is cut o", "warn"],
  [`# Gate: own/one\nHm.\n# Gate: own/two\n${finding("x", "FAIL")}`, undefined],
  [`${PASS}\nThank you. Nothing fails.`, undefined],
])("what an unusable answer objects: %j", (answer, objection) => {
  expect(objectionIn(answer, GATE)).toBe(objection);
});

test("a finding has its level, its words and each of its quotations", () => {
  const review =
    "## Findings\n1. [fail] Both\n   cannot hold.\n   > one\n   > line\n\n   > another\n## Suggested Revision\n> new words";
  expect(findingsOf(review)).toEqual([
    { level: "fail", message: "Both cannot hold.", quotes: ["one\nline", "another"] },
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
