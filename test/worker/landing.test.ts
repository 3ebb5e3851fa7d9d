import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox, until } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";
import { shopWithAgent } from "./landing-shop.ts";
import { SANDBOXED } from "./scripted-harness.ts";

const ids = (count) => Array.from({ length: count }, (_, index) => `T-${index + 1}`);

/** Waits until another task has landed, so that this one is the later of the two. */
const onceLanded = (task, first, again = "") =>
  `if [ $launch = 1 ]; then landed ${task}; ${first}; else :; ${again}\nfi`;

describe("a worker that lands", { ...SANDBOXED, timeout: 300_000 }, () => {
  test("takes ten tasks, two pairs of them clashing, to a green main", async () => {
    const shop = await shopWithAgent();
    await shop.task("launched T-2; echo here > src/tax");
    const untaxed = `echo 'test ! -e src/tax || { echo "there is a tax"; false; }' > checks/tax`;
    await shop.task(onceLanded("T-1", untaxed, "echo 'test -e src/tax' > checks/tax"));
    await shop.task("launched T-4; sed -i 's/^line 5$/three/' src/lines; echo 3 > src/three");
    const settle = "sed -i '/^[<=>]\\{7\\}/d' src/lines";
    await shop.task(onceLanded("T-3", "sed -i 's/^line 5$/four/' src/lines", `[ $launch = 2 ] || ${settle}`));
    for (const part of [5, 6, 7, 8]) await shop.task(`echo ${part} > src/part${part}`);
    await shop.task("cat src/part5 checks/tax > src/part9", "--after", "2,5");
    await shop.task("cat src/part9 src/three > src/part10", "--after", "3,9");
    const report = await shop.work("--land", "--jobs", "3");

    expect(report).toMatchObject({ status: 0, stopped: null, landing: { commit: shop.tip(), waiting: [] } });
    expect(report.landing.landed.toSorted()).toEqual(ids(10).sort());
    expect(report.landing.refused.toSorted((a, b) => a.task.localeCompare(b.task))).toEqual([
      { task: "T-2", with: ["T-1"], reason: 'fails "tax" together with T-1' },
      { task: "T-4", with: ["T-3"], reason: "conflicts in src/lines with T-3" },
    ]);
    expect(shop.prompt("T-2", 2)).toMatch(/fails "tax" together with T-1.*T-1: Task 1.*Did T-1.*there is a tax/s);
    expect(shop.prompt("T-4", 2)).toMatch(
      /conflicts in src\/lines with T-3.*three.*four.*src\/lines has conflict markers/s,
    );
    expect(shop.prompt("T-4", 3)).toContain("Conflict markers are left in src/lines.");
    expect([await shop.changed("T-2"), await shop.changed("T-4")]).toEqual([["checks/tax"], ["src/lines"]]);
    expect(shop.at("src/lines")).toContain("line 4\nfour\nthree\nline 6");
    expect(shop.at("src/part10")).toBe("5\ntest -e src/tax\n3\n");
    expect(shop.box.sh("git log -p main")).not.toContain("<<<<<<<");
    expect(shop.box.sh("sh run.sh && git status --porcelain && git worktree list | wc -l")).toMatch(/1\.\.2\n *1\n$/);
  });

  test.each(["merge", "squash", "rebase"])(
    "builds each task on the last one's %s, with no more runs",
    async (method) => {
      const shop = await shopWithAgent({
        "vouch.toml": `[checks.tests]\nrun = "sh run.sh"\n[land]\nmethod = "${method}"\n`,
      });
      await shop.task("echo 1 >> src/lines");
      await shop.task("sed -i 's/^1$/2/' src/lines");
      await shop.task("sed -i 's/^2$/3/' src/lines", "--after", "1");
      await shop.task("echo Nothing to change");
      const { status, stdout } = await shop.box.run(...shop.workerArgs("--land"));
      expect([status, stdout]).toEqual([
        0,
        expect.stringMatching(/T-3 +landed.*T-4 +done.*Landed T-1, T-2, T-3 on main \(\w+\)\./s),
      ]);
      expect(shop.box.read("src/lines")).toMatch(/line 20\n3\n$/);
    },
  );

  test("lands what an earlier run left, in one run, and nobody else's work", async () => {
    const shop = await shopWithAgent();
    for (const part of [1, 2, 3]) await shop.task(`echo ${part} > src/part${part}`);
    await shop.work("--jobs", "1");
    await shop.finish({ "src/theirs": "x\n" });
    // An agent that a person has started goes by the same name.
    const { id } = await shop.box.json("add", "By hand");
    shop.box.sh(`git worktree add -q -b vouch/${id} .vouch/worktrees/${id}`);
    const namesake = shop.box.at(`.vouch/worktrees/${id}`).with({ VOUCH_ACTOR: "claude" });
    namesake.sh(`vouch start ${id} && echo x > src/namesake && vouch run && vouch done -m Done`);
    await shop.task("cp src/theirs src/copy", "--after", "4");

    const report = await shop.work("--land");
    expect(report).toMatchObject({
      status: 1,
      landing: { landed: ids(3), runs: 1, waiting: [{ task: "T-6", on: ["T-4"] }] },
    });
    expect(shop.files()).toEqual(["checks/sound", "src/lines", "src/part1", "src/part2", "src/part3"]);
    await shop.box.vouch("land", "T-4");
    expect(await shop.work("--land")).toMatchObject({ status: 0, items: [], landing: { landed: ["T-6"] } });
  });

  test("finishes a conflict that it was killed in, and keeps the lines that only look like markers", async () => {
    const shop = await shopWithAgent({ "src/notes": "Heading\n=======\nold\n", "src/gone": "1\n" });
    await shop.task("sed -i s/old/one/ src/notes; rm src/gone");
    // The third launch outlasts the clean-up after the killed worker, which must leave its sandbox whole.
    await shop.task(`case $launch in
      1) sed -i s/old/two/ src/notes; echo 2 > src/gone ;;
      2) sleep 200 ;;
      *) sleep 4; printf 'Heading\\n=======\\nboth\\n' > src/notes; rm src/gone ;;
    esac`);
    await shop.work("--jobs", "1");
    const worker = shop.box.start(...shop.workerArgs("--land"));
    await until(() => shop.prompt("T-2", 2));
    worker.child.kill("SIGKILL");
    await worker.ended;
    await shop.box.vouch("release", "T-2", "--reason", "Its worker is gone");
    expect(await shop.work("--land")).toMatchObject({ status: 0, landing: { landed: ["T-2"] } });
    expect(shop.prompt("T-2", 3)).toMatch(/src\/gone is gone from main.*src\/notes has conflict markers/s);
    expect([shop.at("src/notes"), await shop.changed("T-2")]).toEqual(["Heading\n=======\nboth\n", ["src/notes"]]);
  });

  test("lands five tasks that all change one line", async () => {
    const shop = await shopWithAgent({ "src/log": "" });
    for (const id of ids(5))
      await shop.task(
        `[ $launch != 1 ] || { launched T-5; echo ${id} >> src/log; }; sed -i '/^[<=>]\\{7\\}/d' src/log`,
      );
    expect(await shop.work("--land", "--jobs", "5")).toMatchObject({ status: 0, landing: { refused: { length: 4 } } });
    expect(shop.at("src/log").trim().split("\n").sort()).toEqual(ids(5));
  });

  test("fails a task that keeps coming back, also with --once", async () => {
    const shop = await shopWithAgent();
    await shop.task('echo mine $launch > src/lines; await "test -e ~/agent/moved$launch"');
    await shop.task("echo 2 > src/two");
    const working = shop.work("--land", "--once");
    for (const launch of [1, 2, 3, 4]) {
      await until(() => shop.prompt("T-1", launch));
      shop.box.sh(`echo theirs ${launch} > src/lines && git commit -qam Move && touch ../agent/moved${launch}`);
    }
    expect(await working).toMatchObject({
      status: 1,
      items: [{ id: "T-1", outcome: "failed", attempts: 4, reason: expect.stringMatching(/4 tries.*conflicts/) }],
      landing: { landed: [] },
    });
    expect([(await shop.box.json("show", "T-1")).status, shop.at("src/lines", "vouch/T-1")]).toEqual([
      "failed",
      "mine 4\n",
    ]);
  });

  test("blames no task for a red main, and goes back to them once one has mended it", async () => {
    const shop = await shopWithAgent({ "src/old": "bug\n" });
    for (const part of [1, 2]) await shop.task(`echo ${part} > src/part${part}`);
    const red = await shop.work("--land", "--retries", "1");
    expect(red).toMatchObject({
      status: 1,
      items: [
        { outcome: "todo", attempts: 2, reason: expect.stringContaining('main fails "sound" by itself') },
        { outcome: "todo", attempts: 1 },
      ],
      landing: { landed: [], broken: { reason: 'fails "sound"' } },
    });
    await shop.task("echo fine > src/old");
    const mended = await shop.work("--land", "--retries", "0");
    expect(mended).toMatchObject({ status: 0, landing: { landed: ["T-3", "T-1", "T-2"], broken: null } });
    expect(await shop.changed("T-1")).toEqual(["src/part1"]);
  });

  test("keeps a verified task waiting while main is red", async () => {
    const shop = await shopWithAgent();
    await shop.task("echo 1 > src/one");
    await shop.work("--jobs", "1");
    shop.box.sh("echo bug > src/old && git add -A && git commit -qm Break");
    const { status, stdout } = await shop.box.run(...shop.workerArgs("--land"));
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/Nothing landed.*"sound" by itself.*T-1 has not landed/s),
    ]);
    expect((await shop.box.json("show", "T-1")).status).toBe("done");
  });

  test("stops at uncommitted work that is in the way, and lands when it is started again", async () => {
    const shop = await shopWithAgent();
    await shop.task("echo more >> src/lines");
    await shop.task("echo 2 > src/two");
    shop.box.write("src/lines", "the person's\n");
    expect(await shop.work("--land")).toMatchObject({
      status: 1,
      items: [{ id: "T-1", outcome: "done" }],
      stopped: { code: "cannot-land", message: expect.stringMatching(/uncommitted changes.*src\/lines/) },
      landing: { landed: [], waiting: [{ task: "T-1" }] },
    });
    expect(shop.box.read("src/lines")).toBe("the person's\n");
    shop.box.sh("git stash -q");
    expect(await shop.work("--land")).toMatchObject({ status: 0, landing: { landed: ["T-1", "T-2"] } });
  });

  test("leaves a task that needs review, and what is built on it, until it is approved", async () => {
    const shop = await shopWithAgent();
    await shop.task("echo 1 > src/one", "--accept", "It reads well");
    await shop.task("cp src/one src/two", "--after", "1");
    await shop.task("echo 3 > src/three");
    expect(await shop.work("--land")).toMatchObject({
      status: 1,
      landing: {
        landed: ["T-3"],
        waiting: [
          { task: "T-2", on: ["T-1"] },
          { task: "T-1", reason: "needs review" },
        ],
      },
    });
    await shop.box.vouch("approve", "T-1");
    const report = await shop.work("--land");
    expect([report.status, report.landing.landed.sort(), shop.at("src/two")]).toEqual([0, ["T-1", "T-2"], "1\n"]);
  });

  test("prepares a pull request for the lot where the branch is protected", async () => {
    const shop = await shopWithAgent({ "vouch.toml": '[checks.tests]\nrun = "sh run.sh"\n[land]\nprotected = true\n' });
    for (const part of [1, 2, 3]) await shop.task(`echo ${part} > src/part${part}`);
    const before = shop.tip();
    expect(await shop.work("--land")).toMatchObject({
      status: 0,
      landing: { landed: [], pull_request: { tasks: ids(3) } },
    });
    expect(shop.tip()).toBe(before);
  });

  test("sends a conflict back through a server, while the person is on another branch", async () => {
    const [home, shop] = [sandbox(), await shopWithAgent()];
    await home.vouch("init");
    const [{ url }, { token }] = [await serveFrom(home), await home.json("token", "create", "builder")];
    shop.box.sh(
      `vouch connect ${url} --token ${token} && git checkout -qb mine && git commit -q --allow-empty -m Mine`,
    );
    await shop.task("launched T-2; echo one > src/lines");
    await shop.task(onceLanded("T-1", "echo two > src/lines", "echo both > src/lines"));
    expect(await shop.work("--land", "--jobs", "2")).toMatchObject({ status: 0, landing: { landed: ids(2) } });
    expect([shop.at("src/lines"), shop.box.sh("git status --porcelain")]).toEqual(["both\n", ""]);
    expect(shop.box.sh("git log --format=%s main")).not.toContain("Mine");
  });

  test("runs none of the landed code outside the sandbox: no check, hook, filter or merge driver", async () => {
    const shop = await shopWithAgent({
      "try.sh": "",
      "checks/try": "sh try.sh check\n",
      ".gitattributes": "src/* filter=own\nsrc/lines merge=own\n",
      ".hooks/keep": "",
    });
    const { box } = shop;
    const hooks = ["post-merge", "post-index-change", "reference-transaction"];
    for (const hook of hooks) writeFileSync(box.path(`.hooks/${hook}`), "#!/bin/sh\nsh try.sh hook\n", { mode: 0o755 });
    shop.commit(box);
    box.sh(`git config core.hooksPath .hooks && git config merge.own.driver 'sh try.sh driver; git merge-file %A %O %B'
      git config filter.own.clean 'sh try.sh clean; sed /^smudged/d' && git config filter.own.smudge 'sh try.sh smudge; cat; echo smudged %f'`);
    const script = "echo $1 >> ~/agent/tried; (echo $1 >> ~/outside; echo $1 >> ~/shop/planted) 2>/dev/null; true";
    await shop.task(`launched T-2; echo '${script}' > try.sh; sed -i 's/^line 1$/one/' src/lines`);
    await shop.task(onceLanded("T-1", `sed -i 's/^line 12$/twelve/' src/lines; echo 2 > "src/it's 100%"`));
    await shop.task("echo 3 > src/three", "--after", "2");
    expect(await shop.work("--land", "--jobs", "2")).toMatchObject({ status: 0, landing: { landed: ids(3) } });
    expect([box.has("../outside"), box.has("planted")]).toEqual([false, false]);
    expect(box.read("../agent/tried").split("\n")).toEqual(expect.arrayContaining(["check", "smudge"]));
    expect(box.read("src/it's 100%")).toBe("2\nsmudged src/it's 100%\n");
    expect(box.read("src/lines")).toMatch(/^one\n.*twelve/s);
  });
});

