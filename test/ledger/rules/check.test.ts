import { expect, test } from "vitest";
import { PROTOCOL } from "../../../src/core/operation/protocol.ts";
import { freshness } from "../../../src/core/verdict/receipt.ts";
import { hasValidPass, isUnmet } from "../../../src/core/verdict/verdict.ts";
import { judgeCheck } from "../../../src/ledger/requirements/check-runs.ts";
import { DECLARED, doubted, FAILED, INPUTS, measuredCheck, resultOf } from "../../support/evidence.ts";

const HOUR = 3_600_000;
const TESTS = { formats: ["tap"], passed: 2, failed: 0, skipped: 0, failures: [] };

/** A finished run, or with null one that is under way. */
const ran = (result, inputs) => ({
  inputs: { ...INPUTS, ...inputs },
  result: result === null ? null : resultOf(result),
});

function judged(runs, { name = "build", pinned = DECLARED, baseline = null, ...more } = {}) {
  return judgeCheck({
    task: { ref: "T-1", pins: pinned === "nothing" ? [] : [{ name, declaration: pinned }], baseline },
    name,
    runs: runs.map((run, index) => ({
      id: index + 1,
      check: name,
      command: "make",
      at: 0,
      protocol: PROTOCOL,
      ...run,
    })),
    measured: measuredCheck(),
    strict: false,
    now: 0,
    protocol: PROTOCOL,
    runStep: (declared) =>
      declared ? { action: "run", text: "vouch run" } : { action: "choose", text: "vouch run -- COMMAND" },
    ...more,
  });
}

const seeing = (check) => ({ measured: measuredCheck(check) });

test("a receipt lasts from the moment that it was made until its max_age is over", () => {
  const isFresh = (now, maxAge) => freshness({ inputs: {}, at: 100 }, {}, now, maxAge).fresh;
  expect([99, 100, 110, 111].map((now) => isFresh(now, 10))).toEqual([false, true, true, false]);
  expect([isFresh(99, null), isFresh(1e12, null)]).toEqual([true, true]);
});

test.each([
  ["passed", null, { held: true, unmet: false }],
  ["needs-review", { passed: true }, { held: true, unmet: false }],
  ["needs-review", { passed: false }, { held: false, unmet: false }],
  ["needs-review", null, { held: false, unmet: false }],
  ["stale", { passed: true }, { held: false, unmet: true }],
])("a requirement that is %s, with the run %j, is %j", (state, run, expected) => {
  expect({ held: hasValidPass({ state, run }), unmet: isUnmet({ state }) }).toEqual(expected);
});

test("a pass cites its run, and leaves nothing to do", () => {
  expect(judged([ran({ tests: TESTS })])).toEqual({
    name: "build",
    kind: "check",
    state: "passed",
    reason: null,
    changed: [],
    next: null,
    run: { id: "run:1", command: "make", duration_ms: 2000, passed: true, tests: TESTS },
    concerns: [],
    notices: [],
  });
});

test.each([
  ["failed", "failed"],
  ["empty", "failed"],
  ["timed-out", "failed"],
  ["killed", "failed"],
  ["interrupted", "unavailable"],
  ["unavailable", "unavailable"],
  ["void", "stale"],
])("a run that ends as %s withdraws the pass before it, and leaves the check %s", (outcome, state) => {
  expect(judged([ran(), ran({ outcome, ...doubted("a test was removed") })])).toMatchObject({
    state,
    next: "vouch run",
    run: { id: "run:2", passed: false },
    concerns: [],
    notices: [],
  });
});

test("a run that is under way withdraws the pass before it", () => {
  expect(judged([ran(), ran(null)])).toMatchObject({
    state: "unavailable",
    run: { id: "run:2", duration_ms: null, passed: false, tests: null },
  });
});

test("a pass cannot be judged without a checkout, or in one that cannot be read", () => {
  expect(judged([ran()], { measured: undefined }).state).toBe("unavailable");
  expect(judged([ran()], { measured: { name: "build", problem: "It is broken.", fix: "Mend it." } })).toMatchObject({
    state: "unavailable",
    reason: "It is broken. Mend it.",
  });
});

const COMMANDLESS = { version: "d0", fields: {} };

test.each([
  ["is declared", {}, "vouch run"],
  ["was declared at the start", seeing({ declaration: null }), "vouch run"],
  ["has been declared since", { pinned: null }, "vouch run"],
  ["has met no checkout", { pinned: "nothing", measured: undefined }, "vouch run"],
  ["is the regression test", { name: "regression-test", pinned: null, measured: undefined }, "vouch run"],
  ["was not declared at the start", { pinned: null, measured: undefined }, "vouch run -- COMMAND"],
  ["is not declared here", { pinned: "nothing", ...seeing({ declaration: null }) }, "vouch run -- COMMAND"],
  ["has no command", { pinned: COMMANDLESS, ...seeing({ declaration: COMMANDLESS }) }, "vouch run -- COMMAND"],
])("a check that %s is missing until it has run", (_, evidence, next) => {
  expect(judged([], evidence)).toMatchObject({ state: "missing", next, run: null, changed: [] });
});

