import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { lockRun } from "../../src/doc-review/review-runs/lock-run.ts";
import { sha256 } from "../../src/util/hash/hash.ts";
import { until } from "../support/sandbox.ts";
import { refused } from "../support/team.ts";
import { closing, editing, NOTE, planOf, START } from "./editing.ts";
import { killedAt } from "./project.ts";

const PLAN = planOf("readability-and-flow");
const revised = (text) => text.replace(/user-verified: true\r?\n/, "").replace("Waiting", "To wait");

test("the file keeps its line ends, its mark, its mode and a link to it", async () => {
  const original = `\uFEFF${START.replaceAll("\n", "\r\n").trimEnd()}`;
  const { box, revise, approve } = await editing({}, { [NOTE]: original }, { git: false });
  chmodSync(box.path(NOTE), 0o440);
  box.sh("ln -s docs/a.md link.md");
  await approve(await revise(PLAN, { note: "link.md" }));
  expect((await revise(null, { note: "link.md" })).written).toEqual([NOTE]);
  expect([box.read("link.md"), statSync(box.path(NOTE)).mode & 0o777, readdirSync(box.path("docs"))]).toEqual([
    revised(original),
    0o440,
    ["a.md", "b.md", "c.md"],
  ]);
});

test.each(["final.md", "final.diff", "publication.json"])(
  "a change to %s withdraws the approval, and is kept apart",
  async (name) => {
    const { box, revise, approve } = await editing();
    const report = await revise(PLAN);
    const file = `${report.run}/artifact/${name}`;
    const proposed = box.read(file);
    await approve(report);
    box.write(file, `${proposed} `);
    await refused(approve(report), "conflict");
    expect(await revise()).toMatchObject({ status: "waiting", "unapproved-edits": [file] });
    expect([(await revise()).status, box.read(NOTE), box.read(file)]).toEqual(["waiting", START, proposed]);
    expect(box.sh(`cat ${report.run}/artifact/*.edited-*`)).toBe(`${proposed} `);
    await approve(report);
    expect([(await revise()).status, box.read(NOTE)]).toEqual(["published", revised(START)]);
  },
);

test("another plan, another answer or other line ends take a new approval, and the old key is refused", async () => {
  const { box, revise, approve, edit } = await editing();
  let report = await revise(PLAN);
  for (const change of [
    () => edit(`${report.run}/launches/1/launch.json`, "To wait", "To linger"),
    () => edit(NOTE, /\n/g, "\r\n"),
    () => revise(`${PLAN}defend: [Stop in time]`),
  ]) {
    await approve(report);
    await change();
    const before = box.read(NOTE);
    const next = await revise();
    expect([next.status, box.read(NOTE)]).toEqual(["waiting", before]);
    await refused(approve(report), "conflict");
    report = next;
  }
});

test("a note that changes after the approval, or under a running pass, is left alone", async () => {
  let meddle = () => {};
  const { box, fullPass, approve, edit } = await editing({ closing: () => meddle() ?? closing("ready") });
  const report = await fullPass();
  await approve(report);
  edit(NOTE, "costly", "dear");
  expect((await refused(approve(report), "conflict")).hint).toContain(`${report.run}/artifact/final.md`);

  // It says so once, before anything is paid for.
  expect((await refused(fullPass(), "conflict")).hint).toContain(`${report.run}/artifact/final.md`);

  meddle = () => edit(NOTE, "dear", "mine");
  const second = await fullPass();
  expect(second).toMatchObject({
    status: "conflict",
    written: [],
    guard: { changed: [NOTE] },
    "waiting-for": { file: `${second.run}/artifact/final.md` },
  });
  expect(second.notices).toMatchObject([{ message: expect.stringContaining(`${report.run}/artifact/final.md`) }]);
  expect(box.read(NOTE)).toBe(START.replace("costly", "mine"));
});

test("a changed brief is a conflict, until the work is done again under it", async () => {
  const start = START.replace("user-", "brief: b.md\nuser-");
  const { box, steps, revise, approve } = await editing({}, { [NOTE]: start });
  await approve(await revise(PLAN));
  box.write("docs/b.md", "For operators.");
  expect([(await revise())["waiting-for"].what, box.read(NOTE), steps().length]).toEqual([
    expect.stringMatching(/its brief, docs\/b.md, has changed/),
    start,
    1,
  ]);
  expect([(await revise(null, { new_brief: true })).status, steps().length]).toEqual(["waiting", 2]);
});

