import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, expectRefusal, PROJECT, sandbox, started, UNPRIVILEGED } from "../support/sandbox.ts";

/** Everything that a refusal must leave as it was. */
const stateOf = async (box) => [
  (await box.json("list", "--all")).items,
  (await box.json("show", "T-1")).story,
  box.sh("git status --porcelain"),
];

describe("a command line that is wrong", () => {
  let [box, before] = [];
  beforeAll(async () => {
    box = await started();
    before = await stateOf(box);
  });

  test.each([
    [["stauts"], /no command "stauts"/, /"status"/],
    [["close", "T-1"], /no command/, /"done"/],
    [["constructor"], /no command/, /help all/],
    [["config", "sett"], /no command/, /"config set"/],
    [["config", "set", "policy.leese", "1h"], /no setting/, /"policy.lease"/],
    [["add", "x", "--labl", "a"], /no flag "--labl"/, /"--label"/],
    [["add"], /TITLE is required/, /vouch add TITLE/],
    [["add", "Fix", "it"], /Unexpected argument "it"/, /quotes/],
    [["add", "- a bullet"], /reads as a flag/, /--/],
    [["add", "x", "--after"], /needs a value/, /--after ID/],
    [["add", "x", "--after", "T-9"], /no task T-9/, /vouch list/],
    [["add", "x", "--check", "a", "--no-checks"], /contradicts --check/, /./],
    [["add", "x", "--check", "Unit Tests"], /--check must be/, /./],
    [["add", "x", "-p", "1", "-p", "2"], /given twice/, /./],
    [["add", "x", "-d", "@missing.md"], /no file "missing.md"/, /@@/],
    [["add", "x", "-d", "@src"], /is a folder/, /./],
    [["add", "x", "-d", "@/dev/zero"], /limit of 1 MiB/, /./],
    [["add", "x".repeat(501)], /TITLE is over its limit of 500/, /./],
    [["add", "x", "--as", ""], /not a usable actor name/, /./],
    [["add", "x", "--ref", "Opens=#12"], /lower-case word/, /./],
    [["list", "--status", "dong"], /--status cannot be "dong"/, /"d(oing|one)"/],
    [["list", "--limit", "many"], /--limit must be a number/, /./],
    [["list", "--all=no"], /takes no value/, /./],
    [["show", "T-9"], /no task T-9/, /./],
    [["show", "note:9"], /no note:9/, /./],
    [["start", "the task"], /is not an id/, /T-7/],
    [["done"], /says what was done/, /-m/],
    [["done", "-m", "--as", "x"], /-m needs a value/, /./],
    [["block"], /needs a reason/, /--reason/],
    [["run", "biuld"], /no check "biuld"/, /"build"/],
    [["run", "--", "true"], /exactly one check/, /NAME/],
  ])("%j", async (args, message, hint) => {
    expectRefusal(await box.run(...args), message, hint);
  });

  test("is refused as one JSON object under --json", async () => {
    expect(await box.json("show", "T-9")).toEqual({
      error: { code: "not_found", message: "There is no task T-9.", hint: expect.any(String) },
    });
    expect((await box.json("shwo")).error.code).toBe("invalid_input");
  });

  test("has changed nothing", async () => expect(await stateOf(box)).toEqual(before));
});

test("broken TOML stops what needs the checks, and not what only reads", async () => {
  const box = await started();
  box.write("vouch.toml", "[checks.build\n");
  const before = await stateOf(box);
  for (const args of [["init"], ["add", "x"], ["run"], ["status"], ["done", "-m", "x"]])
    expectRefusal(await box.run(...args), /vouch.toml: line 1/);
  expect(await stateOf(box)).toEqual(before);
  expect(box.read("vouch.toml")).toBe("[checks.build\n");
  expect((await box.json("show")).requirements[0].state).toBe("unavailable");
});

test("with no repository or no set-up, nothing is created", async () => {
  const plain = sandbox({}, { git: false });
  for (const args of [["add", "x"], ["list"], ["status"], ["run"]])
    expectRefusal(await plain.run(...args), /not a git repository/, /vouch init/);
  expect(readdirSync(plain.cwd)).toEqual([]);
  const bare = sandbox({});
  expectRefusal(await bare.run("list"), /not set up/, /vouch init/);
  expect(bare.has(".git/vouch")).toBe(false);
});

test("a missing program is an error and no verdict, and no other check runs first", async () => {
  const box = await started({
    ...PROJECT,
    "vouch.toml": '[checks.first]\nrun = "true"\n[checks.lint]\nrun = "no-such-linter ."\n',
  });
  expectRefusal(await box.run("run"), /"no-such-linter", which was not found/, /PATH/);
  expect((await box.json("status")).requirements.map(({ state }) => state)).toEqual(["missing", "missing"]);
});

test("a missing git is named", async () => {
  const box = sandbox();
  await box.vouch("add", "x");
  expectRefusal(await box.with({ PATH: box.home }).run("start", "T-1"), /git was not found/);
});

/** Root may write anywhere, unless it gives that right up. */

test("a read-only ledger refuses writes, and can still be read", async () => {
  const box = await started(PROJECT);
  const before = await stateOf(box);
  box.sh("chmod -R a-w .git/vouch");
  for (const args of [["add", "x"], ["run"], ["done", "-m", "x"]])
    expectRefusal(box.exec([...UNPRIVILEGED, CLI, ...args]), /Cannot write to the ledger/, /writable/);
  expect(box.exec([...UNPRIVILEGED, CLI, "status"]).stdout).toContain("build  missing");
  box.sh("chmod -R u+w .git/vouch");
  expect(await stateOf(box)).toEqual(before);
});

test("an unreadable source file is an error, not an absence", async () => {
  const box = await started();
  box.sh("echo 1 > src/new.js && chmod 0 src/new.js");
  expectRefusal(box.exec([...UNPRIVILEGED, CLI, "run"]), /src\/new.js cannot be read/);
  box.sh("rm -f src/new.js && mkdir -m 0 private");
  expectRefusal(box.exec([...UNPRIVILEGED, CLI, "run"]), /private\/ cannot be read/);
  box.sh("rmdir private");
});

test("a full disk refuses the write and loses nothing", async () => {
  const box = await started();
  const before = await stateOf(box);
  box.write("../long.txt", "x".repeat(99_000));
  expectRefusal(box.exec(["sh", "-c", "ulimit -f 80; exec vouch add x -d @../long.txt"]), /no room/, /disk space/);
  expect(await stateOf(box)).toEqual(before);
});

test("a damaged ledger is named and left alone", async () => {
  const box = await started();
  box.write(".git/vouch/ledger.db", "Not a database, but long enough to be taken for one.".repeat(50));
  expectRefusal(await box.run("add", "x"), /damaged/, /backup/);
  expect(box.read(".git/vouch/ledger.db")).toMatch(/^Not a database/);
});
