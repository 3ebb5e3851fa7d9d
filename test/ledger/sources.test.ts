import { expect, test } from "vitest";
import { PROJECT } from "../support/sandbox.ts";
import { codesOf, onBothDatabases, refused } from "../support/team.ts";

onBothDatabases("sources", (makeTeam) => {
  test("a note has versions, and can be disputed, replaced and retired", async () => {
    const { dev, one, two } = await makeTeam();
    const statusOf = async (id) => (await dev.show(id)).status;
    await one.note("Ten percent", { kind: "constraint" });
    await refused(two.call("revise_note", { id: "note:1", body: "Mine" }), "not_allowed");
    await one.call("revise_note", { id: "note:1", body: "Twelve percent", if_version: 1 });
    await refused(one.call("revise_note", { id: "note:1", body: "Nine", if_version: 1 }), "conflict");
    expect(await one.call("revise_note", { id: "note:1", body: "Twelve percent" })).toMatchObject({ version: 2 });
    expect(await dev.show("note:1", { version: 1 })).toMatchObject({
      body: "Ten percent",
      version: 1,
      versions: [{ by: "agent-1" }, { version: 2 }],
    });
    await refused(dev.show("note:1", { version: 3 }), "not_found");
    expect([await dev.find("ten"), await dev.find("twelve")]).toEqual([[], ["note:1"]]);

    await two.call("dispute_source", { id: "note:1", reason: "I measured five" });
    expect(await one.waiting()).toEqual(["DISPUTED note:1"]);
    await refused(one.call("dispute_source", { id: "note:1", undo: true }), "not_allowed");
    await one.call("revise_note", { id: "note:1", body: "Twelve, really" });
    expect(await dev.show("note:1")).toMatchObject({
      status: "disputed",
      disputes: [{ by: "agent-2", reason: "I measured five" }],
    });
    await two.call("dispute_source", { id: "note:1", undo: true });
    expect([await statusOf("note:1"), await one.waiting()]).toEqual(["current", []]);

    expect(await two.note("Five percent", { replaces: "note:1" })).toMatchObject({ id: "note:2", kind: "constraint" });
    expect((await refused(one.note("Six", { replaces: "note:1" }), "conflict")).message).toContain("by note:2");
    await refused(two.call("retire_source", { id: "note:1", reason: "Not mine" }), "not_allowed");
    await dev.call("retire_source", { id: "note:1", reason: "Misleading" });
    expect([await statusOf("note:1"), await dev.find("twelve")]).toEqual(["retired", []]);
    await dev.call("retire_source", { id: "note:1", undo: true });
    expect(await statusOf("note:1")).toBe("superseded");

    const items = [
      { kind: "plan", text: "First" },
      { kind: "plan", text: "Second", replaces: "note:1" },
    ];
    await refused(one.call("share_context", { items }), "conflict");
    expect(await dev.find("kind:plan")).toEqual([]);
  });

  test("the chronicle is only added to", async () => {
    const { dev } = await makeTeam();
    await dev.call("add_chronicle_entry", { body: "Shipped", date: "2025-12-24" });
    for (const name of ["dispute_source", "retire_source"])
      await refused(dev.call(name, { id: "chronicle:1", reason: "No" }), "invalid_input");
    await refused(dev.call("revise_note", { id: "chronicle:1", body: "No" }), "invalid_input");
    await dev.call("add_chronicle_entry", { body: "Shipped to some", corrects: "chronicle:1" });
    expect(await dev.show("chronicle:1")).toMatchObject({
      body: "Shipped",
      status: "superseded",
      replaced_by: "chronicle:2",
    });
    expect(await dev.show("chronicle:2")).toMatchObject({ date: "2025-12-24", status: "current" });
    expect([await dev.find("after:2025-12-25"), await dev.find("before:2025-12-25")]).toEqual([
      [],
      ["chronicle:2", "chronicle:1"],
    ]);
  });

  test("an asset keeps its bytes and versions, and is read by lines", async () => {
    const { dev, sql } = await makeTeam();
    const lines = Array.from({ length: 2000 }, (_, index) => `line ${index + 1}\n`);
    const put = (path, bytes) =>
      dev.call("write_file", { path, content_base64: Buffer.from(bytes).toString("base64") });
    await put("./specs//plan.md", lines.join(""));
    expect(await put("specs/plan.md", lines.with(999, "changed\n").join(""))).toMatchObject({
      id: "asset:1",
      version: 2,
    });
    expect((await sql("select length(body) as size from versions where version = 1"))[0].size).toBeLessThan(100);
    expect(await dev.show("asset:specs/plan.md", { lines: "999-1000" })).toMatchObject({
      body: "line 999\nchanged\n",
      lines: { total: 2000 },
      complete: true,
    });
    expect((await dev.show("asset:1", { version: 1, full: true })).body).toBe(lines.join(""));
    const first = await dev.show("asset:1");
    expect(first).toMatchObject({ complete: false, more: `vouch show asset:1 --lines ${first.lines.to + 1}-` });
    for (const range of ["0-3", "9-2", "2001", "x"])
      await refused(dev.show("asset:1", { lines: range }), "invalid_input");

    const utf16 = Buffer.from("\ufeffcafé\r\nthé\r\n", "utf16le");
    await put("menu.txt", utf16);
    expect(await dev.show("asset:2", { full: true })).toMatchObject({
      body: "café\nthé\n",
      content_base64: utf16.toString("base64"),
    });
    expect(await dev.find("cafe")).toEqual(["asset:2"]);
    await put("logo.png", [137, 80, 0, 255]);
    expect(await dev.show("asset:3")).toMatchObject({ lines: null, bytes: 4 });
    for (const path of ["../up", "/root", "42", "a\nb"]) await refused(put(path, "x"), "invalid_input");
    await refused(put("big", Buffer.alloc(10 * 1024 * 1024 + 1)), "invalid_input");
  });

  test("a repository file is a source, versioned by its content, unless it is ignored or outside", async () => {
    const { dev, box } = await makeTeam({ ...PROJECT, "tmp/key": "secret" });
    const { version } = await dev.show("file:src/price.js");
    box.write("src/price.js", "changed\n");
    expect(await dev.show("file:./src/price.js")).toMatchObject({
      id: "file:src/price.js",
      body: "changed\n",
      version: expect.not.stringMatching(version),
    });
    box.sh("ln -s ../.gitconfig out && ln -s tmp/key in");
    for (const path of ["tmp/key", "out", "in", ".git/config", "src", "nothing"])
      await refused(dev.show(`file:${path}`), "not_found");
    await refused(dev.show("file:../.gitconfig"), "invalid_input");
    await refused(dev.say("See", { attachments: ["file:nothing"] }), "not_found");
  });

  test("impact follows what rests on a source, and its holders are told when it moves", async () => {
    const { dev, one, two, three } = await makeTeam();
    await dev.note("Capacity is ten, by src/price.js");
    await dev.note("So ship slowly, given note:1", { kind: "decision" });
    await dev.add("By its text", { description: "Keep to note:1." });
    await dev.add("By its trail", {
      assignee: "agent-2",
      trail: { refs: [{ verb: "depends_on", link_or_id: "note:1" }] },
    });
    await dev.add("By a note");
    await dev.add("Indirectly, by note:2");
    await dev.add("Finished, on note:1");
    await dev.add("Unrelated, on note:10");
    await dev.done("T-5");
    await one.start("T-1");
    await three.start("T-3");
    await three.note("Going by note:1");
    await two.call("accept_task", { task: "T-2" });

    const resting = async (ref) =>
      (await dev.call("impact", { id: ref })).items.map(({ id, via }) => (via ? `${id} via ${via}` : id));
    expect(await resting("note:1")).toEqual([
      "note:2",
      "T-1",
      "T-2",
      "T-3 via note:3",
      "T-4 via note:2",
      "T-5",
      "note:3",
    ]);
    expect(await resting("file:src/price.js")).toContain("T-1 via note:1");

    await dev.call("dispute_source", { id: "note:1", reason: "Old figure" });
    await dev.note("Capacity is five", { replaces: "note:1" });
    for (const agent of [one, two, three]) expect(await agent.waiting()).toEqual(["SOURCE_CHANGED note:1"]);
    expect((await one.show("T-1")).sources).toEqual([{ id: "note:1", status: "superseded" }]);
    await one.call("acknowledge", { ids: ["note:1"] });
    await three.done("T-3");
    expect([await one.waiting(), await three.waiting()]).toEqual([[], []]);
    expect(codesOf(await one.start("T-2", "agent-2 is away"))).toContain("SOURCE_CHANGED");
    expect([await one.waiting(), await two.waiting()]).toEqual([["SOURCE_CHANGED note:1"], ["TAKEN T-2"]]);
  });

  test("what rested on a note rests on what replaces it, and a path means the asset of one's own space", async () => {
    const { dev, one } = await makeTeam();
    const told = async () => (await one.call("catch_up", {})).items.map(({ message }) => message);
    await dev.note("REST", { kind: "decision" });
    await dev.add("API", { description: "By note:1 and plan.md" });
    await one.start("T-1");
    await dev.note("gRPC", { replaces: "note:1" });
    await dev.call("dispute_source", { id: "note:2", reason: "Slow" });
    await dev.call("dispute_source", { id: "note:2", undo: true });
    expect(await told()).toEqual(["T-1 rests on note:2, which is no longer disputed."]);
    await dev.call("retire_source", { id: "note:2", reason: "A slip" });
    await dev.note("GraphQL, not note:1", { replaces: "note:2" });
    expect(await told()).toEqual(["T-1 rests on note:2, which dev replaced with note:3: GraphQL, not note:1"]);
    expect((await dev.call("impact", { id: "note:3" })).items).toMatchObject([{ id: "T-1" }]);

    await dev.call("create_space", { space: "ops" });
    for (const space of ["ops", "main"])
      for (const content of ["a", "b"]) await dev.call("write_file", { path: "plan.md", content, space });
    expect(await one.waiting()).toEqual(["SOURCE_CHANGED note:2", "SOURCE_CHANGED asset:2"]);
  });

  test("a trail changes no write, and only its author corrects it", async () => {
    const { dev, one, two } = await makeTeam();
    const refs = (link_or_id) => [{ verb: "books_a_room", link_or_id, system: "hotel", state: "held" }];
    await dev.add("Book it");
    await one.start("T-1");
    await refused(one.edit("T-1", { trail: { refs: [{ verb: "Opens", link_or_id: "x" }] } }), "invalid_input");
    await refused(one.edit("T-1", { trail: { refs: Array(33).fill(refs("x")[0]) } }), "invalid_input");
    const trail = { what: "Booked", refs: refs("room#1"), proof: { checked: ["Price"], not_checked: ["View"] } };
    expect(await one.call("set_status", { status: "done", trail })).toMatchObject({
      report_id: "report:1",
      verdict: "unverified",
    });

    const amend = (agent, parts) => agent.call("share_context", { amend_report: "report:1", trail: parts });
    await refused(amend(two, { why: "Mine now" }), "not_allowed");
    await amend(one, { refs: refs("room#2") });
    expect(await amend(one, { proof: { checked: ["Size"] } })).toMatchObject({ report_id: "report:3" });
    expect((await dev.show("T-1")).handoff).toMatchObject({
      id: 1,
      refs: refs("room#2"),
      checked: ["Size"],
      not_checked: ["View"],
      amended_by: "report:3",
    });
    expect(await dev.show("report:1")).toMatchObject({ trail, revised_by: "report:2", about: ["T-1"] });
    expect([await dev.find("ref:room#1"), await dev.find("ref:room#2")]).toEqual([[], ["T-1"]]);

    await one.say("It was room 3", { trail: { refs: refs("room#3"), revises: "report:3" } });
    expect([await dev.find("ref:room#2"), await dev.find("ref:room#3")]).toEqual([[], ["msg:1"]]);
    const { report_id } = await dev.call("set_config", {
      key: "policy.lease",
      value: "1h",
      trail: { why: "Short tasks" },
    });
    expect(await one.show(report_id)).toMatchObject({ trail: { why: "Short tasks" }, about: [] });
  });

  test("a trail alone is shared as an outcome, which search finds by its refs", async () => {
    const { dev, one } = await makeTeam();
    const trail = { refs: [{ verb: "deploys", link_or_id: "staging", state: "live" }] };
    expect(await one.call("share_context", { trail, mentions: ["dev"] })).toMatchObject({
      items: [{ id: "note:1", kind: "outcome", body: "deploys staging (live)" }],
      report_id: "report:1",
    });
    expect(await dev.find("ref:staging")).toEqual(["note:1"]);
    expect(await dev.waiting()).toEqual(["MENTION note:1"]);
    expect(await one.call("share_context", { nothing: true, trail })).toMatchObject({ items: [] });
    await refused(one.call("share_context", { trail: { refs: [] } }), "invalid_input");
    await refused(one.call("share_context", { nothing: true, mentions: ["dev"] }), "invalid_input");
  });

  test("a path is attached as the asset there, else as the repository's file", async () => {
    const { one } = await makeTeam();
    const attach = async (path) => (await one.say("See this", { attachments: [path] })).attachments;
    expect(await attach("src/price.js")).toEqual(["file:src/price.js"]);
    await one.call("write_file", { path: "src/price.js", content: "A draft" });
    expect(await attach("./src/price.js")).toEqual(["asset:1"]);
    await refused(attach("specs/none.md"), "not_found");
    await refused(attach("../out.md"), "invalid_input");
  });
});
