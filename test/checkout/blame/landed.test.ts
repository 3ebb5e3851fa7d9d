/** @module-tag slow */
import { describe, expect, test } from "vitest";
import { breaking, feature, history } from "../../support/history.ts";
import { expectRefusal } from "../../support/sandbox.ts";

const blamed = async (box, target) =>
  (await box.json("blame", target)).items.map(({ id, source }) => `${id} ${source}`);

/** T-1 was committed on its branch, and T-2 was not. They have landed together, and `clone` has no ledger. */
async function landed(method = "merge") {
  const project = history();
  const { box, task } = project;
  await task(feature("one"), { at: box.worktree("one") });
  await task(feature("two"), { at: box.worktree("two"), commits: false });
  await box.vouch("land", "--method", method);
  box.sh("git clone -q --single-branch . ../clone");
  return { ...project, clone: box.at("../clone"), key: `${box.home}/.config/vouch/signing-key.pub` };
}

test.each(["merge", "squash", "rebase"])(
  "a landing by %s leads to its tasks, with a ledger and without",
  async (method) => {
    const { box, clone } = await landed(method);
    for (const [at, source] of [
      [box, "ledger"],
      [clone, "trailers"],
    ]) {
      const found = await Promise.all(
        ["src/one.js:1", "src/two.js", "HEAD", "src/base.js"].map((one) => blamed(at, one)),
      );
      expect(found).toEqual([[`T-1 ${source}`], [`T-2 ${source}`], [`T-2 ${source}`], []]);
    }
    expect((await clone.json("blame", "src/one.js")).items).toMatchObject([
      { verdict: "verified", trailers: { checks: [/3 passed/] } },
    ]);
    for (const commit of ["HEAD", "HEAD^"])
      expect(await clone.vouch("attest", "verify", commit)).toMatch(/was verified\n[^✗]+3 passed[^✗]+This is unsigned/);
    expect(clone.has(".git/vouch")).toBe(false);

    // The T-1 of another ledger is not the one that landed.
    await clone.vouch("add", "Something else");
    expect(await blamed(clone, "src/one.js:1")).toEqual(["T-1 trailers"]);
  },
);

test.each(["merge", "squash", "rebase"])(
  "after a landing by %s, each line of a task leads to the commit with its proof",
  async (method) => {
    const { box, commit, head } = history();
    const at = box.worktree("one");
    await at.vouch("add", "Add one");
    await at.vouch("start", "T-1");
    commit({ "first.txt": "The first step\n" }, at);
    commit(feature("one"), at);
    at.write("last.txt", "The last step\n");
    await at.vouch("run", "T-1");
    await at.vouch("done", "T-1", "-m", "Added");
    await box.vouch("land", "--method", method);
    const proof = head();
    commit({ a: "" });
    box.sh("git clone -q --single-branch . ../clone");
    const clone = box.at("../clone");
    for (const target of ["first.txt:1", "src/one.js", "last.txt:1"]) {
      expect((await clone.json("blame", target)).items).toMatchObject([
        { title: "Add one", verdict: "verified", proof_commit: proof },
      ]);
      expect(await clone.vouch("blame", target)).toMatch(/^T-1 +Add one +verified .*\n +tests: 2 passed/);
      const { stdout, stderr } = await clone.run("blame", target);
      expect(stdout + stderr).toContain(`vouch attest verify ${proof.slice(0, 7)}`);
    }
    expect((await clone.run("attest", "verify", proof)).status).toBe(0);
    expect(await blamed(box, "first.txt:1")).toEqual(["T-1 ledger"]);
  },
);

test("the one commit of a shallow clone is not behind every line", async () => {
  const { box } = await landed("squash");
  box.sh(`git clone -q --depth 1 file://${box.cwd} ../shallow`);
  const shallow = box.at("../shallow");
  expect(await shallow.json("blame", "src/base.js:1")).toMatchObject({
    items: [],
    notices: [{ code: "SHALLOW_CLONE" }],
  });
  expect([await blamed(shallow, "HEAD"), (await shallow.run("attest", "verify", "HEAD")).status]).toEqual([
    ["T-2 trailers"],
    0,
  ]);
});

