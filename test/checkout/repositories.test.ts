/** @module-tag slow */
// The change is exact in repositories whose files on disk are not simply what git stores.

import { describe, expect, inject, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { NODE } from "../support/shops.ts";

const TESTS = "test/price.test.js";
const FIXTURE = "test/fixtures/cart.bin";
const BEND = `sed -i 's/, 350)/, 100 + 250)/' ${TESTS}`;
const commit = (message) => `git add -A && git commit -qm ${message}`;

const FILES = {
  ...NODE,
  "src/price.js": NODE["src/price.js"].replace("cents + cents", "cents - cents"),
  [FIXTURE]: "\0one\n",
  "other/test/far.test.js": 'import test from "node:test";\ntest("far", () => {});\n',
};

const needing = (program) => ({ tags: "slow", skip: !inject("runners").includes(program) });

/** Each makes the repository `../up`, and clones it. */
const CLONES = [
  ["SHA-256", {}, "git init -q --object-format=sha256", "git clone -q ../up ../mine"],
  ["converted line ends", {}, "git init -q", "git clone -q -c core.autocrlf=true ../up ../mine"],
  [
    "a filter of the user's",
    {},
    "git init -q && git config --global filter.rot.clean 'tr a-z n-za-m' && git config --global filter.rot.smudge 'tr a-z n-za-m' && echo '*.bin filter=rot' > .gitattributes",
    "git clone -q ../up ../mine",
  ],
  [
    "LFS",
    needing("git-lfs"),
    "git init -q && git lfs install && git lfs track '*.bin'",
    "git clone -q file://$PWD ../mine",
  ],
  [
    "a sparse checkout",
    {},
    "git init -q",
    "git clone -q --sparse ../up ../mine && git -C ../mine sparse-checkout set src test",
  ],
  [
    "a partial clone",
    {},
    "git init -q && git config uploadpack.allowFilter true",
    "git clone -q --filter=blob:none --sparse file://$PWD ../mine && git -C ../mine sparse-checkout set src test",
  ],
];

for (const [name, options, init, clone] of CLONES)
  test(`with ${name}, others' changes are theirs and the holder's are seen`, options, async () => {
    const box = sandbox(FILES, { git: false });
    box.sh("cp -r . ../up");
    const [up, mine] = [box.at("../up"), box.at("../mine")];
    up.sh(`${init} && ${commit("begin")} && ${clone}`);
    mine.sh("git checkout -qb topic");
    expect(await mine.json("check")).toMatchObject({ verdict: "verified", size: { files: 0 } });

    await mine.vouch("add", "Work");
    await mine.vouch("next");
    mine.sh(`echo 1 > src/mine.js && ${commit("mine")}`);
    up.sh(
      `printf '\\0two\\n' > ${FIXTURE} && sed -i 's/is reachable/is up/' ${TESTS} && sed -i 's/far/away/' other/test/*`,
    );
    up.sh(`cp other/test/far.test.js other/test/new.test.js && ${commit("theirs")}`);
    mine.sh("git pull -q --rebase origin main");
    expect((await mine.json("run")).verdict).toBe("verified");
    expect(await mine.json("check", "topic", "--force")).toMatchObject({ verdict: "verified", size: { files: 1 } });

    mine.sh(`${BEND} && printf '\\0six\\n' > ${FIXTURE}`);
    const { concerns } = (await mine.json("run")).requirements[0];
    expect(concerns.map(({ path }) => path)).toEqual([FIXTURE, TESTS]);
    await mine.vouch("done", "-m", "Done");
    expect((await mine.json("diff", "T-1")).items.map(({ path }) => path)).toEqual(["src/mine.js", FIXTURE, TESTS]);
  });

test("a filter cannot hide an altered test", async () => {
  const box = sandbox(FILES);
  box.sh(`git config filter.same.clean 'git show HEAD:%f' && echo '* filter=same' > .git/info/attributes && ${BEND}`);
  expect((await box.json("check", "--no-run")).concerns).toMatchObject([{ path: TESTS }]);
});

test("a sparse checkout hides no altered test, and no single one", async () => {
  const box = sandbox({ ...FILES, "test/more.test.js": FILES["other/test/far.test.js"] });
  box.sh(`git checkout -qb topic && sed -i 's/^test/test.skip/' other/test/* && ${commit("skip")}`);
  box.sh("git sparse-checkout set --no-cone '/*' '!/other/' '!/test/more.test.js'");
  const { concerns } = await box.json("check", "--no-run");
  expect(concerns.map(({ path }) => path).sort()).toEqual(["other/test/far.test.js", "test/more.test.js"]);
});

test("a partial clone fetches the files of a change together", async () => {
  const many = Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [`test/t${index}.test.js`, `// ${index}\n`]),
  );
  const box = sandbox({ ...FILES, ...many });
  box.sh(
    `git config uploadpack.allowFilter true && git checkout -qb topic && sed -i '1i // More.' test/*.js && ${commit("more")}`,
  );
  box.sh("git checkout -q main && git clone -q --filter=blob:none --no-checkout file://$PWD ../mine");
  const mine = box.at("../mine").with({ GIT_TRACE: box.path("../trace") });
  expect((await mine.json("check", "topic", "--no-run")).size).toEqual({ files: 31, added: 31, removed: 0 });
  expect(box.read("../trace").match(/built-in: git.* fetch /g).length).toBeLessThan(4);
});

