import { expect, test } from "vitest";
import { lastWords, SANDBOXED, withAgent, work } from "./scripted-harness.ts";

test.each([[[]], [["--jobs", "5"]]])(
  "launches count towards the budget, and stop at it: %j",
  SANDBOXED,
  async (flags) => {
    const box = await withAgent('echo "$@"');
    for (const title of ["Two", "Three", "Four", "Five"]) await box.vouch("add", title);
    await box.vouch("config", "set", "budget.monthly", "0.10");
    const { stopped } = await work(box, ...flags);
    expect([stopped.code, (await box.json("review", "spend")).items]).toMatchObject([
      "over-budget",
      [{ purpose: "worker", profile: "claude", calls: 1, cost_usd: 0.25, input_tokens: 900 }],
    ]);
    expect((await box.json("ready")).total).toBeGreaterThanOrEqual(4);
    if (flags.length === 0) expect(await lastWords(box)).toContain("--max-budget-usd 0.100000");
  },
);

test("work that is under way when the budget is reached is finished", SANDBOXED, async () => {
  // The check of the launched task outlasts the refusal of the other.
  const files = { "check.sh": 'until vouch ready | grep -q "T-[12]"; do sleep 0.2; done\n' };
  const box = await withAgent("touch src/new", { files });
  await box.vouch("add", "Two");
  await box.vouch("config", "set", "budget.monthly", "0.25");
  const { stopped, items } = await work(box, "--jobs", "2");
  expect([stopped.code, items.map(({ outcome }) => outcome)]).toEqual(["over-budget", ["todo", "done"]]);
});
