import { readFileSync } from "node:fs";
import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withinBytes } from "../../src/checkout/diff/handoff-diff.ts";
import { hunksBetween, splitLines, unified } from "../../src/checkout/diff/hunks.ts";
import { exportOf, restore, tablesHolding, workspaceOf } from "../ledger/transfer/ledgers.ts";
import { PRICED, repriced } from "../support/branches.ts";
import { PROJECT, sandbox, started } from "../support/sandbox.ts";
import { proxyTo, serve } from "../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../support/team.ts";
import { workOf } from "../support/work.ts";

const EDIT = { "src/price.js": "export const price = 2;\n", "docs/plan.md": "Sell marmalade.\n" };
const REMARKS = [
  { path: "docs/plan.md", line: 1, message: "Why this?" },
  { path: "src/price.js", line: 1, side: "old", message: "This was right." },
];

async function handOff({ box, dev, one }, files = EDIT, holder = one) {
  const { id } = await dev.add("Change");
  await holder.start(id);
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  return holder.done(id);
}

const ask = async (shop, name, options) => (await workspaceOf(shop, options)).ledger.call(name, { task: "T-1" });

const linesOf = ({ files }) => Object.fromEntries(files.map(({ path, lines, reason }) => [path, reason ?? lines]));

function patchOf(before, after) {
  const [old, now] = [splitLines(before), splitLines(after)];
  return unified(hunksBetween(old, now), old, now);
}

test("a diff applied to the old text gives the new, however far it was rewritten", () => {
  const text = fc
    .tuple(fc.array(fc.constantFrom("a\n", "a\n", "b\n", "c\n", "\n"), { size: "medium" }), fc.constantFrom("", "a"))
    .map(([lines, end]) => lines.join("") + end);
  const applied = (before, after) => applyPatch(before, `--- a\n+++ b\n${patchOf(before, after).join("\n")}\n`);
  fc.assert(fc.property(text, text, (before, after) => applied(before, after) === after));

  const rows = Array.from({ length: 6000 }, (_, n) => `row ${n}\n`);
  const [old, edited] = [rows.join(""), rows.map((row, n) => (n % 2 ? `new ${row}` : row)).join("")];
  expect(patchOf(old, edited).filter((line) => /^[+-]/.test(line))).toHaveLength(6000);
  const reversed = [rows[0], ...rows.slice(1, 3000).reverse(), ...rows.slice(3000)].join("");
  expect(applied(old, reversed)).toBe(reversed);
});

test("where not all fits, the smallest files stay whole, and the others say what they lack", () => {
  const file = (path, count) => ({ path, lines: Array(count).fill("+é"), cut: 0 });
  const [lock, source] = withinBytes([file("a.lock", 1000), file("b.js", 50)], 1000);
  expect(source).toEqual(file("b.js", 50));
  expect([lock.cut > 0, lock.lines.length + lock.cut]).toEqual([true, 1000]);
  expect(Buffer.byteLength(JSON.stringify([lock, source]))).toBeLessThanOrEqual(1000);
});

