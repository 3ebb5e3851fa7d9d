// `vouch check --no-run` on an ordinary commit of a large repository that has no ledger.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compare } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const FILES = 20_000;
const MAX_RATIO = 10;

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

export async function benchCheck(scratch) {
  const project = makeProject(scratch, "check", FILES);
  const git = (...args) => execFileSync("git", args, { cwd: project.cwd, env: project.env, stdio: "pipe" });
  const commit = (message) => {
    git("add", "--all");
    git("commit", "--quiet", "--message", message);
  };
  rmSync(join(project.cwd, "vouch.toml"));
  project.write("package.json", '{ "scripts": { "test": "node --test" } }\n');
  project.write("test/values.test.js", testFile(50, 0));
  commit("Add tests");
  // The commit changes three source files, adds a test and alters another.
  git("checkout", "-b", "topic");
  for (const index of [1, 2, 3])
    project.write(`packages/p${index}/src/part${index}/module${index}.js`, sourceFile(index));
  project.write("test/values.test.js", testFile(51, 1));
  commit("Work");
  git("gc", "--quiet");
  // The hash cache does not trust files that are under two seconds old.
  await sleep(2100);

  const found = { status: 1, prints: /4 files.*an assertion was changed/s };
  const subjects = [
    project.subject("node -e 0", [process.execPath, "-e", "0"]),
    project.vouchSubject("vouch check BRANCH --no-run", ["check", "topic", "--no-run"], {
      ...found,
      maxRatio: MAX_RATIO,
    }),
    project.vouchSubject("the same on the working tree", ["check", "--no-run"], found),
  ];
  return compare(`A commit in ${FILES.toLocaleString("en")} files`, subjects, scratch);
}
