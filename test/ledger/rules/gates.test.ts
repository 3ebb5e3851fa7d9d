import { expect, test } from "vitest";
import { LIMITS } from "../../../src/core/input/limits.ts";
import { gateObjection } from "../../../src/ledger/definitions/triage.ts";
import { verdictBeforeProof } from "../../../src/ledger/requirements/index.ts";
import { judgeReview } from "../../../src/ledger/requirements/review.ts";

const REVIEW = "spec:docs";
const SWEEP = "vouch review run gates docs --criteria spec";
const STARTED = { ref: "T-1", started_at: 1 };

function pair(state, more) {
  const result = { model: "judge", finding: "It is vague.", file: "result.md", version: "v1" };
  const hasResult = ["pass", "warn", "fail"].includes(state);
  return { note: "docs/a.md", criterion: "spec/one", state, changed: [], result: hasResult ? result : null, ...more };
}

const judged = (pairs, more, task = STARTED) =>
  judgeReview(task, REVIEW, {
    reviews: [
      { review: "other:docs", problem: null, pairs: [pair("fail")], altered: [] },
      { review: REVIEW, problem: null, pairs, altered: [], ...more },
    ],
  });

test("a required review passes in the opinion of the models that it names", () => {
  expect(judged([pair("pass"), pair("pass")])).toMatchObject({
    name: "review spec:docs",
    kind: "review",
    state: "passed",
    reason: "in the opinion of judge",
    next: null,
  });
  expect(judged([pair("pass", { result: { model: null } })]).reason).toBe("in the opinion of an unnamed model");
});

test("the worst pair decides a required review", () => {
  const worstFirst = [
    [pair("fail"), "failed", `mend what result.md finds, then: ${SWEEP}`],
    [pair("unbacked"), "unavailable", `${SWEEP} --force`],
    [pair("stale", { changed: ["docs/a.md"] }), "stale", SWEEP],
    [pair("missing"), "missing", SWEEP],
    [pair("warn"), "needs-review", "vouch approve T-1"],
    [pair("pass"), "passed", null],
  ];
  for (const [index, [, state, next]] of worstFirst.entries()) {
    const pairs = worstFirst.slice(index).map(([one]) => one);
    expect(judged(pairs.reverse())).toMatchObject({ state, next });
  }
});

test("a failure gives its finding, and says where if there are several pairs", () => {
  expect(judged([pair("fail")]).reason).toBe("It is vague.");
  expect(judged([pair("pass"), pair("fail", { note: "docs/b.md" })]).reason).toBe(
    "spec/one on docs/b.md: It is vague.",
  );
});

test("a stale review names each changed file once, up to the limit", () => {
  const changed = Array.from({ length: LIMITS.changedFilesNamed + 1 }, (_, index) => `docs/${index}.md`);
  const pairs = [pair("stale", { changed: changed.slice(0, 1) }), pair("stale", { changed })];
  expect(judged(pairs).changed).toEqual(changed.slice(0, -1));
});

test("a warning and an altered gate each need review, and again when they change", () => {
  const concernsAt = (version) =>
    judged([pair("warn", { result: { finding: "It is vague.", version } })], {
      altered: [{ path: "review-gates/spec/one.md", why: "it was edited", version }],
    }).concerns;
  expect(concernsAt("v1")).toMatchObject([
    { kind: "gate", path: "review-gates/spec/one.md", message: "it was edited" },
    { kind: "gate", path: "docs/a.md", message: "spec/one warns: It is vague." },
  ]);
  expect(new Set([...concernsAt("v1"), ...concernsAt("v2")].map(({ id }) => id)).size).toBe(4);
});

test("a review that judges nothing is no pass", () => {
  const unstarted = { ref: "T-1", started_at: null };
  expect(judged([])).toMatchObject({ state: "unavailable", reason: "spec applies to no note there" });
  expect(judged([pair("pass")], { problem: "No such gate." })).toMatchObject({
    state: "unavailable",
    reason: "No such gate.",
    next: "vouch review status docs --criteria spec",
  });
  expect(judgeReview(STARTED, REVIEW, undefined)).toMatchObject({ state: "unavailable", next: "vouch status T-1" });
  expect(judgeReview(unstarted, REVIEW, {})).toMatchObject({ state: "missing", next: "vouch start T-1" });
  expect(judged([pair("pass")], {}, unstarted).state).toBe("passed");
});

const BARE = { definition: "upgrade@note:1", checks: null, reviews: [], criteria: [], regression: 0, terms: null };

test.each([
  [{ checks: null }, "unverified"],
  [{ checks: [] }, "needs-review"],
  [{ checks: [], terms: { scope: null, outputs: [] } }, "needs-review"],
  [{ checks: ["build"] }, "unverified"],
  [{ checks: ["work"] }, "unverified"],
  [{ checks: [], regression: 1 }, "unverified"],
  [{ checks: [], reviews: [REVIEW] }, "unverified"],
  [{ checks: [], terms: { scope: ["src"], outputs: [] } }, "unverified"],
  [{ checks: [], terms: { scope: null, outputs: ["report.md"] } }, "unverified"],
  [{ checks: [], criteria: [] }, "unverified"],
])("before any proof, a task with a criterion and %j is %s", (more, verdict) => {
  expect(verdictBeforeProof({ ...BARE, criteria: ["It reads well"], ...more })).toBe(verdict);
});

test.each([
  [{ checks: ["build"] }, null],
  [{ criteria: ["It reads well"] }, null],
  [{ reviews: [REVIEW] }, null],
  [{ reviews: [REVIEW], criteria: ["It reads well"] }, null],
  [{}, "it has no checks or criteria, and this ledger requires some"],
  [{ checks: [] }, "it has no checks or criteria, and this ledger requires some"],
  [{ checks: ["build"], definition: null }, "it names no definition, and this ledger requires one"],
])("to a task with %j, gates.require_definition objects: %s", (more, objection) => {
  const under = (isOn) => gateObjection({ settings: { "gates.require_definition": isOn } }, { ...BARE, ...more });
  expect([under(true), under(false)]).toEqual([objection, null]);
});
