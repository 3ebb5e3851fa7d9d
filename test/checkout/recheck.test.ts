import { readdirSync } from "node:fs";
import { describe, expect, inject, test } from "vitest";
import { expectRefusal, PROJECT, sandbox, started } from "../support/sandbox.ts";
import { NODE, RUST } from "../support/shops.ts";
import { onBothDatabases } from "../support/team.ts";

const TESTS = "test/price.test.js";
const FIX = "sed -i 's/cents + cents/cents - cents/' src/price.js";
const BREAK = "sed -i 's/cents - cents/cents + cents/' src/price.js";
const FINISH = "vouch run && vouch done -m Done";

const outcomes = async (box, ...args) =>
  (await box.json("recheck", ...args)).items.map(({ id, outcome, verdict }) => `${id} ${outcome}, ${verdict}`);

onBothDatabases("recheck", (makeTeam) => {
  test("one run serves every done task, marks those that regressed, and clears them again", async () => {
    const { dev, one, box } = await makeTeam({
      ...PROJECT,
      "check.sh": `mkdir -p tmp; echo ran >> tmp/runs\n${PROJECT["check.sh"]}`,
    });
    for (const id of ["T-1", "T-2"]) {
      await dev.add(id);
      await one.start(id);
      await one.run();
      await one.done();
    }
    await dev.add("Follows", { after: ["T-1"] });
    box.sh("rm tmp/runs && echo bug > src/later.js");
    expect((await dev.call("recheck", {})).items).toMatchObject([{ outcome: "regressed" }, { outcome: "regressed" }]);
    expect(box.read("tmp/runs")).toBe("ran\n");
    expect(await dev.show("T-1")).toMatchObject({
      status: "done",
      regressed: true,
      verdict: "failing",
      handoff: { verdict: "verified" },
      requirements: [{ next: "vouch recheck T-1" }],
    });
    expect(await one.news()).toContain("T-1 regressed: build: exit status 1");
    expect(await dev.ready()).toEqual(["T-3"]);

    box.sh("rm src/later.js");
    expect((await dev.call("recheck", { task: "T-1" })).items).toMatchObject([
      { id: "T-1", outcome: "holds", verdict: "verified" },
    ]);
    expect([(await dev.show("T-1")).regressed, (await dev.show("T-2")).regressed]).toEqual([false, true]);
  });
});

test("a change that never arrived is not a regression; one that was undone is", async () => {
  const box = await started(NODE);
  box.sh(`git checkout -qb topic && ${FIX} && ${FINISH} && git commit -qam fix && git checkout -q main`);
  expect(await outcomes(box)).toEqual(["T-1 not in this checkout, verified"]);
  expect((await box.run("recheck")).status).toBe(1);
  box.sh("git merge -q topic");
  expect(await box.vouch("recheck")).toMatch(/✓ tests {2}3 passed.*\nT-1 {2}Fix the discount {2}holds\n/);
  box.sh(BREAK);
  expect(await outcomes(box)).toEqual(["T-1 regressed, failing"]);
});

test("uncommitted work that is stashed is not in this checkout, and that which is broken has regressed", async () => {
  const box = await started(NODE);
  box.sh(`${FIX} && ${FINISH} && git stash -q`);
  expect(await outcomes(box)).toEqual(["T-1 not in this checkout, verified"]);
  box.sh(`git stash pop -q && ${BREAK}`);
  expect(await outcomes(box)).toEqual(["T-1 regressed, failing"]);
});

test("a change holds under a new file name, and not once it is removed with its test", async () => {
  const box = await started(NODE);
  box.sh(
    `${FIX} && echo 'import "../src/cost.js";' > test/cost.test.js && echo 1 > src/cost.js && touch NOTES && ${FINISH}`,
  );
  box.sh(
    "git add -A && git mv src/price.js src/money.js && sed -i s/price.js/money.js/ test/*.js && git commit -qam rename",
  );
  expect(await outcomes(box)).toEqual(["T-1 holds, verified"]);
  box.sh("git rm -q src/cost.js test/cost.test.js && git commit -qm remove");
  expect(await outcomes(box)).toEqual(["T-1 not in this checkout, verified"]);
});

