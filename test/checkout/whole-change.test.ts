import { describe, expect, test } from "vitest";
import { bytePath, displayPath } from "../../src/checkout/snapshot/byte-paths.ts";
import { define } from "../support/definitions.ts";
import { PROJECT, sandbox, started } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { team } from "../support/team.ts";

const absence = async (box) =>
  (await box.json("ready")).notices.find(({ code }) => code === "NOT_IN_CHECKOUT")?.message;

const MANY = Object.fromEntries(
  Array.from({ length: 300 }, (_, index) => [`src/f${100 + index}.js`, `old ${index}\n`]),
);

describe("a change of many files", () => {
  test("is whole for diff, ready and recheck through a server, and cut in replies", async () => {
    const shop = team({ ...PROJECT, ...MANY });
    const server = await serve(shop);
    const dev = server.inCheckout(await server.token("builder", { person: true }));
    await dev.add("Rename");
    await dev.add("Release", { after: ["T-1"] });
    await dev.start("T-1");
    shop.box.sh("sed -i s/old/new/ src/f*.js");
    await dev.run();
    const { code } = (await dev.done("T-1")).handoff;
    expect([code.changes.length, code.changes_total]).toEqual([50, 300]);

    const diff = await dev.call("diff_task", { task: "T-1", full: true });
    expect([diff.complete, diff.items.length, diff.items.at(-1).lines.at(-1)]).toEqual([true, 300, "+new 299"]);
    shop.box.sh("git checkout -q -b other && git checkout -q src/f399.js");
    expect(JSON.stringify((await dev.call("ready_tasks", {})).notices)).toContain("(missing: src/f399.js)");
    expect((await dev.call("recheck", {})).items).toMatchObject([{ outcome: "not in this checkout" }]);
  });

  test("takes no more calls of git than a change of few", async () => {
    const box = await started({ ...PROJECT, ...MANY });
    await box.vouch("add", "Release", "--after", "T-1");
    box.sh("sed -i s/old/new/ src/f*.js && vouch done -m Done && git checkout -q .");
    box.sh("rm src/f1*.js && for f in src/f2*.js; do echo more >> $f; done");
    const traced = box.with({ GIT_TRACE: box.path("../trace") });
    expect(await absence(traced)).toContain("and 297 more");
    await traced.vouch("diff", "T-1", "--full");
    expect(box.read("../trace").match(/built-in: git/g).length).toBeLessThan(20);
  });
});

describe("a file that is too big to keep", { tags: "slow" }, () => {
  const FILES = {
    ...PROJECT,
    "vouch.toml": '[checks.tests]\nrun = "node --test"\nkind = "tests"\n',
    "test/a.test.mjs": 'import test from "node:test";\ntest("a", () => {});\n',
  };

  test("counts by its hash", async () => {
    const box = sandbox();
    box.sh("truncate -s 101M changed.bin same.bin gone.bin shrunk.bin && vouch add Train && vouch start T-1");
    box.sh("echo x >> changed.bin && rm gone.bin && echo small > shrunk.bin && vouch done -m Done");
    expect((await box.json("diff", "T-1")).items).toMatchObject(
      ["changed.bin", "gone.bin", "shrunk.bin"].map((path) => ({ path, reason: "too big to compare" })),
    );
  });

  test("is held to a scope", async () => {
    const { dev, box } = team();
    box.sh("truncate -s 101M changed.bin same.bin");
    await define(dev, { scope: ["src"] });
    await dev.add("Train", { definition: "upgrade" });
    await dev.start("T-1");
    box.sh("echo x >> changed.bin");
    const { requirements } = await dev.show("T-1");
    expect(requirements.find(({ kind }) => kind === "scope")).toMatchObject({
      state: "failed",
      changed: ["changed.bin"],
    });
  });

  test("is in a scratch copy, in its present version if the start's is gone", async () => {
    const box = sandbox(FILES);
    box.sh("truncate -s 101M changed.bin same.bin && vouch add Train && vouch start T-1 && echo x >> changed.bin");
    const uses =
      'import { statSync } from "node:fs";\ntest("b", () => { statSync("changed.bin"); statSync("same.bin"); });\n';
    box.write("test/a.test.mjs", FILES["test/a.test.mjs"] + uses);
    expect((await box.run("run", "--against-start")).stdout).toContain("pass on the starting content too");
  });
});