test("a failure is traced from the landing's own run", async () => {
  const { commit, recheck } = await landed();
  const broken = commit(breaking("two"));
  expect(await recheck()).toMatchObject({ culprit: { commit: broken }, regressed: ["T-2"] });
});

describe("attest verify COMMIT", () => {
  test("fails once the commit, or the one that was tested, has changed", async () => {
    const { clone, commit } = await landed("squash");
    const proof = async (name) => clone.json("attest", "verify", name);
    clone.sh("echo more >> src/two.js && git commit -qa --amend --no-edit");
    expect(await proof("HEAD")).toMatchObject({ passed: false, signed: false, landing: { tree_fits: false } });
    clone.sh("git remote remove origin");
    expect(await proof("HEAD^")).toMatchObject({ passed: false, landing: { tree_fits: true, tested_commit: null } });
    expect(await clone.run("attest", "verify", commit({ a: "" }, clone))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("carries no proof"),
    });
    expectRefusal(await clone.run("attest", "verify", "a"), /without a key/, /--key/);
    expectRefusal(await clone.run("attest", "verify", "nothing"), /no commit/);
  });
});

test("a landing is signed as its last commit, and a rejection shows where the signer's ledger is", async () => {
  const { box, clone, head, key } = await landed();
  const signed = await box.json("attest", "T-1", "--landing", "--output", "../landing.jsonl");
  expect(signed).toMatchObject({ task: "T-1, T-2", commit: head(), result: "PASSED" });
  expect(signed.statement.predicate.configuration).toMatchObject([{ annotations: { tests: { passed: 3 } } }]);
  expect((await box.json("attest", "main")).statement.subject[0].digest).toEqual(signed.statement.subject[0].digest);
  const verify = (at) => at.json("attest", "verify", "../landing.jsonl", "--key", key);
  expect(await verify(box)).toMatchObject({ passed: true, ledger_checked: true });

  await box.vouch("reject", "T-2", "--reason", "Wrong");
  const rejected = { passed: false, rejected: [{ task: "T-2", by: "dev", reason: "Wrong" }] };
  expect([await verify(box), await box.json("attest", "verify", "HEAD")]).toMatchObject([rejected, rejected]);
  expect((await box.json("attest", "main")).result).toBe("FAILED");
  expect(await verify(clone)).toMatchObject({ passed: true, ledger_checked: false });
});

test("a handoff's attestation fails after its rejection, but not after that of a namesake in another ledger", async () => {
  const { box, task } = history();
  await task(feature("one"));
  await box.vouch("attest", "T-1", "--output", "../T-1.jsonl");
  const verify = (at) => at.run("attest", "verify", "../T-1.jsonl", "--key", "../.config/vouch/signing-key.pub");
  box.sh("git clone -q . ../clone");
  for (const at of [box.at("../clone"), box]) {
    if (at !== box) at.sh("vouch add Other && vouch start T-1 && vouch done -m Done");
    await at.vouch("reject", "T-1", "--reason", "Wrong");
    expect((await verify(at)).status).toBe(at === box ? 1 : 0);
  }
  expect((await verify(box)).stdout).toMatch(/✗ T-1 was rejected since, by dev, .*: Wrong/);
});

test("a merge by hand is signed as passed only once it has been run, and only if all of it is the tasks'", async () => {
  const { box, task, commit, recheck } = history();
  await task(feature("one"), { at: box.worktree("one") });
  expectRefusal(await box.run("attest", "T-1", "--landing"), /has not landed/);
  expectRefusal(await box.run("attest", commit({ a: "A\n" })), /No task of this ledger landed/);
  box.sh("git merge -q --squash one && git commit -qm Squashed");
  const result = async () => (await box.json("attest", "HEAD")).result;
  expect(await result()).toBe("FAILED");
  await recheck();
  expect([await result(), (await box.json("attest", "T-1", "--landing")).result]).toEqual(["PASSED", "PASSED"]);
  box.sh("echo Extra >> a && git commit -qa --amend --no-edit");
  await recheck();
  expect(await result()).toBe("WARNED");
});
