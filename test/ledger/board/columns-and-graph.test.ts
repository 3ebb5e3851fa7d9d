import { expect, test } from "vitest";
import { LIMITS } from "../../../src/core/input/limits.ts";
import { bead, edge, jsonLines } from "../../support/import-samples.ts";
import { serve } from "../../support/server.ts";
import { onBothDatabases, refused } from "../../support/team.ts";

const many = (length, make) => Array.from({ length }, (_, index) => make(index));

onBothDatabases("the board's filters and graph", (newTeam) => {
  async function boardWith(beads = []) {
    const team = await newTeam();
    const server = await serve(team);
    team.box.write("../issues.jsonl", jsonLines(beads));
    if (beads.length > 0) await team.dev.call("import_tasks", { path: "../issues.jsonl" });
    const { call } = server.overHttp(await server.token("dev", { person: true }));
    const cards = async (input) => (await call("board_columns", input)).columns.flatMap(({ items }) => items);
    return { ...team, call, cards };
  }

  test("a task that was imported as finished belongs to its assignee", async () => {
    const closed = { status: "closed" };
    const { call, cards } = await boardWith([
      bead("x-1", { assignee: "ann" }),
      bead("x-2", { assignee: "ann", ...closed }),
      bead("x-3", closed),
    ]);
    expect(await cards({ owner: "ann" })).toMatchObject([{ owner: "ann" }, { owner: "ann", status: "done" }]);
    expect((await call("board_facets", {})).owners).toEqual(["ann"]);
  });

  test("labels beyond the list are counted, and can be found", async () => {
    const { call } = await boardWith(many(130, (index) => bead(`x-${index}`, { labels: [`area-${100 + index}`] })));
    expect(await call("board_facets", {})).toMatchObject({ labels: { length: 100 }, labels_total: 130 });
    expect((await call("board_facets", { containing: "A-229" })).labels).toEqual(["area-229"]);
  });

  test("cards show waivers, cautions and landings, and filters reach them", async () => {
    const { box, dev, one, cards } = await boardWith();
    for (const title of ["Waived", "Doubted", "Open"]) await dev.add(title);
    await one.start("T-2");
    box.write("src/price.js", "export const price = 2;\n");
    await one.run();
    await one.done("T-2", { trail: { proof: { not_checked: ["Refunds"] } } });
    await dev.done("T-1", { waive: "A demo" });
    expect(await cards({ handoff: "waived" })).toMatchObject([{ id: "T-1", waived: true }]);
    const doubted = await cards({ handoff: "cautions" });
    expect(doubted).toContainEqual(expect.objectContaining({ id: "T-2", has_cautions: true, waived: false }));
    expect(doubted.map(({ id }) => id)).not.toContain("T-3");
    expect(await cards({ handoff: "landed" })).toEqual([]);
  });

  test.each(["closed", "open"])("a release's graph keeps what blocks it, among many %s tasks", async (status) => {
    const parts = many(LIMITS.graphTasks + 10, (index) => bead(`x-${index}`, { status }));
    const { call } = await boardWith([
      ...parts,
      bead("x-stuck", { title: "Stuck", status: "blocked", priority: 4 }),
      bead("x-last", { title: "Last", priority: 4, dependencies: [edge("x-stuck")] }),
      bead("x-a", { title: "A", dependencies: parts.slice(0, 65).map(({ id }) => edge(id)) }),
      bead("x-b", { title: "B", dependencies: parts.slice(65).map(({ id }) => edge(id)) }),
      bead("x-release", { title: "Release", dependencies: ["x-a", "x-b", "x-last"].map((id) => edge(id)) }),
    ]);
    for (const input of [{}, { around: "x-release" }]) {
      const { tasks, complete } = await call("dependency_graph", input);
      expect([tasks.length, complete]).toEqual([LIMITS.graphTasks, false]);
      expect(tasks.map(({ title }) => title)).toEqual(expect.arrayContaining(["Stuck", "Last"]));
    }
  });

  test("an edit can be bound to the task as it was read", async () => {
    const { dev, pass } = await boardWith();
    const { updated_at } = await dev.add("First");
    pass(1);
    await dev.edit("T-1", { title: "Second", if_updated_at: updated_at });
    await refused(dev.edit("T-1", { title: "Third", if_updated_at: updated_at }), "conflict");
  });
});
