// `vouch check --no-run` on an ordinary commit of a large repository that has no ledger, and on ten times both.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compare } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const FILES = 20_000;
const MAX_RATIO = 10;
/** Ten times the size may take ten times as long. */
const GROWTH = 10;

const testFile = (count, last) =>
  Array.from({ length: count }, (_, index) => {
    const expected = index === 0 ? last : index;
    return `test("knows value ${index}", () => {\n  assert.equal(valueOf(${index}), ${expected});\n});\n`;
  }).join("\n");

const sourceFile = (index) => `export function valueOf(key) {
  if (key < 0) throw new RangeError("A key cannot be negative.");
  if (key === 0) return ${index};
  return key;
}
`;

/** For each unit of `size`, the commit changes three source files, adds a test and alters another. */
function projectOf(scratch, size) {
  const project = makeProject(scratch, `check-${size}`, size * FILES);
  const writeTests = (text) => {
    for (let index = 0; index < size; index++) project.write(`test/values${index}.test.js`, text);
  };
  const git = (...args) => execFileSync("git", args, { cwd: project.cwd, env: project.env, stdio: "pipe" });
  const commit = (message) => {
    git("add", "--all");
    git("commit", "--quiet", "--message", message);
  };
  rmSync(join(project.cwd, "vouch.toml"));
  project.write("package.json", '{ "scripts": { "test": "node --test" } }\n');
  writeTests(testFile(50, 0));
  commit("Add tests");
  git("checkout", "-b", "topic");
  for (let index = 1; index <= 3 * size; index++)
    project.write(`packages/p${index % 20}/src/part${index}/module${index}.js`, sourceFile(index));
  writeTests(testFile(51, 1));
  commit("Work");
  git("gc", "--quiet");
  return project;
}

export async function benchCheck(scratch) {
  const [usual, large] = [projectOf(scratch, 1), projectOf(scratch, GROWTH)];
  // The hash cache does not trust files that are under two seconds old.
  await sleep(2100);

  const finding = (files) => ({ status: 1, prints: new RegExp(`\\(${files} files.*an assertion was changed`, "s") });
  const [onBranch, onTree] = [
    ["check", "topic", "--no-run"],
    ["check", "--no-run"],
  ];
  const branch = usual.vouchSubject("vouch check BRANCH --no-run", onBranch, { ...finding(4), maxRatio: MAX_RATIO });
  const tree = usual.vouchSubject("the same on the working tree", onTree, finding(4));
  const tenfold = (args, against) =>
    large.vouchSubject("  against that, at ten times the size", args, {
      ...finding(4 * GROWTH),
      against,
      maxRatio: GROWTH,
      every: 10,
    });
  const subjects = [
    usual.subject("node -e 0", [process.execPath, "-e", "0"]),
    branch,
    tenfold(onBranch, branch),
    tree,
    tenfold(onTree, tree),
  ];
  return compare(`A commit in ${FILES.toLocaleString("en")} files`, subjects, scratch);
}
