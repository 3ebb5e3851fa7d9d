import { expect, test } from "vitest";
import { RunLog } from "../../src/checkout/run-log/run-log.ts";
import { CLI, expectRefusal, PROJECT, sandbox, started, until } from "../support/sandbox.ts";

/** A project whose one check is this script. It may write to tmp/. */
const withScript = (script, keys = "") => ({
  ...PROJECT,
  "check.sh": `mkdir -p tmp\n${script}\n`,
  "vouch.toml": PROJECT["vouch.toml"] + keys,
});

const requirement = async (box, ...args) => (await box.json("status", ...args)).requirements[0];
const timesRun = (box) => box.read("tmp/runs").trim().split("\n");

/** A process that has died but has not been reaped is dead too. */
const isAlive = (box, pid) => /^[^Z]/.test(box.exec(["ps", "-o", "stat=", "-p", pid.trim()]).stdout.trim());

test("proof follows content: it goes stale with an edit, returns when that is undone, and survives a commit", async () => {
  const box = await started();
  expect(await requirement(box)).toMatchObject({
    name: "build",
    state: "missing",
    changed: [],
    next: "vouch run build",
  });
  box.write("src/price.js", "fixed\n");
  await box.at("src").vouch("run");
  expect((await box.run("status")).status).toBe(0);

  box.write("src/price.js", "fixed again\n");
  expect((await box.run("status")).status).toBe(1);
  expect(await requirement(box.at("src"))).toMatchObject({
    state: "stale",
    reason: "src/price.js changed since the run",
    changed: ["src/price.js"],
    next: "vouch run build",
  });
  box.write("src/price.js", "fixed\n");
  box.sh("git commit -qam fix");
  expect(await box.json("status")).toMatchObject({
    task: "T-1",
    verdict: "verified",
    not_covered: expect.arrayContaining(["installed tools"]),
  });
});

test("under strict binding a commit or a staged file ends proof too, and neither sheds a failure", async () => {
  const box = await started();
  box.write("src/price.js", "fixed\n");
  await box.vouch("run");
  await box.vouch("config", "set", "proof.binding", "strict");
  box.sh("touch check.sh && git status");
  expect((await requirement(box)).state).toBe("passed");
  box.sh("git add -A");
  expect(await requirement(box)).toMatchObject({ state: "stale", reason: "the index changed since the run" });
  await box.vouch("run");
  box.sh("git commit -qm fix");
  expect(await requirement(box)).toMatchObject({ state: "stale", reason: "HEAD changed since the run" });
  box.write("tmp/outage", "");
  await box.run("run");
  box.sh("git reset -q --soft HEAD~");
  expect((await requirement(box)).state).toBe("failed");
});

test("the latest run on the same content decides", async () => {
  const box = await started();
  await box.vouch("run");
  box.write("tmp/outage", "");
  expect((await box.run("run", "--force")).status).toBe(1);
  box.sh("rm tmp/outage && echo 2 > src/other.js");
  await box.vouch("run");
  box.sh("rm src/other.js");
  expect(await box.json("status")).toMatchObject({
    verdict: "failing",
    requirements: [{ state: "failed", reason: "exit status 1" }],
  });
});

test("a fresh pass is reused, unless it is forced or named", async () => {
  const box = await started(withScript("echo ran >> tmp/runs"));
  await box.vouch("run");
  expect(await box.vouch("run")).toContain("reused");
  expect(timesRun(box)).toHaveLength(1);
  await box.vouch("run", "--force");
  await box.vouch("run", "build");
  expect(timesRun(box)).toHaveLength(3);
});

test("a run from before the task started, or for another task, does not count", async () => {
  const box = sandbox();
  await box.vouch("add", "First");
  await box.vouch("add", "Second");
  expect(await box.vouch("run")).toContain("not proof");
  expectRefusal(await box.run("run", "--task", "T-1"), /not started/);
  await box.vouch("start", "T-1");
  expect((await requirement(box)).state).toBe("missing");
  box.sh("vouch run && vouch done -m Done && vouch next");
  expect((await requirement(box)).state).toBe("missing");
});

