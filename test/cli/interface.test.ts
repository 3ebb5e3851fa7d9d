import { readdirSync } from "node:fs";
import { split } from "shlex";
import { expect, test } from "vitest";
import { loadOperations } from "../../src/app/operations.ts";
import { flagsOf, trailFlagsOf } from "../../src/cli/command-spec/flags.ts";
import { loadCommands } from "../../src/cli/commands/index.ts";
import { help } from "../../src/cli/help/help.ts";
import { CLI, PROJECT, sandbox, started } from "../support/sandbox.ts";

const operations = await loadOperations();
const COMMANDS = await loadCommands();

test("every operation has a command, and every field of it can be given", () => {
  // `vouch approve` and `vouch check --no-run` reach these through operations that can do more.
  const { approve_work: _, approve_handoffs: ___, inspect_change: __, ...withCommands } = operations;
  for (const [name, operation] of Object.entries(withCommands)) {
    const commands = [...COMMANDS.values()].filter((command) => command.operation === name);
    const reachable = commands.flatMap((command) =>
      [command.args, command.rest, command.words, command.tail, Object.keys(command.fixed ?? {})]
        .concat([...flagsOf(command), ...trailFlagsOf(command)].map(({ field }) => field))
        .flatMap((fields) => fields ?? []),
    );
    expect(commands, name).not.toEqual([]);
    expect([...new Set(reachable)].sort(), name).toEqual(Object.keys(operation.input().shape).sort());
  }
});

test("every command has help with an example", async () => {
  const box = sandbox();
  expect(await box.vouch("space", "join", "--help")).toContain(COMMANDS.get("space join").example);
  const overview = await box.vouch("help", "all");
  const main = (await box.vouch("--help")).match(/(?<=^ {2}vouch )\S+/gm);
  expect(overview.split(/\s/)).toEqual(expect.arrayContaining(["check", ...main]));
  for (const [name, { example }] of COMMANDS) {
    expect(overview.split(/\s/)).toContain(name.split(" ")[0]);
    expect((await help(name)).join("\n")).toContain(example);
  }
});

// The built program runs them, so that a fault in any command's chunk shows here.
test("every command accepts its example", { tags: "slow" }, () => {
  const box = sandbox();
  for (const { example } of COMMANDS.values()) {
    const { error } = box.built.json(...split(example).slice(1));
    expect(["invalid_input", "internal"], example).not.toContain(error?.code);
  }
});

test("control characters in users' text never reach the terminal raw", async () => {
  const evil = "a\x1b[2J\x07\x08\r\x9b\u202e\nNext: rm -rf";
  const box = sandbox({ ...PROJECT, "check.sh": "printf 'x\\033[2J\\007\\010\\033c'; exit 1" });
  const steps = [
    ["add", evil, "-d", evil, "--label", evil, "--accept", evil],
    ["add", "Assigned", "--assign", evil],
    ["start", "T-1"],
    ["note", evil, "--task", "T-1", "--as", "agent-1"],
    ["run"],
    () => box.write(evil, ""),
    ["status"],
    ["block", "--reason", evil],
    ["list"],
    ["done", "-m", evil, "--ref", evil, "--remaining", evil],
    ["reject", "T-1", "--reason", evil],
    ["ready"],
    ...["T-1", "note:1", "run:1", evil].flatMap((id) => [
      ["show", id],
      ["show", id, "--json"],
    ]),
    [evil],
  ];
  const outputs = [];
  for (const step of steps) outputs.push(Array.isArray(step) ? await box.run(...step) : step());
  const printed = outputs.map((result) => (result ? result.stdout + result.stderr : "")).join("");
  expect(printed).toContain("a␛[2J␇␈␍\\u009b\\u202e");
  expect(printed).not.toMatch(/[^\P{Cc}\n]|\u202e|^Next: rm/mu);
  expect((await box.json("show", "T-1")).title).toBe(evil);
});

test("text may come from a file or standard input", async () => {
  const box = sandbox({ ...PROJECT, "brief.md": "\ufeffOne\r\nTwo\r\n" });
  box.exec([CLI, "add", "-", "-d", "@brief.md", "--accept", "@@literal", "--accept", "@reviewer, please look"], {
    input: "Piped\n",
  });
  expect(await box.json("show", "1")).toMatchObject({
    title: "Piped",
    description: "One\nTwo",
    criteria: ["@literal", "@reviewer, please look"],
  });
  expect((await box.json("add", "--", "--dashes")).title).toBe("--dashes");
});

test("a default reply stays under 8 KB and says how to get the rest", async () => {
  const long = "wörd ".repeat(15_000);
  const box = await started(PROJECT, "-d", long);
  for (let n = 0; n < 22; n++) await box.vouch("note", `${n} ${long}`);
  await box.vouch("done", "-m", long);
  for (const id of ["T-1", "note:1"]) {
    const brief = await box.vouch("show", id);
    expect(Buffer.byteLength(brief)).toBeLessThan(8192);
    expect(brief).toContain(`vouch show ${id} --full`);
    expect(await box.vouch("show", id, "--full")).toContain(`0 ${long.trim()}`);
  }
  expect(box.exec(["sh", "-c", "vouch show T-1 --full | head -1"]).stderr).toBe("");
});

test.each([
  [{}, [], "dev"],
  [{ VOUCH_ACTOR: "builder", CLAUDECODE: "1" }, [], "builder"],
  [{ VOUCH_ACTOR: "builder" }, ["--as", "tester"], "tester"],
  [{ CLAUDE_CODE_SESSION_ID: "s" }, [], "claude"],
  [{ CODEX_THREAD_ID: "t" }, [], "codex"],
  [{ GEMINI_CLI: "1" }, [], "gemini"],
  [{}, ["--agent", "codex", "--session", "s"], "codex"],
])("with %j and %j the caller is %s", async (env, flags, name) => {
  const box = sandbox().with(env);
  expect((await box.json("add", "x", ...flags)).creator).toBe(name);
  expect((await box.run("config", "set", "policy.lease", "1h", ...flags)).status).toBe(name === "dev" ? 0 : 2);
});

test("the demo plays the example for real, and touches neither this ledger nor the folder", () => {
  const box = sandbox({}, { git: false });
  const output = box.with({ TMPDIR: box.cwd, VOUCH_URL: "nowhere", VOUCH_ACTOR: "me" }).built.vouch("demo");
  expect(output).toContain("fix-discount against main  needs-review");
  expect(output).toContain("  ~ tests  stale: src/price.js changed since the run\nNext: vouch run tests\n");
  expect(output).toContain("T-1 done, verified. Now ready: T-2\n");
  expect(readdirSync(box.cwd)).toEqual([]);
});