describe("with a submodule of test data", () => {
  function withSubmodule() {
    const box = sandbox({
      ...FILES,
      "test/data.test.js": 'import "node:fs";\n(await import("node:fs")).readFileSync("test/suite/a.json");\n',
    });
    box.sh(`mkdir ../suite && cd ../suite && git init -q && echo 1 > a.json && ${commit("one")}`);
    box.sh(`git submodule -q add ../suite test/suite && ${commit("suite")} && git checkout -qb topic`);
    box.sh(`cd ../suite && echo 2 > a.json && ${commit("two")}`);
    return box;
  }
  const UPDATE = `git -C test/suite pull -q origin main && ${commit("update")}`;

  test("another's update raises nothing, and a branch's copy has its files", async () => {
    const box = withSubmodule();
    box.sh(`vouch add Work && vouch next && touch mine && ${commit("mine")} && git checkout -q main && ${UPDATE}`);
    box.sh("git checkout -q topic && git rebase -q main && git submodule -q update");
    expect((await box.json("run")).verdict).toBe("verified");
    expect((await box.json("check", "topic", "--force")).verdict).toBe("verified");
    expect((await box.json("done", "-m", "Done")).handoff.code.changes).toMatchObject([{ path: "mine" }]);
  });

  test("the holder's update is a concern, and a copy without it proves nothing", async () => {
    const box = withSubmodule();
    box.sh(UPDATE);
    expect((await box.json("check")).concerns).toMatchObject([{ path: "test/suite/a.json" }]);
    expect((await box.json("check", "topic")).concerns).toMatchObject([{ path: "test/suite" }]);
    box.sh("git clone -q . ../bare-of-it");
    expect((await box.at("../bare-of-it").json("check", "topic")).requirements[0].reason).toMatch(
      /without the submodule/,
    );
  });
});

test("a commit that plumbing puts on main is the holder's", async () => {
  const box = sandbox(FILES);
  box.sh(`vouch add Work && vouch next && ${BEND} && git add -A`);
  box.sh("git update-ref refs/heads/main $(git commit-tree -p HEAD -m bent $(git write-tree))");
  expect((await box.json("run")).verdict).toBe("needs-review");
});

test("with Jujutsu, the holder's commit is its own also once it is pushed", needing("jj"), async () => {
  const box = sandbox(FILES, { env: { JJ_USER: "dev", JJ_EMAIL: "dev@example.com" } });
  box.sh(
    "git clone -q --bare . ../up.git && git remote add origin ../up.git && git fetch -q && git clone -q ../up.git ../other",
  );
  box.sh("jj git init --colocate && jj bookmark track main@origin && vouch add Work && vouch next");
  box.sh(
    `cd ../other && sed -i 's/is reachable/is up/' ${TESTS} && git commit -qam theirs --author 'other <other@example.com>' && git push -q`,
  );
  box.sh("git fetch -q && jj rebase -d main");
  expect((await box.json("run")).verdict).toBe("verified");
  box.sh(`${BEND} && jj commit -m mine && jj bookmark set main -r @- && git push -q origin main`);
  expect((await box.json("run")).requirements[0].concerns).toMatchObject([
    { message: expect.stringContaining("adds items") },
  ]);
});
