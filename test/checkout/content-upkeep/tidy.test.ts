import { describe, expect, test } from "vitest";
import { cleanRecheck, diffOf, handOff, keptBytes, STORE } from "../../support/kept-content.ts";
import { sandbox } from "../../support/sandbox.ts";
import { NODE } from "../../support/shops.ts";

const contentFinding = async (box) => (await box.json("doctor")).findings.find(({ area }) => area === "content");
const looseObject = (box, text) =>
  box.sh(`echo ${text} | git hash-object --stdin | sed 's,..,${STORE}/objects/&/,'`).trim();
const age = (box) => box.sh(`find ${STORE}/refs -type f -exec touch -t 202001010000 {} +`);

/** T-1 has a file that is now nowhere but in the store. */
async function withHandoff() {
  const box = sandbox();
  await handOff(box, "echo only-here > src/tax.js");
  box.sh("rm src/tax.js");
  return box;
}

const DAMAGE = {
  "an empty HEAD": [true, `: > HEAD`],
  "a folder for its HEAD": [true, "rm -r HEAD && mkdir -p HEAD/x"],
  "a folder for its config": [true, "rm -r config && mkdir config"],
  "a file for its snapshots": [true, "rm -r refs/snapshots && echo x > refs/snapshots"],
  "a file for its packs": [true, "rm -rf objects/pack && echo x > objects/pack"],
  "a link to nothing in its place": [false, "cd .. && rm -rf content && ln -s nowhere content"],
  "a garbled config": [true, "echo '[[' > config"],
  "garbled packed refs": [true, "echo garbage > packed-refs"],
  "empty refs": [true, "find refs -type f -exec truncate -s 0 {} +"],
  "no folder of refs": [true, "rm -r refs"],
  "a pack without its index": [true, "git repack -adq && rm objects/pack/*.idx"],
  "a pack without its end": [
    true,
    "git repack -adq && chmod u+w objects/pack/* && truncate -s -10 objects/pack/*.pack",
  ],
  "empty objects": [false, "chmod -R u+w objects && find objects -type f -exec truncate -s 0 {} +"],
  "no objects": [false, "rm -rf objects"],
  "a file in its place": [false, "cd .. && rm -rf content && echo x > content"],
};

describe.each(Object.entries(DAMAGE))("a store with %s", { tags: "slow" }, (_, [isWhole, damage]) => {
  test("is found by doctor, and mended by the command that it names", async () => {
    const box = await withHandoff();
    box.at(STORE).sh(damage);
    expect(await contentFinding(box)).toMatchObject({ state: "problem", next: "vouch tidy" });
    await box.vouch("tidy");
    expect((await contentFinding(box)).state).toBe("ok");
    expect(await diffOf(box)).toEqual({ "src/tax.js": isWhole ? "+only-here" : "its content is not on this machine" });
  });

  test("stops no start, handoff, export or backup", async () => {
    const box = await withHandoff();
    await box.vouch("add", "Next");
    for (const command of ["next", "run", "done -m Done", "export -o ../export", "backup"]) {
      if (command === "run") box.write("src/vat.js", "new\n");
      box.at(STORE.replace("/content", "")).sh(`cd content && { ${damage}; } || true`);
      await box.vouch(...command.split(" "));
    }
    expect((await box.json("show", "T-2")).verdict).toBe("verified");
  });
});

test("a lost file is brought back from the checkout, or else named", async () => {
  const box = sandbox();
  await handOff(box, "echo stays > src/a.js && echo goes > src/b.js");
  box.sh(`rm -f src/b.js ${looseObject(box, "stays")} ${looseObject(box, "goes")}`);
  expect((await contentFinding(box)).message).toContain("lacks src/a.js, src/b.js");
  expect((await box.json("tidy")).lost).toEqual(["src/b.js"]);
  box.sh("rm src/a.js");
  expect((await diffOf(box))["src/a.js"]).toBe("+stays");
  expect((await box.json("recheck", "T-1", "--clean")).error.message).toContain("lacks src/b.js");
  expect((await contentFinding(box)).state).toBe("ok");
});

