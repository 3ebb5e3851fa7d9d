import { Lexer, marked } from "marked";
import { describe, expect, test } from "vitest";
import { markdownReport } from "../../src/checkout/check/formats/markdown.ts";
import { sarifReport } from "../../src/checkout/check/formats/sarif.ts";
import { plainConcern } from "../../src/core/verdict/concern.ts";
import { commitFiles, PRICE_TEST, PRICED, repriced } from "../support/branches.ts";
import { lacksSchemas, validSarif } from "../support/published-schemas/schemas.ts";
import { sandbox } from "../support/sandbox.ts";

function onBranch(change, base = PRICED) {
  const box = sandbox(base);
  box.sh("git checkout -q -b feature");
  commitFiles(box, change);
  return box;
}

const HOSTILE = [
  "@everyone #1 acme/shop#2 GH-3 !4 :tada: $x$ https://example.com www.example.com dev@example.com",
  "<img src=x> </details> <!-- [link](x) ![image](x) **bold** _it_ &amp; | ~~gone~~ \\",
  "`` ` ``` ~~~~ {0}",
  "one\n\n# Heading\r~~~\n```\n- item\n> quote\u001b[2J\u202e",
];

/** A report with `text` wherever a user's words can be. */
function reportWith(text) {
  const lines = [{ number: 1, text }];
  const concern = { ...plainConcern("tests", "1", text), path: text, line: 1, removed: lines, added: lines };
  const notices = [{ code: "FAILS_AT_BASE", message: text }];
  const tests = { passed: 0, failed: 1, skipped: 0, failures: [text] };
  return {
    verdict: "failing",
    base: "a".repeat(40),
    base_name: text,
    head: "b".repeat(40),
    head_name: text,
    size: { files: 1, added: 1, removed: 1 },
    requirements: [{ name: text, state: "failed", reason: text, notices, run: { tests } }],
    runs: [{ check: text, outcome: "failed", command: text, hint: text, excerpt: text, tests }],
    concerns: [concern, { ...concern, id: "2", path: null, approved_by: text }],
    cautions: [{ kind: "tests", path: text, line: null, message: text }],
    next: text,
    notices,
  };
}

describe("Markdown", () => {
  test("gives the verdict, the checks, and each concern with its place and lines", async () => {
    const { status, stdout } = await onBranch(repriced(100)).run("check", "feature", "--format", "markdown");
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^## Vouch: needs-review\n\nJudged `feature` at `\w{12}` against `main` at `\w{12}`: 2 files/,
    );
    expect(stdout).toContain("### Checks\n\n**needs-review** `tests`: 2 passed (`node --test`)\n");
    expect(stdout).toMatch(
      /### To review\n\nIn `test\/price.test.js:6`: .+\n\n~~~diff\n- 6 .*1\);\n\+ 6 .*100\);\n~~~\n$/,
    );
  });

  test("names the tests that fail, and says that they fail at the base too", async () => {
    const box = onBranch({ "README.md": "Prices.\n" }, { ...PRICED, "src/price.js": "export const price = 2;\n" });
    const { stdout } = await box.run("check", "--format", "markdown");
    expect(stdout).toMatch(/\*\*failed\*\* `tests`: 1 failed, 1 passed.*\n\n- Failed: `.*has a price`\n/);
    expect(stdout).toMatch(/- Note: 1 test also fails at the base.*\n\n~~~text\n/);
  });

  test.each(HOSTILE)("keeps %j as text", (text) => {
    const tagsOf = (html) => html.replace(/<\/?code>/g, "").match(/<[^>]*>/g);
    const markdown = markdownReport(reportWith(text));
    const html = marked.parse(markdown);
    expect(tagsOf(html)).toEqual(tagsOf(marked.parse(markdownReport(reportWith("plain")))));
    const prose = html.replace(/<code.*?<\/code>/gs, "").replace(/&\w+;/g, "");
    expect(prose).not.toMatch(/[@#$]|GH-|!4|:tada|example/);
    expect(markdown.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test("within a limit, drops lines before concerns, and leaves no fence open", () => {
    const added = Array.from({ length: 40 }, (_, number) => ({ number, text: "é".repeat(200) }));
    const concerns = Array.from({ length: 200 }, (_, at) => ({
      ...plainConcern("tests", `${at}`, `case ${at}`),
      added,
    }));
    const report = { ...reportWith("plain"), concerns };
    for (const limit of [1024 * 1024, 1000]) {
      const markdown = markdownReport(report, limit);
      expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(limit);
      expect(Lexer.lex(markdown).at(-1)).toMatchObject({
        type: "paragraph",
        text: expect.stringMatching(/cut to fit/),
      });
      expect(markdown.includes("case 199")).toBe(limit > 1000);
    }
  });
});

describe("SARIF", { tags: ["slow"], skip: lacksSchemas }, () => {
  const runOf = async (box, ...flags) =>
    validSarif((await box.run("check", "--format", "sarif", ...flags)).stdout).runs[0];
  const placeOf = ({ locations: [{ physicalLocation }] }) =>
    `${physicalLocation.artifactLocation.uri}:${physicalLocation.region.startLine}`;

  test("has a result with a rule and a place for each failed check and concern", async () => {
    const path = "test/prix à #1 100%.test.js";
    const box = onBranch({ [path]: PRICE_TEST.replace("price, 1", "price, 2") }, { ...PRICED, [path]: PRICE_TEST });
    const { results, tool, properties } = await runOf(box);
    expect(properties.verdict).toBe("failing");
    expect(results.map((result) => [result.ruleId, result.level, placeOf(result)])).toEqual([
      ["check-failed", "error", "vouch.toml:1"],
      ["tests", "error", "test/prix%20%C3%A0%20%231%20100%25.test.js:6"],
    ]);
    const text = { text: expect.any(String) };
    for (const { ruleId: id, ruleIndex } of results)
      expect(tool.driver.rules[ruleIndex]).toEqual({ id, shortDescription: text, fullDescription: text, help: text });
  });

  test("keeps a fingerprint when the lines move, and not when they change", async () => {
    const box = onBranch(repriced(100));
    const only = async () => (await runOf(box, "--no-run")).results[0];
    const first = await only();
    box.write("test/price.test.js", `// Prices.\n${box.read("test/price.test.js")}`);
    const moved = await only();
    expect([placeOf(moved), moved.partialFingerprints]).toEqual(["test/price.test.js:7", first.partialFingerprints]);
    commitFiles(box, repriced(1000));
    expect((await only()).partialFingerprints).not.toEqual(first.partialFingerprints);
  });

  test("is valid with nothing found, and says that nothing was run", async () => {
    expect(await runOf(onBranch({ "README.md": "A shop\n" }), "--no-run")).toMatchObject({
      results: [],
      invocations: [{ toolExecutionNotifications: [{ message: { text: "tests: not run" } }] }],
    });
  });

  test.each([...HOSTILE, "\ud800:"])("is valid with %j, and suppresses only what is approved", (text) => {
    const { results } = validSarif(sarifReport(reportWith(text))).runs[0];
    expect(results.map(({ level, suppressions }) => `${level} ${suppressions.length}`)).toEqual([
      "error 0",
      "error 0",
      "note 1",
      "warning 0",
    ]);
    for (const { message } of results) expect(message.text.replace(/\\.|\{\{|\}\}/g, "")).not.toMatch(/[[\]{}]/);
  });
});
