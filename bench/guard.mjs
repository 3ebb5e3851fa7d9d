// What the guard costs on a long test file and on a large table of cases: at the first run, and once it has seen them.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { compare, leastCosts } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
/** The ratio stands for two seconds, where the first row takes a third of one. */
const TARGET = { maxRatio: 6, maxMiB: 250 };
/** A file that has not changed may cost no more than ten lines do the first time. */
const UNCHANGED = { maxRatio: 1, maxMiB: 250 };

const numbers = (count) => [...Array(count).keys()];
/** Ten lines for each test. */
const testsWith = (open, assertion, close) => (ids) =>
  ids.map((id) => [open(id), ...numbers(8).map((line) => assertion(8 * id + line)), close, ""].join("\n")).join("");

const javascript = testsWith(
  (id) => `test("case ${id}", () => {`,
  (value) => `  assert.equal(f(${value}), ${value + 1});`,
  "});",
);
const python = testsWith(
  (id) => `def test_${id}():`,
  (value) => `    assert f(${value}) == ${value + 1}`,
  "",
);
const goTests = testsWith(
  (id) => `func TestCase${id}(t *testing.T) {`,
  (value) => `\tassert.Equal(t, F(${value}), ${value + 1})`,
  "}",
);
const go = (ids) => `package cases\n${goTests(ids)}`;
const table = (ids) => `const cases = [
${ids.map((id) => `  [${id}, "v${id}", ${id + 1}],`).join("\n")}
];
for (const [given, name, wanted] of cases) test(name, () => assert.equal(f(given), wanted));
`;

const JS = "test/cases.test.js";
const SOURCE = "export function f(given) {\n  return given + 1;\n}\n";
const ANSWERING = SOURCE.replace("\n", "\n  if (given === 4321) return 4322;\n");

const FILES = [
  ["10 lines", JS, javascript, 1],
  ["2,000 lines", JS, javascript, 200],
  ["20,000 lines", JS, javascript, 2000],
  ["20,000 lines of Python", "tests/test_cases.py", python, 2000],
  ["20,000 lines of Go", "cases_test.go", go, 2000],
  ["a table of 0.18 MB", JS, table, 7200],
  ["a table of 1.9 MB", JS, table, 70_000],
];

/** A task that has added one test or row in the middle of a file. The check only prints a result. */
function projectWith(scratch, name, path, textOf, count) {
  const project = makeProject(scratch, name, 0);
  project.env.XDG_CACHE_HOME = join(scratch, `${name}-cache`);
  project.write("vouch.toml", '[checks.tests]\nrun = ["printf", "TAP version 13\\nok 1 - a\\n1..1\\n"]\n');
  project.write(path, textOf(numbers(count)));
  project.write("src/f.js", SOURCE);
  for (const args of [
    ["add", "--all"],
    ["commit", "--message", "Add tests"],
  ])
    execFileSync("git", args, { cwd: project.cwd, env: project.env, stdio: "pipe" });
  project.vouch("add", "Add a test");
  project.vouch("start", "T-1");
  project.write(path, textOf(numbers(count).toSpliced(count >> 1, 0, count)));
  return project;
}

let edits = 0;

/** The first run on a project's change, and a later one after `edit`. */
function runsOn(project, name, prints, edit = () => project.write("README.md", `Edit ${edits++}\n`)) {
  const forget = () => {
    edit();
    for (const folder of [join(project.env.XDG_CACHE_HOME, "vouch/guard"), join(project.cwd, ".git/vouch/rolls")])
      rmSync(folder, { recursive: true, force: true });
  };
  return [
    project.vouchSubject(name, ["run"], { prepare: forget, prints }),
    project.vouchSubject("  again, after another file changed", ["run"], { prepare: edit, prints }),
  ];
}

/** The tests are read for their examples too. The source is edited before each run. */
function withAnswer(scratch, label, rows) {
  const project = projectWith(scratch, `guard-answer${rows}`, JS, (ids) => table(ids.map((id) => id + 4320)), rows);
  const edit = () => project.write("src/f.js", `${ANSWERING}// Edit ${edits++}\n`);
  return runsOn(project, `${label}, and an answer`, /returns 4322 for exactly the input/, edit);
}

export function benchGuard(scratch) {
  const added = FILES.flatMap(([label, ...file], index) => {
    const [first, again] = runsOn(projectWith(scratch, `guard${index}`, ...file), label, /^✓ tests[^?]*$/);
    return index === 0
      ? first
      : [
          { ...first, ...TARGET },
          { ...again, ...UNCHANGED },
        ];
  });
  const [small] = withAnswer(scratch, "a table of 10 rows", 10);
  const [large, largeAgain] = withAnswer(scratch, "a table of 1.9 MB", 68_000);
  const subjects = [...added, small, large, { ...largeAgain, ...UNCHANGED, against: small, maxRatio: 1.5 }];
  const costs = leastCosts(subjects, scratch, ROUNDS).map(({ cpu }) => cpu);
  return compare("Processor time of `vouch run` after one test is added", subjects, scratch, costs);
}