onBothDatabases("a handoff's diff", (makeTeam) => {
  test("reaches a server without its secrets, for those who may read the task", async () => {
    const shop = await makeTeam();
    const server = await serve(shop);
    const [key, token] = [`ghp_${"a1B2".repeat(9)}`, await server.token("builder")];
    const files = { ...EDIT, "src/key.js": `const key = "${key}";\n`, ".env": "PASSWORD=hunter2hunter2\n" };
    const { handoff } = await handOff(shop, files, server.inCheckout(token));
    expect(handoff.code).toMatchObject({ added: 3, removed: 1 });
    expect(JSON.stringify(handoff)).not.toContain("marmalade");
    expect(await tablesHolding(shop, /a1B2a1B2|hunter2/)).toEqual([]);

    const reader = server.overHttp(token);
    expect(linesOf(await reader.call("handoff_diff", { task: "T-1" }))).toEqual({
      ".env": "it holds credentials",
      "docs/plan.md": ["@@ -0,0 +1,1 @@", "+Sell marmalade."],
      "src/key.js": ["@@ -0,0 +1,1 @@", expect.stringMatching(/^\+const key = "\[masked .*\]";$/)],
      "src/price.js": ["@@ -1,1 +1,1 @@", "-export const price = 1;", "+export const price = 2;"],
    });
    const elsewhere = server.inCheckout(token, {}, sandbox({ "other.txt": "" }));
    const [here, there] = await Promise.all([shop.dev, elsewhere].map((one) => one.call("diff_task", { task: "T-1" })));
    expect(there.items).toEqual(here.items);

    await shop.dev.add("Another");
    await shop.dev.done("T-2");
    expect((await reader.call("handoff_diff", { task: "T-2", handoff: handoff.id })).files).toBeNull();
    await shop.dev.set("clearance.dev", "secret");
    await shop.dev.edit("T-1", { classification: "secret" });
    for (const name of ["handoff_diff", "handoff_findings"])
      await refused(reader.call(name, { task: "T-1" }), "not_found");
  });

  test("goes with an export and its remarks, and not past the erasure of its task", async () => {
    const shop = await makeTeam();
    await handOff(shop);
    await shop.dev.call("reject_handoff", { task: "T-1", remarks: REMARKS });
    const copy = await makeTeam();
    await restore(copy, await exportOf(shop));
    expect((await ask(copy, "handoff_diff")).files).toEqual((await ask(shop, "handoff_diff")).files);
    expect((await copy.dev.show("T-1")).handoff.review.remarks).toHaveLength(2);

    await shop.dev.call("erase", { id: "T-1" });
    expect(await tablesHolding(shop, /marmalade|Why this/)).toEqual([]);
  });

  test("loses an erased file's lines, as do remarks, inboxes and backups", async () => {
    const shop = await makeTeam();
    await handOff(shop);
    await shop.dev.call("reject_handoff", { task: "T-1", remarks: REMARKS });
    const { output: path } = await shop.dev.call("backup_ledger", {});
    const holding = async () => [
      (await tablesHolding(shop, /marmalade/)).length,
      readFileSync(path).includes("marmalade"),
    ];
    await shop.dev.call("erase", { id: "file:docs", dry_run: true });
    expect(await holding()).toEqual([3, true]);
    const { rows } = await shop.dev.call("erase", { id: "file:docs" });
    expect(rows).toEqual({ versions: 1, diffs: 1, reviews: 1, inbox: 1 });
    expect(await holding()).toEqual([0, false]);
    const left = { "docs/plan.md": "it has been erased", "src/price.js": expect.any(Array) };
    expect(linesOf(await ask(shop, "handoff_diff"))).toEqual(left);
  });
});

test("a diff and the lines that remarks quote are brought to a team's ledger as they are", async () => {
  const [home, clone] = [team(), team()];
  const server = await serve(home);
  await home.dev.add("The team's first");
  await handOff(clone, { "docs/plan.md": "See T-1.\n" });
  await clone.dev.call("reject_handoff", { task: "T-1", remarks: [{ ...REMARKS[0], message: "As in T-1." }] });
  await clone.dev.call("connect", { url: server.url, token: await server.token("ann", { person: true }), bring: true });
  const { files } = await (await workspaceOf(home)).ledger.call("handoff_diff", { task: "T-2" });
  expect(files[0].lines).toContain("+See T-1.");
  expect((await home.dev.show("T-2")).handoff.review.remarks).toMatchObject([
    { text: "See T-1.", message: "As in T-2." },
  ]);
});

test("only the owner erases a file from another's handoff, and from any machine", async () => {
  const shop = team();
  const server = await serve(shop);
  await handOff(shop);
  const ann = server.inCheckout(await server.token("ann", { person: true }), {}, sandbox());
  expect((await refused(ann.call("erase", { id: "file:docs" }), "not_found")).hint).toContain("1 handoff of others");
  const owner = server.inCheckout(await server.token("dev", { person: true }), {}, sandbox());
  expect((await owner.call("erase", { id: "file:docs" })).rows).toEqual({ diffs: 1 });
});

test("a proxy that refuses the diff for its size does not stop the handoff", async () => {
  const shop = team();
  const server = await serve(shop);
  const url = await proxyTo(server.url, (incoming, outgoing) => {
    const isTooBig = Number(incoming.headers["content-length"]) > 100_000;
    if (isTooBig) incoming.resume().on("end", () => outgoing.writeHead(413).end());
    return isTooBig;
  });
  const holder = shop.member({}, shop.box.with({ VOUCH_URL: url, VOUCH_TOKEN: await server.token("builder") }));
  const done = await handOff(shop, { "big.txt": "a line\n".repeat(20_000) }, holder);
  expect([done.status, done.handoff.code.added]).toEqual(["done", 20_000]);
  expect(codesOf(done)).toContain("DIFF_NOT_STORED");
  expect((await ask(shop, "handoff_diff")).files).toBeNull();
});

