import { expect, test } from "vitest";
import { LIMITS } from "../../src/core/input/limits.ts";
import { BEADS, bead, edge, importing, jsonLines, notesOf, problemsOf } from "../support/import-samples.ts";
import { sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused, team } from "../support/team.ts";

const sheet = (...titles) => `id,title\n${titles.map((title, index) => `${index + 1},${title}\n`).join("")}`;

const numbered = (count) => sheet(...Array.from({ length: count }, (_, index) => `Task ${index}`));

onBothDatabases("importing", (newTeam) => {
  test("a task keeps what its tracker knew, and the rest is counted or reported", async () => {
    const shop = await newTeam();
    const reply = await importing(shop, BEADS);
    expect(reply).toMatchObject({
      imported: 3,
      skipped: 3,
      skipped_because: { deleted: 1, ephemeral: 1, not_a_task: 1 },
      other_fields: expect.arrayContaining([{ name: "estimated_minutes", tasks: 1 }]),
    });
    expect(problemsOf(reply)).toEqual([
      "dangling_link shop-a1.1",
      "not_held shop-a1.1",
      "not_ready shop-a1.1",
      "unplaced_link shop-a1.1",
    ]);
    const task = await shop.dev.show("SHOP-A1.1");
    expect(task).toMatchObject({
      id: "T-1",
      description: "It is off by a cent.\n\n## Design\n\nUse integers.",
      status: "blocked",
      reason: "It is part of shop-a1, which is blocked.",
      priority: 0,
      labels: ["bug", "money"],
      assignee: "ann",
      checks: ["build"],
      criteria: ["Totals are whole", "Refunds are whole too"],
      parent: "T-2",
      after: ["T-3"],
      created_at: "2025-03-01T10:00:05.123Z",
      updated_at: "2025-03-02T10:00:00.000Z",
      origin: { source: "beads", old_id: "shop-a1.1", old_status: "in_progress" },
    });
    expect(notesOf(task)).toEqual([["dev (Beads)", "2025-03-01T11:00:00.000Z", "Seen on @ann's till."]]);
    expect(await shop.dev.show("shop-a1")).toMatchObject({ status: "blocked", reason: 'It was "deferred" in Beads.' });
    expect(await shop.dev.find("till")).toEqual(["note:1"]);
  });

  test("what was finished is done and unverified, whoever approves it, and can be reopened", async () => {
    const shop = await newTeam();
    const { dev } = shop;
    await importing(shop, BEADS);
    await dev.call("approve_work", { task: "T-3" });
    expect(await dev.show("shop-b2")).toMatchObject({
      status: "done",
      verdict: "unverified",
      handoff: { what: "Shipped.", verdict: "unverified", at: "2025-03-03T10:00:00.000Z" },
    });
    await dev.call("reject_handoff", { task: "T-3", reason: "It is slow." });
    expect(await dev.ready()).toEqual(["T-3"]);
    expect((await dev.start("T-3")).checks).toEqual(["build"]);
  });

  test("a finished task that a gate never admitted is rejected into triage", async () => {
    const shop = await newTeam();
    await shop.dev.set("gates.require_definition", "true");
    await importing(shop, BEADS);
    expect((await shop.dev.call("reject_handoff", { task: "T-3", reason: "It is slow." })).status).toBe("triage");
    expect(await shop.dev.ready()).toEqual([]);
  });

  test("its tasks are worked on like any other, and nobody hears of them before", async () => {
    const shop = await newTeam();
    const { dev, one } = shop;
    await dev.add("Here before");
    const comments = [{ author: "ann", text: "@agent-1 look" }];
    await importing(
      shop,
      jsonLines([bead("x-1", { assignee: "agent-1", comments }), bead("x-2", { dependencies: [edge("x-1")] })]),
    );
    shop.pass(600);
    expect([await one.waiting(), await dev.waiting()]).toEqual([[], []]);
    expect(await one.ready()).not.toContain("T-3");

    await dev.edit("x-1", { title: "Renamed" });
    expect(await dev.find("x-1")).toEqual(["T-2"]);
    await one.start("x-1");
    await one.run();
    expect(await one.done("x-1")).toMatchObject({ verdict: "verified", now_ready: ["T-3"] });
    expect([(await dev.add("After")).id, (await dev.note("Mine")).id]).toEqual(["T-4", "note:2"]);
  });

  test("a dry run says what the import then does, and a second import changes nothing", async () => {
    const shop = await newTeam();
    const rows = () =>
      Promise.all(["tasks", "origins", "events"].map((table) => shop.sql(`select * from ${table} order by 1`)));
    await shop.dev.add("Here before");
    const untouched = await rows();
    const rehearsed = await importing(shop, BEADS, { dry_run: true });
    expect(await rows()).toEqual(untouched);
    expect(await importing(shop, BEADS)).toEqual({ ...rehearsed, dry_run: false });
    const before = await rows();
    shop.pass(5);
    expect(await importing(shop, BEADS, { path: "tmp/moved" })).toMatchObject({ imported: 0, skipped: 6 });
    expect(await rows()).toEqual(before);
  });

  test("a backlog is known again when it has grown or been edited, and not mistaken for another", async () => {
    const shop = await newTeam();
    await importing(shop, sheet("Set up", "Till", "Tips"));
    const edited = "id,title,after\n1,Set up,4\n2,The till,\n3,Tips,\n4,Refunds,2\n";
    const grown = await importing(shop, edited, { backlog: "same" });
    expect(grown).toMatchObject({ imported: 1, skipped: 3 });
    expect(problemsOf(grown)).toEqual(["changed 2", "unplaced_link 1"]);
    expect(await shop.dev.show("T-4")).toMatchObject({ title: "Refunds", waits_on: ["T-2"] });

    const other = sheet("Set up", "Garden", "Pond");
    expect(await importing(shop, other)).toMatchObject({ imported: 3, skipped: 0 });
    expect(await importing(shop, other)).toMatchObject({ imported: 0, problems: [] });
    await refused(shop.dev.show("#2"), "ambiguous_task");
  });

  test.each([
    ["titles", sheet("Set up", "Readme", "Billing"), sheet("Set up", "Readme", "Maps")],
    [
      "descriptions",
      "id,title,notes\n1,Set up,Shop\n2,Readme,Shop\n3,Ship,\n",
      "id,title,notes\n1,Set up,Maps\n2,Readme,Maps\n3,Ship,\n",
    ],
    ["tasks that the other lacks", "title\nSet up\nReadme\nBilling\n", "title\nSet up\nReadme\nMaps\n"],
  ])("a backlog that resembles another, but has other %s, needs its importer's word", async (sign, first, second) => {
    const shop = await newTeam();
    await importing(shop, first);
    expect(await refused(importing(shop, second), "invalid_input")).toMatchObject({
      message: expect.stringContaining(sign),
      hint: expect.stringContaining("--backlog new"),
    });
    expect(await importing(shop, second, { backlog: "new" })).toMatchObject({ imported: 3, first: "T-4" });
    for (const [content, options] of [[second, { backlog: "new" }], [second], [first]])
      expect(await importing(shop, content, options)).toMatchObject({ imported: 0, problems: [] });
  });

  test.each([
    ["a unique id", "1209876543210001", ""],
    ["the second of its creation", "7", "2025-03-01 10:00:07"],
  ])("a task that was retitled and closed is known by %s", async (_, id, created) => {
    const shop = await newTeam();
    await importing(shop, `id,title,status,created\n${id},Tips,open,${created}\n`);
    const reply = await importing(shop, `id,title,status,created\n${id},Gratuities,done,${created}\n`);
    expect(reply).toMatchObject({
      imported: 0,
      problems: [{ code: "changed" }, { message: expect.stringMatching(/stays open/) }],
    });
  });

  test("tasks that came in without their dates are known with them", async () => {
    const shop = await newTeam();
    await importing(shop, "title\nSweep\nDust\nSweep\n");
    const dated = "title,created\nSweep,2025-03-01\nDust,2025-03-01\nSweep,2025-03-02\nMop,2025-03-02\n";
    expect(await importing(shop, dated)).toMatchObject({ imported: 1, skipped: 3 });
    expect(await importing(shop, dated)).toMatchObject({ imported: 0 });
  });

  test("rows without ids are known by their words, each as often as it comes", async () => {
    const shop = await newTeam();
    expect((await importing(shop, "title\nSweep\nDust\nSweep\n")).imported).toBe(3);
    expect(await importing(shop, "title\nMop\nSweep\nSweep\nDust\nSweep\n")).toMatchObject({ imported: 2, skipped: 3 });
  });

  test("of a cycle, a repeated line and a second parent, what cannot stay is reported", async () => {
    const shop = await newTeam();
    const reply = await importing(
      shop,
      jsonLines([
        bead("a", { dependencies: [edge("b"), edge("b", "parent-child"), edge("c", "parent-child")] }),
        bead("b", { dependencies: [edge("a"), edge("a", "parent-child")] }),
        bead("c"),
        bead("c", { status: "closed", updated_at: "2025-04-01T00:00:00Z", dependencies: [edge("c")] }),
      ]),
    );
    expect(reply).toMatchObject({ imported: 3, skipped: 1, dependencies: 1, subtasks: 1 });
    expect(problemsOf(reply)).toEqual(["cycle b", "cycle b", "cycle c", "duplicate_id c", "unplaced_link a"]);
    expect(await shop.dev.ready()).toEqual(["T-2"]);
  });

  test("it is one transaction, which a failure after the first rows takes back", async () => {
    const shop = await newTeam();
    shop.box.write("tmp/many.csv", numbered(300));
    const interruption = new AbortController();
    const onProgress = ({ stage, done }) => stage === "writing" && done === 200 && interruption.abort();
    const controls = { signal: interruption.signal, onProgress };
    await refused(shop.dev.call("import_tasks", { path: "tmp/many.csv" }, controls), "interrupted");
    expect(await shop.dev.list()).toEqual([]);
    expect(await shop.dev.call("import_tasks", { path: "tmp/many.csv" })).toMatchObject({ last: "T-300" });
  });

  test("through a server, values over a limit are moved and reported", async () => {
    const shop = await newTeam();
    const server = await serve(shop);
    const member = server.inCheckout(await server.token("ann"));
    const [title, description] = ["t".repeat(600), "d".repeat(LIMITS.textLength)];
    const odd = { title, description, labels: ["l".repeat(101), "a\0b"], assignee: "me", priority: 9, status: "odd" };
    const reply = await importing(shop, jsonLines([bead("x-1", { ...odd, updated_at: "soon" })]), { member });
    expect(
      reply.problems
        .map(({ code }) => code)
        .sort()
        .join(" "),
    ).toBe("bad_text over_limit over_limit over_limit unknown_value unknown_value unknown_value unknown_value");
    const task = await member.show("x-1");
    expect(task).toMatchObject({ description, creator: "ann", labels: ["a\ufffdb"], assignee: null, priority: 2 });
    expect(notesOf(task)[0][2]).toBe(`## Whole title\n\n${title}`);
    expect(task.origin.fields.map(({ name }) => name)).toEqual(["priority", "label", "assignee", "updated"]);
  });
});

