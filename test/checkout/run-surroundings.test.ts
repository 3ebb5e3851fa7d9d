// What a run could see beside the snapshot: edits that are undone, links, variables and installed packages.

import { existsSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { started } from "../support/sandbox.ts";

const project = (script, files = {}, keys = "") =>
  started({
    "vouch.toml": `[checks.build]\nrun = "sh check.sh"\n${keys}`,
    "check.sh": script,
    "src/price.js": "bad\n",
    "test/price.test.js": "test\n",
    "test/data.json": "{}\n",
    ...files,
  });

const firstRun = async (box, ...args) => (await box.json("run", ...args)).runs[0];
const stateOf = async (box) => (await box.json("status")).requirements[0];

test.each([
  ["an edit", "src/price.js", "echo good > src/price.js; sleep 0.5; echo bad > src/price.js"],
  [
    "a folder",
    "src/price.js",
    "mv src ../src; mkdir src; echo good > src/price.js; sleep 0.5; rm -r src; mv ../src src",
  ],
  ["a removed test", "test/price.test.js", "mv test/price.test.js ..; sleep 0.8; mv ../price.test.js test"],
])("%s that is put back before the run ends makes it void", async (_, path, script) => {
  expect(await firstRun(await project(script))).toMatchObject({ outcome: "void", changes: { paths: [path] } });
});

test.each([
  ["touches a file", "touch src/price.js"],
  ["generates a file again as it was", "rm src/price.js; sleep 0.2; (printf b; sleep 0.2; echo ad) > src/price.js"],
  ["changes a fixture and restores it", "echo [] > test/data.json; sleep 0.2; echo {} > test/data.json"],
])("a check that %s passes", async (_, script) => {
  expect((await firstRun(await project(script))).outcome).toBe("passed");
});

test("inputs take in what their links lead to, through other links and folders", async () => {
  const box = await project("true", { "shared/rule.txt": "", "other.txt": "", "app/main": "" }, 'inputs = ["app"]\n');
  box.sh("ln -s shared way && ln -s ../way/rule.txt app/rule && ln -s ../src app/src && ln -s loop app/loop");
  for (const [path, state] of [
    ["other.txt", "passed"],
    ["shared/rule.txt", "stale"],
    ["src/new.js", "stale"],
  ]) {
    await box.vouch("run");
    box.write(path, "changed");
    expect([path, (await stateOf(box)).state]).toEqual([path, state]);
  }
});

test("in a folder that is named like a report, only what reports are made of is left out", async () => {
  const box = await project("true");
  await box.vouch("run");
  for (const path of ["lcov.info", "coverage-final.json", "lcov-report/sorter.js", "lcov-report/index.html"])
    box.write(`coverage/${path}`, "");
  expect((await stateOf(box)).state).toBe("passed");
  for (const path of ["coverage/plan.js", "coverage/rates.json", "test-results/plans.json"]) box.write(path, "");
  expect((await stateOf(box)).changed).toEqual(["coverage/plan.js", "coverage/rates.json", "test-results/plans.json"]);
});

test("a variable that can bend the run needs review until it is unset, unless it is harmless or declared", async () => {
  const box = await project("true");
  const bent = { NODE_OPTIONS: "--require ./hook.cjs" };
  expect(await firstRun(box.with(bent))).toMatchObject({
    concerns: [{ kind: "environment", message: expect.stringContaining("NODE_OPTIONS=--require ./hook.cjs") }],
    environment: { variables: [{ name: "NODE_OPTIONS", value: bent.NODE_OPTIONS }] },
  });
  expect(await box.vouch("show", "run:1")).toContain("$ NODE_OPTIONS='--require ./hook.cjs' sh check.sh");
  expect(await firstRun(box.with({ NODE_OPTIONS: "--max-old-space-size=4096" }))).toMatchObject({
    reused: false,
    concerns: [],
  });

  const declared = await project("true", {}, `env = { NODE_OPTIONS = "${bent.NODE_OPTIONS}" }\n`);
  expect((await firstRun(declared)).concerns).toEqual([]);
});

test("other installed packages make a pass stale, and the same ones again do not", async () => {
  const box = await project("true", { "package.json": "{}" });
  const install = (version) => {
    box.sh("rm -rf node_modules");
    box.write("node_modules/.package-lock.json", JSON.stringify({ packages: { "node_modules/a": { version } } }));
  };
  install("1.0.0");
  await box.vouch("run");
  install("1.0.0");
  expect((await stateOf(box)).state).toBe("passed");
  install("2.0.0");
  expect(await stateOf(box)).toMatchObject({
    state: "stale",
    reason: "the installed dependencies changed since the run",
  });
});

test("a file that is moved into place with an old time is built again", async () => {
  const box = await project("make -s && grep good out", {
    ".gitignore": "out\n",
    Makefile: "out: src/price.js\n\tcp $< $@\n",
  });
  box.sh("cp src/price.js ../old && touch -t 202001010000 ../old && echo good > src/price.js");
  expect((await firstRun(box)).outcome).toBe("passed");
  const untouched = statSync(box.path("Makefile")).mtimeMs;
  box.sh("mv ../old src/price.js");
  expect((await firstRun(box)).outcome).toBe("failed");
  expect(statSync(box.path("Makefile")).mtimeMs).toBe(untouched);
});

test("a check and all that it started end when Vouch is killed", async () => {
  const box = await project('setsid sleep 100 & echo "$$ $!" > ../pids.new; mv ../pids.new ../pids; wait');
  const { child } = box.start("run");
  await expect.poll(() => box.has("../pids"), { timeout: 30_000 }).toBe(true);
  child.kill("SIGKILL");
  const isRunning = (pid) => existsSync(`/proc/${pid}/cwd`);
  await expect.poll(() => box.read("../pids").trim().split(" ").filter(isRunning), { timeout: 30_000 }).toEqual([]);
});

test("a variable of a language that the project has only a script in does not count against another's tests", async () => {
  const files = { "a.test.js": 'require("node:test")("works", () => {});', "tool.py": "" };
  const box = await started({ "vouch.toml": '[checks.tests]\nrun = "node --test"\n', ...files });
  expect(await firstRun(box.with({ PYTEST_ADDOPTS: "-k one" }))).toMatchObject({ outcome: "passed", concerns: [] });
});

test.each([
  ["SKIP_SLOW", 'test("adds", { skip: Boolean(process.env.SKIP_SLOW) }, () => {});', 1],
  ["LITE", 'if (!process.env.LITE) {\n  test("adds", () => {});\n}', 1],
  ["RUN_SLOW", 'test("adds", { skip: !process.env.RUN_SLOW }, () => {});', 0],
  ["QUIET", 'if (!process.env.QUIET) console.log("Begun");\ntest("adds", () => {});', 0],
])("with %s=1, `%s` raises %i concerns", async (name, line, count) => {
  const files = { "a.test.js": `const test = require("node:test");\ntest("works", () => {});\n${line}` };
  const box = await started({ "vouch.toml": '[checks.tests]\nrun = "node --test"\n', ...files });
  const { concerns } = await firstRun(box.with({ [name]: "1" }));
  expect(concerns.map(({ kind }) => kind)).toEqual(Array(count).fill("environment"));
});
