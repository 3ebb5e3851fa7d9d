import { expect, test } from "vitest";
import { onBothDatabases, refused } from "../../support/team.ts";
import { append, findingsOf, project, remove, replace, set, workOf } from "../../support/work.ts";

const SOURCE = JSON.stringify({ doc_id: "cap", statements: ["At most 37.", "At least 2."] });
const pick = { doc_id: "/doc_id", quote: "/statements/0" };

onBothDatabases("the deliverable", (makeTeam) => {
  async function drafted(value) {
    const team = await makeTeam();
    await team.dev.note(SOURCE);
    await team.dev.add("Plan");
    const work = workOf(team.dev);
    await work.edit(set("", value));
    return { ...team, work, peer: workOf(team.two) };
  }

  test("an edit replies with the rules and projections as it left them, while they fit", async () => {
    const { work, peer } = await drafted({ phase: 1, rows: ["a", "b"] });
    await work.rules({ id: "second", path: "/rows/1", op: "eq", expected: "b" });
    const declared = { rules: [{ id: "second", path: "/rows/0" }], projections: [{ path: "/news", contexts: 1 }] };
    expect(await work.edit([remove("/rows/0"), project("/news", "/phase", { entries: [] })])).toMatchObject(declared);
    expect(await work.call("artifact_render")).toMatchObject({ projections: declared.projections });
    const edits = [set("/rows/0", "x".repeat(7000))];
    expect(await work.edit(edits)).toMatchObject({ content: null, rules: null, projections: null });
    expect(await work.write("artifact_edit", { edits, full: true })).toMatchObject(declared);
    const noted = await peer.write("work_journal", { entry: { text: "It is too long." } });
    expect([noted.changed, findingsOf(noted)]).toEqual([true, ["second discrepancy"]]);
  });

  test("each edit does just what it says, and a refused batch changes nothing", async () => {
    const { work, dev } = await drafted({ a: 1, list: [1], "x/y": { "~": null } });
    await work.edit([
      set("/x~1y/~0", { deep: [] }),
      set("/b", "new"),
      append("/list", 2),
      append("/list", 1),
      remove("/a"),
      replace("/b", [3]),
    ]);
    const value = { list: [1, 2], "x/y": { "~": { deep: [] } }, b: [3] };
    expect(JSON.stringify(await work.value())).toBe(JSON.stringify(value));
    expect(await work.edit([set("/list", [1, 2]), append("/list", 2), set("/c", 1), remove("/c")])).toMatchObject({
      revision: 2,
      changed: false,
      changedPaths: [],
    });

    await dev.note('{"big":12345678901234567890,"twice":1,"twice":2,"fine":1}');
    const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
    const bad = [
      ...[
        set("/list", []),
        set("/no/parent", 1),
        set("/list/-", 1),
        set("/list/2", 1),
        set("/list/01", 1),
        set("/list/0/x", 1),
        set("list", 1),
      ],
      ...[
        set("/__proto__", 1),
        set("/v", { constructor: 1 }),
        set("/v", Number.NaN),
        set("/v", new Date(0)),
        set("/v", nested(64)),
      ],
      ...[
        append("/x~1y", 1),
        remove(""),
        remove("/gone"),
        replace("/gone", 1),
        { op: "replace", path: "/b", value: 1 },
      ],
      ...["/missing", "/big", "/twice"].map((pointer) => ({
        op: "source",
        path: "/list",
        ref: "note:2",
        pick: { v: pointer },
      })),
    ];
    const good = [
      project("/p", "/b", { entries: [1] }),
      { op: "source", path: "/list", ref: "note:2", pick: { v: "/fine" }, coverage: { id: "r", requirement: "R" } },
    ];
    for (const edit of bad) await refused(work.edit([...good, edit], 2), "invalid_input");
    await refused(work.edit(set("/v", "x".repeat(1 << 20))), "too_many");
    expect(await work.show()).toMatchObject({ revision: 2, artifact: { value }, rules: [], projections: [] });
    expect(await work.edit([...good, set("/v", nested(63)), set("/long", "x".repeat(8000))])).toMatchObject({
      revision: 3,
      content: null,
      more: "vouch work T-1 render",
    });
  });

  test("edits from an old revision merge unless they overlap, and appends never do", async () => {
    const { work, one, dev, peer } = await drafted({ a: 1, b: { c: 1 }, rows: [{ n: 1 }, { n: 2 }] });
    await one.start("T-1");
    const holder = workOf(one);
    for (const value of [2, 1]) await work.edit(set("/b/c", value));
    expect(await holder.edit(set("/a", 2), 1)).toMatchObject({ revision: 4, rebased: true });
    for (const edit of [set("/b/c", 1), replace("/b", {}), replace("", {})])
      await refused(holder.edit(edit, 1), "conflict");

    await Promise.all(
      [3, 4, 5, 6].flatMap((n) => [
        [work, holder][n % 2].edit(append("/rows", { n }), 4),
        peer.write("work_journal", { entry: { text: `n${n}` } }, 4),
      ]),
    );
    await holder.edit(set("/rows/0/n", 0), 4);
    expect((await work.value()).rows.map(({ n }) => n).sort()).toEqual([0, 2, 3, 4, 5, 6]);
    expect((await work.show()).journal.map(({ id }) => id)).toEqual(["j1", "j2", "j3", "j4"]);
    await work.edit(remove("/rows/0"));
    await refused(holder.edit(set("/rows/1/n", 9), 13), "conflict");
    await holder.edit(append("/rows", { n: 7 }), 13);
    await refused(work.write("artifact_rule", { rule: { id: "r", path: "/a", op: "required" } }, 13), "conflict");
    expect((await dev.show("T-1")).story.map(({ type }) => type)).toEqual(["created", "started"]);
  });

  test("the operators, with their messages and notices", async () => {
    const { work } = await drafted({
      n: 5,
      text: "10",
      yes: "true",
      zero: 0,
      no: false,
      none: [],
      empty: "",
      nil: null,
      list: ["a", "b"],
      twice: ["a", "a"],
      map: { x: 1, y: 2 },
    });
    const cases = [
      ...["/zero", "/no", "/none"].map((path) => [path, "required", undefined, "matches"]),
      ...["/empty", "/nil", "/gone", "/n/inner"].map((path) => [path, "required", undefined, "discrepancy"]),
      ["/map", "eq", { y: 2, x: 1 }, "matches"],
      ["/nil", "eq", null, "matches"],
      ["/list", "eq", ["b", "a"], "discrepancy"],
      ["/yes", "eq", true, "discrepancy", /a string, not a boolean/],
      ["/text", "oneOf", [10, 20], "discrepancy", /a string, not a number/],
      ["/n", "oneOf", [4, 5], "matches"],
      ["/text", "lte", 50, "discrepancy", /a string, not a number/],
      ["/n", "lte", 5, "matches"],
      ["/n", "lte", 4.9, "discrepancy", /is 5, and should be at most 4.9/],
      ["/n", "gte", 5, "matches"],
      ["/n", "gte", 6, "discrepancy"],
      ["/list", "unique", undefined, "matches"],
      ["/twice", "unique", undefined, "discrepancy"],
      ["/map", "unique", undefined, "discrepancy"],
      ["/list", "setEquals", ["b", "a"], "matches"],
      ["/twice", "setEquals", ["a"], "discrepancy"],
      ["/list", "setEquals", ["a", "c"], "discrepancy", /lacks "c", and should not have "b"/],
    ];
    await work.rules(...cases.map(([path, op, expected], index) => ({ id: `r${index}`, path, op, expected })));
    const { report } = await work.artifactCheck();
    expect(report.checks).toMatchObject(
      cases.map(([, , , status, message = /./]) => ({
        status,
        evidence: "undeclared",
        message: expect.stringMatching(message),
      })),
    );
    expect(report).toMatchObject({
      coverage: { complete: null },
      notices: [expect.stringContaining("presence only"), expect.stringContaining("needs interpretation")],
    });

    const bad = [
      { op: "lte" },
      { op: "required", expected: 1 },
      { op: "setEquals", expected: [1, 1] },
      { op: "includesSource" },
      { op: "eq", expected: 1, selection: { ref: "note:1", pick } },
    ];
    for (const rule of bad)
      await refused(
        work.rules({ id: "fine", path: "", op: "required" }, { id: "bad", path: "/n", ...rule }),
        "invalid_input",
      );
    expect((await work.show()).revision).toBe(2);
  });

  test("a rule is inactive outside its context, unverified without its evidence, and its author's to change", async () => {
    const { work, peer, dev, three } = await drafted({ phase: 1, size: 50, other: 1 });
    const rule = {
      id: "bound",
      path: "/size",
      op: "lte",
      expected: 37,
      when: { path: "/phase", equals: 1 },
      source: { ref: "note:1", quote: "At most 37." },
    };
    expect(findingsOf(await peer.rules(rule))).toEqual(["bound discrepancy"]);
    await refused(workOf(three).rules({ ...rule, expected: 99 }), "not_allowed");
    await refused(workOf(three).write("artifact_unrule", { id: "bound", reason: "No" }), "not_allowed");
    await work.artifactCheck();
    await work.edit(set("/other", 2));
    expect((await work.artifactCheck()).reused).toBe(true);
    expect((await work.edit(set("/phase", 2))).feedback).toMatchObject({
      outcome: "unverified",
      findings: [],
      notices: ["No active requirements were checked.", expect.stringContaining("inactive")],
    });
    await work.edit(set("/phase", 1));
    await dev.note("At most 60.", { replaces: "note:1" });
    expect((await work.artifactCheck()).report).toMatchObject({
      outcome: "unverified",
      checks: [{ evidence: "superseded" }],
    });
    expect((await work.rules({ ...rule, expected: 60, source: { ref: "note:2", quote: "60" } })).feedback.outcome).toBe(
      "matches-declared-checks",
    );
    expect((await peer.show(2)).rules).toMatchObject([
      { by: "agent-2", expected: 37, source: { status: "superseded" } },
    ]);
  });

  test("coverage needs the whole selection on one entry, suggests it, and is renewed in each context", async () => {
    const { work, dev } = await drafted({
      phase: 1,
      citations: [
        { doc_id: "cap", quote: "At least 2." },
        { doc_id: "other", quote: "At most 37." },
      ],
    });
    const { feedback } = await work.rules({
      id: "cap",
      path: "/citations",
      op: "includesSource",
      selection: { ref: "note:1", pick },
    });
    expect(findingsOf(await work.edit(feedback.findings[0].edits))).toEqual([]);
    expect((await work.value()).citations).toHaveLength(3);

    const source = {
      op: "source",
      path: "/citations",
      ref: "note:1",
      pick,
      coverage: { id: "cap", requirement: "The limit", scopePath: "/phase" },
    };
    await work.edit(source, 3);
    expect(await work.edit(source, 3)).toMatchObject({ revision: 4, changed: false });
    await work.edit(set("/phase", 2));
    await refused(work.edit(source, 4), "conflict");
    expect((await work.artifactCheck()).report).toMatchObject({
      outcome: "unverified",
      coverage: { active: 0, needsRenewal: 1, complete: false },
    });
    expect((await work.edit(source)).feedback.outcome).toBe("matches-declared-checks");

    await dev.note("Plain text", { replaces: "note:1" });
    await refused(work.edit({ ...source, pick: { quote: "/statements/1" } }), "conflict");
    await work.edit([
      { op: "source", path: "/history", ref: "note:1", pick: { old: "/statements/1" } },
      { op: "source", path: "/history", ref: "note:2", pick: { now: "" } },
    ]);
    expect((await work.value()).history).toEqual([{ old: "At least 2." }, { now: "Plain text" }]);
  });

  test("when rows move, a rule follows its row or is flagged", async () => {
    const rows = ["a", "b", "c"].map((label, n) => ({ label, n }));
    const { work } = await drafted({ rows, named: rows.map(({ label, n }) => ({ id: label, n })) });
    const on = (list, index) => ({ id: `${list}${index}`, path: `/${list}/${index}/n`, op: "gte", expected: 0 });
    await work.rules(...[0, 1, 2].map((index) => on("rows", index)), on("named", 0), {
      ...on("named", 1),
      when: { path: "/rows/2/label", equals: "c" },
    });
    const places = async () =>
      (await work.show()).rules.map(({ path, when, orphaned }) =>
        orphaned ? "flagged" : `${path}${when ? ` ${when.path}` : ""}`,
      );

    expect(findingsOf(await work.edit(remove("/rows/0")))).toEqual(["rows0 unverified"]);
    expect(await places()).toEqual(["flagged", "/rows/0/n", "/rows/1/n", "/named/0/n", "/named/1/n /rows/1/label"]);
    await work.edit([
      replace("/rows", [rows[2], rows[1]]),
      replace("/named", [
        { id: "b", n: 7 },
        { id: "a", n: 8 },
      ]),
    ]);
    expect(await places()).toEqual(["flagged", "/rows/1/n", "/rows/0/n", "/named/1/n", "/named/0/n /rows/0/label"]);
    await work.edit(replace("/rows", [rows[2], { label: "b", n: 9 }]));
    expect((await places())[1]).toBe("/rows/1/n");
    await work.edit(
      replace("/rows", [
        { label: "new", n: 1 },
        { label: "b", n: 10 },
        { label: "c", n: 11 },
      ]),
    );
    expect((await places()).slice(1, 3)).toEqual(["/rows/1/n", "/rows/2/n"]);
    await work.edit(
      replace("/rows", [
        { label: "new", n: 1 },
        { label: "other", n: 2 },
        { label: "c", n: 11 },
      ]),
    );
    expect((await places()).slice(1, 3)).toEqual(["flagged", "/rows/2/n"]);
    expect(findingsOf(await work.rules(on("rows", 0), on("rows", 1)))).toEqual([]);

    await work.edit(set("/named/1/id", "z"));
    expect((await places())[3]).toBe("flagged");
    expect(findingsOf(await work.edit(remove("/named")))).toEqual(["named0 discrepancy", "named1 discrepancy"]);
    await work.rules({ id: "third", path: "/list/2", op: "required" });
    await work.edit([
      set("/list", [
        { id: "x", n: 1 },
        { id: "y", n: 2 },
      ]),
      remove("/list/0"),
    ]);
    await work.rules(on("list", 0));
    await work.edit([
      remove("/list"),
      set("/list", [
        { id: "x", n: 1 },
        { id: "y", n: 3 },
      ]),
    ]);
    expect((await places()).slice(5)).toEqual(["/list/2", "/list/1/n"]);
  });

  test("a projection shows one context's entries, and can follow its scope", async () => {
    const { work } = await drafted({ scope: { phase: 1 } });
    const list = async () => (await work.value()).list;
    const onScope = (more) => project("/list", "/scope", more);
    await refused(work.edit(onScope()), "invalid_input");
    await refused(work.edit(project("/scope/list", "/scope", { entries: [] })), "invalid_input");
    expect(findingsOf(await work.edit([onScope({ entries: ["a", "a"] }), set("/scope/phase", 2)]))).toEqual([
      "projection:/list unverified",
    ]);
    await work.edit(onScope({ entries: ["b"] }));
    const { feedback } = await work.edit(append("/list", "a"));
    expect(feedback.outcome).toBe("discrepancies");
    await work.edit(feedback.findings[0].edits);
    expect(await list()).toEqual(["b"]);

    const { revision } = await work.edit(onScope({ followScope: true }));
    expect(await work.edit(set("/scope/phase", 1))).toMatchObject({ changedPaths: ["/scope/phase", "/list"] });
    expect(await list()).toEqual(["a"]);
    await refused(work.edit(append("/list", "stale"), revision), "conflict");
    await work.edit(append("/list", "c"));
    await refused(work.edit(set("/scope/other", 1), revision + 1), "conflict");
    expect([findingsOf(await work.edit(set("/scope/phase", 3))), await list()]).toEqual([
      ["projection:/list unverified"],
      [],
    ]);
    expect(findingsOf(await work.edit(replace("/list", [], { scopePath: "/scope" })))).toEqual([]);
    await work.edit(replace("", { scope: { phase: 4 }, list: ["written"] }));
    expect(
      (await work.call("artifact_render")).projections[0].batches.map(
        ({ scope, entries }) => `${scope.phase}:${entries}`,
      ),
    ).toEqual(["1:a,c", "2:b", "3:", "4:written"]);

    for (const edit of [
      remove("/list"),
      remove("/scope"),
      project("/other", "/list/0", { entries: [], followScope: true }),
    ])
      await refused(work.edit(edit), "invalid_input");
    await work.edit([onScope({ followScope: false }), remove("/scope")]);
    expect(await list()).toEqual(["written"]);
  });
});