test("a recheck raises a verdict only past the guard", async () => {
  const box = await started(NODE);
  box.sh(`vouch done -m 'Never ran' && sed -i 's/, 180)/, 220)/' ${TESTS}`);
  expect(await outcomes(box)).toEqual(["T-1 holds, needs-review"]);
  expect((await box.json("approve", "T-1")).verdict).toBe("verified");
});

test("a check with no declared command is unavailable, and its stored command is not run", async () => {
  const box = await started(PROJECT, "--check", "smoke");
  box.sh("vouch run smoke -- mkdir tmp && vouch done -m Done && rmdir tmp");
  expect(await outcomes(box)).toEqual(["T-1 unavailable, needs-review"]);
  expect(box.has("tmp")).toBe(false);
  await box.vouch("add", "Open");
  expectRefusal(await box.run("recheck", "T-2"), /cannot be rechecked/);
});

test("--clean finds the ignored file that carried a pass, touches nothing, and cleans up", async () => {
  const plain = await started({ ...PROJECT, "check.sh": "test -e tmp/config\n" });
  const box = plain.with({ TMPDIR: `${plain.home}/scratch` });
  box.sh(`mkdir tmp ../scratch && touch tmp/config src/new.js && ${FINISH} && echo later > src/new.js`);
  const state = () => box.sh("git status --porcelain --ignored; git worktree list; git for-each-ref; cat src/new.js");
  const before = state();
  // Only a process of its own takes its temporary folder from TMPDIR.
  expect(box.built.json("recheck", "T-1", "--clean").items).toMatchObject([
    { id: "T-1", outcome: "regressed", verdict: "failing" },
  ]);
  expect([state(), readdirSync(`${box.home}/scratch`)]).toEqual([before, []]);
  expect(await outcomes(box)).toEqual(["T-1 unavailable, failing"]);

  const withSetup = (script) => box.write("vouch.toml", `${PROJECT["vouch.toml"]}setup = ["sh", "-c", "${script}"]\n`);
  withSetup("echo true > check.sh");
  expect((await box.json("recheck", "T-1", "--clean")).items[0]).toMatchObject({
    outcome: "unavailable",
    reason: "build: its setup changed check.sh",
  });
  withSetup("test ! -s src/new.js && mkdir tmp && touch tmp/config");
  expect(await outcomes(box, "T-1", "--clean")).toEqual(["T-1 holds, verified"]);
});

test("--clean without a setup does not blame a task for missing dependencies", async () => {
  const box = await started({
    ...PROJECT,
    ".gitignore": "node_modules/\n",
    "check.sh": "node -e 'require(\"dep\")'\n",
  });
  box.sh(`mkdir -p node_modules/dep && touch node_modules/dep/index.js && ${FINISH}`);
  expect((await box.json("recheck", "T-1", "--clean")).items).toMatchObject([
    { outcome: "unavailable", verdict: "verified", reason: expect.stringContaining("`setup`") },
  ]);
});

test("a formatter is rechecked on a copy", async () => {
  const box = await started({
    ...PROJECT,
    "vouch.toml": '[checks.format]\nrun = "sed -i s/ugly/neat/ src/price.js"\nrewrites = true\n',
  });
  box.sh(FINISH);
  expect(await outcomes(box)).toEqual(["T-1 holds, verified"]);
  box.write("src/price.js", "ugly\n");
  expect([await outcomes(box), box.read("src/price.js")]).toEqual([["T-1 unavailable, verified"], "ugly\n"]);
});

