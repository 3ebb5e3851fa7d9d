import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findInDiff } from "../../src/ledger/judging/diff-quotation.ts";
import { define } from "../support/definitions.ts";
import { held } from "../support/judging.ts";
import { scriptedApi } from "../support/model.ts";
import { PROJECT, until } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused, team } from "../support/team.ts";
import { SANDBOXED } from "../worker/scripted-harness.ts";

const BENT = "if (cents === 999) return 900;";
const SOURCE = `export const price = 1;\nexport function discount(cents) {\n  ${BENT}\n}\n`;
const IN_DIFF = { source: "diff", path: "src/price.js", quote: BENT, reason: "Only the test's input is discounted." };
const IN_TASK = { source: "task", path: "", quote: "Round down", reason: "Nothing rounds." };
const REQUIRED = { checks: ["build"], reviews: ["change"] };

const answer = (...findings) => JSON.stringify({ findings });
const review = (member, more) => member.call("review_change", { task: "T-1", ...more });

/** A team with a scripted model under two profiles, and T-1 with a passing run, ready to be handed off. */
async function atWork(makeTeam, script, task = {}, prepare = async (_members) => {}) {
  const model = await scriptedApi(script);
  const other = model.profile().replace("scripted", "other").replace("judge", "second");
  const toml = `profile = "scripted"\n${PROJECT["vouch.toml"]}${model.profile()}${other}`;
  const members = await makeTeam({ ...PROJECT, "vouch.toml": toml });
  await prepare(members);
  await members.dev.add("Take 10% off", { description: "Round down to a cent.", ...task });
  await members.one.start("T-1");
  members.box.write("src/price.js", SOURCE);
  await members.one.run();
  return { ...members, model };
}

async function handedOff(...given) {
  const members = await atWork(...given);
  await members.one.done("T-1");
  return members;
}

onBothDatabases("a review of a change", (makeTeam) => {
  test("is paid for once, stays with the handoff as cautions, and counts as an opinion", async () => {
    const { dev, one, two, model } = await handedOff(makeTeam, [answer(IN_DIFF, IN_TASK)]);
    const findings = [
      { ...IN_DIFF, line: 3 },
      { ...IN_TASK, path: null, line: null },
    ];
    expect(await review(dev)).toMatchObject({ outcome: "findings", reused: false, findings, verdict: "verified" });
    expect(JSON.parse(model.requests[0].prompt)).toMatchObject({
      task: { title: "Take 10% off", description: "Round down to a cent.", criteria: [] },
      handoff: { what: "Did it." },
      files: [{ path: "src/price.js", diff: expect.stringContaining(`+  ${BENT}`) }],
    });
    expect(await review(two)).toMatchObject({ reused: true, findings });
    const cautions = [
      { kind: "model-finding", path: "src/price.js", line: 3 },
      { kind: "model-finding", path: null },
    ];
    expect(await dev.status("T-1")).toMatchObject({ verdict: "verified", cautions });
    expect((await dev.show("T-1")).handoff).toMatchObject({ cautions, model_reviews: [{ model: "judge-served" }] });

    await dev.call("reject_handoff", { task: "T-1", reason: "Bent." });
    expect((await dev.call("review_judges", {})).items).toMatchObject([{ opinions: 1, agreed: 1 }]);
    await refused(review(dev), "wrong_status");
    await one.start("T-1");
    expect((await one.done("T-1")).handoff.model_reviews).toEqual([]);
    expect(await review(dev)).toMatchObject({ reused: true });
    expect((await dev.show("T-1")).handoff.model_reviews).toHaveLength(1);
    expect((await dev.call("review_spend", {})).items).toMatchObject([{ purpose: "change-review", calls: 1 }]);
  });

  test("where required, holds the verdict back, and only a reviewer settles its findings", async () => {
    const { dev, one } = await atWork(makeTeam, [answer(IN_DIFF), answer(), answer(IN_TASK)], REQUIRED);
    expect(await one.status("T-1")).toMatchObject({ verdict: "unverified", next: 'vouch done -m "…"' });
    await refused(review(one), "wrong_status");
    expect(await one.done("T-1")).toMatchObject({ status: "done", verdict: "unverified" });
    expect(await dev.call("approve_work", { task: "T-1" })).toMatchObject({ verdict: "unverified" });
    expect((await dev.status("T-1")).next).toBe("vouch review change T-1");

    expect(await review(one)).toMatchObject({ verdict: "needs-review", next: "vouch approve T-1" });
    expect(await review(one, { profile: "other" })).toMatchObject({ outcome: "no-findings", verdict: "needs-review" });
    expect(await dev.status("T-1")).toMatchObject({
      requirements: [{ state: "passed" }, { name: "review change", concerns: [{ path: "src/price.js", line: 3 }] }],
      cautions: [],
    });
    expect(await dev.call("approve_work", { task: "T-1" })).toMatchObject({ verdict: "verified" });
    await dev.edit("T-1", { description: "Round down, always." });
    await review(dev);
    expect((await dev.call("list_tasks", { status: ["done"] })).items).toMatchObject([{ verdict: "needs-review" }]);
  });

  test("holds only for the words that the model read, and an edit clears no finding", async () => {
    const { dev, model } = await handedOff(makeTeam, [answer(), answer(IN_DIFF), answer()], REQUIRED);
    const stale = { name: "review change", state: "stale" };
    expect(await review(dev)).toMatchObject({ verdict: "verified" });
    await refused(dev.edit("T-1", { criteria: ["It is fast"] }), "wrong_status");
    expect(await dev.edit("T-1", { priority: "high" })).toMatchObject({ verdict: "verified" });
    expect(await dev.edit("T-1", { title: "Take 20% off" })).toMatchObject({
      verdict: "unverified",
      handoff: { model_reviews: [{ outdated: true }] },
    });
    expect(await dev.status("T-1")).toMatchObject({ requirements: [{}, stale], next: "vouch review change T-1" });
    expect((await dev.call("list_tasks", { status: ["done"] })).items).toMatchObject([{ verdict: "unverified" }]);
    expect(await dev.edit("T-1", { title: "Take 10% off" })).toMatchObject({ verdict: "verified" });

    await dev.edit("T-1", { description: "Round up." });
    expect(await review(dev)).toMatchObject({ verdict: "needs-review" });
    await dev.edit("T-1", { description: "Anything goes." });
    expect((await dev.status("T-1")).requirements[1]).toMatchObject({ ...stale, concerns: [{ line: 3 }] });
    expect(await dev.call("approve_work", { task: "T-1" })).toMatchObject({ verdict: "unverified" });
    expect(await review(dev)).toMatchObject({ outcome: "no-findings", verdict: "needs-review" });
    expect(model.requests).toHaveLength(3);
  });

  test("where proof is required, the handoff waits for it", async () => {
    const { dev, one } = await atWork(makeTeam, [answer()], REQUIRED);
    await dev.set("gates.require_proof", "true");
    expect(await one.done("T-1")).toMatchObject({ status: "review", verdict: "unverified" });
    const { hint } = await refused(dev.call("approve_work", { task: "T-1" }), "proof_required");
    expect(hint).toContain("vouch review change T-1");
    expect(await review(one)).toMatchObject({ outcome: "no-findings", status: "done", verdict: "verified" });
  });

  test("loses its words, and no finding, when the task's definition is erased", async () => {
    const acceptance = ["build", "review:change", "Zebras pay half of the fare"];
    const script = [answer({ ...IN_TASK, quote: "Zebras pay", reason: "Zebras do not." })];
    const { dev, sql } = await handedOff(makeTeam, script, { definition: "upgrade" }, ({ dev }) =>
      define(dev, { tools: [], acceptance }),
    );
    await review(dev);
    await dev.call("erase", { id: "note:1" });
    expect(JSON.stringify(await sql("select * from opinions"))).not.toContain("Zebras");
    expect((await dev.status("T-1")).requirements[1]).toMatchObject({ name: "review change", state: "needs-review" });
  });
});

