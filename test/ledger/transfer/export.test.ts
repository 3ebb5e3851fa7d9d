import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { OutputClosed } from "../../../src/core/errors/errors.ts";
import { define } from "../../support/definitions.ts";
import { expectRefusal, sandbox } from "../../support/sandbox.ts";
import { proxyTo, serve } from "../../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../../support/team.ts";
import { set, workOf } from "../../support/work.ts";
import { exportOf, fillEveryTable, recordsIn, restore } from "./ledgers.ts";

const CANARY = "zebra";

/** T-1 and T-2 are open to all, and have had to do with much that is not. */
async function fillWithSecrets({ dev, member }) {
  await dev.add("Open", { checks: [] });
  await dev.add("Open too", { checks: [] });
  await dev.set(`groups.${CANARY}`, "dev,keeper");
  const [keeper, group] = [member({ as: "keeper" }), CANARY];
  await dev.add(CANARY, {
    labels: [CANARY],
    criteria: [CANARY],
    contracts: [{ name: `api:${CANARY}`, side: "provides" }],
  });
  await dev.edit("T-1", { after: ["T-3"], parent: "T-3" });
  await dev.edit("T-1", { drop_after: ["T-3"], parent: "none" });
  await dev.note(CANARY, { task: "T-3", mentions: ["guest"] });
  await dev.edit("T-3", { group });
  await keeper.start("T-3");
  await keeper.run();
  await workOf(keeper, "T-3").edit(set("", { code: CANARY }));
  await keeper.done("T-3", { handoff_notes: CANARY, trail: { what: CANARY } });
  await dev.call("approve_work", { task: "T-3", message: CANARY });
  const { id } = await dev.note(`${CANARY} is 37`, { task: "T-1", group, trail: { why: CANARY } });
  await keeper.call("dispute_source", { id, reason: CANARY });
  await dev.say("See this", { attachments: [id] });
  await workOf(dev, "T-2").patch({ size: 37 });
  await workOf(dev, "T-2").cite("size", id, `${CANARY} is 37`);
  await workOf(dev, "T-1").patch({ size: 1 });
  await keeper.note(CANARY, { kind: "fact", private: true });
  await dev.call("write_file", { path: `${CANARY}.md`, content: CANARY, classification: "secret" });
  await dev.call("poll", { action: "create", question: CANARY, options: [CANARY, "b"], group });
  await dev.call("poll", { action: "vote", id: "msg:2", option: CANARY });
  await define(dev, { purpose: CANARY }, { group });
}

onBothDatabases("an export", (makeTeam) => {
  test("holds for a member only what they may read, and can be restored", async () => {
    const source = await makeTeam();
    await fillWithSecrets(source);
    const server = await serve(source);
    for (const guest of [source.member({ as: "guest" }), server.inCheckout(await server.token("guest"))]) {
      const text = await exportOf(source, guest);
      expect(text).not.toMatch(/zebra|T-3|note:\d/);
      expect(JSON.parse(text.split("\n")[0]).scope).toBe("readable");
      const works = recordsIn(text).filter(({ table }) => table === "works");
      expect(works.map(({ row }) => row.task_id)).toEqual([1]);
      expect(await exportOf(source, guest, "csv")).not.toContain(CANARY);
      const target = await makeTeam();
      expect(codesOf(await restore(target, text))).toEqual(["READABLE_ONLY"]);
      expect(await target.dev.list()).toEqual(["T-1", "T-2"]);
    }
    expect(await exportOf(source, source.member({ as: "keeper" }), "csv")).toContain(CANARY);
  });

  test("holds for a token nothing of the spaces that it does not cover", async () => {
    const source = await makeTeam();
    await fillEveryTable(source, { worker: CANARY, text: () => CANARY });
    await source.dev.call("create_space", { space: "annex" });
    await source.dev.add("Annexed", { space: "annex", after: ["T-1"], parent: "T-3", checks: [] });
    const server = await serve(source);
    const text = await exportOf(source, server.inCheckout(await server.token("guest", { spaces: ["annex"] })));
    expect(text).not.toMatch(/zebra|"main"/);
    expect((await restore(await makeTeam(), text)).imported).toBe(1);
  });

  test("of a member who may read everything restores with all tasks and work", async () => {
    const [source, target] = [await makeTeam(), await makeTeam()];
    await restore(target, await exportOf(source, await fillEveryTable(source)));
    for (const table of ["tasks", "revisions", "runs", "versions", "reports"])
      expect(await target.sql(`select * from ${table} order by 1, 2`)).toEqual(
        await source.sql(`select * from ${table} order by 1, 2`),
      );
  });

  test("is for the owner the same through a server, and has no tokens", async () => {
    const source = await makeTeam();
    await fillWithSecrets(source);
    const server = await serve(source);
    const text = await exportOf(source, server.inCheckout(await server.token("dev", { person: true })));
    expect(text).toBe(await exportOf(source));
    expect(text).not.toContain((await source.sql("select hash from tokens"))[0].hash);
    await refused(exportOf(source, server.inCheckout("vouch_unknown")), "unauthenticated");
  });

  test("is of one moment, and a reader who stalls keeps no writer waiting", async () => {
    const source = await makeTeam();
    await source.dev.add("Before");
    const other = source.member({});
    let text = "";
    async function write(piece) {
      if (text === "") await other.add("Meanwhile");
      text += piece;
    }
    expect((await source.dev.call("export_ledger", {}, { write })).tasks).toBe(1);
    expect((await restore(await makeTeam(), text)).imported).toBe(1);
  });
});

