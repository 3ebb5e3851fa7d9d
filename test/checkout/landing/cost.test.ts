// The search, on every place that a clash can have. The checks are a rule here, since real ones would take hours.

import { expect, test } from "vitest";
import { search } from "../../../src/checkout/landing/trials/search.ts";
import { Trials } from "../../../src/checkout/landing/trials/trials.ts";
import { shopToLand } from "../../support/landing.ts";

async function searched(count, fails) {
  const queue = Array.from({ length: count }, (_, index) => ({ id: index, needs: [] }));
  const assembly = {
    of: async (_, merged) => ({ merged, conflicts: [], stages: [], last: { tree: merged.map(({ id }) => id).join() } }),
  };
  let runs = 0;
  async function attempt({ members }) {
    runs++;
    const failures = fails(members.map(({ id }) => id))
      ? [{ key: "tests", kind: "failure", check: "tests", test: null }]
      : [];
    const requirements = [{ name: "tests", run: { passed: failures.length === 0 } }];
    return { failures, requirements, reused: new Map(), hasRun: true };
  }
  const { passing, culprits } = await search(
    { assembly, trials: new Trials(assembly, attempt, { tip: "" }), tip: "" },
    queue,
  );
  return {
    runs,
    landed: passing.length,
    culprits: culprits.map((one) => [one.candidate, ...one.with].map(({ id }) => id)),
  };
}

const pairsAmong = (count, step = 1) =>
  Array.from({ length: count }, (_, later) => Array.from({ length: later }, (_, earlier) => [later, earlier]))
    .flat()
    .filter((_, index) => index % step === 0);

test.each([
  [12, 13, 1],
  [100, 19, 37],
])("one clash among %i costs at most %i runs, wherever it is", async (count, most, step) => {
  for (const pair of pairsAmong(count, step)) {
    const { runs, ...found } = await searched(count, (ids) => pair.every((id) => ids.includes(id)));
    expect(found).toEqual({ landed: count - 1, culprits: [pair] });
    expect(runs, `${pair}`).toBeLessThanOrEqual(most);
  }
});

test("the same holds with real runs, on a branch that has moved", { tags: "slow" }, async () => {
  const { box, finish, land, commit } = await shopToLand();
  for (let id = 1; id <= 12; id++)
    await finish(id === 11 ? { "checks/clash": "test ! -e src/6\n" } : { [`src/${id}`]: `${id}\n` });
  box.write("src/later", "later\n");
  commit(box);
  const { landed, refused, runs } = await land();
  expect([landed.length, refused]).toMatchObject([11, [{ task: "T-11", with: ["T-6"] }]]);
  expect(runs).toBeLessThanOrEqual(13);
});
