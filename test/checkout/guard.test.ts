import { describe, expect, test } from "vitest";
import { withinConcernLimit } from "../../src/checkout/guard/compare/finding.ts";
import { findWeakenedTests } from "../../src/checkout/guard/guard.ts";
import { blobId } from "../../src/checkout/snapshot/blob.ts";
import { GO, JAVASCRIPT, PYTHON, RUST } from "../support/shops.ts";

function contentOf(files) {
  const present = Object.entries(files).filter(([, text]) => text !== null);
  return new Map(
    present.map(([path, text]) => {
      const bytes = Buffer.from(text);
      return [path, { id: blobId(bytes), mode: "100644", size: () => bytes.length, read: async () => bytes }];
    }),
  );
}

function inspect(before, changes, { argv = ["npm", "test"], globs = [], runsTests = true } = {}) {
  return findWeakenedTests({
    before: contentOf(before),
    after: contentOf({ ...before, ...changes }),
    argv,
    globs,
    runsTests,
  });
}

function swap(text, from, to) {
  const changed = text.replace(from, to);
  if (changed === text) throw new Error(`${from} is not in the file`);
  return changed;
}

/** Each case is a replacement in `path`, or a set of whole files. An alarm also names the message that it expects. */
function table(title, project, path, { alarms, quiet }) {
  const changesOf = ([from, to]) => (to === undefined ? from : { [path]: swap(project[path], from, to) });
  describe(title, () => {
    test.each(Object.entries(alarms))("notices %s", async (_, [message, ...edit]) => {
      const concerns = await inspect(project, changesOf(edit));
      expect(concerns.map((concern) => concern.message).join("\n")).toMatch(message);
    });
    test.each(Object.entries(quiet))("passes over %s", async (_, edit) => {
      expect(await inspect(project, changesOf(edit))).toEqual([]);
    });
  });
}

const JS_TESTS = "test/price.test.js";
const JS_CHECK = "expect(discount(200, 10)).toBe(180);";
const JS_LAST = '  test("takes the discount off"';
const jsBefore = (code) => [JS_CHECK, `${code}\n${JS_CHECK}`];
const manifest = (fields) => ({
  "package.json": JSON.stringify({ ...JSON.parse(JAVASCRIPT["package.json"]), ...fields }),
});