describe("names that are not UTF-8", () => {
  test("are shown without loss", () => {
    const shown = { "caf\xc3\xa9": "café", "caf\xe9": "caf\\351", "a\\b": "a\\b", "caf\\351": "caf\\134351" };
    expect(Object.keys(shown).map(displayPath)).toEqual(Object.values(shown));
    const parts = [
      "",
      "\\",
      "134",
      "351",
      "\xe9",
      "\xc3",
      "\xa9",
      "\xed\xa0\x80",
      "\xef\xbf\xbd",
      "\xf4\x90\x80\x80",
      "\xef\xbb\xbf",
    ];
    const names = parts.flatMap((a) => parts.flatMap((b) => parts.map((c) => a + b + c)));
    expect(names.map(displayPath).map(bytePath)).toEqual(names);
  });

  test("stay apart in the guard, scratch copies, the diff and presence", async () => {
    const box = sandbox({ "vouch.toml": '[checks.tests]\nrun = "sh test/run.sh"\nkind = "tests"\n' });
    const sh = (line) => box.sh(`A=$(printf 'caf\\351') B=$(printf 'caf\\350'); ${line}`);
    box.write("test/run.sh", "echo 1..1; cat src/*/* | cmp -s - test/want && echo ok 1 || echo not ok 1\n");
    sh("mkdir -p src/$A && echo 1 > src/$A/$A && echo 2 > src/$A/$B && cat src/*/* > test/want");
    sh("echo a > test/$A && echo b > test/$B && git add -A && git commit -qm odd");
    sh("vouch add Fix && vouch add Release --after T-1 && vouch start T-1");
    sh("echo 3 > src/$A/$B && cat src/*/* > test/want && echo c > test/$B");
    expect((await box.run("run", "--against-start")).stdout).toContain("fail on the starting content");
    await box.run("run");
    const { requirements } = (await box.json("done", "T-1", "-m", "Done")).handoff;
    expect(requirements[0].concerns.map(({ path }) => path)).toEqual(["test/caf\\350", "test/want"]);
    expect((await box.json("diff", "T-1")).items[0]).toMatchObject({
      path: "src/caf\\351/caf\\350",
      lines: ["@@ -1,1 +1,1 @@", "-2", "+3"],
    });
    expect(await absence(box)).toBeUndefined();
    sh("git checkout -q src");
    expect(await absence(box)).toContain("(missing: src/caf\\351/caf\\350)");
    sh("echo 3 > src/$A/$B && git commit -qam fix && echo 2 > src/$A/$B && echo 4 >> src/$A/$B");
    expect(await absence(box)).toBeUndefined();
  });
});

describe("presence", () => {
  const FILES = { ...PROJECT, "lib/a.txt": "one\ntwo\n", "lib/old.txt": "old\n", "lib/same.txt": "same\n" };
  const CHANGE =
    "sed -i s/one/fixed/ lib/a.txt && rm lib/old.txt && seq 20 > lib/new.txt && ln -s a.txt lib/link && seq 9 > 'lib/x\ny'";

  /** T-1 is done and committed on the branch `topic`. T-2 comes after it. */
  function doneOnTopic(init, inTopic = "true") {
    const box = sandbox(FILES, { git: false });
    box.sh(`${init} && git add -A && git commit -qm begin`);
    const topic = box.worktree("topic");
    topic.sh(`${inTopic} && vouch add Fix && vouch add Release --after T-1 && vouch start T-1`);
    topic.sh(`${CHANGE} && vouch done -m Fixed && git add -A && git commit -qm fix`);
    return box;
  }

  /** A clone that shares the ledger, but none of the kept content. */
  function cloneOf(box, flags) {
    box.sh(`git config uploadpack.allowFilter true && git clone -q ${flags} file://$PWD ../clone`);
    box.sh("mkdir ../clone/.git/vouch && cp .git/vouch/ledger.db* ../clone/.git/vouch");
    return box.at("../clone").with({ GIT_TRACE: box.path("../trace") });
  }

  async function expectFollowed(box, topic = "topic") {
    expect(await absence(box)).toContain(
      "is not in this checkout (missing: lib/a.txt, lib/link, lib/new.txt and 2 more)",
    );
    box.sh(`git merge -q ${topic}`);
    expect(await absence(box)).toBeUndefined();
    box.sh("git sparse-checkout disable; printf 'one\\ntwo\\nthree\\n' > lib/a.txt");
    box.sh("git rm -q lib/new.txt lib/link lib/x* && git commit -qam rework");
    expect(await absence(box)).toBeUndefined();
  }

  const CRLF = "git config core.autocrlf true && rm lib/* && git checkout -q lib";
  const SHA256 = "git init -q --object-format=sha256";
  const LFS = "git init -q && git lfs install && git lfs track '*.txt'";

  test("follows a change in a SHA-256 repository", () => expectFollowed(doneOnTopic(SHA256)));
  test("follows a change with autocrlf", () => expectFollowed(doneOnTopic("git init -q", CRLF)));
  test("follows a change in LFS", { tags: "slow" }, () => expectFollowed(doneOnTopic(LFS)));

  test("follows a change between clones with other line endings", async () => {
    await expectFollowed(cloneOf(doneOnTopic("git init -q", CRLF), ""), "origin/topic");
    await expectFollowed(cloneOf(doneOnTopic("git init -q"), "-c core.autocrlf=true"), "origin/topic");
  });

  test.each(["git init -q", SHA256])("follows a change outside a sparse checkout, after %s", async (init) => {
    const box = doneOnTopic(init);
    box.sh("git sparse-checkout set --sparse-index src");
    await expectFollowed(box);
  });

  test("fetches nothing in a partial clone", async () => {
    const clone = cloneOf(doneOnTopic("git init -q"), "--filter=blob:none");
    clone.sh("echo more >> lib/a.txt");
    expect(await absence(clone)).toContain("missing: lib/link");
    await clone.vouch("diff", "T-1");
    expect(clone.read("../trace")).not.toContain("fetch");
    clone.sh("git checkout -q lib && git sparse-checkout set src");
    await expectFollowed(clone, "origin/topic");
  });

  test("tells a test that was renamed from one that was deleted", async () => {
    const box = sandbox(PROJECT, { git: false });
    box.sh(`${SHA256} && git add -A && git commit -qm begin && vouch add Fix && vouch start T-1`);
    box.sh("mkdir test && seq 50 > test/a.txt && vouch run && vouch done -m Done && git add -A && git commit -qm fix");
    box.sh("git mv test/a.txt test/b.txt && echo 51 >> test/b.txt && git commit -qam move");
    expect((await box.json("recheck")).items).toMatchObject([{ outcome: "holds" }]);
    box.sh("git reset -q --hard HEAD~ && git rm -q test/a.txt && git commit -qm drop");
    expect((await box.json("recheck")).items).toMatchObject([{ outcome: "not in this checkout" }]);
  });
});
