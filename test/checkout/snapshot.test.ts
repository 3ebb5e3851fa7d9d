import { createHash } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { repositoryAt } from "../../src/checkout/repository/repository.ts";
import { narrowToInputs } from "../../src/checkout/snapshot/check-inputs.ts";
import { scan } from "../../src/checkout/snapshot/scan.ts";
import { changesBetween, manifestOf, pathOf } from "../../src/checkout/snapshot/snapshot.ts";
import { SETTLING_TIME } from "../../src/system/files/files.ts";
import { PROJECT, sandbox } from "../support/sandbox.ts";

const snapshot = async (box, outputs = []) => (await scan(repositoryAt(box.cwd), outputs, box.env)).snapshot;

async function changesFrom(box, script, outputs) {
  const before = await snapshot(box, outputs);
  box.sh(script);
  const after = await snapshot(box, outputs);
  const { paths } = changesBetween(before.manifest, after.manifest);
  expect(before.version === after.version).toBe(paths.length === 0);
  return paths;
}

const LINKED = "ln -s price.js src/link && git add -A && git commit -qm link";

const CHANGES = {
  "an edit": ["echo more >> src/price.js", ["src/price.js"]],
  "an edit of the same size with its mtime restored": [
    "cp -p src/price.js ../was && sed s/1/2/ ../was > src/price.js && touch -r ../was src/price.js",
    ["src/price.js"],
  ],
  "an edit under assume-unchanged": [
    "git update-index --assume-unchanged src/price.js && echo more >> src/price.js",
    ["src/price.js"],
  ],
  "an edit under skip-worktree": [
    "git update-index --skip-worktree src/price.js && echo more >> src/price.js",
    ["src/price.js"],
  ],
  "an edit to a tracked file that is ignored": [
    "echo src/price.js > .git/info/exclude && echo more >> src/price.js",
    ["src/price.js"],
  ],
  "a new file with an odd name": ["echo 1 > 'src/größe \"neu\".js'", ['src/größe "neu".js']],
  "a removal": ["rm src/price.js", ["src/price.js"]],
  "a rename": ["git mv check.sh verify.sh", ["check.sh", "verify.sh"]],
  "the executable bit": ["git config core.fileMode false && chmod +x check.sh", ["check.sh"]],
  "a link's target": ["ln -sf nowhere src/link", ["src/link"]],
  "a folder in a file's place": ["rm check.sh && mkdir check.sh && echo 1 > check.sh/a", ["check.sh", "check.sh/a"]],
  "a link in a folder's place": ["mv src ../src && ln -s ../src src", ["src", "src/link", "src/price.js"]],
  "new source in a folder named like a report": [
    "mkdir src/coverage && echo 1 > src/coverage/index.js",
    ["src/coverage/index.js"],
  ],
  "a repository cloned into the checkout": ["git init -q vendor/lib && echo 1 > vendor/lib/a.js", ["vendor/lib/a.js"]],
};

const NON_CHANGES = {
  "a touch": "touch src/price.js",
  "an edit that is undone": "echo more >> src/price.js && git checkout -q src/price.js",
  "a commit on a new branch": "git checkout -qb topic && git commit -q --allow-empty -m more",
  "a file that leaves the index": "git rm -q --cached src/price.js",
  "an ignored file": "mkdir tmp && echo 1 > tmp/log",
  "caches and reports":
    "mkdir -p src/__pycache__ coverage .pytest_cache && touch src/__pycache__/a.pyc coverage/any.txt coverage/lcov.info .pytest_cache/v .coverage tsconfig.tsbuildinfo junit.xml",
  "a worktree nested in the checkout":
    "git worktree add -q .worktrees/topic && echo more >> .worktrees/topic/src/price.js",
  "a nested worktree that was committed by mistake": "git worktree add -q inner && git add -A 2>/dev/null",
  "a named pipe": "mkfifo src/pipe",
  "Vouch's own writes": "vouch init && vouch add Task && vouch next && vouch run && vouch done -m Done",
};

describe("with every hash in the cache", async () => {
  const prepared = (cases) =>
    Object.entries(cases).map(([name, detail]) => {
      const box = sandbox();
      box.sh(LINKED);
      return [name, detail, box];
    });
  const [changes, nonChanges] = [prepared(CHANGES), prepared(NON_CHANGES)];
  const [damaged, lacking, built] = [sandbox(), sandbox(), sandbox()];
  lacking.sh("mv src/price.js ../away");
  built.write("bundle.js", "1");
  await sleep(SETTLING_TIME + 100);

  test.each(changes)("a snapshot notices %s", async (_, [script, changed], box) => {
    expect(await changesFrom(box, script)).toEqual(changed);
    expect(readdirSync(box.path(".git/vouch/cache"))).toHaveLength(1);
  });

  test.each(nonChanges)("a snapshot passes over %s", async (_, script, box) => {
    expect(await changesFrom(box, script)).toEqual([]);
  });

  test("a file that comes back is noticed, although git lists the same files", async () => {
    expect(await changesFrom(lacking, "mv ../away src/price.js")).toEqual(["src/price.js"]);
  });

  test("a file that is no longer an output is noticed", async () => {
    const [before, after] = [await snapshot(built, ["bundle.js"]), await snapshot(built)];
    expect(changesBetween(before.manifest, after.manifest).paths).toEqual(["bundle.js"]);
  });

  test("a damaged cache is not believed", async () => {
    const { version } = await snapshot(damaged);
    damaged.sh("LC_ALL=C sed -i 's/100644/100755/' .git/vouch/cache/hashes-*");
    expect((await snapshot(damaged)).version).toBe(version);
  });
});