test("a server holds an import to the token's roles and spaces, and to one request", async () => {
  const shop = team();
  const server = await serve(shop);
  await shop.dev.call("create_space", { space: "garden" });
  const as = async (name, more) => server.inCheckout(await server.token(name, more));
  const [reader, gardener] = [await as("rex", { role: "read-only" }), await as("gil", { spaces: ["garden"] })];
  await refused(importing(shop, BEADS, { member: reader }), "not_allowed");
  await refused(importing(shop, BEADS, { member: gardener, space: "main" }), "not_found");

  await importing(shop, BEADS, { space: "main" });
  await refused(gardener.show("shop-b2"), "invalid_input");
  expect(await importing(shop, BEADS, { member: gardener })).toMatchObject({ imported: 3, first: "T-4" });
  expect(await gardener.show("shop-b2")).toMatchObject({ id: "T-6", space: "garden" });

  const error = await refused(
    importing(shop, numbered(LIMITS.servedImportTasks + 1), { member: gardener }),
    "too_large",
  );
  expect(error.hint).toContain("where the server runs");
});

test("where a ledger requires definitions, open tasks wait in triage", async () => {
  const shop = team();
  await shop.dev.set("gates.require_definition", "true");
  expect((await importing(shop, BEADS)).statuses).toEqual({ triage: 2, done: 1 });
});

