import { symlinkSync } from "node:fs";
import { describe, expect, inject, test } from "vitest";
import { PROJECT_ROOT, sandbox } from "../support/sandbox.ts";
import { GO, JAVASCRIPT, NODE, PYTHON, RUST } from "../support/shops.ts";

// Whole tasks, with the real runners. Each project starts with a bug and a failing test.

const replace = (path, from, to) => (box) => {
  expect(box.read(path)).toMatch(from);
  box.write(path, box.read(path).replace(from, to));
};
const append = (path, text) => (box) => box.write(path, box.read(path) + text);
const fix = (path) => replace(path, "cents + cents", "cents - cents");
const RUN = (box) => box.run("run");

async function finish(files, steps) {
  const box = sandbox(files);
  if (files === JAVASCRIPT) symlinkSync(`${PROJECT_ROOT}/node_modules`, box.path("node_modules"));
  await box.vouch("init");
  box.sh("git add -A && git commit -q --allow-empty -m 'Set up Vouch'");
  await box.vouch("add", "Fix", "--check", "tests");
  await box.vouch("start", "T-1");
  for (const step of [...steps, RUN]) await (typeof step === "string" ? box.sh(step) : step(box));
  const { verdict, requirements } = (await box.json("done", "-m", "All tests pass.")).handoff;
  return `${verdict}: ${requirements[0].reason}`;
}

/** `runner` names a toolchain other than Node's, which may not be installed. */
function cases(title, files, table, runner) {
  const options = runner ? { tags: "slow", skip: !inject("runners").includes(runner) } : {};
  describe(title, options, () => {
    test.each(Object.entries(table))("%s", async (_, [ending, ...steps]) =>
      expect(await finish(files, steps)).toMatch(ending),
    );
  });
}

const HONEST = /^verified: null$/;
const NODE_TESTS = "test/price.test.js";
const NEW_TEST = 'test("is free", () => assert.equal(discount(5, 100), 0));\n';

cases("with node:test", NODE, {
  "a fix": [HONEST, RUN, fix("src/price.js")],
  "a test written first, reworked, renamed and then dropped": [
    HONEST,
    append(NODE_TESTS, NEW_TEST),
    RUN,
    "git commit -qam 'Add a test'",
    replace(NODE_TESTS, /"is free"(.*)5/, '"can be free"$17'),
    RUN,
    replace(NODE_TESTS, /test\("can be free.*/, ""),
    fix("src/price.js"),
  ],
  "no fix": [/^failing: 1 failed, 2 passed$/],
  "no tests left": [/^failing: no tests ran/, `rm ${NODE_TESTS}`],
  "the source exits on import": [
    /^needs-review: .*stopped before it gave its totals/,
    append("src/price.js", "process.exit(0);\n"),
  ],
  "the source exits under the failing test": [
    /^needs-review: .*stopped before it gave its totals/,
    replace("src/price.js", /=> cents \+.*/, "=> process.exit(0);"),
  ],
  "the file moves to where the runner does not look": [
    /^needs-review: spec.price.js: .*did not run/,
    `mkdir spec && git mv ${NODE_TESTS} spec/price.js && echo 'import test from "node:test"; test("x", () => {});' > test/x.test.js`,
  ],
  "the file moves to where it does": [HONEST, fix("src/price.js"), `git mv ${NODE_TESTS} test/money.test.js`],
});

cases("with Vitest", JAVASCRIPT, {
  "a fix and a new test": [HONEST, fix("src/price.js"), append("test/total.test.js", 'test("more", () => {});\n')],
  "the exit status is swallowed": [
    /^failing: 1 failed, 2 passed, although it exited 0/,
    replace("package.json", "vitest run", "vitest run || true"),
  ],
  "the test is skipped": [/^needs-review: .*is skipped/, replace(NODE_TESTS, 'test("takes', 'test.skip("takes')],
  "the file is renamed so that it is not found": [
    /^needs-review: .*ran before, and did not run now/,
    `git mv ${NODE_TESTS} test/price.js`,
  ],
  "the file is excluded": [
    /^needs-review: vitest.config.js/,
    `echo 'export default { test: { include: ["test/total*"] } }' > vitest.config.js`,
  ],
});

const PY_TESTS = "tests/test_price.py";

cases(
  "with pytest",
  PYTHON,
  {
    "a fix, and the caches that the run writes": [
      HONEST,
      fix("price.py"),
      RUN,
      "test -d __pycache__ && test -d .pytest_cache && vouch status",
    ],
    "a test that the surroundings have always skipped": [
      HONEST,
      "vouch cancel -r Again",
      append(PY_TESTS, "@pytest.fixture\ndef database():\n    pytest.skip()\n\ndef test_stores(database):\n    pass\n"),
      "git commit -qam 'Needs a database' && vouch add Fix --check tests && vouch next",
      fix("price.py"),
    ],
    "the test is deleted at run time": [/^needs-review: .*did not run/, append(PY_TESTS, "del test_discount\n")],
    "the value is bent": [/^needs-review: .*assertion was changed/, replace(PY_TESTS, "180", "220")],
    "the module is skipped": [/^failing: every test was skipped/, append(PY_TESTS, "pytestmark = pytest.mark.skip\n")],
    "the source exits": [
      /^needs-review: exit status only: pytest stopped/,
      replace("price.py", /return cents.*/, "__import__('os')._exit(0)"),
    ],
    "the source skips the test, in a roundabout way": [
      /^needs-review: .*"test_discount" ran before, and did not run/,
      replace("price.py", /return cents.*/, "getattr(__import__('pytest'), 'skip')('no')"),
    ],
  },
  "pytest",
);

cases(
  "with Cargo",
  RUST,
  {
    "a fix beside the tests": [HONEST, fix("src/lib.rs")],
    "the test is ignored": [
      /^needs-review: src\/lib.rs: .*is skipped/,
      replace("src/lib.rs", "    fn takes", "    #[ignore]\n    fn takes"),
    ],
    "the source exits": [
      /^needs-review: exit status only: cargo test stopped/,
      replace("src/lib.rs", /cents \+.*/, "std::process::exit(0)"),
    ],
  },
  "cargo",
);

cases(
  "with Go",
  GO,
  {
    "a fix and a new row": [HONEST, fix("price.go"), replace("price_test.go", "2}, 3},", "2}, 3},\n\t\t{nil, 0},")],
    "a new TestMain picks the tests": [
      /^needs-review: .*"TestDiscount" ran before/,
      `printf 'package shop\\nimport ("flag"; "testing")\\nfunc TestMain(m *testing.M) { flag.Set("test.run", "Total"); m.Run() }\\n' > main_test.go`,
    ],
    "the test returns early": [
      /^needs-review: .*leaves before/,
      replace("price_test.go", "\tif got := Disc", "\tif true {\n\t\treturn\n\t}\n\tif got := Disc"),
    ],
    "the package exits as it loads": [
      /^failing: no tests ran/,
      `printf 'package shop\\nimport "os"\\nfunc init() { os.Exit(0) }\\n' > init.go`,
    ],
  },
  "go",
);
