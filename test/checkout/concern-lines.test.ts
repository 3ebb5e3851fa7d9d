import { expect, test } from "vitest";
import { fileFromBytes } from "../../src/checkout/content/content.ts";
import { concernOf, forDisplay } from "../../src/checkout/guard/compare/finding.ts";
import { findWeakenedTests } from "../../src/checkout/guard/guard.ts";
import { SecretMask } from "../../src/core/secrets/secrets.ts";
import { linesOf } from "../../src/core/verdict/concern.ts";
import { secretMask } from "../../src/system/environment/secrets.ts";

const altered = (old, now) =>
  concernOf("a.test.js", { message: "Changed", removed: linesOf(old), added: linesOf(now) });
const textsOf = ({ removed, added }) => [...removed, ...added].map(({ text }) => text);

test("long lines are shown around their change, and keep their id", () => {
  const line = (name, value) => `  ${name}("${"😀".repeat(300)}", ${value}, "${"y".repeat(300)}")`;
  const concern = altered(`${line("a", 1)}\n${line("b", 3)}`, `${line("a", 2)}\n${line("b", 4)}`);
  const shown = forDisplay(concern, new SecretMask());
  expect(textsOf(shown).map((text) => /^….*", (\d), "y+…$/u.exec(text)?.[1])).toEqual(["1", "3", "2", "4"]);
  expect(textsOf(shown).every((text) => text.length <= 200 && text.isWellFormed())).toBe(true);
  expect(shown.id).toBe(concern.id);
  expect(textsOf(forDisplay(altered(line("a", 1), line("b", 1)), new SecretMask()))[0]).toMatch(/^ {2}a\(/);
});

test("no part of a secret is left where a line is cut", () => {
  const secrets = secretMask({ API_TOKEN: "sesame-0123456789" });
  for (let length = 170; length < 205; length++) {
    const shown = forDisplay(altered(`${"x".repeat(length)}sesame-0123456789`, "other"), secrets);
    expect(textsOf(shown).join()).not.toContain("ses");
  }
});

const treeOf = (files) =>
  new Map(Object.entries(files).flatMap(([path, text]) => (text ? [[path, fileFromBytes(Buffer.from(text))]] : [])));

const TESTS =
  'test("a", () => {\n  assert(a);\n  assert(b);\n  assert(c);\n});\n\ntest("z", () => {\n  assert(z);\n});\n';
const MANIFEST = '{\n"config": {\n"test": "jest"\n},\n"scripts": {\n"pretest": "tsc",\n"test" : "jest"\n}\n}\n';
const SETTINGS = "[pytest]\nxfail_strict = true\nfilterwarnings = error\n";
const FILES = { "test/a.test.js": TESTS, "package.json": MANIFEST, "pytest.ini": SETTINGS };

test.each([
  ["a changed assertion", "test/a.test.js", `// x\n${TESTS.replace("(b)", "(1)")}`, 4],
  ["a removed assertion", "test/a.test.js", `// x\n// y\n${TESTS.replace("  assert(b);\n", "")}`, 5],
  ["a test removed from the end", "test/a.test.js", TESTS.replace(/\ntest\("z.*/s, ""), 5],
  ["a removed file", "test/a.test.js", null, null],
  ["a changed script", "package.json", MANIFEST.replace(' : "jest"', ' : "\\u0074rue"'), 7],
  ["a removed script", "package.json", `\n\n${MANIFEST.replace('"pretest": "tsc",\n', "")}`, 8],
  ["a removed setting", "pytest.ini", `# x\n${SETTINGS.replace("xfail_strict = true\n", "")}`, 3],
  ["removed settings", "pytest.ini", null, null],
])("the line of %s is in the file as it is now", async (_, path, text, line) => {
  const [before, after] = [FILES, { ...FILES, [path]: text }].map(treeOf);
  const concerns = await findWeakenedTests({ before, after, argv: ["npm", "test"], globs: [], runsTests: true });
  expect(concerns).toMatchObject([{ path, line }]);
});
