// How the branch moves: here, on a remote, beside other landings, and where it is protected.

import { expect, test } from "vitest";
import { commitFiles, PRICED, repriced } from "../../support/branches.ts";
import { landingIn, shopToLand } from "../../support/landing.ts";
import { expectRefusal, sandbox } from "../../support/sandbox.ts";

/** A test that runs this command once, in the middle of a landing's checks. */
const ONCE = {
  "checks/once": 'if mv "$HOME/once" "$HOME/did" 2>/dev/null; then (cd "$HOME" && sh did >/dev/null); fi\n',
};

test("if the branch moves while the checks run, it is tried again on the new tip", async () => {
  const { box, finish, land, files } = await shopToLand(ONCE);
  await finish({ "src/a": "a\n" });
  await finish({ "checks/no-b": "test ! -e src/b\n" });
  box.write("../once", "cd shop && echo b > src/b && git add src/b && git commit -qm meanwhile");
  expect(await land()).toMatchObject({ landed: ["T-1"], refused: [{ task: "T-2" }] });
  expect(files()).toEqual(["checks/once", "checks/sound", "src/a", "src/b", "src/lines"]);
});

test("it lands on a branch that is not checked out, and that is not yet a landing on main", async () => {
  const { box, finish, land, files } = await shopToLand();
  await finish({ "src/a": "a\n" });
  box.sh("git branch staging");
  expect((await land("--onto", "staging")).landed).toEqual(["T-1"]);
  expect([files("staging").includes("src/a"), box.has("src/a")]).toEqual([true, false]);
  expect(await land()).toMatchObject({ landed: ["T-1"], runs: 0 });
  expect((await box.json("show", "T-1")).landings.map(({ branch }) => branch)).toEqual(["staging", "main"]);
});

test("two at once take turns", async () => {
  const { box, finish, runs } = await shopToLand();
  for (const name of "ab") await finish({ [`src/${name}`]: "x\n" });
  const before = runs().length;
  const replies = await Promise.all(
    [1, 2].map(async () => JSON.parse((await box.start("--json", "land").ended).stdout)),
  );
  expect([replies.flatMap(({ landed }) => landed), runs().length - before]).toEqual([["T-1", "T-2"], 1]);
});

test("a push is never forced: a colleague's commit is taken in, before or during the checks", async () => {
  const { box, finish, land, files, tip, withRemote } = await shopToLand(ONCE);
  const origin = withRemote();
  box.sh("git clone -q ../origin.git ../colleague");
  const pushes = (name) =>
    `cd "$HOME/colleague" && echo x > src/${name} && git add -A && git commit -qm ${name} && git push -q`;
  await finish({ "src/a": "a\n" });
  box.sh(pushes("before"));
  box.write("../once", pushes("during"));
  expect(await land("--push")).toMatchObject({ landed: ["T-1"], pushed: "origin", runs: 2 });
  expect(origin.sh("git rev-parse main").trim()).toBe(tip());
  expect(files()).toEqual(expect.arrayContaining(["src/a", "src/before", "src/during"]));

  await finish({ "src/b": "b\n" });
  await land();
  expect(await land("--push")).toMatchObject({ landed: [], pushed: "origin", runs: 0 });
  box.sh(`git commit -q --allow-empty -m local && git -C ../colleague pull -q && ${pushes("apart")}`);
  expectRefusal(await box.run("land", "--push"), /each have commits that the other lacks/, /git pull/);
});

test("local commits that fail are not pushed", async () => {
  const { box, land, commit, withRemote } = await shopToLand();
  withRemote();
  box.write("src/rot", "bug\n");
  commit(box);
  expect(await land("--push")).toMatchObject({ pushed: null, broken: { reason: 'fails "sound"' }, status: 1 });
});

test("nor are local commits that bend a test, until a person has approved them", async () => {
  const box = sandbox(PRICED);
  await box.vouch("init");
  landingIn(box).withRemote();
  commitFiles(box, repriced(2));
  expectRefusal(await box.run("land", "--push"), /never pushed need review/, /vouch approve main --base origin\/main/);
  await box.vouch("approve", "main", "--base", "origin/main");
  expect((await box.json("land", "--push")).pushed).toBe("origin");
});

test("a protected branch gets one branch and one text for the lot, parents with their subtasks", async () => {
  const { box, finish, land, tip, files, withRemote } = await shopToLand();
  const origin = withRemote();
  origin.write("hooks/update", '#!/bin/sh\ntest "$1" != refs/heads/main\n');
  origin.sh("chmod +x hooks/update");
  await box.vouch("add", "Refunds @everyone");
  await finish({ "src/a": "a\n" }, { add: ["--parent", "T-1"] });
  await finish({ "src/b": "b\n" });
  await finish({ "src/c": "c\n" }, { add: ["--parent", "T-1"] });
  const before = tip();

  const { landed, pull_request: request, status } = await land("--push");
  expect([landed, request.tasks, status, tip()]).toEqual([[], ["T-2", "T-3", "T-4"], 0, before]);
  expect(request.body).toMatch(
    /- T-3: .*\n- T-1: Refunds .*\n {2}- T-2: .*\n {2}- T-4: .*### Change src\/a.*T-2 is \*\*verified/s,
  );
  expect([request.body.includes(" @everyone"), box.read(request.file)]).toEqual([false, request.body]);
  expect(origin.sh(`git rev-parse ${request.branch}`).trim()).toBe(tip(request.branch));
  expect(files(request.branch)).toEqual(expect.arrayContaining(["src/a", "src/b", "src/c"]));
  expect(await land("--pull-request")).toMatchObject({ pull_request: { branch: request.branch }, runs: 0 });

  origin.sh(`git update-ref refs/heads/main $(git commit-tree -p main -m Squashed ${request.branch}^{tree})`);
  box.sh("git fetch -q");
  expect((await box.json("show", "T-4")).landings).toMatchObject([{ commit: tip("origin/main") }]);
  expect(await land()).toMatchObject({ landed: [], found: [{ task: "T-2" }, { task: "T-3" }] });
});

test("a merge or a rebase that is under way on the branch stops it", async () => {
  const { box, finish } = await shopToLand();
  await finish({ "src/a": "a\n" });
  box.sh(
    "git worktree add -q ../side && git -C ../side commit -q --allow-empty -m side && git merge -q --no-commit --no-ff side 2>&1",
  );
  expectRefusal(await box.run("land"), /merge is under way/);
  box.sh("git merge --abort && GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -q -i --root 2>&1");
  expectRefusal(await box.run("land"), /being rebased/);
});