test.each([
  ["a deleted store", `rm -rf ${STORE}`, ["backup"]],
  [
    "a pack that is cut short",
    `chmod u+w ${STORE}/objects/pack/* && truncate -s 40 ${STORE}/objects/pack/*.pack`,
    ["export"],
  ],
])("the tasks of %s are named, and come back from a backup", async (_, damage, [command]) => {
  const box = await withHandoff();
  await box.vouch("tidy");
  await box.vouch(command, "../copy");
  age(box);
  box.sh(damage);
  expect(await contentFinding(box)).toMatchObject({ state: "problem", next: "vouch tidy" });
  expect((await box.json("recheck", "T-1", "--clean")).error.message).toContain("this clone's store lacks it");
  expect((await box.json("tidy")).lost).toContain("the handoff of T-1");
  expect((await contentFinding(box)).state).toBe("ok");
  box.sh("mkdir -p .git/vouch/backups && cp ../copy .git/vouch/backups && echo x > .git/vouch/backups/other");
  expect((await box.json("tidy")).lost).toEqual([]);
  expect(await diffOf(box)).toEqual({ "src/tax.js": "+only-here" });
  expect((await cleanRecheck(box)).outcome).toBe("holds");
});

test("a test whose version at the start is lost cannot be changed unnoticed", async () => {
  const box = sandbox({ ...NODE, "test/price.test.js": "" });
  const tests = (value) =>
    `import test from "node:test";\nimport assert from "node:assert";\ntest("a", () => assert.equal(1, ${value}));\n`;
  box.write("test/new.test.js", tests(2));
  box.write("../weaker.js", tests(1));
  const object = box.sh(`git hash-object test/new.test.js | sed 's,..,${STORE}/objects/&/,'`).trim();
  const { verdict, handoff } = await handOff(box, `rm -f ${object} && mv ../weaker.js test/new.test.js`);
  expect(verdict).toBe("needs-review");
  expect(JSON.stringify(handoff.requirements)).toContain("its version at the start is gone");
});

test("a task whose whole start is lost needs review, and is handed off with its change since its commit", async () => {
  const box = sandbox({ ...NODE, "src/price.js": NODE["src/price.js"].replace("cents + cents", "cents - cents") });
  box.write("notes.txt", "uncommitted\n");
  const { verdict, handoff } = await handOff(box, `rm -rf ${STORE}/objects && echo // >> src/price.js`);
  expect([verdict, handoff.code.changes.map(({ path }) => path)]).toEqual([
    "needs-review",
    ["notes.txt", "src/price.js"],
  ]);
});

test("tidying packs the store, and prunes only what is old and that no ledger names", async () => {
  const box = await withHandoff();
  await box.vouch("add", "Resumed");
  for (const text of ["first-start", "unused-start", "other-ledger"]) {
    box.write("src/draft.js", text);
    await box.vouch("start", "T-2");
    await box.vouch("release", "T-2");
  }
  box.sh(`cd ${STORE}/refs && mkdir -p ledgers/other && mv snapshots/$(ls -t snapshots | head -1) ledgers/other`);
  expect(await box.json("tidy")).toMatchObject({ snapshots: 5, pruned: 0 });
  age(box);
  expect(await box.json("tidy")).toMatchObject({ snapshots: 4, pruned: 1 });
  expect(
    keptBytes(box)
      .match(/first-start|unused-start|other-ledger/g)
      .sort(),
  ).toEqual(["first-start", "other-ledger"]);
  expect(box.sh(`git --git-dir=${STORE} count-objects -v`)).toMatch(/^count: 0\n.*packs: 1\n/s);
  box.sh(`git --git-dir=${STORE} fsck --strict`);
  expect((await cleanRecheck(box)).outcome).toBe("holds");
});

test("tidying beside writers loses nothing, not even old objects that they take up again", {
  tags: "slow",
}, async () => {
  const box = await withHandoff();
  await box.vouch("add", "Resumed");
  const names = ["a", "b", "c", "d", "e", "f"];
  for (const name of ["start", ...names]) {
    box.write("src/draft.js", `draft ${name}\n`);
    await box.vouch("start", "T-2");
    await box.vouch("release", "T-2");
  }
  age(box);
  const work = async (name) => {
    const other = box.worktree(name).with({ VOUCH_ACTOR: name });
    return [other, (await handOff(other, `echo draft ${name} > src/draft.js`)).id];
  };
  let isOver = false;
  const tidying = (async () => {
    while (!isOver) expect((await box.start("tidy").ended).status).toBe(0);
  })();
  const done = await Promise.all(names.map(work));
  isOver = true;
  await tidying;
  for (const [other] of done) other.sh("rm src/draft.js");
  box.sh("rm src/draft.js");
  for (const [index, [, id]] of done.entries())
    expect(await diffOf(box, id)).toEqual({ "src/draft.js": `+draft ${names[index]}` });
  expect((await contentFinding(box)).state).toBe("ok");
});
