import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, expectRefusal, sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../support/team.ts";
import { KIRO, SPEC_KIT } from "./samples.ts";

function load({ box, dev }, text, { by = dev, path = "PLAN.md", ...more } = {}) {
  box.write(path, text);
  return by.call("import_tasks", { path, ...more });
}

const dump = ({ sql }) =>
  Promise.all(
    ["tasks", "origins", "events", "dependencies"].map((table) => sql(`select * from ${table} order by 1, 2`)),
  );

const CARDS = "- [ ] T001 Store cards\n  - Done when: it is quick\n- [ ] T002 Redeem cards (depends on T001)\n";

const ticked = (text) => text.replaceAll("[ ]", "[x]");

onBothDatabases("a plan", (newTeam) => {
  test("becomes tasks that cite their lines, and a second import changes nothing", async () => {
    const shop = await newTeam();
    expect(await load(shop, SPEC_KIT)).toMatchObject({ imported: 9, statuses: { todo: 7, done: 2 }, problems: [] });
    expect(await shop.dev.ready()).toEqual(["T-4"]);
    expect(await shop.dev.show("T1")).toMatchObject({ id: "T-1" });
    expect(await shop.dev.show("T001")).toMatchObject({ id: "T-2", status: "done", verdict: "unverified" });
    expect(await shop.dev.show("T004")).toMatchObject({
      parent: "T-5",
      after: ["T-3", "T-6"],
      checks: ["build"],
      plan: { path: "PLAN.md", lines: [28, 28], change: null },
    });
    const before = await dump(shop);
    expect(await load(shop, SPEC_KIT)).toMatchObject({ imported: 0, updated: [], skipped: 9 });
    expect(await dump(shop)).toEqual(before);
  });

  test("is followed through new numbers, words, ticks and places, and keeps what was edited here", async () => {
    const shop = await newTeam();
    await load(shop, CARDS);
    await shop.dev.edit("T-1", { description: "Mine.", criteria: ["it is small"] });
    const edited =
      "- [ ] T001 Buy plastic\n## Cards\n- [ ] T002 Store gift cards\n  - Done when: it is safe\n- [x] T003 Redeem cards (depends on T002)\n";
    expect(await load(shop, edited)).toMatchObject({
      imported: 2,
      updated: [
        { id: "T-1", fields: ["title", "criteria", "parent"] },
        { id: "T-2", fields: ["parent", "status"] },
      ],
    });
    expect(await shop.dev.show("T002")).toMatchObject({
      id: "T-1",
      description: "Mine.",
      criteria: ["it is safe", "it is small"],
      parent: "T-4",
    });
    expect(await shop.dev.show("T-2")).toMatchObject({ status: "done", verdict: "unverified", after: ["T-1"] });
    await load(shop, edited.replace("[x]", "[ ]"));
    expect(await shop.dev.show("T-2")).toMatchObject({ status: "todo" });
  });
});

test("a changed passage shows before an import, but a tick or moved lines are no change", async () => {
  const shop = await team();
  const { box, one } = shop;
  await load(shop, CARDS);
  box.write(
    "PLAN.md",
    `- [ ] T001 Buy plastic\n${ticked(CARDS).replaceAll("T002", "T003").replaceAll("T001", "T002")}`,
  );
  expect((await one.show("T-2")).plan).toMatchObject({ lines: [4, 4], change: null });
  box.write("PLAN.md", CARDS.replace("quick", "safe"));
  expect(codesOf(await one.start("T-1"))).toContain("SOURCE_CHANGED");
  expect((await one.status("T-1")).plan).toMatchObject({ change: "edited" });
  expect((await one.show("T-2")).plan).toMatchObject({ change: null });
  box.write("PLAN.md", "- [ ] Something else\n");
  expect((await one.show("T-1")).plan).toMatchObject({ change: "gone" });
});

test("a held task is not closed or stripped of criteria, and its holder is told", async () => {
  const shop = await team();
  await load(shop, CARDS);
  await shop.one.start("T-1");
  const edited = CARDS.replace("[ ]", "[x]").replace("quick", "safe");
  expect((await load(shop, edited)).problems).toMatchObject([{ code: "changed" }, { code: "changed" }]);
  expect(await shop.one.news()).toContain("The passage of T-1 in its plan has changed: PLAN.md:1-2.");
  expect(await shop.dev.show("T-1")).toMatchObject({
    status: "doing",
    criteria: ["it is quick", "it is safe"],
    plan: { change: "behind", behind: ["criteria"] },
  });
  await shop.one.move("T-1", "todo");
  await load(shop, edited);
  expect(await shop.dev.show("T-1")).toMatchObject({ status: "todo", criteria: ["it is safe"] });
});

