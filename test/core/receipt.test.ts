import fc from "fast-check";
import { expect, test } from "vitest";
import { decidingReceipt, freshness } from "../../src/core/verdict/receipt.ts";
import { verdictOf } from "../../src/core/verdict/verdict.ts";
import { nearest } from "../../src/util/text/text.ts";

test("a receipt is fresh while its inputs keep their versions, and otherwise names what moved", () => {
  const receipt = { inputs: { a: "1", b: "1" }, at: 0 };
  expect(freshness(receipt, { a: "1", b: "1" }, 1e12)).toEqual({ fresh: true });
  expect(freshness(receipt, { a: "1", b: "2" }, 0)).toEqual({ fresh: false, moved: ["b"], expired: false });
  expect(freshness(receipt, { a: "1", unrecorded: "1" }, 0).moved).toEqual(["unrecorded"]);
  expect(freshness(receipt, { a: "1" }, 11, 10)).toEqual({ fresh: false, moved: [], expired: true });
});

test("the latest receipt on the same inputs decides", () => {
  const receipts = ["1", "1", "2"].map((version, at) => ({ inputs: { source: version }, at }));
  expect(decidingReceipt(receipts, { source: "1" })).toBe(receipts[1]);
  expect(decidingReceipt(receipts, { source: "3" })).toBeUndefined();
});

test("the verdict is that of the worst requirement", () => {
  const worstFirst = {
    failed: "failing",
    stale: "unverified",
    missing: "unverified",
    unavailable: "unverified",
    "needs-review": "needs-review",
    passed: "verified",
  };
  const property = fc.property(fc.array(fc.constantFrom(...Object.keys(worstFirst))), (states) => {
    const worst = Object.keys(worstFirst).find((state) => states.includes(state));
    expect(verdictOf(states.map((state) => ({ state })))).toBe(worstFirst[worst] ?? "unverified");
  });
  fc.assert(property, { seed: 1, examples: [[[]]] });
});

test.each([
  ["stauts", "status"],
  ["strat", "start"],
  ["doen", "done"],
  ["approved", "approve"],
  ["frobnicate", undefined],
])("%s is taken for %s", (typed, meant) => {
  expect(nearest(typed, ["add", "approve", "done", "note", "start", "status"])).toBe(meant);
});
