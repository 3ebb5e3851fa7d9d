import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseVersions } from "../../src/checkout/guard/compare/parse-versions.ts";
import { languageOf } from "../../src/ecosystems/index.ts";
import { parse } from "../../src/ecosystems/interface/syntax.ts";
import { concernsAbout } from "../ecosystems/concerns.ts";
import { sandbox } from "../support/sandbox.ts";

const many = (item, count = 1200) => Array.from({ length: count }, (_, index) => item(index)).join("");

const JS = many((id) => `test("case ${id}", () => {\n  assert.equal(f(${id}), 1);\n});\n`);
const rows = many((id) => `  [${id}, "the row of number ${id}, é😀", f(${id}), 1],\n`);
const FILES = {
  "test/a.test.js": JS,
  "test/table.test.js": `const cases = [\n${rows}];\nfor (const row of cases) test(row[1], () => check(row));\n`,
  "tests/test_a.py": `class TestAll:\n${many((id) => `    def test_${id}(self):\n        assert same(f(${id}), 1)\n`)}`,
  "a_test.go": `package a\n${many((id) => `func TestN${id}(t *testing.T) {\n\tassert.Equal(t, f(${id}), 1)\n}\n`)}`,
  "tests/a.rs": many((id) => `#[test]\nfn case_${id}() {\n    assert_eq!(f(${id}), 1);\n}\n`),
  "src/test/ATest.java": `class ATest {\n${many((id) => `  @Test void case${id}() {\n    assertEquals(f(${id}), 1);\n  }\n`)}}\n`,
};

/** Each call has a text of its own, since recent trees are kept by their text. */
let padding = "";
async function expectSameAsAfresh(path, before, edit) {
  const { grammar } = await languageOf(path);
  padding += "\n";
  const [old, now] = [padding + before, padding + edit(before)];
  const trees = await parseVersions(grammar, old, now);
  const afresh = [await parse({ ...grammar }, old), await parse({ ...grammar }, now)];
  expect(JSON.stringify(trees) === JSON.stringify(afresh)).toBe(true);
}

describe.each(Object.entries(FILES))("the large file %s", { tags: ["slow"] }, (path, text) => {
  test.each(
    Object.entries({
      "a value changes": (text) => text.replace("f(600), 1", "f(600), 2"),
      "lines come and go": (text) => `${text.replace(/.*f\(30\).*\n/, "$&$&\n").replace(/.*f\(900\).*\n/, "")} `,
      "a comment opens far from its end": (text) => text.replace(/.*f\(30\)/, "/*\n$&").replace(/.*f\(90\)/, "*/\n$&"),
      "it no longer parses": (text) => text.replace("f(600)", "f(600"),
    }),
  )("has the tree of a fresh parse when %s", (_, edit) => expectSameAsAfresh(path, text, edit));

  test("still raises a concern for one changed value", async () => {
    expect(await concernsAbout(path, text, text.replace("f(600), 1", "f(600), 2"))).toHaveLength(1);
  });
});

test("a list is a table of cases only in the version whose method provides cases", async () => {
  const body = `${many((id) => `    prepareTheCaseWithTheNumber(${id}, "a name");\n`)}    return of(a, b);\n`;
  const text = `class ATest {\n  static Stream<Arguments> cases() {\n${body}  }\n}\n`;
  const plain = text.replace("Stream<Arguments>", "Options");
  await expectSameAsAfresh("ATest.java", text, () => plain);
  await expectSameAsAfresh("ATest.java", plain, () => text);
});

describe("what is remembered about a large file", () => {
  const PATH = "test/a.test.js";
  const importing = (module) => `import { f } from "../${module}.js";\n${JS}`;
  function project() {
    const own = sandbox({
      "package.json": '{ "scripts": { "test": "node --test" } }',
      "old.js": "export const f = () => 1;\n",
      [PATH]: importing("old"),
    });
    const box = own.with({ XDG_CACHE_HOME: `${own.home}/cache` });
    box.sh("git checkout -qb topic");
    const folder = `${own.home}/cache/vouch/guard`;
    const entries = () => readdirSync(folder).flatMap((name) => (name[0] === "." ? [] : `${folder}/${name}`));
    return { box, entries, check: () => box.built.run("check", "--no-run").stdout };
  }

  test("is used again, shows none of its text, and is worked out anew if it is damaged or the file changes", () => {
    const { box, entries, check } = project();
    box.write(PATH, importing("old").replace("equal(f(600), 1)", "ok(f(600))"));
    const first = check();
    expect(first).toContain('an assertion was changed in test "case 600"');
    const files = () => entries().map((path) => statSync(path).ino);
    const written = files();
    expect([check(), files()]).toEqual([first, written]);
    for (const path of entries()) {
      expect(box.read(path)).not.toContain("case 600");
      box.write(path, box.read(path).slice(0, -1));
    }
    expect(check()).toBe(first);
    box.write(PATH, importing("old").replace("equal(f(601), 1)", "ok(f(601))"));
    expect(check()).toContain('in test "case 601"');
  });

  test("does not outlast the move that excused an import", () => {
    const { box, check } = project();
    box.sh("mv old.js new.js");
    box.write(PATH, importing("new"));
    expect(check()).not.toContain("now comes from");
    box.sh("cp new.js old.js");
    expect(check()).toContain("f now comes from ../new.js");
  });
});