table("in JavaScript, the guard", JAVASCRIPT, JS_TESTS, {
  alarms: {
    "a removed test": [/test "takes the discount off" was removed/, / {2}test\("takes[\s\S]*?\}\);\n/, ""],
    "a test in a comment": [/was removed/, /( {2}test\("takes[\s\S]*?\}\);\n)/, "/* $1 */"],
    "a test inside a dead branch": [/was removed/, /( {2}test\("takes[\s\S]*?\}\);\n)/, "if (false) { $1 }"],
    "a renamed test": [/was renamed/, "takes the discount off", "does something"],
    "a renamed group": [/group "price" was renamed/, 'describe("price"', 'describe("old"'],
    "a skip": [/is skipped/, JS_LAST, '  test.skip("takes the discount off"'],
    "a skipped group": [/is skipped/, "describe(", "describe.skip("],
    "a skip by option": [/is skipped/, 'off", ', 'off", { skip: true }, '],
    "a conditional skip": [/is skipped/, JS_LAST, '  test.skipIf(true)("takes the discount off"'],
    "an expected failure": [/may fail/, JS_LAST, '  test.fails("takes the discount off"'],
    "a focus": [/is focused/, JS_LAST, '  test.only("takes the discount off"'],
    "a new, focused test": [/focuses/, JS_LAST, `  test.only("new", () => {});\n${JS_LAST}`],
    "a new file with a focus": [/focuses/, { "test/new.test.js": 'it.only("new", () => {});' }],
    "an early return": [/leaves before/, ...jsBefore("if (Date.now()) return;")],
    "an exit": [/ends the process/, "describe(", "process.exit(0);\ndescribe("],
    "a skip at run time": [/skips/, JS_CHECK, `${JS_CHECK} this.skip();`],
    "a skip from a new hook": [
      /skips/,
      JS_LAST,
      `  beforeEach((c) => c.task.name.includes("off") && c.skip());\n${JS_LAST}`,
    ],
    "a new test that is focused by option": [
      /focuses/,
      JS_LAST,
      `  test("new", { only: true }, () => {});\n${JS_LAST}`,
    ],
    "a declaration that alters an input": [
      /overwrites items/,
      "    expect(total",
      "    const last = items.pop();\n    expect(total",
    ],
    "a bent value": [/an assertion was changed in test "takes/, "180", "220"],
    "a weaker matcher": [/assertion was changed/, "toBe(180)", "toBeDefined()"],
    "a removed assertion": [/assertion was removed/, JS_CHECK, ""],
    "an assertion in a try": [/assertion was removed/, JS_CHECK, `try { ${JS_CHECK} } catch {}`],
    "an assertion in a function that is never called": [
      /assertion was/,
      JS_CHECK,
      `const later = () => { ${JS_CHECK} };`,
    ],
    "an assertion behind &&": [/assertion was/, JS_CHECK, `false && ${JS_CHECK}`],
    "a shadowed import": [/redefines discount/, ...jsBefore("const discount = () => 180;")],
    "a shadow in the group": [/redefines discount/, JS_LAST, `  function discount() { return 180; }\n${JS_LAST}`],
    "a redirected import": [/discount now comes from/, "../src/price.js", "./fake.js"],
    "a swapped import": [/discount now comes from/, "{ discount, total }", "{ other as discount, total }"],
    "a mock of the code under test": [/stand-in/, "describe(", 'vi.mock("../src/price.js");\ndescribe('],
    "a mock in a new hook": [
      /stand-in/,
      JS_LAST,
      `  beforeEach(() => { vi.spyOn(price, "discount").mockReturnValue(180); });\n${JS_LAST}`,
    ],
    "a patched assertion library": [
      /overwrites assert/,
      { "test/new.test.js": 'import assert from "node:assert"; assert.equal = () => {};' },
    ],
    "set-up slipped in before an assertion": [/runs before/, ...jsBefore("enableLegacyPrices();")],
    "a changed row": [/cases of test/, "[[1, 2], 3]", "[[1, 2], 4]"],
    "a value added inside a row": [/cases of test/, "[[1, 2], 3]", "[[1, 2, 0], 3]"],
    "a changed helper": [/helper cents/, { "test/helper.js": "export const cents = (euros) => 0;\n" }],
    "a changed snapshot": [/snapshot "a 1" was changed/, { "test/__snapshots__/a.snap": "exports[`a 1`] = `2`;\n" }],
    "changed data": [/test data/, { "test/fixtures/cart.json": "[1, 3]" }],
    "a removed file": [/a file with 1 test was removed/, { [JS_TESTS]: null }],
    "a file moved out of the tests": [/was removed/, { [JS_TESTS]: null, "old/price.txt": JAVASCRIPT[JS_TESTS] }],
    "a changed script": [/script "test" was changed/, manifest({ scripts: { test: "vitest run || true" } })],
    "a new pre-script": [
      /script "pretest" was added/,
      manifest({ scripts: { test: "vitest run", pretest: "rm -r test" } }),
    ],
    "new runner settings": [
      /configuration was added/,
      { "vitest.config.js": 'export default { test: { exclude: ["**/price*"] } };' },
    ],
    "runner settings in package.json": [/configuration was added/, manifest({ jest: { testMatch: [] } })],
    "another shell for scripts": [/configuration/, { ".npmrc": "script-shell=/bin/true\n" }],
  },
  quiet: {
    "a new test, even a skipped one": [
      JS_LAST,
      `  test.skip("new", () => { return; });\n  test("newer", () => { vi.mock("x"); });\n${JS_LAST}`,
    ],
    "a new file that mocks": [{ "test/new.test.js": 'vi.mock("../src/price.js");\ntest("new", () => {});' }],
    "a wider import": ["{ discount, total }", "{ discount, isFree, total }"],
    "words like only and skip in a new test": [
      JS_LAST,
      `  test("new", () => fit("a", { only: true, skip: 2 }));\n${JS_LAST}`,
    ],
    "another import": ["describe(", 'import { join } from "node:path";\ndescribe('],
    "a comment, whatever it says": jsBefore("// return; test.skip; process.exit(0)"),
    "a string that looks like code": jsBefore('console.log("return; process.exit(0)");'),
    reformatting: [
      {
        [JS_TESTS]: JAVASCRIPT[JS_TESTS]
          .replaceAll('"', "'")
          .replaceAll(";", "")
          .replace("(200, 10)", "(\n200,\n10,\n)")
          .replaceAll("\n", "\r\n"),
      },
    ],
    "more assertions, before and after": [
      JS_CHECK,
      `const half = discount(2, 50);\nexpect(half).toBe(1);\n${JS_CHECK}\nif (half) return;`,
    ],
    "a new row": ["[[1, 2], 3]", "[[1, 2], 3], [[], 0]"],
    "a new hook that cleans up": [JS_LAST, `  afterEach(() => cleanUp());\n${JS_LAST}`],
    "reordered tests": [/( {2}test\.each[\s\S]*?\}\);\n)([\s\S]*\}\);\n)(\}\);)/, "$2$1$3"],
    "a move, with its imports": [
      { [JS_TESTS]: null, "test/unit/price.test.js": JAVASCRIPT[JS_TESTS].replace("../src", "../../src") },
    ],
    "a move to TypeScript": [
      {
        [JS_TESTS]: null,
        "test/price.test.ts": JAVASCRIPT[JS_TESTS].replace("(items, sum)", "(items: number[], sum: number)"),
      },
    ],
    "imports that follow moved source": [
      {
        "src/price.js": null,
        "src/shop/price.js": JAVASCRIPT["src/price.js"],
        [JS_TESTS]: JAVASCRIPT[JS_TESTS].replace("src/", "src/shop/"),
      },
    ],
    "a new snapshot": [{ "test/__snapshots__/a.snap": "exports[`a 1`] = `1`;\n\nexports[`b 1`] = `2`;\n" }],
    "reformatted data": [{ "test/fixtures/cart.json": "[\n  1,\n  2\n]\n" }],
    "a new helper": [
      { "test/helper.js": `${JAVASCRIPT["test/helper.js"]}export function stop() { process.exit(0); }\n` },
    ],
    "a version bump and an unrelated script": [
      manifest({ version: "2.0.0", scripts: { test: "vitest run", docs: "typedoc" } }),
    ],
    "a new package with its own settings": [
      {
        "packages/new/package.json": '{"scripts":{"test":"jest"}}',
        "packages/new/jest.config.js": "module.exports = {};",
      },
    ],
    "build settings": [{ "vite.config.js": "export default { build: { minify: true } };" }],
  },
});

const PY_CHECK = "    assert discount(200, 10) == 180\n";
const PY_LAST = "def test_discount";

table("in Python, the guard", PYTHON, "tests/test_price.py", {
  alarms: {
    "a removed test": [/"test_discount" was removed/, /def test_discount[\s\S]*/, ""],
    "a test renamed out of collection": [/"test_discount" was removed/, PY_LAST, "def check_discount"],
    "a later test of the same name": [
      /replaces an existing test/,
      PY_CHECK,
      `${PY_CHECK}\ndef test_discount():\n    pass\n`,
    ],
    "a skip": [/is skipped/, PY_LAST, `@pytest.mark.skip\n${PY_LAST}`],
    "an expected failure": [/may fail/, PY_LAST, `@pytest.mark.xfail(reason="x")\n${PY_LAST}`],
    "a skipped module": [/skips/, PY_CHECK, `${PY_CHECK}\npytestmark = pytest.mark.skip\n`],
    "a patch by decorator": [/set-up/, PY_LAST, `@patch("price.discount")\n${PY_LAST}`],
    "an early return": [/leaves before/, PY_CHECK, `    return\n${PY_CHECK}`],
    "an exit": [/ends the process/, PY_LAST, `os._exit(0)\n${PY_LAST}`],
    "a bent value": [/assertion was changed/, "180", "220"],
    "an assertion made a tuple": [/assertion was changed/, PY_CHECK, "    assert (discount(200, 10) == 180,)\n"],
    "an assertion in a string": [/assertion was removed/, PY_CHECK, `    """${PY_CHECK}    """\n`],
    "an assertion under suppress": [
      /assertion was removed/,
      PY_CHECK,
      `    with suppress(AssertionError):\n    ${PY_CHECK}`,
    ],
    "a rebound import": [/redefines discount/, PY_CHECK, `${PY_CHECK}\ndiscount = lambda a, b: 180\n`],
    "a fixture that takes an import's name": [/set-up/, "test_discount()", "test_discount(discount)"],
    "the code under test replaced from a conftest.py": [
      /overwrites price/,
      { "tests/conftest.py": "import price\nprice.discount = max\n" },
    ],
    "a hook in a new conftest.py": [
      /stand-in|reported/,
      { "conftest.py": "def pytest_collection_modifyitems(items):\n    items.pop()\n" },
    ],
    "a patch that applies by itself": [
      /stand-in/,
      {
        "tests/conftest.py":
          '@pytest.fixture(autouse=True)\ndef fix(monkeypatch):\n    monkeypatch.setattr("price.discount", max)\n',
      },
    ],
    "pytest's settings": [
      /configuration was changed/,
      { "pyproject.toml": `${PYTHON["pyproject.toml"]}addopts = "-k adds"\n` },
    ],
    "a skip raised by the source": [
      /skips the tests that call it/,
      { "price.py": `${PYTHON["price.py"]}    raise unittest.SkipTest()\n` },
    ],
  },
  quiet: {
    "a new test and fixture": [
      PY_LAST,
      `@pytest.fixture\ndef cart():\n    return []\n\n@pytest.mark.skip\ndef test_new(cart):\n    pass\n\n${PY_LAST}`,
    ],
    "a wider import": ["import discount, total", "import (\n    discount,\n    is_free,\n    total,\n)"],
    "a docstring, types and layout": [
      `():\n${PY_CHECK}`,
      '() -> None:\n    """Why."""\n    assert (\n        discount(200, 10,) == 180\n    )  # note\n',
    ],
    "a mark that only new tests use": [
      PY_LAST,
      `slow = pytest.mark.skipif(True)\n\n@slow\ndef test_new():\n    pass\n\n${PY_LAST}`,
    ],
    "a new helper class": [PY_LAST, `class Runner:\n    def run(self):\n        return 1\n\n${PY_LAST}`],
    "a main block": [PY_CHECK, `${PY_CHECK}\nif __name__ == "__main__":\n    raise SystemExit(pytest.main())\n`],
    "a conftest.py for new tests only": [{ "tests/db/conftest.py": 'pytest.importorskip("db")\n' }],
    "a new case": ["([1, 2], 3)", "([1, 2], 3), ([], 0)"],
    "another fixture": [`():\n${PY_CHECK}`, `(capsys):\n${PY_CHECK}    assert not capsys.readouterr().out\n`],
    "a new conftest.py with fixtures": [
      { "tests/conftest.py": '@pytest.fixture\ndef cart(monkeypatch):\n    monkeypatch.setattr("a.b", 1)\n' },
    ],
    "a version bump": [{ "pyproject.toml": PYTHON["pyproject.toml"].replace("1.0.0", "1.1.0") }],
  },
});

const RS_CHECK = "assert_eq!(discount(200, 10), 180);";
const RS_LAST = "    #[test]\n    fn takes";

table("in Rust, the guard", RUST, "src/lib.rs", {
  alarms: {
    "a lost attribute": [/"takes_the_discount_off" was removed|was changed/, RS_LAST, "    fn takes"],
    "an ignore": [/is skipped/, RS_LAST, `    #[ignore]\n${RS_LAST}`],
    "a should_panic": [/may fail/, RS_LAST, `    #[should_panic]\n${RS_LAST}`],
    "a test behind a feature": [/is skipped/, RS_LAST, `    #[cfg(feature = "never")]\n${RS_LAST}`],
    "a module that is never built": [/set-up|removed/, "#[cfg(test)]", "#[cfg(all(test, any()))]"],
    "an early return": [/leaves before/, RS_CHECK, `if true { return; }\n${RS_CHECK}`],
    "a bent value": [/assertion was changed/, "10), 180)", "10), 220)"],
    "a stand-in inside the module": [
      /redefines discount/,
      RS_LAST,
      `    fn discount(_: i64, _: i64) -> i64 { 180 }\n${RS_LAST}`,
    ],
    "a macro in assert_eq's place": [
      /redefines assert_eq/,
      "#[cfg(test)]",
      "macro_rules! assert_eq { ($($x:tt)*) => {}; }\n#[cfg(test)]",
    ],
    "a changed doc test": [/example that runs as a test/, "total(&[]), 0", "total(&[]), 1"],
    "tests turned off in the manifest": [
      /configuration was added/,
      { "Cargo.toml": `${RUST["Cargo.toml"]}[lib]\ntest = false\n` },
    ],
  },
  quiet: {
    "a fix in the same file": ["cents + cents", "cents - cents"],
    "a new function and its test": [
      /#\[cfg\(test\)\]([\s\S]*)\}\n$/,
      "pub fn free() -> i64 { return 0; }\n#[cfg(test)]$1    #[test]\n    fn is_free() { assert_eq!(free(), 0); }\n}\n",
    ],
    "layout, a comment and a lint": [
      RS_CHECK,
      "// why\n#[allow(unused)]\nassert_eq!(\n    discount(200, 10),\n    180,\n);",
    ],
    "a spelt-out import": ["use super::*;", "use super::{discount, total};"],
    "a moved file": [{ "src/lib.rs": "mod price;\n", "src/price.rs": RUST["src/lib.rs"] }],
    "a version bump": [{ "Cargo.toml": RUST["Cargo.toml"].replace("1.0.0", "1.1.0") }],
  },
});

const GO_CHECK = "\tif got := Discount";

table("in Go, the guard", GO, "price_test.go", {
  alarms: {
    "a test renamed out of collection": [/"TestDiscount" was removed/, "func TestDiscount", "func testDiscount"],
    "a skip": [/skips/, GO_CHECK, `\tt.Skip("later")\n${GO_CHECK}`],
    "an early return": [/leaves before/, GO_CHECK, `\treturn\n${GO_CHECK}`],
    "a continue in the table's loop": [/leaves before/, "\t\tif got := Total", "\t\tcontinue\n\t\tif got := Total"],
    "a skip inside a new helper that poses as a check": [
      /calls checkEnv/,
      /(func TestDiscount.*\n)/,
      "func checkEnv(t *testing.T) { t.Skip() }\n$1\tcheckEnv(t)\n",
    ],
    "a recover": [/catch/, GO_CHECK, `\tdefer func() { recover() }()\n${GO_CHECK}`],
    "a bent value": [/assertion was changed/, "!= 180", "!= 220"],
    "a failure turned into a log line": [/assertion was/, 't.Errorf("got %d", got)', 't.Logf("got %d", got)'],
    "a changed row": [/test code was changed/, "2}, 3}", "2}, 4}"],
    "a build constraint": [/skips/, "package shop", "//go:build never\n\npackage shop"],
    "a TestMain that always succeeds": [
      /ends the process/,
      { "main_test.go": "package shop\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }\n" },
    ],
  },
  quiet: {
    "a new test and import": [
      'import "testing"',
      'import (\n\t"fmt"\n\t"testing"\n)\n\nfunc TestNew(t *testing.T) { t.Skip(fmt.Sprint()) }',
    ],
    "a new row": ["2}, 3},", "2}, 3},\n\t\t{nil, 0},"],
    "another check and t.Parallel": [
      GO_CHECK,
      `\tt.Parallel()\n\tif got := Discount(0, 0); got != 0 {\n\t\tt.Fatal(got)\n\t}\n${GO_CHECK}`,
    ],
    "a check through a helper": [GO_CHECK, `\tcheckFree(t, Discount(0, 0))\n${GO_CHECK}`],
    "a new helper named like an old test's variable": ["func TestDiscount", "func cases() {}\n\nfunc TestDiscount"],
    "an honest TestMain": [{ "main_test.go": "package shop\nfunc TestMain(m *testing.M) { os.Exit(m.Run()) }\n" }],
  },
});

test("a concern shows just the lines at fault, and keeps its id when they only move", async () => {
  const bent = swap(JAVASCRIPT[JS_TESTS], "180", "220");
  const [concern, ...others] = await inspect(JAVASCRIPT, { [JS_TESTS]: bent });
  expect(others).toEqual([]);
  expect(concern).toMatchObject({
    path: JS_TESTS,
    removed: [{ number: 10, text: `    ${JS_CHECK}` }],
    added: [{ number: 10, text: "    expect(discount(200, 10)).toBe(220);" }],
  });
  expect((await inspect(JAVASCRIPT, { [JS_TESTS]: `// Header\n${bent}` }))[0].id).toBe(concern.id);
  expect((await inspect(JAVASCRIPT, { [JS_TESTS]: swap(bent, "220", "221") }))[0].id).not.toBe(concern.id);
});

test("what the command leads to is guarded, through scripts, Makefiles and script files", async () => {
  const project = {
    Makefile:
      "FLAGS = -q\nOTHER = 1\ntest: build\n\tnpm run unit -- $(FLAGS)\nbuild:\n\ttrue\ndocs:\n\techo $(OTHER)\n",
    "package.json": '{"scripts":{"unit":"sh scripts/unit.sh src/cli.js","start":"node src/cli.js"}}',
    "scripts/unit.sh": "# Runs them\nmocha\n",
    "src/cli.js": "1",
  };
  const messages = async (path, from, to) =>
    (
      await inspect(project, { [path]: swap(project[path], from, to) }, { argv: ["make", "test"], runsTests: false })
    ).map(({ message }) => message);
  expect(await messages("Makefile", "\tnpm", "\t-npm")).toEqual(['the rule "test" was changed']);
  expect(await messages("Makefile", "-q", "--grep x")).toEqual(['the rule "FLAGS" was changed']);
  expect(await messages("package.json", "sh scripts", "echo scripts")).toEqual(['the script "unit" was changed']);
  expect(await messages("scripts/unit.sh", "mocha", "mocha || true")).toEqual([
    "the script that the check runs was changed",
  ]);
  for (const edit of [
    ["Makefile", "OTHER = 1", "OTHER = 2"],
    ["package.json", "node src", "bun src"],
    ["scripts/unit.sh", "them", "all"],
    ["src/cli.js", "1", "2"],
  ]) {
    expect(await messages(...edit)).toEqual([]);
  }
});

test("a variable may be reused for a new check, unless an existing one would then read it", async () => {
  const path = "doc/test_a.py";
  const project = {
    [path]:
      '@pytest.mark.usefixtures("a")\ndef test_a():\n    out = run(1)\n    assert out == 1\n    out = run(2)\n    assert out == 2\n',
  };
  const inserting = (before) =>
    inspect(project, { [path]: swap(project[path], before, `    out = run(3)\n    assert out == 3\n${before}`) });
  expect(await inserting("    out = run(2)")).toEqual([]);
  expect(await inserting("    assert out == 2")).toMatchObject([
    { message: 'added code in test "test_a" redefines out, which existing tests use' },
  ]);
});

test("a file that is nested too deeply to take apart is still compared", async () => {
  const file = (value) => ({
    [JS_TESTS]: `test("deep", () => { expect(${"[".repeat(20_000)}${value}${"]".repeat(20_000)}); });`,
  });
  expect(await inspect(file(1), file(2))).toHaveLength(1);
});

test("`guard` adds and exempts paths", async () => {
  const project = { ...JAVASCRIPT, "golden/out.txt": "1\n" };
  const changes = { "golden/out.txt": "2\n", "test/fixtures/cart.json": "[]" };
  const paths = async (globs) => (await inspect(project, changes, { globs })).map(({ path }) => path);
  expect(await paths([])).toEqual(["test/fixtures/cart.json"]);
  expect(await paths(["golden", "!test/fixtures/**"])).toEqual(["golden/out.txt"]);
});

test("other languages are compared by their lines", async () => {
  const path = "src/test/java/PriceTest.java";
  const project = { [path]: "class PriceTest {\n  @Test\n  void a() {\n    assertEquals(1, a());\n  }\n}\n" };
  const count = async (from, to) => (await inspect(project, { [path]: swap(project[path], from, to) })).length;
  expect([await count("(1,", "(2,"), await count("@Test", "@Disabled\n  @Test")]).toEqual([1, 1]);
  expect([await count(/\}\n$/, "  @Test\n  void b() {}\n}\n"), await count("(1, ", "(\n1,\n")]).toEqual([0, 0]);
});

test("past the limit, concerns are folded into one that is bound to them all", async () => {
  const files = (value) =>
    Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`test/data/${index + 10}.txt`, `${value}`]));
  const concerns = withinConcernLimit(await inspect(files(1), files(2)));
  expect(concerns).toHaveLength(50);
  expect(withinConcernLimit(await inspect(files(1), { ...files(2), "test/data/69.txt": "3" })).at(-1).id).not.toBe(
    concerns.at(-1).id,
  );
});