test.each([
  ["an earlier heading", "## Cards\n"],
  ["a new heading", ""],
])("ticks do not finish %s above a task that is still held", async (_, heading) => {
  const shop = await team();
  await load(shop, heading + CARDS);
  await shop.one.start("T001");
  await load(shop, `## Cards\n${ticked(CARDS)}`);
  expect(await shop.dev.show((await shop.dev.show("T001")).parent)).toMatchObject({ status: "todo" });
  expect(await shop.dev.show("T002")).toMatchObject({ status: "done" });
});

test("a handoff is neither reworded nor reopened, and a tick does not undo its rejection", async () => {
  const shop = await team();
  await load(shop, CARDS);
  for (const task of ["T-1", "T-2"]) await shop.dev.done(task);
  await shop.dev.call("reject_handoff", { task: "T-2", reason: "No." });
  await load(shop, ticked(CARDS));
  await load(shop, ticked(CARDS).replace("[x] T001 Store", "[ ] T001 Store all"));
  expect(await shop.dev.show("T-1")).toMatchObject({
    status: "done",
    title: "Store cards",
    plan: { change: "behind" },
  });
  expect(await shop.dev.show("T-2")).toMatchObject({ status: "todo" });
});

test("a new item under a finished phase is reported, and so is one that is struck out", async () => {
  const shop = await team();
  const plan = "## Phase 1: Till\n- [ ] Round totals\n";
  await load(shop, plan);
  for (const task of ["T-2", "T-1"]) await shop.dev.done(task);
  expect((await load(shop, `${plan}- [ ] Print\n`)).problems).toContainEqual(
    expect.objectContaining({
      code: "changed",
      message: expect.stringMatching(/^T-3 is new under T-1, which stays done/),
    }),
  );
  expect((await load(shop, `${plan}- [ ] ~~Print~~\n`)).problems).toMatchObject([
    { message: "It is dropped, but T-3 stays todo: an import cancels nothing." },
  ]);
});

test("a new bullet under a ticked phase is not filed as done in silence, and a box opens it", async () => {
  const shop = await team();
  const plan = "## Phase 1: Till ✅\n- Round totals\n";
  await load(shop, plan);
  expect((await load(shop, `${plan}- Print\n`)).problems).toMatchObject([
    { code: "changed", message: expect.stringMatching(/^T-3 is new, but counts as done like T-1/) },
  ]);
  expect((await load(shop, `${plan}- [ ] Print\n`)).updated).toMatchObject([{ id: "T-3", fields: ["status"] }]);
});

test("where both sides changed a field, the task keeps its own until they agree", async () => {
  const shop = await team();
  await load(shop, CARDS);
  await shop.dev.edit("T-1", { title: "Keep cards" });
  const edited = CARDS.replace("Store", "Store all");
  await load(shop, edited);
  const before = await dump(shop);
  expect((await load(shop, edited)).problems).toMatchObject([
    { message: "T-1 keeps its title. It was edited here too." },
  ]);
  expect(await dump(shop)).toEqual(before);
  expect(await load(shop, CARDS.replace("Store", "Keep"))).toMatchObject({ imported: 0, problems: [] });
});

test("a tick gets round no gate, and an agent's import does only what the agent may", async () => {
  const shop = await team();
  await load(shop, CARDS);
  await load(shop, "- [x] T001 Store cards\n- [ ] T002 Redeem cards\n", { by: shop.one });
  expect(await shop.dev.show("T-1")).toMatchObject({ status: "todo", criteria: ["it is quick"], blocks: ["T-2"] });
  await shop.dev.set("gates.require_proof", "true");
  expect(await load(shop, `${ticked(CARDS)}- [x] Buy plastic\n`)).toMatchObject({ statuses: { triage: 1 } });
  expect(await shop.dev.show("T-2")).toMatchObject({ status: "todo" });
});