test("nobody but its holder stores a diff for a task, and nobody after the handoff", async () => {
  const shop = team();
  const { handoff } = await handOff(shop);
  const store = async (options) =>
    (await workspaceOf(shop, options)).ledger.call(
      "store_diff",
      { task: "T-1" },
      { measured: { commit: handoff.code.commit, files: [] } },
    );
  await refused(store({}), "wrong_status");
  await shop.dev.call("reject_handoff", { task: "T-1", reason: "No" });
  await expect(store({ as: "agent-2" })).rejects.toThrow(/T-1/);
  await store({});
  expect((await ask(shop, "handoff_diff")).files).toHaveLength(2);
  await shop.one.start("T-1");
  await shop.one.done("T-1");
  expect(await shop.sql("select handoff_id from diffs order by id")).toEqual([{ handoff_id: 1 }, { handoff_id: 2 }]);
});

test("remarks reach the agent with their lines, in catch-up, show and start", async () => {
  const box = sandbox(PROJECT);
  const agent = (...words) => box.vouch(...words, "--as", "agent-1");
  await box.vouch("add", "Change");
  await agent("start", "T-1");
  box.write("src/price.js", EDIT["src/price.js"]);
  await agent("done", "-m", "Raised");
  expect((await box.run("reject", "T-1", "--remark", "too dear")).stderr).toContain("begins with its file and line");
  const remarks = ["src/price.js:1: Too dear: see 3:4", "src/price.js:-1: Keep", "check.sh:9: And this"];
  await box.vouch("reject", "T-1", ...remarks.flatMap((remark) => ["--remark", remark]));

  const waiting = JSON.parse(await agent("catch-up", "--json")).items.map(({ message }) => message);
  expect(waiting).toEqual([
    "dev rejected T-1: See 3 remarks on its lines.",
    "T-1, src/price.js:1 `export const price = 2;`: Too dear: see 3:4",
    "T-1, src/price.js:1 (removed) `export const price = 1;`: Keep",
    "T-1, check.sh:9: And this",
  ]);
  for (const command of ["show", "start"])
    expect(await agent(command, "T-1")).toContain("src/price.js:1  export const price = 2;\n      Too dear: see 3:4\n");
  expect(await agent("catch-up")).not.toContain("Too dear");
});

test("a rejection is refused once a newer handoff has taken the place of what was seen", async () => {
  const shop = team();
  await shop.dev.add("Change", { criteria: ["It reads well"] });
  async function again() {
    shop.pass(1);
    await shop.one.start("T-1");
    await shop.one.done("T-1");
    return (await shop.dev.status("T-1")).review_key;
  }
  const if_key = await again();
  await shop.dev.call("reject_handoff", { task: "T-1", remarks: REMARKS, if_key });
  await again();
  await refused(shop.dev.call("reject_handoff", { task: "T-1", reason: "No", if_key }), "conflict");
  expect((await ask(shop, "handoff_findings")).earlier_remarks).toMatchObject({ by: "dev", remarks: REMARKS });
});

test("what a last run found outlasts an edit and a rejection, and is dated only by the edit", async () => {
  const shop = team(PRICED);
  const { box, dev, one } = shop;
  const write = (files) => Object.entries(files).map(([path, text]) => box.write(path, text));
  const unused = "export function tax(n) {\n  const a = n * 2;\n  const b = a + 1;\n  return b;\n}\n";
  async function attempt(change) {
    shop.pass(1);
    await one.start("T-1");
    await change();
    await one.done("T-1");
    const found = await ask(shop, "handoff_findings");
    await dev.call("reject_handoff", { task: "T-1", reason: "No" });
    expect(await ask(shop, "handoff_findings")).toMatchObject({ ...found, notices: expect.anything() });
    return found;
  }
  await dev.add("Raise");

  const fresh = await attempt(() => write({ ...repriced(2), "src/tax.js": unused }) && one.run());
  expect(fresh.untested).toEqual([{ path: "src/tax.js", lines: expect.stringMatching(/^\d-4$/) }]);
  expect([...fresh.concerns, ...fresh.cautions].map(({ path, as_of }) => [path, as_of])).toEqual([
    ["test/price.test.js", undefined],
    ["src/tax.js", undefined],
  ]);

  const stale = await attempt(() => write({ "src/tax.js": `// Tax\n${unused}` }));
  expect([...stale.concerns, ...stale.cautions].map(({ path, as_of }) => [path, as_of])).toEqual([
    ["test/price.test.js", { run: "run:1", may_have_moved: false }],
    ["src/tax.js", { run: "run:1", may_have_moved: true }],
  ]);
  expect(stale.untested).toEqual([]);

  const failing = await attempt(() => write({ "src/price.js": "export const price = 3;\n" }) && one.run());
  expect(failing.failed_runs).toMatchObject([{ check: "tests", tests: { failed: 1, failures: [expect.any(String)] } }]);
});