test("a check runs without a shell, in its folder, with its variables and no input", async () => {
  const script =
    "require('fs').writeFileSync('../tmp/seen', JSON.stringify([process.argv.slice(2), process.env.MODE, require('fs').readFileSync(0, 'utf8')]))";
  const box = await started({
    ...PROJECT,
    "src/args.cjs": script,
    "tmp/seen": "",
    "vouch.toml": `[checks.build]\nrun = "node args.cjs $HOME * 'a; b'"\ncwd = "src"\nenv = { MODE = "ci" }\n`,
  });
  expect(box.exec([CLI, "run"], { input: "for Vouch" }).status).toBe(0);
  expect(JSON.parse(box.read("tmp/seen"))).toEqual([["$HOME", "*", "a; b"], "ci", ""]);
});

test("a time limit ends the whole process group, and exiting 0 on the way out is no pass", async () => {
  const box = await started(
    withScript(`sh -c 'trap "" TERM; echo $$ > tmp/pid; sleep 60' &\ntrap 'exit 0' TERM\nwait`, 'timeout = "1s"\n'),
  );
  expect(await box.json("run")).toMatchObject({
    passed: false,
    verdict: "failing",
    runs: [{ outcome: "timed-out", exit_code: 0 }],
  });
  expect(isAlive(box, box.read("tmp/pid"))).toBe(false);
});

test("what a check leaves running is ended, and does not hold Vouch up", async () => {
  const box = await started(withScript("sleep 600 &\necho $! > tmp/pid"));
  await box.vouch("run");
  expect(isAlive(box, box.read("tmp/pid"))).toBe(false);
});

test("a check that is killed fails", async () => {
  const box = await started(withScript("kill -KILL $$"));
  expect((await box.run("run")).status).toBe(1);
  expect(await requirement(box)).toMatchObject({ state: "failed", reason: "killed by SIGKILL" });
});

test.each(["SIGINT", "SIGKILL"])("a rerun withdraws the earlier pass, even if Vouch gets %s", async (signal) => {
  const box = await started(
    withScript(
      "test -e tmp/hang || exit 0\necho $$ > tmp/part && mv tmp/part tmp/pid\nwhile test -e tmp/hang; do sleep 0.05; done",
    ),
  );
  await box.vouch("run");
  box.write("tmp/hang", "");
  const { child, ended } = box.start("run", "--force");
  await until(() => box.has("tmp/pid"));
  child.kill(signal);
  const { status } = await ended;
  if (signal === "SIGINT") expect([status, isAlive(box, box.read("tmp/pid"))]).toEqual([1, false]);
  box.sh("rm tmp/hang");
  expect((await requirement(box)).state).toBe("unavailable");
  expect(await box.json("run")).toMatchObject({ verdict: "verified", runs: [{ reused: false }] });
});

test("a change during the run voids it, names the files and hints at outputs", async () => {
  const box = await started(withScript("echo $$ > report.txt"));
  const { status, stdout } = await box.run("run");
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/void: report.txt changed during the run.*\n.*`outputs`/),
  ]);
  expect(await requirement(box)).toMatchObject({ state: "stale", changed: ["report.txt"] });
  box.sh("rm report.txt");
  expect((await requirement(box)).state).toBe("stale");
});

test("one check's outputs are no source to another", async () => {
  const box = await started(
    withScript("echo $$ > report.txt", 'outputs = ["report.txt"]\n[checks.lint]\nrun = "true"\n'),
  );
  await box.vouch("run", "lint");
  expect((await box.json("run", "build")).verdict).toBe("verified");
});

test("checks that rewrite run first, and are repeated once if they changed something", async () => {
  const formatter = (name, script) =>
    `[checks.${name}]\nrewrites = true\nrun = ["sh", "-c", "mkdir -p tmp; echo ${name} >> tmp/runs; ${script}"]\n`;
  const box = await started(
    withScript(
      "echo build >> tmp/runs",
      formatter("sort", "true") + formatter("format", "sed -i s/1/one/ src/price.js"),
    ),
  );
  expect(await box.json("run")).toMatchObject({ passed: true, verdict: "verified" });
  expect(timesRun(box)).toEqual(["sort", "format", "sort", "format", "build"]);

  const restless = await started({ ...PROJECT, "vouch.toml": formatter("stamp", "echo more >> src/price.js") });
  expect(await restless.json("run")).toMatchObject({ passed: false, runs: [{ outcome: "void" }] });
  expect(timesRun(restless)).toEqual(["stamp", "stamp"]);
});