test("a file that changes between its two readings is refused", async () => {
  const { box, dev } = team();
  box.write("tmp/tasks.jsonl", jsonLines([bead("a")]));
  const onProgress = ({ stage }) => stage === "reading" && box.write("tmp/tasks.jsonl", jsonLines([bead("b")]));
  await refused(dev.call("import_tasks", { path: "tmp/tasks.jsonl" }, { onProgress }), "conflict");
});

test("the command makes a ledger, reads a pipe, and draws its bar only on a terminal", async () => {
  const box = sandbox({ "tasks.csv": numbered(3), "more.csv": "title\nSweep\n" });
  expect((await box.json("import", "tasks.csv", "--dry-run")).imported).toBe(3);
  expect(box.has(".git/vouch/ledger.db")).toBe(false);
  const piped = box.exec(["sh", "-c", "vouch import - --json < tasks.csv"]);
  expect([JSON.parse(piped.stdout).imported, piped.stderr]).toEqual([3, ""]);
  const { stdout } = box.exec(["script", "-qec", "vouch import more.csv", "/dev/null"]);
  expect(stdout).toMatch(/█.* 1 of 1 tasks.*Imported 1 task from CSV as T-4/s);
  expect(await box.vouch("show", "#2")).toMatch(/origin +CSV 2/);
});