test("a finished task names the sources that have changed under its values", async () => {
  const shop = team();
  const { box, dev, one } = shop;
  await dev.add("Size it", { checks: [] });
  for (const text of ["At most 37.", "Ten wide.", "Blue."]) await dev.note(text, { kind: "fact" });
  await one.start("T-1");
  const work = workOf(one);
  await work.patch({ size: 37, width: 10, colour: "blue" });
  await work.cite("size", "note:1", "At most 37.");
  await work.cite("width", "note:2", "Ten wide.");
  await work.cite("colour", "note:3", "Blue.");
  await dev.call("revise_note", { id: "note:2", body: "Twelve wide." });
  await one.done("T-1");
  shop.pass(1);
  await dev.note("At most 20.", { kind: "fact", replaces: "note:1" });
  expect((await dev.show("T-1")).changed_sources).toEqual([
    { id: "note:1", status: "superseded", since_handoff: true, values: ["size"] },
    { id: "note:2", status: "changed", since_handoff: false, values: ["width"] },
  ]);
  expect(await box.vouch("show", "T-1")).toContain("note:1 has been replaced since the handoff. Resting on it: size.");
});

test("a task that comes after a failed one says so", async () => {
  const box = await started();
  await box.vouch("add", "Next", "--after", "T-1");
  expect(await box.vouch("show", "T-2")).not.toContain("Waits on a failure");
  await box.vouch("fail", "T-1", "--reason", "No way");
  expect(await box.vouch("show", "T-2")).toMatch(/Waits on a failure\n +It comes after T-1, which has failed\./);
});

test("a moved file has only the lines that differ, and erasing its old path takes those too", async () => {
  const text = (last) => `${Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join("")}${last}`;
  const shop = team({ ...PROJECT, "docs/a.md": text("end"), "docs/b.md": "Moved as it is.\n", "docs/c.md": "Gone.\n" });
  await shop.dev.add("Move");
  await shop.one.start("T-1");
  shop.box.sh("mv docs/b.md docs/y.md && rm docs/a.md docs/c.md");
  shop.box.write("docs/x.md", text("the end"));
  shop.box.write("docs/z.md", "New.\n");
  expect((await shop.one.done("T-1")).handoff.code).toMatchObject({ added: 2, removed: 2 });
  const stored = async () => (await ask(shop, "handoff_diff")).files;
  expect(await stored()).toMatchObject([
    { path: "docs/a.md", moved_to: "docs/x.md", lines: [] },
    { path: "docs/b.md", moved_to: "docs/y.md", lines: [] },
    { path: "docs/c.md", removed: 1 },
    { path: "docs/x.md", moved_from: "docs/a.md", lines: expect.arrayContaining(["-end", "+the end"]) },
    { path: "docs/y.md", moved_from: "docs/b.md", lines: [] },
    { path: "docs/z.md", added: 1 },
  ]);
  await shop.dev.call("erase", { id: "file:docs/a.md" });
  expect((await stored())[3].lines).toEqual([]);
});

test("a task that is done again says which files other tasks changed in its checkout meanwhile", async () => {
  const shop = team();
  await handOff(shop, { "docs/plan.md": "One.\n" });
  shop.pass(1);
  await handOff(shop, { "docs/plan.md": "One.\nTwo.\n", "docs/other.md": "A\nB\nC\n" });
  await shop.dev.call("reject_handoff", { task: "T-1", reason: "More" });
  await shop.one.start("T-1");
  shop.box.write("docs/own.md", "Three.\n");
  expect((await shop.one.done("T-1")).handoff.code.added).toBe(3);
  expect(
    (await ask(shop, "handoff_diff")).files.map(({ path, shared_with, is_others }) => [path, shared_with, is_others]),
  ).toEqual([
    ["docs/other.md", ["T-2"], true],
    ["docs/own.md", undefined, undefined],
    ["docs/plan.md", ["T-2"], undefined],
  ]);
});