test("while one run replaces a note, another does not", async () => {
  const { box, revise, approve } = await editing();
  await approve(await revise(PLAN));
  const release = lockRun(box.path(`.vouch/review/runs/publishing/${sha256(NOTE).slice(0, 16)}`));
  await refused(revise(), "run_held");
  expect(box.read(NOTE)).toBe(START);
  release();
  expect((await revise()).status).toBe("published");
});

test("an agent approves only with the operator's words, which the run records, and is never asked itself", async () => {
  const { box, revise, approve } = await editing();
  const report = await revise(PLAN);
  const asAgent = await box
    .with({ CLAUDECODE: "1" })
    .spawn(["script", "-qec", `vouch review run revise ${NOTE}`, "/dev/null"]).ended;
  expect([asAgent.status, asAgent.stdout]).toEqual([
    1,
    expect.stringContaining(`--key ${report["waiting-for"].key} --quote`),
  ]);
  for (const quote of [undefined, "THE OPERATOR'S WORDS"])
    await refused(approve(report, { as: "writer", quote }), "not_allowed");
  await approve(report, { as: "writer", quote: "Yes, publish that." });
  expect(JSON.parse(box.read(`${report.run}/approvals.json`)).approvals).toMatchObject([
    { by: "writer", kind: "agent", quote: "Yes, publish that." },
  ]);
  expect((await revise()).status).toBe("published");
});

test("a terminal shows the diff and asks; only a yes publishes, and not over an edit made meanwhile", async () => {
  const { box, revise } = await editing();
  await revise(PLAN);
  async function answer(word, meanwhile) {
    const { child, output, ended } = box
      .with({ NO_COLOR: "1" })
      .spawn(["script", "-qec", `vouch review run revise ${NOTE}`, "/dev/null"]);
    // A yes from before the diff counts for nothing.
    child.stdin.write("y\n");
    await until(() => output.stdout.includes("Approve? [y/N]"));
    meanwhile?.();
    child.stdin.write(`${word}\n`);
    const { status, stdout } = await ended;
    expect(stdout).toMatch(/-Waiting is costly\.\s+\+To wait is costly\./);
    return [status, box.read(NOTE)];
  }
  expect(await answer("")).toEqual([1, START]);
  expect(await answer("y", () => box.write(NOTE, "Mine."))).toEqual([1, "Mine."]);
  box.write(NOTE, START);
  expect(await answer("y")).toEqual([0, revised(START)]);
});

const STATE = ".vouch";

test.each([
  ["revise", planOf("readability-and-flow", "plain-wording"), 1],
  // Its surveys write much of one kind, so not every write is tried.
  ["full-pass", null, 13],
])(
  "killed at any write and repeated, %s comes to the same end and pays for no recorded answer twice",
  { tags: "slow" },
  async (workflow, plan, stride) => {
    const { box, model, revise, fullPass, approve, states } = await editing({
      closing: (prompt) => closing(prompt.includes("dear") ? "ready" : "repair-needed"),
    });
    const repeat = () => (plan ? revise(plan) : fullPass({ max_workers: 1 }));
    const line = ["review", "run", workflow, NOTE, ...(plan ? ["--plan", "../plan.yaml"] : ["-j", "1"])];
    const copy = (from, to) => {
      rmSync(box.path(to), { recursive: true, force: true });
      if (box.has(from)) cpSync(box.path(from), box.path(to), { recursive: true });
    };
    const outcome = async (report) => ({
      ...report["waiting-for"],
      status: report.status,
      complete: report.complete,
      note: readFileSync(box.path(NOTE), "utf8"),
      results: await states({}),
      packets: box.has(`${STATE}/review/packets/${NOTE}`),
    });

    let kills = 0;
    for (let status = ""; status !== "published"; ) {
      copy(STATE, "../before");
      const calls = model.requests.length;
      const report = await repeat();
      const [expected, needed] = [await outcome(report), model.requests.length - calls];
      copy(STATE, "../after");
      for (let writes = 0; ; writes += needed > 0 ? stride : 1) {
        copy("../before", STATE);
        box.write(NOTE, START);
        const begun = model.requests.length;
        const { isKilled, isAnswerLost } = await killedAt(box, writes, line);
        if (!isKilled) break;
        kills++;
        expect([writes, await outcome(await repeat()), model.requests.length - begun]).toEqual([
          writes,
          expected,
          needed + Number(isAnswerLost),
        ]);
      }
      copy("../after", STATE);
      status = report.status;
      if (status === "waiting") await approve(report);
    }
    expect(kills).toBeGreaterThan(15);
  },
);
