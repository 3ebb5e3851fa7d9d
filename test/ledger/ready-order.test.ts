import { expect, test } from "vitest";
import { onBareLedgers } from "../support/bare-ledger.ts";

async function readyIds(member, limit) {
  const ids = [];
  for (let input = { limit }; ; ) {
    const { items, cursor, total } = await member.call("ready_tasks", input);
    ids.push(...items.map(({ id }) => Number(id.slice(2))));
    if (cursor === null) return total === ids.length ? ids : { ids, total };
    input = { cursor };
  }
}

onBareLedgers("the order of ready tasks", (team) => {
  test("puts each parent after its open subtasks, on pages of any size, and `next` follows it", async () => {
    const { dev, one } = await team();
    await dev.add("Epic", { priority: 0 });
    await dev.add("Story", { parent: "T-1", priority: 3 });
    await dev.add("Step", { parent: "T-2", priority: 4 });
    await dev.add("Other epic", { priority: 1 });
    await dev.add("Other step", { parent: "T-4" });
    await dev.add("Alone", { priority: 1 });
    for (const limit of [1, 2, 3, 4, 20]) expect(await readyIds(one, limit)).toEqual([6, 5, 3, 4, 2, 1]);
    const taken = [];
    for (let count = 0; count < 6; count++) taken.push((await one.call("claim_next", {})).id);
    expect(taken).toEqual(["T-6", "T-5", "T-3", "T-4", "T-2", "T-1"]);
  });

  test("gives a parent its own place again once its subtasks are closed", async () => {
    const { dev } = await team();
    await dev.add("Epic");
    await dev.add("Step", { parent: "T-1" });
    await dev.add("Alone");
    await dev.call("set_status", { task: "T-2", status: "blocked", reason: "Later" });
    expect(await readyIds(dev)).toEqual([3, 1]);
    await dev.call("set_status", { task: "T-2", status: "cancelled", reason: "Never" });
    expect(await readyIds(dev)).toEqual([1, 3]);
  });

  test("does not show that a task has a restricted subtask", async () => {
    const { dev, one } = await team();
    await dev.add("Epic");
    await dev.add("Secret step", { parent: "T-1", classification: "secret" });
    await dev.add("Alone");
    expect([await readyIds(dev), await readyIds(one)]).toEqual([
      [2, 3, 1],
      [1, 3],
    ]);
  });
});