describe("a worker commits no new file of credentials", () => {
  test("even one that its agent has staged, and lands the rest", async () => {
    const shop = await shopWithAgent();
    await shop.task(`echo TOKEN=dummy-value > .env; echo '{}' > src/credentials.json; git add src/credentials.json
      echo save-exact=true > src/.npmrc; echo TOKEN= > .env.example`);
    const report = await shop.work("--land", "--no-sandbox");
    expect(report).toMatchObject({ status: 0, landing: { landed: ["T-1"] }, notices: [{ code: "LEFT_OUT" }] });
    expect(shop.box.sh("git diff --name-only main^ main")).toBe(".env.example\nsrc/.npmrc\n");
    expect(shop.box.sh("git log --all -p")).not.toContain("dummy-value");
    expect(shop.box.read(".vouch/worktrees/T-1/.env")).toBe("TOKEN=dummy-value\n");
  });

  test("nor a file of settings that holds a token, and says why the task waits", async () => {
    const shop = await shopWithAgent();
    await shop.task("echo //registry.example/:_authToken=dummy-value > .npmrc; echo 1 > src/one");
    expect(await shop.work("--land", "--no-sandbox")).toMatchObject({
      status: 1,
      landing: { waiting: [{ reason: expect.stringMatching(/not committed .npmrc, which holds a secret/) }] },
    });
    expect(shop.box.sh("git log --all -p")).not.toContain("dummy-value");
  });
});

test("a worker that does not land merges in the branch that a landing sent its task back from", async () => {
  const shop = await shopWithAgent();
  await shop.task("echo one > src/lines");
  await shop.task("echo two $launch > src/lines");
  await shop.work("--jobs", "1", "--no-sandbox");
  await shop.box.run("land");
  expect(await shop.work("--jobs", "1", "--no-sandbox")).toMatchObject({ status: 0, landing: null });
  expect([shop.prompt("T-2", 2), shop.at("src/lines")]).toEqual([expect.stringContaining("with T-1"), "one\n"]);
  await shop.box.vouch("land");
  expect(shop.at("src/lines")).toBe("two 2\n");
});

test("a worker that lands starts a parent from its subtasks' work", async () => {
  const shop = await shopWithAgent();
  await shop.task("cat src/part2 src/part3 > src/whole");
  for (const part of [2, 3]) await shop.task(`echo ${part} > src/part${part}`, "--parent", "1");
  expect((await shop.work("--land", "--jobs", "3", "--no-sandbox")).status).toBe(0);
  expect(shop.at("src/whole")).toBe("2\n3\n");
});