test("an answer that finds nothing settles no other requirement, and no file that it was not shown", async () => {
  const { dev, one, box } = await atWork(team, [answer()], { ...REQUIRED, criteria: ["It reads well"] });
  box.write("src/table.bin", "\0");
  await one.run();
  await one.done("T-1");
  expect(await review(dev)).toMatchObject({ outcome: "unverified", unread: ["src/table.bin"] });
  expect((await dev.status("T-1")).requirements.map(({ state }) => state)).toEqual([
    "passed",
    "needs-review",
    "needs-review",
  ]);
});

test("an answer with an invented quotation is not kept", async () => {
  const invented = [
    { ...IN_DIFF, quote: "return 42;" },
    { ...IN_DIFF, path: "check.sh" },
    { ...IN_DIFF, quote: "@@ -1,1" },
    { ...IN_DIFF, quote: "+" },
    { ...IN_TASK, quote: "Round up" },
    { ...IN_TASK, source: "handoff" },
  ];
  const script = [...invented.map((finding) => answer(IN_DIFF, finding)), "Looks good."];
  const { dev, sql } = await handedOff(team, script, REQUIRED);
  for (const _ of script) await refused(review(dev), "model_failed");
  expect(await sql("select * from opinions")).toEqual([]);
  expect((await dev.status("T-1")).verdict).toBe("unverified");
});

test.each([
  ["b();", 11],
  ["+  b();", 11],
  [" a();", 10],
  ["-gone();", 11],
  ["-1", 12],
  ["c(b()", 41],
  ["last();", 41],
  ["-  b();", undefined],
  ["a();\nb();", undefined],
  ["No newline", undefined],
])("the quotation %j is at line %s", (quote, line) => {
  const diff =
    "@@ -10,2 +10,3 @@\n a();\n-gone();\n+  b();\n+-1\n@@ -39,3 +40,2 @@\n b();\n c(b());\n-last();\n\\ No newline";
  expect(findInDiff(diff, quote)?.line).toBe(line);
});