describe("--against-start", () => {
  const adding = (assertion) => `echo 'test("new", () => ${assertion});' >> ${TESTS}`;
  const reasonOf = async (box) => (await box.json("run", "--against-start")).runs[0].reason;

  test("a task can require tests that fail before its change and pass after", async () => {
    const box = await started(NODE, "--regression");
    box.sh(`${FIX} && vouch run tests`);
    expect(await box.json("status")).toMatchObject({ verdict: "unverified", next: "vouch run --against-start" });
    expect(await reasonOf(box)).toBe("the task has no new or changed tests");
    box.sh(adding("assert.equal(total([]), 0)"));
    expect(await reasonOf(box)).toBe("only tests that failed at the start fail there: takes the discount off");
    box.sh(`git checkout -q ${TESTS} && ${adding("assert.equal(discount(5, 100), 0)")}`);
    expect(await box.json("run")).toMatchObject({ passed: true, verdict: "verified" });
    expect(box.read("src/price.js")).toContain("cents - cents");
  });

  test("tests that pass without the change show nothing", async () => {
    const box = await started({
      ...NODE,
      "src/price.js": NODE["src/price.js"].replace("cents + cents", "cents - cents"),
    });
    box.sh(adding("assert.equal(discount(5, 100), 0)"));
    expect(await box.run("run", "--against-start")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("do not notice"),
    });
  });

  test("a failure for want of an ignored file is not taken for the real one, and installed dependencies are lent", async () => {
    const box = await started({ ...NODE, ".gitignore": "tmp/\nnode_modules/\n" });
    box.sh(
      `${FIX} && mkdir -p tmp node_modules/x && touch tmp/key node_modules/x/index.js && ${adding('assert.ok(existsSync("tmp/key"))')}`,
    );
    expect((await box.json("run", "--against-start")).runs[0].outcome).toBe("unavailable");
    box.sh(
      `git checkout -q ${TESTS} && ${adding('assert.ok(existsSync("node_modules/x") && discount(5, 100) === 0)')}`,
    );
    await box.vouch("run", "--against-start");
    expect(box.has("node_modules/x/index.js")).toBe(true);
  });

  test("a workspace's own package is the copy's, and caches are not written into the checkout", async () => {
    const test =
      'import test from "node:test"; import assert from "node:assert"; import fs from "node:fs"; import { two } from "@shop/lib";\n';
    const box = await started({
      "vouch.toml": NODE["vouch.toml"],
      "package.json": NODE["package.json"],
      ".gitignore": "node_modules\n",
      "lib/index.js": "export const two = 1;\n",
      "lib/package.json": '{"type":"module","main":"index.js"}',
    });
    box.sh(
      "mkdir -p node_modules/@shop node_modules/.cache && ln -s ../../lib node_modules/@shop/lib && sed -i s/1/2/ lib/index.js",
    );
    box.write(
      TESTS,
      `${test}fs.mkdirSync("node_modules/.cache/x", { recursive: true }); test("two", () => assert.equal(two, 2));`,
    );
    await box.vouch("run", "--against-start");
    expect(box.has("node_modules/.cache/x")).toBe(false);
  });

  test("a fix that only sets the executable bit is undone in the copy", async () => {
    const box = await started({
      "vouch.toml": NODE["vouch.toml"],
      "package.json": NODE["package.json"],
      "bin/shop": "",
    });
    box.sh("chmod +x bin/shop");
    box.write(
      TESTS,
      'import test from "node:test"; import fs from "node:fs"; test("runs", () => fs.accessSync("bin/shop", fs.constants.X_OK));',
    );
    expect((await box.json("run", "--against-start")).runs[0].outcome).toBe("passed");
  });

  test("Rust's new tests are laid over the old source in the same file", {
    tags: "slow",
    skip: !inject("runners").includes("cargo"),
  }, async () => {
    const box = sandbox(RUST);
    box.sh("vouch init && vouch add Fix --check tests && vouch next");
    const test = "    #[test]\n    fn is_free() {\n        assert_eq!(discount(5, 100), 0);\n    }\n}\n";
    box.write("src/lib.rs", RUST["src/lib.rs"].replace("cents + cents", "cents - cents").replace(/\}\n$/, test));
    expect((await box.json("run", "--against-start")).runs[0]).toMatchObject({
      outcome: "passed",
      tests: { failures: expect.arrayContaining(["tests::is_free"]) },
    });
  });
});
