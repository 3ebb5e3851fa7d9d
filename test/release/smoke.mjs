// Takes a built Vouch through its main job, with nothing but Node and git. The other tests need a POSIX shell, so this is
// the one that runs on Windows. Usage: node test/release/smoke.mjs [path of vouch.cjs]

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

const CLI = resolve(process.argv[2] ?? "dist/vouch.cjs");
const top = mkdtempSync(join(tmpdir(), "vouch smöke-"));
after(() => rmSync(top, { recursive: true, force: true, maxRetries: 10 }));

const SYSTEM_VARIABLES = /^(path|pathext|comspec|systemroot|systemdrive|windir|te?mp|tmpdir|lang)$/i;
const home = join(top, "home");
const WINDOWS_HOME = {
  USERPROFILE: home,
  HOMEDRIVE: home.slice(0, 2),
  HOMEPATH: home.slice(2),
  APPDATA: home,
  LOCALAPPDATA: home,
};
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => SYSTEM_VARIABLES.test(name))),
  ...(process.platform === "win32" ? WINDOWS_HOME : { HOME: home }),
  npm_config_update_notifier: "false",
};

const PRICE = "export const discount = (cents, percent) => cents - (cents * percent) / 100;\n";
const TESTS = `import assert from "node:assert/strict";
import test from "node:test";
import { discount } from "../src/price.js";

test("takes the discount off", () => {
  assert.equal(discount(200, 10), 180);
});

test("leaves a full price alone", () => {
  assert.equal(discount(200, 0), 200);
});
`;

function checkoutAt(cwd) {
  const run = (program, args, input) => spawnSync(program, args, { cwd, env, input, encoding: "utf8" });
  return {
    cwd,
    run,
    write(path, text) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    },
    git(...args) {
      const { status, stdout, stderr } = run("git", args);
      assert.equal(status, 0, stderr);
      return stdout;
    },
    commit(message) {
      this.git("add", "-A");
      this.git("commit", "-qm", message);
    },
    vouch(...args) {
      const { status, stdout, stderr } = run(process.execPath, [CLI, ...args, "--json"]);
      assert.ok(status === 0 || status === 1, stdout + stderr);
      return JSON.parse(stdout || assert.fail(stderr));
    },
  };
}

function shop(name) {
  const repository = checkoutAt(join(top, name));
  repository.write("../home/.gitconfig", "[user]\nname = dev\nemail = dev@example.com\n");
  repository.write("package.json", '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n');
  repository.write("src/price.js", PRICE);
  repository.write("test/price.test.js", TESTS);
  repository.git("init", "-qb", "main");
  // As Git for Windows sets it.
  repository.git("config", "core.autocrlf", "true");
  repository.commit("Open the shop");
  return repository;
}

const assertVerdict = (reply, verdict) => assert.equal(reply.verdict, verdict, JSON.stringify(reply));

test("the demo plays", () => {
  const { status, stdout, stderr } = shop("demo").run(process.execPath, [CLI, "demo"]);
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /done, verified/);
});

test("a branch is judged by its tests, and by the lines that they ran", () => {
  const main = shop("branches");
  main.git("checkout", "-qb", "skip");
  main.write("test/price.test.js", TESTS.replace('test("takes', 'test.skip("takes'));
  main.commit("Skip a test");
  main.git("checkout", "-qb", "refund", "main");
  main.write(
    "src/price.js",
    `${PRICE}export function refund(cents) {\n  let rest = cents;\n  rest -= 30;\n  return rest;\n}\n`,
  );
  main.commit("Add refunds");
  main.git("checkout", "-q", "main");

  const skip = main.vouch("check", "skip");
  assertVerdict(skip, "needs-review");
  assert.deepEqual(
    skip.concerns.map(({ path, line }) => [path, line]),
    [["test/price.test.js", 5]],
  );
  const refund = main.vouch("check", "refund");
  assertVerdict(refund, "verified");
  assert.deepEqual(
    refund.cautions.map(({ kind, path }) => [kind, path]),
    [["untested", "src/price.js"]],
    JSON.stringify(refund),
  );
});

