// What `vouch run` adds to a suite of ten seconds.
import { compare, leastCosts, median, sampleInTurns } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const [FILES, TESTS, SECONDS] = [10, 20, 10];
const TARGET = 1.1;

const body = `() => new Promise((done) => setTimeout(done, ${(1000 * SECONDS) / (FILES * TESTS)}))`;
const declared = Array.from({ length: TESTS }, (_, index) => `test("case ${index}", ${body});`).join("\n");
const computed = `for (let index = 0; index < ${TESTS}; index++) test(\`case \${index}\`, ${body});`;

/** A task that has changed one source file, among 2,000. */
function projectWith(scratch, name, tests) {
  const project = makeProject(scratch, name, 2000);
  project.write("vouch.toml", '[checks.tests]\nrun = "node --test --test-concurrency=1"\n');
  for (let file = 0; file < FILES; file++)
    project.write(`test/part${file}.test.js`, `const test = require("node:test");\n${tests}\n`);
  project.vouch("add", "Change the price");
  project.vouch("start", "T-1");
  return project;
}

const COVERAGE_TARGET = 1.25;
const PAIRS = Number(process.env.BENCH_ROUNDS ?? 8);

/** Its loop is hot, and has a line that never runs. That is the dearest case for coverage. */
const HASHING = `exports.hash = (rounds) => {
  let hash = 1;
  for (let round = 0; round < rounds; round++) {
    hash = (Math.imul(hash, 31) + round) | 0;
    if (rounds < 0) {
      return 0;
    }
  }
  return hash;
};
`;

function benchCoverage(scratch) {
  const project = projectWith(scratch, "busy", 'test("hashes", () => void require("../hash.js").hash(6e8));');
  project.write("hash.js", HASHING);
  const subjects = [
    project.subject("node --test", [process.execPath, "--test", "--test-concurrency=1"]),
    project.vouchSubject("vouch run, with coverage", ["run", "--force"], {
      prints: /✓ tests +10 passed/,
      maxRatio: COVERAGE_TARGET,
    }),
  ].map((subject) => ({ ...subject, skipsMemory: true }));
  const costs = leastCosts(subjects, scratch, PAIRS);
  const isMet = (title, kind) =>
    compare(
      `A suite that keeps the processor busy in changed code: ${title}`,
      subjects,
      scratch,
      costs.map((cost) => cost[kind]),
    );
  return [isMet("least wall time", "wall"), isMet("least processor time", "cpu")].every(Boolean);
}

function timed(title, subjects, scratch) {
  const medians = sampleInTurns(subjects, { warmUps: 0, rounds: 3 }).map(median);
  const withoutMemory = subjects.map((subject) => ({ ...subject, skipsMemory: true }));
  return compare(title, withoutMemory, scratch, medians);
}

export function benchRun(scratch) {
  const [plain, computing] = [projectWith(scratch, "declared", declared), projectWith(scratch, "computed", computed)];
  let version = 0;
  const edit = (project) => project.write("price.js", `exports.price = ${++version};\n`);
  const run = (label, project, more) =>
    project.vouchSubject(label, ["run"], { prints: /✓ tests +200 passed/, prepare: () => edit(project), ...more });
  function startAnother() {
    computing.vouch("cancel", "--reason", "Measured.");
    edit(computing);
    computing.vouch("add", "Change it again");
    computing.vouch("next");
    edit(computing);
  }
  const subjects = [
    plain.subject("node --test", [process.execPath, "--test", "--test-concurrency=1"]),
    run("vouch run, tests declared by name", plain, { maxRatio: TARGET }),
    run("computed tests, the start not yet known", computing, { prepare: startAnother }),
    run("computed tests, every later run", computing, { maxRatio: TARGET }),
  ];
  return [timed(`A suite of ${SECONDS} seconds`, subjects, scratch), benchCoverage(scratch)].every(Boolean);
}