test("inputs narrow what makes a run stale, and a pattern that matches nothing is an error", async () => {
  const box = await started(withScript("echo $$ > notes.md", 'inputs = ["src/**", "check.sh"]\n'));
  await box.vouch("run");
  box.write("README.md", "More\n");
  expect(await box.json("status")).toMatchObject({
    verdict: "verified",
    not_covered: expect.arrayContaining(["files outside the inputs of build"]),
  });
  box.write("src/new.js", "1\n");
  expect((await requirement(box)).changed).toEqual(["src/new.js"]);
  box.sh("mv src lib");
  expectRefusal(await box.run("run"), /"src\/\*\*" in checks.build.inputs matches no file/);
  expect((await requirement(box)).state).toBe("unavailable");
});

test("a command of the caller's serves an undeclared check, is shown in the handoff, and is never run from the ledger", async () => {
  const box = await started(PROJECT, "--check", "smoke");
  expect((await requirement(box)).next).toBe("vouch run smoke -- COMMAND");
  await box.vouch("run", "smoke", "--", "sh", "check.sh", "--json");
  expectRefusal(await box.run("run", "--force"), /no command for the check "smoke"/);
  await box.vouch("done", "-m", "Done");
  expect(await box.vouch("show", "T-1")).toContain("sh check.sh --json");
});

test("no other command satisfies a check that declares one", async () => {
  const box = await started();
  expectRefusal(await box.run("run", "build", "--", "true"), /declares "sh check.sh"/);
  expect((await requirement(box)).state).toBe("missing");
  expect((await box.json("run", "build", "--", "sh", "check.sh")).verdict).toBe("verified");
});

test("a worktree that lacks the uncommitted vouch.toml cannot supply its own command, and may fetch the real one", async () => {
  const { "vouch.toml": declared, ...files } = PROJECT;
  const box = sandbox(files);
  box.write("vouch.toml", declared);
  await box.vouch("add", "Fix");
  const other = box.worktree("other");
  expect(await other.vouch("next")).toContain("vouch.toml lacks build");
  for (const args of [[], ["build", "--", "true"]])
    expectRefusal(await other.run("run", ...args), /vouch.toml lacks/, /committed/);
  other.write("vouch.toml", declared);
  expect((await other.json("run")).verdict).toBe("verified");
});

test("a declaration that changed since the start needs review, for that version only; a longer timeout does not", async () => {
  const box = await started();
  box.write("vouch.toml", `${PROJECT["vouch.toml"]}timeout = "1h"\n`);
  expect((await box.json("run")).verdict).toBe("verified");
  box.write("vouch.toml", '[checks.build]\nrun = "true"\n');
  expect((await requirement(box)).reason).toBe("its declaration and vouch.toml changed since the run");
  await box.vouch("run");
  box.sh("vouch release && vouch start T-1");
  expect(await requirement(box)).toMatchObject({
    state: "needs-review",
    reason: expect.stringContaining("run was sh check.sh, is true"),
    next: "vouch approve T-1",
  });
  expect((await box.json("approve", "T-1")).verdict).toBe("verified");
  box.write("vouch.toml", '[checks.build]\nrun = "echo ok"\n');
  expect((await box.json("run")).verdict).toBe("needs-review");
});