test("an export that a server cuts off leaves the old file as it was", async () => {
  const source = team();
  const server = await serve(source);
  const url = await proxyTo(server.url, (incoming, outgoing) => {
    if (!incoming.url.includes("/parts/")) return false;
    outgoing.write('{"part":"begun"}\n', () => outgoing.destroy());
    return true;
  });
  const member = source.member({}, source.box.with({ VOUCH_URL: url, VOUCH_TOKEN: await server.token("guest") }));
  await source.dev.call("export_ledger", { output: "tmp/out" });
  const old = source.box.read("tmp/out");
  await refused(member.call("export_ledger", { output: "tmp/out" }), "ledger_unreachable");
  expect([readdirSync(source.box.path("tmp")), source.box.read("tmp/out")]).toEqual([["out"], old]);
});

test("an agent that exports what is classified is labelled", async () => {
  const source = team();
  await source.dev.add("Hush", { classification: "internal" });
  await source.dev.set("clearance.agent-1", "internal");
  await exportOf(source, source.one);
  expect((await source.one.note("Since", { kind: "fact" })).classification).toBe("internal");
});

test("the command prints only the export, and refuses a place that is not fit for one", async () => {
  const box = sandbox();
  await box.vouch("add", "Größe \u009b");
  const { stdout, stderr } = await box.run("export");
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^\{"format":"vouch-export"[ -~\n]+"\}\n$/), ""]);
  expect(await box.json("export", "-o", "../out")).toMatchObject({ tasks: 1, output: "../out" });
  expect([box.read("../out"), statSync(box.path("../out")).mode & 0o77]).toEqual([stdout, 0]);
  expect((await box.json("export")).error.hint).toContain("--output");
  expectRefusal(await box.run("export", "-o", "src"), /not a file/);
  expectRefusal(await box.run("export", "-o", "check.sh/x"), /no usable path/);
  expectRefusal(await box.run("export", "-o", ".git/vouch/ledger.db"), /ledger itself/);
  expectRefusal(await box.run("export", "--format", "markdown"), /file for each task/, /--output/);
});

test("a dash is standard output, and a file that is named as a CSV is one", async () => {
  const box = sandbox();
  await box.vouch("add", "Tips");
  expect((await box.run("export", "-o", "-")).stdout).toBe((await box.run("export")).stdout);
  expectRefusal(await box.run("export", "--format", "markdown", "-o", "-"), /file for each task/);
  expectRefusal(await box.run("backup", "-"), /standard output/);
  expect(box.has("-")).toBe(false);
  expect((await box.json("export", "-o", "../Tasks.CSV")).format).toBe("csv");
  expect((await box.json("export", "-o", "../all.csv", "--format", "jsonl")).format).toBe("jsonl");
});

test("no cell of a CSV becomes a formula", async () => {
  const source = team();
  for (const description of ["=1+1", "+1", "-1", "@x", 'a;=1,"b"\nc']) await source.dev.add("T", { description });
  const [header, ...rows] = (await exportOf(source, source.dev, "csv")).trimEnd().split("\r\n");
  expect(header).toMatch(/^\ufeffid,title,status,priority,labels,assignee,parent,after,criteria,description,created,/);
  expect(rows.map((row) => /medium,,,,,,(.*?),2026-/s.exec(row)[1])).toEqual([
    "'=1+1",
    "'+1",
    "'-1",
    "'@x",
    '"a;=1,""b""\nc"',
  ]);
});

test("Markdown is a stable file for each unrestricted task, and spares other files", async () => {
  const source = team();
  const { dev, box } = source;
  await fillWithSecrets(source);
  await dev.edit("T-1", { title: "<b>Bold</b>", description: "~~~\n# No heading" });
  await dev.note("A remark", { task: "T-1" });
  box.write("tasks/T-9.md", "Mine");
  const publish = () => dev.call("export_ledger", { format: "markdown", output: "tasks" });
  expect(codesOf(await publish())).toEqual(["RESTRICTED_LEFT_OUT"]);
  const text = box.read("tasks/T-1.md");
  expect(text).toMatch(/^# T-1: \\<b\\>Bold.*\n~~~~text\n~~~\n# No heading\n~~~~\n.*A remark/s);
  expect(text).not.toContain(CANARY);

  source.pass(600);
  await dev.edit("T-2", { group: CANARY });
  await publish();
  expect([readdirSync(box.path("tasks")), box.read("tasks/T-1.md")]).toEqual([["T-1.md", "T-9.md"], text]);
  box.write("tasks/T-1.md", "Mine too");
  await refused(publish(), "conflict");
});

test("an export stops when its reader leaves, and an agent keeps the label for what it read", async () => {
  const source = team();
  await source.dev.add("Hush", { classification: "internal" });
  await source.dev.set("clearance.agent-1", "internal");
  const pieces = [];
  function write(piece) {
    pieces.push(piece);
    if (piece.includes("Hush")) throw new OutputClosed();
  }
  await source.one.call("export_ledger", {}, { write });
  expect(pieces.at(-1)).toContain('"table":"tasks"');
  expect((await source.one.note("Since", { kind: "fact" })).classification).toBe("internal");
});

test("a CSV reads back with its own apostrophes, and with the same criteria", async () => {
  const [source, target] = [team(), team()];
  const [criteria, description] = [["- dash", "[x] box", "1. first", "#3 plain"], "' =spaced"];
  await source.dev.add("'=quoted", { description, criteria: ["Two\n- lines", ...criteria] });
  await restore(target, await exportOf(source, source.dev, "csv"));
  expect(await target.dev.show("T-1")).toMatchObject({
    title: "'=quoted",
    description,
    criteria: ["Two - lines", ...criteria],
  });
});