test("the version is the documented hash of what git itself would record", async () => {
  const box = sandbox({ ...PROJECT, "a-b": "1", "a/b": "2", "a.b": "3", é: "4", empty: "" });
  box.sh(`chmod +x check.sh && ${LINKED}`);
  const manifest = box.sh("git ls-files -z --stage").replaceAll(" 0\t", " ");
  expect((await snapshot(box)).version).toBe(createHash("sha256").update(manifest).digest("hex"));
  expect((await snapshot(box.worktree("other"))).version).toBe((await snapshot(box)).version);
});

test("a file name that is not UTF-8 is covered and kept", async () => {
  const box = sandbox();
  const before = await snapshot(box);
  writeFileSync(Buffer.concat([Buffer.from(`${box.cwd}/`), Buffer.from([0xff, 0x0a, 0x61])]), "odd");
  expect((await snapshot(box)).version).not.toBe(before.version);
  await box.vouch("add", "Odd");
  const { tree } = (await box.json("done", "T-1", "-m", "Done")).handoff.code;
  expect(tree).toBe(box.sh("git add -A && git write-tree").trim());
});

test("a repository under a name that is not UTF-8 is refused, not passed over", async () => {
  const box = sandbox();
  box.sh("git init -q inner && echo 1 > inner/a && mv inner \"$(printf 'caf\\351')\"");
  await expect(snapshot(box)).rejects.toMatchObject({ code: "file_unreadable" });
});

test("submodules are covered, and one that is not checked out is said not to be", async () => {
  const box = sandbox();
  box.sh("git init -q ../lib && echo 1 > ../lib/a.js && git -C ../lib add -A && git -C ../lib commit -qm lib");
  box.sh("git submodule add -q ../lib lib && echo 1 > lib.txt && git add -A && git commit -qm lib");
  expect(await changesFrom(box, "echo 2 > lib/a.js && echo 1 > lib/new.js")).toEqual(["lib/a.js", "lib/new.js"]);
  expect((await snapshot(box)).entries.map(pathOf).slice(3, 6)).toEqual(["lib.txt", "lib/a.js", "lib/new.js"]);
  await box.vouch("add", "From within");
  await box.at("lib").vouch("start", "T-1");
  expect((await box.worktree("other").json("status")).not_covered).toContain(
    "lib (a submodule that is not checked out)",
  );
});

test("a file in a merge conflict is listed once", async () => {
  const box = sandbox();
  box.sh(
    "git checkout -qb a && echo a > check.sh && git commit -qam a && git checkout -q main && echo b > check.sh && git commit -qam b && ! git merge a",
  );
  expect((await snapshot(box)).entries.map(pathOf)).toEqual([".gitignore", "check.sh", "src/price.js", "vouch.toml"]);
});

test("a folder that is taken for a report is named as not covered", async () => {
  const box = sandbox();
  box.sh("vouch add Fix && vouch next && mkdir coverage && touch coverage/index.html");
  expect((await box.json("status")).not_covered).toContain("coverage/ (taken for a report)");
});

test("outputs hide untracked files only", async () => {
  const box = sandbox({ ...PROJECT, "coverage/tracked.txt": "1" });
  expect(
    await changesFrom(box, "echo 1 > src/built.js && echo 2 > src/price.js && echo 1 > coverage/new.js", ["src/**"]),
  ).toEqual(["coverage/new.js", "src/price.js"]);
});

test.each([
  [["src"], ["src/.hidden", "src/price.js"]],
  [["./src/"], ["src/.hidden", "src/price.js"]],
  [["**/*.{js,sh}"], ["check.sh", "src/price.js"]],
  [["src/**", "!**/*.js"], ["src/.hidden"]],
  [
    ["!src", "!*.toml"],
    [".gitignore", "check.sh"],
  ],
])("inputs %j select %j", async (inputs, paths) => {
  const all = await snapshot(sandbox({ ...PROJECT, "src/.hidden": "" }));
  expect(narrowToInputs({ snapshot: all, repository: { root: "" } }, { inputs }).entries.map(pathOf)).toEqual(paths);
});

test("the changes between two manifests are exactly the paths that differ", () => {
  const manifest = (files) =>
    manifestOf([...files.keys()].sort().map((path) => `100644 ${String(files.get(path)).repeat(40)} ${path}`));
  const edit = fc.tuple(fc.nat(900), fc.constantFrom("", "x", "/y"), fc.constantFrom(undefined, 1, 2));
  const property = fc.property(fc.nat(800), fc.array(edit, { maxLength: 4 }), (count, edits) => {
    const before = new Map(Array.from({ length: count }, (_, index) => [`f${index}`, 1]));
    const after = new Map(before);
    for (const [index, suffix, version] of edits)
      version ? after.set(`f${index}${suffix}`, version) : after.delete(`f${index}${suffix}`);
    const differing = [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path))
      .sort();
    expect(changesBetween(manifest(before), manifest(after))).toEqual({ paths: differing, total: differing.length });
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});