test("an item that is gone is reported once, frees its parent, and is known when it returns", async () => {
  const shop = await team();
  const plan = "## Cards\n- [x] Store them\n- [ ] Redeem them\n";
  await load(shop, plan);
  const shorter = plan.replace("- [ ] Redeem them\n", "");
  expect((await load(shop, shorter)).problems).toMatchObject([{ code: "gone" }]);
  expect((await load(shop, shorter)).problems).toEqual([]);
  expect(await shop.dev.show("T-3")).toMatchObject({ status: "todo", blocks: [], plan: { change: "gone" } });
  expect(await load(shop, plan)).toMatchObject({ imported: 0 });
  expect(await shop.dev.show("T-1")).toMatchObject({ status: "todo", after: ["T-2", "T-3"] });
});

test("two files stay apart, a moved one is followed, and a doubtful one is asked about", async () => {
  const shop = await team();
  await load(shop, KIRO, { path: "a.md" });
  expect(await load(shop, KIRO, { path: "b.md" })).toMatchObject({ imported: 4 });
  renameSync(shop.box.path("a.md"), shop.box.path("c.md"));
  expect(await load(shop, KIRO, { path: "c.md" })).toMatchObject({ imported: 0, moved_from: "a.md" });
  expect((await shop.dev.show("T-1")).plan).toMatchObject({ path: "c.md" });
  renameSync(shop.box.path("b.md"), shop.box.path("d.md"));
  const half = KIRO.slice(0, KIRO.indexOf("- [ ] 2.1"));
  await refused(load(shop, half, { path: "d.md" }), "invalid_input");
  expect(await load(shop, half, { path: "d.md", backlog: "new" })).toMatchObject({ imported: 2 });
});

test("new tasks keep the readers of their plan, and an erased one stays erased", async () => {
  const shop = await team();
  await shop.dev.set("groups.money", "dev");
  await load(shop, CARDS, { group: "money" });
  await shop.dev.call("erase", { id: "T-1" });
  await load(shop, `${CARDS.replace("quick", "safe")}- [ ] Buy plastic\n`);
  expect(await shop.one.list()).toEqual([]);
  expect(await shop.dev.list()).toHaveLength(3);
  expect(JSON.stringify(await dump(shop))).not.toMatch(/Store cards|it is safe/);
});

test("an empty file is no plan, and a NUL does not make one a sheet", async () => {
  const shop = await team();
  expect((await refused(load(shop, ""), "invalid_input")).message).toMatch(/^PLAN.md is no plan/);
  expect(await load(shop, `${CARDS}\0`)).toMatchObject({ format: "plan", imported: 2 });
});

test("a plan that was brought to a team's ledger is still known there", { tags: "slow" }, async () => {
  const [shop, clone] = [await team(), await team()];
  await shop.dev.add("The team's own");
  const server = await serve(shop);
  await load(clone, CARDS);
  await clone.dev.call("connect", { url: server.url, token: await server.token("ann", { person: true }), bring: true });
  const reply = await load(clone, CARDS.replace("Redeem", "Redeem all"));
  expect(reply).toMatchObject({ imported: 0, updated: [{ id: "T-3", fields: ["title"] }] });
});

test("through a server, a dry run changes nothing, and a passage is compared", async () => {
  const shop = await team();
  const server = await serve(shop);
  const by = server.inCheckout(await server.token("ann"));
  await load(shop, CARDS, { by });
  const before = await dump(shop);
  const edited = `${CARDS.replace("Store", "Store all")}- [ ] Buy plastic\n`;
  expect(await load(shop, edited, { by, dry_run: true })).toMatchObject({ imported: 1, updated: [{ id: "T-1" }] });
  expect(await dump(shop)).toEqual(before);
  expect((await by.show("T-1")).plan).toMatchObject({ change: "edited" });
});

test("standard input doubles nothing, and a file that is no plan says why", { tags: "slow" }, () => {
  const box = sandbox();
  const piped = (input) => box.exec([process.execPath, CLI, "import", "-"], { input });
  expect(piped(KIRO).stdout).toMatch(/^Imported 4 tasks from the plan/);
  expect(piped(KIRO.replace("[ ] 2.1", "[x] 2.1")).stdout).toMatch(/^Imported 0 tasks from the plan, updated 1/);
  expectRefusal(piped("# Shop\n\nIt sells things.\n"), /is no plan: it has no checklist/);
  expectRefusal(piped(`${CARDS}<<<<<<< ours\n`), /line 4, is the marker of a merge conflict/);
});
