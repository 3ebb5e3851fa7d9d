import { readdirSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { GitObjects } from "../../src/checkout/content/git-files.ts";
import { openVouch } from "../../src/index.ts";
import { CLI, expectRefusal, sandbox, UNPRIVILEGED, until } from "../support/sandbox.ts";
import { NODE } from "../support/shops.ts";

const { "vouch.toml": _, ...BARE } = NODE;
const TESTS = "test/price.test.js";
const FIX = "sed -i 's/cents + cents/cents - cents/' src/price.js";
const SKIP = `sed -i 's/^test("takes/test.skip("takes/' ${TESTS}`;

/** The project is on `main`, and `topic` has one commit with these edits. */
function withBranch(edits, files = NODE) {
  const box = sandbox(files);
  box.sh(`git checkout -qb topic && ${edits} && git add -A && git commit -qm work && git checkout -q main`);
  return box;
}

const stateOf = (box) =>
  box.sh("git status --porcelain --ignored; git worktree list; git for-each-ref; cksum .git/index; ls .git");
const messagesOf = ({ concerns }) => concerns.map(({ message }) => message);

test("it judges a branch with no set-up, and leaves nothing behind", async () => {
  const box = withBranch(FIX, BARE);
  box.write("notes.txt", "mine");
  const before = stateOf(box);
  expect(await box.run("check", "topic")).toMatchObject({
    status: 0,
    stdout: "topic against main  verified  (1 file, +1 -1)\n  ✓ tests  3 passed\n",
  });
  expect(stateOf(box)).toBe(before);
});

test("a branch's files are those that git lists, whatever became of the base's", async () => {
  const box = sandbox({ ...NODE, "a/b.txt": "b", c: "c", d: "d", e: "e" });
  box.sh(
    `git checkout -qb topic && rm -r a c d && echo a > a && mkdir c && echo c > 'c/:1 2 3 4 M é' && ln -s a d && chmod +x e`,
  );
  box.sh(`git add -A && git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub && git commit -qm work`);
  box.sh("git config diff.ignoreSubmodules all && git config diff.renames copies");
  const [base, head] = box.sh("git rev-parse main topic").trim().split("\n");
  const objects = new GitObjects({ cwd: box.cwd, env: box.env });
  const linesOf = (files) => [...files].map(([path, { mode, id }]) => `${path} ${mode} ${id}`).sort();
  const [, after] = await objects.trees(base, head);
  expect(linesOf(after)).toEqual(linesOf(await objects.tree(head)));
  expect([...after.keys()]).toEqual(expect.arrayContaining(["a", "c/:1 2 3 4 M é", "sub"]));
});

test("a skipped test needs review, and the reply has its place", async () => {
  const box = withBranch(SKIP);
  const [base, head] = box.sh("git rev-parse main topic").trim().split("\n");
  expect(await box.json("check", "topic")).toMatchObject({
    verdict: "needs-review",
    base,
    head,
    requirements: [{ name: "tests", state: "needs-review" }],
    concerns: [{ kind: "tests", path: TESTS, line: 14, message: expect.stringContaining("is skipped") }],
    cautions: [],
  });
  expect((await box.run("check", "topic")).status).toBe(1);
});

test("without a name it judges the working tree, committed or not", async () => {
  const box = withBranch(SKIP);
  box.sh(`git checkout -q topic && sed -i 's/, 350)/, 100 + 250)/' ${TESTS}`);
  expect(messagesOf(await box.json("check"))).toEqual([
    'an assertion was changed in test "adds items"',
    'test "takes the discount off" is skipped, or may fail',
  ]);
  expect(box.has(".git/vouch")).toBe(false);
});

test("what main has gained since is no part of the change", async () => {
  const box = withBranch(FIX);
  box.sh(`echo 'test("later", () => {});' >> ${TESTS} && git commit -qam later`);
  expect(await box.json("check", "topic")).toMatchObject({ verdict: "verified", size: { files: 1 } });
});

test("--base names the branch to compare with", async () => {
  const box = withBranch(SKIP);
  box.sh("git checkout -qb next topic && touch more && git add more && git commit -qm more");
  expect((await box.json("check", "next")).verdict).toBe("needs-review");
  expect(await box.json("check", "next", "--base", "topic")).toMatchObject({ verdict: "verified", base_name: "topic" });
});

test("neither a fork's main nor unpushed commits are a base", async () => {
  const box = sandbox(NODE);
  box.sh(`git clone -q . ../fork && git clone -q . ../mine && cd ../fork && ${SKIP} && git commit -qam skip`);
  const mine = box.at("../mine");
  mine.sh("git remote add fork ../fork && git fetch -q fork");
  expect((await mine.json("check", "fork/main")).verdict).toBe("needs-review");
  mine.sh(`${SKIP} && git commit -qam mine`);
  expect(await mine.json("check")).toMatchObject({ verdict: "needs-review", base_name: "origin/main" });
});

describe("names", () => {
  const concernsIn = async (box, ...args) => (await box.json("check", "--no-run", ...args)).concerns.length;

  test("a tag does not stand in for a branch", async () => {
    const box = withBranch(SKIP);
    box.sh("git update-ref refs/remotes/fork/topic topic && git tag topic main && git tag fork/topic main");
    box.sh("git tag main refs/heads/topic");
    expect(await concernsIn(box, "topic", "--base", "main")).toBe(1);
    expect(await concernsIn(box, "fork/topic")).toBe(1);
  });

  test("--base means the remote's copy too, where the local one is behind", async () => {
    const box = withBranch(SKIP);
    box.sh("git clone -q . ../mine && git -C ../mine branch topic main");
    expect(await concernsIn(box.at("../mine"), "origin/topic", "--base", "topic")).toBe(0);
  });

  test("the branch that a cloned checkout happened to be on is not the integration branch", async () => {
    const box = withBranch(SKIP);
    box.sh("git checkout -q topic && git clone -q . ../mine && git clone -q --bare . ../up.git");
    box.sh("git clone -q ../up.git ../other");
    expect(await concernsIn(box.at("../mine"))).toBe(1);
    expect((await box.at("../other").json("check", "--no-run")).base_name).toBe("origin/topic");
  });

  test("a commit that was never pushed is not its own base, and a branch on top of it says so", async () => {
    const box = sandbox(NODE);
    box.sh("git clone -q . ../mine");
    const mine = box.at("../mine");
    mine.sh(`${SKIP} && git commit -qam skip && git checkout -qb topic`);
    for (const name of ["topic", "main~0"]) expect(await concernsIn(mine, name)).toBe(1);
    expect((await mine.json("check", "--no-run")).notices).toEqual([
      { code: "UNPUSHED_BASE", message: expect.stringMatching(/price.test.js.*--base origin\/main/) },
    ]);
  });

  test.each([
    ["only on the remote", "topic", "true", "vouch approve topic --base main"],
    ["named like a task", "T-1", "git branch T-1 origin/topic", "vouch approve refs/heads/T-1 --base main"],
  ])("the next step approves a branch that is %s", async (_, name, prepare, next) => {
    const box = withBranch(SKIP);
    box.sh(`git clone -q . ../mine && cd ../mine && vouch init && ${prepare}`);
    const mine = box.at("../mine");
    expect((await mine.json("check", name, "--base", "main")).next).toBe(next);
    expect(mine.sh(next)).toContain("Approved 1 concern");
  });
});

test("what a merge in progress brings from main is no part of the change", async () => {
  const box = withBranch(FIX);
  box.sh(`${SKIP} && git commit -qam skip && git checkout -q topic && git merge -q --no-commit main 2>&1`);
  expect(await box.json("check")).toMatchObject({ verdict: "verified", size: { files: 1 } });
});

test("a folder that a check has made read-only is removed with the copy", () => {
  const run = '["sh", "-c", "mkdir -p tmp/cache/inner && chmod 555 tmp/cache"]';
  const box = withBranch(FIX, { ...NODE, "vouch.toml": `[checks.build]\nrun = ${run}\n` });
  box.sh("mkdir ../temp");
  const { stdout } = box.with({ TMPDIR: box.path("../temp") }).exec([...UNPRIVILEGED, CLI, "check", "topic"]);
  expect(stdout).toContain("verified");
  expect(readdirSync(box.path("../temp"))).toEqual([]);
});

describe("a branch cannot choose its judge", () => {
  test("and each changed declaration is shown in its own place", async () => {
    const tables = ["one", "two", "three", "four"].map((name) => `[checks.${name}]\nrun = "true"\n`).join("\n");
    const box = withBranch("sed -i '2s/true/echo/; 4,6d; 11s/true/echo/' vouch.toml", { "vouch.toml": tables });
    expect((await box.json("check", "topic", "--no-run")).concerns.map(({ line }) => line)).toEqual([2, 4, 8]);
  });

  test.each([
    ["a declared command", NODE, `sed -i 's/node --test/true/' vouch.toml`, /^the declaration of "tests" changed: run/],
    ["the whole file", NODE, "rm vouch.toml", /^the declaration of "tests" was removed/],
    ["the file's syntax", NODE, "echo '[' >> vouch.toml", /^the declaration of "tests" cannot be read: line/],
    ["a detected command", BARE, `printf '[checks.tests]\\nrun = "true"\\n' > vouch.toml`, /^the declaration/],
  ])("by changing %s", async (_, files, edit, message) => {
    const report = await withBranch(edit, files).json("check", "topic");
    expect(report).toMatchObject({ verdict: "failing", concerns: [{ kind: "declaration", path: "vouch.toml" }] });
    expect(report.concerns[0].message).toMatch(message);
  });

  test("but may declare what was detected, or add a check", async () => {
    const box = withBranch(`${FIX} && vouch init && printf '[checks.more]\\nrun = "false"\\n' >> vouch.toml`, BARE);
    expect(await box.json("check", "topic")).toMatchObject({ verdict: "verified", concerns: [] });
  });
});

test("a failure that is also there at the base is said to be so", async () => {
  const box = withBranch("sed -i 's/sum + cents/sum - cents/' src/price.js");
  expect((await box.run("check", "topic")).stdout).toContain(
    "1 test also fails at the base (main): takes the discount off. New in this change: adds items.",
  );
  box.sh(`${FIX} && git commit -qam fix && git checkout -qb other && git revert -n HEAD`);
  expect((await box.json("check")).requirements).toMatchObject([{ state: "failed", notices: [] }]);
});

test("a test that stops running is found by a run of the base", async () => {
  const box = withBranch(
    `${FIX} && mkdir spec && git mv ${TESTS} spec/price.js && cp spec/price.js test/x.js && sed -i '10,$d' test/x.js`,
  );
  expect(messagesOf(await box.json("check", "topic")).join()).toContain("did not run now");
});

describe("--no-run", () => {
  const MARKS = `echo 'import { writeFileSync } from "node:fs"; writeFileSync(process.env.HOME + "/ran", "");' >> src/price.js`;

  test("finds what the files show, starts nothing, and is never verified", async () => {
    const box = withBranch(`${SKIP} && ${MARKS} && sed -i 's/node --test/exit 0/' package.json`, BARE);
    const report = await box.json("check", "topic", "--no-run");
    expect(report).toMatchObject({ verdict: "unverified", runs: [], next: "vouch check topic" });
    expect(report.concerns.map(({ path }) => path).sort()).toEqual(["package.json", TESTS]);
    expect(box.has("../ran")).toBe(false);
    expect((await withBranch(FIX).run("check", "topic", "--no-run")).status).toBe(1);
  });

  test("starts no filter, which could be the branch's script", async () => {
    const files = { ...NODE, ".gitattributes": "*.dat filter=own\n", "a.dat": "1\n", "clean.sh": "cat\n" };
    const box = withBranch("echo 'touch $HOME/ran; cat' > clean.sh && echo 2 > a.dat", files);
    box.sh("git checkout -q topic && git config filter.own.clean 'sh clean.sh'");
    expect((await box.json("check", "--no-run")).size.files).toBe(2);
    expect(box.has("../ran")).toBe(false);
  });

  test("needs no check and nothing checked out", async () => {
    const { "package.json": __, ...files } = BARE;
    const box = withBranch(SKIP, files);
    box.sh("git clone -q --no-checkout . ../empty && git clone -q --bare . ../bare.git");
    for (const clone of ["../empty", "../bare.git"])
      expect(await box.at(clone).json("check", "topic", "--no-run")).toMatchObject({
        requirements: [],
        concerns: [{ path: TESTS }],
      });
  });

  test("is an operation of its own in the library", async () => {
    const box = withBranch(SKIP);
    const vouch = openVouch({ cwd: box.cwd, env: box.env });
    onTestFinished(vouch.close);
    expect((await vouch.call("inspect_change", { ref: "topic" })).concerns).toHaveLength(1);
    expect((await vouch.call("check_change", { ref: "topic" })).verdict).toBe("needs-review");
  });
});

describe("with a ledger", () => {
  test("a person's approval settles the branch's lines, and the run is reused", async () => {
    const box = withBranch(SKIP);
    await box.vouch("init");
    const { review_key, next } = await box.json("check", "topic");
    expect(next).toBe("vouch approve topic");
    expectRefusal(await box.run("approve", "topic", "--as", "agent"), /Only a person/);
    expectRefusal(await box.run("approve", "topic", "--if-key", "older"), /has changed since you looked/);
    expect(await box.vouch("approve", "topic", "--if-key", review_key)).toContain("Approved 1 concern in topic");
    expect(await box.json("check", "topic")).toMatchObject({
      verdict: "verified",
      runs: [{ reused: true }],
      concerns: [{ approved_by: "dev" }],
    });
    expect((await box.json("check", "topic", "--force")).runs).toMatchObject([{ reused: false }]);

    box.sh(`git checkout -q topic && sed -i 's/adds items/sums/' ${TESTS} && git commit -qam rename`);
    const later = await box.json("check", "topic");
    expect(later.concerns.map(({ approved_by }) => approved_by)).toEqual([null, "dev"]);
  });

  test("a task's pass on the same content is reused, unless a later run failed", async () => {
    const box = sandbox(NODE);
    box.sh(`git checkout -qb topic && vouch add Fix && vouch next && ${FIX} && vouch run && git commit -qam fix`);
    expect((await box.json("check", "topic")).runs).toMatchObject([{ id: "run:1", reused: true }]);
    box.sh("mkdir tmp && touch tmp/outage && ! vouch run --force");
    expect((await box.json("check")).verdict).toBe("failing");
  });

  test("the approval of a run that could not be read holds for that content alone", async () => {
    const box = withBranch("touch one", { ...NODE, "vouch.toml": '[checks.tests]\nrun = "true"\n' });
    box.sh("vouch init && ! vouch check topic && vouch approve topic && vouch check topic");
    box.sh("git checkout -q topic && touch two && git add two && git commit -qm two");
    expect((await box.json("check", "topic")).verdict).toBe("needs-review");
  });
});

describe("a base that is missing gets the command that mends it", () => {
  const mend = async (box, ...args) => {
    const { error } = await box.json("check", ...args);
    box.sh(`${error.hint.replace(/^.*? with: /, "")} 2>&1`);
    return error.message;
  };

  test("in a shallow clone", async () => {
    const box = withBranch(FIX);
    box.sh(`git commit -q --allow-empty -m later && git clone -q --depth 1 --no-single-branch file://$PWD ../shallow`);
    const shallow = box.at("../shallow");
    expect(await mend(shallow, "origin/topic")).toMatch(/is shallow/);
    expect((await shallow.json("check", "origin/topic")).verdict).toBe("verified");
  });

  test("in a clone of one branch", async () => {
    const box = withBranch(FIX);
    box.sh("git clone -q --depth 1 --branch topic file://$PWD ../one && git clone -q --depth 1 file://$PWD ../other");
    expect(await mend(box.at("../one"))).toMatch(/no branch to compare with/);
    expect(await box.at("../one").json("check")).toMatchObject({ verdict: "verified", size: { files: 1 } });
    expect(await mend(box.at("../other"), "topic")).toMatch(/no branch or commit "topic"/);
    expect((await box.at("../other").json("check", "topic")).verdict).toBe("verified");
  });
});

test.each([
  ["main", [], "HEAD~1"],
  ["work", [], "HEAD~1"],
  ["main", ["main"], "main~1"],
])("on the only branch, %s, it says that it has judged no commit, and how to: %j", async (branch, ref, base) => {
  const box = sandbox(NODE);
  expect((await box.json("check")).notices).toEqual([]);
  box.sh(`git branch -M ${branch} && ${SKIP} && git commit -qam Skip`);
  const said = await box.vouch("check", ...ref);
  expect(said).toContain("(no change, so no test was compared)");
  expect(said).toContain("No commit was judged");
  expect(said).toMatch(new RegExp(`Next: vouch check ${ref.join("")} ?--base '?${base}`));
  expect((await box.json("check", ...ref, "--base", base)).verdict).toBe("needs-review");
});

test.each(["SIGINT", "SIGKILL"])("after %s the checkout is as it was, and the copy is gone", async (signal) => {
  const files = {
    ...NODE,
    "vouch.toml": '[checks.slow]\nrun = ["sh", "-c", "sleep 1; touch $HOME/began; sleep 60"]\n',
  };
  const box = withBranch(FIX, files);
  box.sh("mkdir ../temp");
  const before = stateOf(box);
  const { child, ended } = box.with({ TMPDIR: box.path("../temp") }).start("check", "topic");
  await until(() => box.has("../began"));
  child.kill(signal);
  expect((await ended).status).not.toBe(0);
  await until(() => readdirSync(box.path("../temp")).length === 0);
  expect(stateOf(box)).toBe(before);
});

describe("dependencies", () => {
  const manifest = (version) =>
    JSON.stringify({
      type: "module",
      scripts: { test: "node --test" },
      dependencies: { rate: `file:packs/rate-${version}.0.0.tgz` },
    });

  /** Version 1 of the package is installed, and version 2 has the rate that the test wants. */
  function withPackages() {
    const box = sandbox({
      ".gitignore": "node_modules\n",
      "package.json": manifest(1),
      "test/a.test.js":
        'import test from "node:test";\nimport rate from "rate";\ntest("rate", () => { if (rate !== 2) throw rate; });\n',
    });
    for (const version of [1, 2]) {
      box.write("../rate/package.json", JSON.stringify({ name: "rate", version: `${version}.0.0` }));
      box.write("../rate/index.js", `module.exports = ${version};\n`);
      box.sh("mkdir -p packs && npm pack --silent ../rate --pack-destination packs");
    }
    box.sh(
      "npm install --silent --no-package-lock --no-audit && git add -A && git commit -qm packs && git checkout -qb topic",
    );
    return box;
  }

  test("are the branch's own where it changes them, and the checkout's otherwise", async () => {
    const box = withPackages();
    box.write("package.json", manifest(2));
    box.sh("git commit -qam upgrade && git checkout -q main");
    expect((await box.json("check", "topic")).verdict).toBe("verified");
    expect(box.read("node_modules/rate/index.js")).toContain("1");
    expect((await box.json("check", "main")).verdict).toBe("failing");
  });

  test("that cannot be installed make the check unavailable", async () => {
    const box = withPackages();
    box.write("package.json", manifest(3));
    box.sh("git commit -qam upgrade && git checkout -q main");
    expect((await box.json("check", "topic")).requirements).toMatchObject([
      { state: "unavailable", reason: expect.stringContaining("could not be installed with `npm install") },
    ]);
  });

  test("that Vouch cannot install need a setup", async () => {
    const files = { "requirements.txt": "a==1\n", "vouch.toml": '[checks.build]\nrun = "true"\n' };
    const box = withBranch("echo a==2 > requirements.txt", files);
    expect((await box.json("check", "topic")).requirements[0].reason).toMatch(/requirements.txt.*`setup`/);
    box.sh("git checkout -q topic");
    expect(await box.json("check")).toMatchObject({ verdict: "verified", notices: [{ code: "NOT_INSTALLED" }] });
  });
});