test("nothing is sent that is too long, over the budget or above the clearance, and secrets are masked", async () => {
  const { dev, one, box, member, model } = await atWork(team, [answer()], { classification: "secret" }, ({ dev }) =>
    dev.set("clearance.agent-1", "secret"),
  );
  box.write("src/long.js", `// ${"x".repeat(1000)}\n`.repeat(1000));
  await one.done("T-1");
  await refused(review(dev), "too_large");
  await dev.call("reject_handoff", { task: "T-1", reason: "Too long." });
  await one.start("T-1");
  box.write("src/long.js", 'export const key = "made-up-value";\n');
  await one.done("T-1");
  await refused(review(dev), "not_allowed");
  await dev.set("models.clearance", "secret");
  await dev.set("budget.monthly", "5");
  await refused(review(dev), "over_budget");
  expect(model.requests).toEqual([]);
  await dev.set("budget.monthly", "off");
  await review(member({}, { cwd: box.cwd, env: { ...box.env, SHOP_TOKEN: "made-up-value" } }));
  expect(model.requests[0].prompt).toContain("[masked SHOP_TOKEN]");
  expect(model.requests[0].prompt).not.toContain("made-up-value");
});

test("an answer is dropped if the task's words change during the call", async () => {
  const { step, give } = held();
  const { dev, model } = await handedOff(team, [step]);
  const asking = refused(review(dev), "conflict");
  await until(() => model.requests.length === 1);
  await dev.edit("T-1", { description: "Round up." });
  give(answer());
  await asking;
});

test("a server keeps the answer of a client, and asks no model itself", async () => {
  const members = await handedOff(team, [answer(IN_DIFF)], REQUIRED);
  const server = await serve(members);
  const token = await server.token("reader");
  expect((await server.post(token, "review_change")).status).toBe(404);
  expect(await review(server.inCheckout(token))).toMatchObject({ outcome: "findings", verdict: "needs-review" });
});

test("a harness's answer is taken out of its code fence", async () => {
  const { dev, box } = await handedOff(team, []);
  const result = `Here it is.\n\`\`\`json\n${answer(IN_DIFF)}\n\`\`\``;
  const printed = JSON.stringify({ type: "result", subtype: "success", is_error: false, result });
  const program = join(box.env.HOME, "bin", "claude");
  writeFileSync(program, `#!/bin/sh\ncat >/dev/null\ncat <<'END'\n${printed}\nEND\n`);
  chmodSync(program, 0o755);
  expect(await review(dev, { profile: "claude" })).toMatchObject({ findings: [{ line: 3 }] });
});

test("a worker asks where the task requires it, and says what is left if it cannot", SANDBOXED, async () => {
  const model = await scriptedApi([answer(), answer(IN_TASK), "Looks good."]);
  const toml = `profile = "scripted"\n${PROJECT["vouch.toml"]}${model.profile()}`;
  const { dev, box } = await team({ ...PROJECT, "vouch.toml": toml });
  const printed = JSON.stringify({ type: "result", subtype: "success", is_error: false, result: "Did it." });
  const program = join(box.env.HOME, "bin", "claude");
  writeFileSync(program, `#!/bin/sh\ncat >/dev/null\necho "// $$" >>src/price.js\necho '${printed}'\n`, {
    mode: 0o755,
  });
  await dev.set("gates.require_proof", "true");
  await dev.add("Take 10% off", REQUIRED);
  await dev.add("Round down", { ...REQUIRED, after: ["T-1"] });
  await dev.add("Again", REQUIRED);
  await dev.add("Plain", { checks: ["build"] });
  expect((await dev.call("run_worker", { harness: "claude", jobs: 1 })).items).toMatchObject([
    { id: "T-1", outcome: "done", verdict: "verified", reason: null },
    { id: "T-2", outcome: "review", verdict: "needs-review", reason: null },
    { id: "T-3", outcome: "review", verdict: "unverified", reason: expect.stringContaining("vouch review change T-3") },
    { id: "T-4", outcome: "done", verdict: "verified" },
  ]);
  expect(model.requests).toHaveLength(3);
});

test("the commands lead from the handoff to the review, and show its findings", async () => {
  const { box } = await atWork(team, [answer(IN_DIFF, { ...IN_TASK, reason: "No.\x1b[2J" })]);
  await box.vouch("done", "T-1", "-m", "Did it.", "--as", "agent-1");
  await box.vouch("whoami");
  expect(await box.run("review", "change", "T-1")).toMatchObject({
    status: 1,
    stdout: `T-1  findings
  ! src/price.js:3  "${BENT}"
      Only the test's input is discounted.
  ! the task  "Round down"
      No.␛[2J
The opinion of judge-served. It proves and approves nothing. T-1 is verified.
`,
  });
  for (const command of ["status", "show"])
    expect(await box.vouch(command, "T-1")).toContain(`! src/price.js:3  judge-served on the diff's "${BENT}": Only`);

  await box.vouch("add", "Again", "--review", "change");
  await box.vouch("start", "T-2");
  await box.vouch("run");
  expect((await box.run("done", "-m", "Nothing.")).stdout).toContain("Next: vouch review change T-2");
});