test("proof follows content: a pass returns when an edit is undone, whatever ran in between", () => {
  expect(judged([ran(), ran(FAILED, { source: "s2" })])).toMatchObject({
    state: "passed",
    run: { id: "run:1" },
    notices: [],
  });
});

const since = (version) => ({ since: version, paths: ["a.js"], total: 1 });

test.each([
  [{ source: "s2" }, since("s1"), "a.js", ["a.js"]],
  [{ source: "s2" }, since("s0"), "the source", []],
  [{ source: "s2" }, null, "the source", []],
  [{ declaration: "d2" }, since("s1"), "its declaration", []],
  [{ declaration: "d2", source: "s2" }, since("s1"), "its declaration and a.js", ["a.js"]],
])("with %j and the changes %j, the latest run is stale by %s", (inputs, changes, what, changed) => {
  expect(judged([ran(FAILED), ran(FAILED), ran()], seeing({ inputs, changes }))).toMatchObject({
    state: "stale",
    reason: `${what} changed since the run`,
    changed,
    run: { id: "run:3" },
  });
});

test("a void run names the files that changed under it, also once the content has moved on", () => {
  const voided = ran({ outcome: "void", changes: { paths: ["b.js"], total: 1 } });
  const named = { state: "stale", reason: "b.js changed during the run", changed: ["b.js"] };
  const later = seeing({ inputs: { source: "s2" } });
  expect([judged([voided]), judged([voided], later)]).toMatchObject([named, named]);
  expect(judged([ran({ outcome: "void" })], later)).toMatchObject({ state: "stale", changed: [] });
  expect(judged([ran(null)], later)).toMatchObject({ state: "stale", reason: "the source changed since the run" });
});

test.each([
  [{ head: "h2" }, "HEAD changed since the run"],
  [{ index: "i2" }, "the index changed since the run"],
  [{ head: "h2", index: "i2", calls: "2" }, "HEAD and the index changed since the run"],
  [{ calls: "2" }, "a tool call may have changed files since the run"],
])("%j makes a pass stale under strict binding alone, and sheds no failure", (inputs, reason) => {
  const strictly = { strict: true, ...seeing({ inputs }) };
  expect(judged([ran()], { strict: true }).state).toBe("passed");
  expect(judged([ran()], seeing({ inputs })).state).toBe("passed");
  expect(judged([ran()], strictly)).toMatchObject({ state: "stale", reason, run: { id: "run:1" } });
  expect(judged([ran(FAILED)], strictly).state).toBe("failed");
});

test("a pass runs out after its max_age, and a failure does not", () => {
  const at = (now) => ({ now, ...seeing({ max_age_ms: HOUR }) });
  expect(judged([ran()], at(HOUR)).state).toBe("passed");
  expect(judged([ran()], at(HOUR + 1))).toMatchObject({
    state: "stale",
    reason: "the run is older than its max_age of 1h",
  });
  expect(judged([ran(FAILED)], at(HOUR + 1)).state).toBe("failed");
});

test("a pass with concerns waits for a reviewer", () => {
  const result = doubted("a test was removed");
  expect(judged([ran(result)])).toMatchObject({
    state: "needs-review",
    reason: "a test was removed",
    next: "vouch approve T-1",
    concerns: result.concerns,
    run: { passed: true },
  });
});

const declaring = (fields) => ({ version: "d2", fields });

test.each([
  [DECLARED, declaring({ run: "true" }), "run was make, is true"],
  [DECLARED, declaring({ run: "make", inputs: "src" }), "inputs was unset, is src"],
  [DECLARED, declaring({ run: "make" }), "a masked value"],
  [DECLARED, null, "was removed"],
  [null, DECLARED, "run was unset, is make"],
])("a declaration that goes from %j to %j needs review", (pinned, declaration, how) => {
  expect(judged([ran()], { pinned, ...seeing({ declaration }) })).toMatchObject({
    state: "needs-review",
    concerns: [{ kind: "declaration", message: `the declaration of "build" ${declaration ? `changed: ${how}` : how}` }],
  });
});

test("a pass after a failure on the same content counts, with a notice that names the last failure", () => {
  expect(judged([ran(FAILED), ran({ outcome: "killed" }), ran(null), ran()])).toMatchObject({
    state: "passed",
    notices: [{ code: "FLAKY", message: expect.stringContaining("run:2") }],
  });
  expect(judged([ran({ outcome: "interrupted" }), ran(null), ran()]).notices).toEqual([]);
});