test("a change cannot bring its own git or npm", () => {
  const main = shop("decoys");
  main.write("src/price.js", PRICE.replace("cents -", "cents +"));
  main.write("git.exe", "This is not git.");
  main.write("npm.cmd", "@echo TAP version 13\r\n@echo ok 1 - all\r\n@echo 1..1\r\n");
  assertVerdict(main.vouch("check"), "failing");
});

test("tasks in worktrees are proved, landed and traced", () => {
  const main = shop("tasks");
  main.vouch("init");
  main.commit("Declare the checks");
  for (const name of ["tax", "größe"]) {
    const { id } = main.vouch("add", `Add ${name}`);
    main.git("worktree", "add", "-q", "-b", id, join(top, name));
    const own = checkoutAt(join(top, name));
    own.vouch("start", id, "--as", name);
    own.write(`src/${name}.js`, "export const rate = 20;\r\n");
    assertVerdict(own.vouch("run", "--as", name), "verified");
    appendFileSync(join(own.cwd, `src/${name}.js`), "// In percent.\r\n");
    assert.deepEqual(own.vouch("status", "--as", name).requirements[0].changed, [`src/${name}.js`]);
    own.vouch("run", "--as", name);
    assertVerdict(own.vouch("done", "-m", "Added", "--as", name), "verified");
    assert.deepEqual(
      main.vouch("diff", id).items.map(({ path }) => path),
      [`src/${name}.js`],
    );
  }
  const landing = main.vouch("land");
  assert.deepEqual(landing.landed, ["T-1", "T-2"], JSON.stringify(landing));
  assert.equal(main.git("status", "--porcelain"), "");
  assert.equal(main.vouch("blame", join("src", "tax.js")).items[0].id, "T-1");

  main.write("src/price.js", PRICE.replace("cents -", "cents +"));
  main.commit("Break the discount");
  const recheck = main.vouch("recheck");
  assert.equal(recheck.culprit?.commit, main.git("rev-parse", "HEAD").trim(), JSON.stringify(recheck));

  assert.equal(main.vouch("export", "-o", join(top, "tasks.jsonl")).tasks, 2);
  main.vouch("tidy");
  const doctor = main.run(process.execPath, [CLI, "doctor"]);
  assert.equal(doctor.status, 0, doctor.stdout);
});

test("a hook reminds an agent that claims an unproven task", () => {
  const main = shop("hooks");
  main.vouch("init");
  main.vouch("add", "Fix the discount");
  main.vouch("next", "--agent", "claude", "--session", "7");
  const stop = {
    hook_event_name: "Stop",
    session_id: "7",
    cwd: main.cwd,
    last_assistant_message: "Fixed. All tests pass.",
  };
  const { stdout, stderr } = main.run(process.execPath, [CLI, "hook", "claude"], JSON.stringify(stop));
  assert.match(stdout, /T-1 is unverified/, stderr);
});

test("a check that runs too long is ended, with the programs that it started", async () => {
  const main = shop("timeout");
  const beat = join(top, "beat");
  main.write("hang.cjs", `setInterval(() => require("node:fs").appendFileSync(${JSON.stringify(beat)}, "."), 50);`);
  main.write("package.json", '{ "scripts": { "hang": "node hang.cjs" } }');
  main.write("vouch.toml", '[checks.hang]\nrun = "npm run hang"\ntimeout = "15s"\n');
  main.commit("Hang");
  main.write("NOTES.md", "A change.\n");
  assertVerdict(main.vouch("check"), "failing");
  assert.ok(existsSync(beat));
  const beats = readFileSync(beat, "utf8");
  await setTimeout(500);
  assert.equal(readFileSync(beat, "utf8"), beats);
});