test("of a flood of output, the log keeps the start, the end and the failure, and the summary stays short", async () => {
  const box = await started(
    withScript(
      "seq 1 200000; echo 'not ok 7 - takes the discount off'; echo '  expected: 180'; seq 1 200000; head -c 20000000 /dev/zero; echo; echo '1 failed'; exit 3",
    ),
  );
  const { stdout } = await box.run("run");
  expect(stdout).toMatch(
    /build {2}failed: exit status 3.*\n +not ok 7 - takes the discount off\n +expected: 180\n[\s\S]*1 failed\n/,
  );
  expect(Buffer.byteLength(stdout)).toBeLessThan(2000);
  const { log } = await box.json("show", "run:1");
  expect(log).toMatch(/^1\n2\n[\s\S]*lines left out[\s\S]*not ok 7[\s\S]*lines left out[\s\S]*\n1 failed$/);
  expect(log.length).toBeLessThan(70_000);
  expect(Buffer.byteLength(await box.vouch("show", "run:1"))).toBeLessThan(8192);
});

test("secrets are masked in the summary, the log and the command, also across writes and cuts", async () => {
  const env = {
    API_TOKEN: "tok.en+12345",
    DATABASE_URL: "postgres://me:hunter22@db/x",
    SIGNING_KEY: "first-line\nsecond-line",
    KEYBOARD: "dvorak-uk",
    DBPASS: "first-line",
  };
  const script = `echo "$API_TOKEN $DATABASE_URL $KEYBOARD"; echo "$SIGNING_KEY" >&2; printf tok.en; sleep 0.1; echo +12345; printf "%04103d%s" 0 "$API_TOKEN"; exit 1`;
  const box = (await started(withScript(script), "--check", "smoke")).with(env);
  const { stdout } = await box.run("run", "smoke", "--", "sh", "check.sh", env.API_TOKEN);
  expect(stdout).toContain("[masked API_TOKEN] postgres://me:[masked DATABASE_URL]@db/x dvorak-uk");
  for (const text of [stdout, box.read(".git/vouch/ledger.db")])
    expect(text).not.toMatch(/tok\.|hunter22|first-line|second-line/);
});

test("on a terminal it shows progress and colour, and elsewhere neither", async () => {
  const box = await started(withScript("printf 'compiling\\033]0;title\\007\\n'; sleep 0.4"));
  const screen = box.with({ TERM: "xterm" }).sh("script -qec 'vouch run' /dev/null");
  expect(screen).toMatch(/build {2}0\.\ds {2}.*compiling/);
  expect(screen).toContain("\x1b[32m✓");
  expect(screen).not.toContain("\x1b]");
  const piped = await box.run("run", "--force");
  expect([piped.stderr, piped.stdout.includes("\x1b")]).toEqual(["", false]);
});

test("the excerpt of a failure has the failures that follow, and not the passes between them", () => {
  const log = new RunLog();
  const passes = (from) => Array.from({ length: 30 }, (_, n) => `# Subtest: fine\nok ${from + n} - fine\n  took: 1ms`);
  const output = ["not ok 1 - first", "  why: one", ...passes(2), "not ok 32 - second", ...passes(33), "# fail 2"];
  for (const line of output.join("\n").split("\n")) log.add(line);
  expect(log.excerpt()).toMatch(/^not ok 1 - first\n {2}why: one\nnot ok 32 - second\n…\n.*# fail 2$/s);
});

test("the excerpt of a Go failure has the reason that is printed before it, and no log of a test that passed", () => {
  const log = new RunLog();
  const passes = Array(30).fill("=== RUN   TestFine\n    a_test.go:3: chatter\n--- PASS: TestFine (0.00s)");
  const failure = ["=== RUN   TestTax", "=== RUN   TestTax/low", "    a_test.go:7: got 1", "=== RUN   TestTax/high"];
  const results = [
    "--- FAIL: TestTax (0.00s)",
    "    --- FAIL: TestTax/low (0.00s)",
    "    --- PASS: TestTax/high (0.00s)",
  ];
  for (const line of [...passes, ...failure, ...results, ...passes].join("\n").split("\n")) log.add(line);
  expect(log.excerpt().split("\n").slice(0, 4)).toEqual([failure[2], results[0], results[1], "…"]);
});

test("the excerpt of a linter's failure names the file", () => {
  const log = new RunLog();
  for (const line of ["> eslint", "", "/shop/src/price.js", ...Array(60).fill("  3:26  error  Extra semicolon  semi")])
    log.add(line);
  expect(log.excerpt()).toMatch(/^\/shop\/src\/price.js\n {2}3:26/);
});
