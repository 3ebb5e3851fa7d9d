import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fileFromBytes } from "../../src/checkout/content/content.ts";
import { parseVersions } from "../../src/checkout/guard/compare/parse-versions.ts";
import { parseShortened } from "../../src/checkout/guard/compare/shortened.ts";
import { declaredNamesIn } from "../../src/checkout/guard/declared-tests.ts";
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

describe("a large table of plain data", () => {
  const NAME = "a name that makes the table a large one";
  const table = (open, close) => many((id) => `  ${open}${id}, "${NAME}", ${id + 1}${close},\n`);
  const [PATH, ROWS] = ["test/table.test.js", table("[", "]")];
  const loopOver = (name) =>
    `for (const [given, name, wanted] of ${name}) test(name, () => assert.equal(f(given), wanted));\n`;
  const TABLES = {
    [PATH]: `const cases = [\n${ROWS}];\n${loopOver("cases")}`,
    "tests/test_table.py": `CASES = [\n${table("(", ")")}]\n@pytest.mark.parametrize("a,b,c", CASES)\ndef test_all(a, b, c):\n    assert f(a) == c\n`,
    "table_test.go": `package a\nvar cases = []Case{\n${table("{", "}")}}\nfunc TestAll(t *testing.T) {\n\tfor _, c := range cases {\n\t\tassert.Equal(t, f(c.a), c.c)\n\t}\n}\n`,
  };
  const ROW = /.*\b600, ".*\n/;
  const withNewRow = (text) => text.replace(ROW, (row) => row + row.replace("600", "9000"));
  const shortened = async (path, before, after) => parseShortened(await languageOf(path), before, after);

  test.each(Object.entries(TABLES))("may gain a row, and is not parsed whole for that: %s", async (path, text) => {
    const trees = await shortened(path, text, withNewRow(text));
    expect(trees.map(({ form }) => form.length < 2000)).toEqual([true, true]);
    expect(trees.map(({ lastLine }) => lastLine)).toEqual(
      [text, withNewRow(text)].map((one) => one.split("\n").length - 1),
    );
    expect(await concernsAbout(path, text, withNewRow(text))).toEqual([]);
  });

  test.each(Object.entries(TABLES))("may not lose or change one: %s", async (path, text) => {
    expect(await concernsAbout(path, text, text.replace(ROW, ""))).toHaveLength(1);
    expect(await concernsAbout(path, text, text.replace('", 601', '", 602'))).toHaveLength(1);
  });

  test("may lose a row that it has twice", async () => {
    const twice = TABLES[PATH].replace("];", `${ROW.exec(ROWS)[0]}];`);
    expect(await concernsAbout(PATH, twice, TABLES[PATH])).toEqual([]);
  });

  test("may not have its rows put out of use, although their lines stay", async () => {
    const text = TABLES[PATH];
    const between = (open, close) => text.replace(/.*\[2, /, `${open}\n$&`).replace(/.*\[1198, /, `${close}\n$&`);
    expect(await concernsAbout(PATH, text, between("/*", "*/"))).toHaveLength(1);
    expect(await concernsAbout(PATH, text, between("`", "`,"))).toHaveLength(1);
    const first = (row) => ROWS.split("\n")[row];
    const unused = text.replace("const cases = [", `const cases = [${first(0)}];\nconst unused = [`);
    expect(await concernsAbout(PATH, text, unused)).toHaveLength(1);
  });

  test("may not gain the key of a row that was left out", async () => {
    const pairs = many((id) => `  [${id}, "${NAME}"],\n`);
    const text = `const cases = new Map([\n${pairs}]);\n${loopOver("cases")}`;
    const withKey = (key) => text.replace("new Map([\n", `$&  [${key}, "other"],\n`);
    expect(await concernsAbout(PATH, text, withKey(9000))).toEqual([]);
    expect(await concernsAbout(PATH, text, withKey(600))).toHaveLength(1);
  });

  test("keeps a name that only one row has", async () => {
    const text = TABLES[PATH].replace('", 601', '", special');
    const [old] = await shortened(PATH, text, withNewRow(text));
    expect(old.code).toContain("special");
  });

  test.each(Object.entries({ calls: ["f(", ")"], functions: ["[() => ", "]"], templates: ["[`a`, ", "]"] }))(
    "is parsed whole if its rows have %s",
    async (_, [open, close]) => {
      const text = `const cases = [\n${table(open, close)}];\n`;
      expect(await shortened(PATH, text, withNewRow(text))).toBeUndefined();
    },
  );

  test("does not hide the tests around it", async () => {
    const text = `test("first", () => {});\nconst cases = [\n${ROWS}];\ntest("last", () => {});\n`;
    const content = new Map([[PATH, fileFromBytes(Buffer.from(text))]]);
    expect(await declaredNamesIn(content, PATH)).toEqual({ names: ["first", "last"], computesTests: false });
  });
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

  test("serves for each new answer in the source, with the tests unchanged", () => {
    const { box, entries, check } = project();
    const answering = (id) =>
      box.write("old.js", `export function f(n) {\n  if (n === ${id}) return 1;\n  return 0;\n}\n`);
    answering(1187);
    expect(check()).toContain('exactly the input of "case 1187"');
    const files = () => entries().map((path) => statSync(path).ino);
    const written = files();
    answering(1193);
    expect(check()).toContain('exactly the input of "case 1193"');
    expect(files()).toEqual(written);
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
