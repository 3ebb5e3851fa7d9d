import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { refused } from "../support/team.ts";
import { answering, DOCS, finding, killedAt, namesIn, ONE, PASS, reviewing } from "./project.ts";

const statesOf = ({ pairs }) => pairs.map(({ state }) => state);
const SWEEP = ["review", "run", "gates", "docs", "--criteria", "own", "--json"];
const never = () => new Promise(() => {});

test("a sweep asks once for each pair, and then only for what is stale or forced", async () => {
  const { model, sweep, edit } = await reviewing(answering, DOCS, {
    git: false,
    more: "price = { input = 10, output = 50 }",
  });
  expect(await sweep({ dry_run: true })).toMatchObject({ calls: 4, run: null, spend: { calls: 0 } });
  expect(await sweep({ max_workers: 4 })).toMatchObject({
    complete: true,
    guard: null,
    counts: { reviewed: 4 },
    spend: { calls: 4, input_tokens: 400, output_tokens: 80, cost_usd: 0.008 },
  });
  expect(await sweep()).toMatchObject({ complete: true, run: null, counts: { fresh: 4 } });
  edit("docs/a.md", "few", "many");
  expect(statesOf(await sweep())).toEqual(["reviewed", "fresh", "fresh", "fresh"]);
  expect((await sweep({ force: true })).counts.reviewed).toBe(4);
  expect(model.requests).toHaveLength(9);
});

test("a bundle is one call for a note's stale gates, and one stale gate is a pair again", async () => {
  const { model, sweep, edit } = await reviewing();
  const jobsOf = async () => (await sweep({ grouping: "bundle" })).pairs.map(({ job }) => job);
  expect(await jobsOf()).toEqual(["docs/a.md::own/*", "docs/a.md::own/*", "docs/b.md::own/*", "docs/b.md::own/*"]);
  edit("docs/a.md", "few", "many");
  expect(await jobsOf()).toEqual(["docs/a.md::own/one", null, null, null]);
  expect(model.requests).toHaveLength(3);
});

test("no more calls run at once than there are workers", async () => {
  const waiting = [];
  const { model, sweep } = await reviewing(() => new Promise((answer) => waiting.push(answer)));
  const sweeping = sweep({ max_workers: 3 });
  await until(() => waiting.length >= 3);
  expect(model.requests).toHaveLength(3);
  for (let answered = 0; answered < 4; answered++)
    await until(() => waiting[answered]).then(() => waiting[answered](PASS));
  expect((await sweeping).complete).toBe(true);
});

test("a failure in an answer that was cut off makes the earlier pass stale", async () => {
  const cut = { text: "Result: FAIL\n\nThe note does not", stop: "truncated" };
  const { sweep, states } = await reviewing([PASS, cut, cut, cut]);
  await sweep(ONE);
  expect((await sweep({ ...ONE, force: true })).complete).toBe(false);
  expect(await states(ONE)).toEqual({ "docs/a.md own/one": expect.stringMatching(/^stale/) });
});

test("a bad answer spends one of three attempts, counted across resumes, until it is retried", async () => {
  const script = [finding("not there"), { text: PASS, stop: "truncated" }, { text: "No.", stop: "refused" }, "", PASS];
  const { model, sweep, call, states } = await reviewing(script);
  const { run, pairs, complete } = await sweep(ONE);
  expect([complete, pairs[0].state, pairs[0].reason]).toEqual([false, "out-of-attempts", "The model refused: No."]);
  expect(model.requests[1].prompt).toContain('rejected, since the note does not hold the quotation "not there"');
  expect(await states(ONE)).toEqual({ "docs/a.md own/one": "missing" });
  expect(statesOf(await sweep({ resume: run }))).toEqual(["out-of-attempts"]);
  expect(model.requests).toHaveLength(3);
  expect((await call("review_retry", { run, job: pairs[0].job })).launches).toEqual([1, 2, 3]);
  expect(await sweep({ resume: run })).toMatchObject({ complete: true, spend: { calls: 5 } });
});

test("a problem writes no result and is kept, and so is an answer, until each is dismissed", async () => {
  const { model, sweep, call, status } = await reviewing([
    "I cannot judge this.\n## Problem\nThe note is empty.",
    PASS,
    PASS,
    finding("Retries", "FAIL"),
  ]);
  const { run, pairs } = await sweep({ notes: ["docs/a.md"] });
  expect(pairs).toMatchObject([
    { state: "problem", reason: "The note is empty.", result: null },
    { state: "reviewed" },
  ]);
  expect(statesOf(await sweep({ resume: "last" }))).toEqual(["problem", "fresh"]);
  await refused(call("review_retry", { run, job: "docs/a.md::own/none" }), "not_found");
  expect((await refused(call("review_retry", { run, job: pairs[1].job }), "not_found")).hint).toContain(
    `--key ${pairs[1].key}`,
  );
  await call("review_retry", { run, job: pairs[0].job });
  expect(statesOf(await sweep({ resume: run }))).toEqual(["reviewed", "fresh"]);

  expect((await call("review_retry", { run, job: pairs[1].job, key: pairs[1].key })).next).toMatch(
    /--resume .* --force$/,
  );
  expect(await sweep({ resume: run, force: true })).toMatchObject({ complete: true, replayed: 1 });
  expect([model.requests.length, (await status({})).counts.fail]).toEqual([4, 1]);
  await refused(sweep({ resume: run, profile: "codex" }), "invalid_input");
  await refused(sweep({ resume: "nowhere" }), "not_found");
});

test.each([
  ["usage-limit", [{ status: 429, headers: { "retry-after": "9000" } }]],
  ["launch-failed", [{ status: 401 }]],
  ["launch-failed", Array(2).fill({ status: 500, headers: { "retry-after": "0" } })],
])("a %s stops the sweep and spends no attempt", async (code, faults) => {
  const { model, sweep } = await reviewing([PASS, "Bad.", "Bad.", ...faults, PASS, PASS, PASS]);
  const stopped = await sweep();
  expect([stopped.stopped.code, statesOf(stopped)]).toEqual([code, ["reviewed", "not-run", "not-run", "not-run"]]);
  expect(stopped.next).toBe(`vouch review run gates --resume ${stopped.run}`);
  expect(statesOf(await sweep({ resume: stopped.run }))).toEqual(["fresh", "reviewed", "reviewed", "reviewed"]);
  expect(model.left).toEqual([]);
});

test("a request that is turned down is a problem of its own, unless the first three all are", async () => {
  const long = { status: 400, text: "Too long." };
  const { sweep } = await reviewing([long, long, long, long, PASS, long, long]);
  expect(await sweep()).toMatchObject({ stopped: { code: "launch-failed" }, counts: { problem: 2, "not-run": 2 } });
  expect(await sweep()).toMatchObject({ stopped: null, counts: { reviewed: 1, problem: 3 } });
});

test("a run resumes without a note that is gone", async () => {
  const { box, sweep } = await reviewing();
  const { run } = await sweep({ notes: ["docs/a.md", "docs/b.md"], budget: "1 tokens" });
  box.sh("git rm -q docs/b.md");
  expect(await sweep({ resume: run, budget: "1k" })).toMatchObject({ complete: true, flaws: [{ path: "docs/b.md" }] });
});

test("a budget stops further calls, holds across resumes, and is not kept blindly", async () => {
  const { sweep } = await reviewing(() => ({ text: PASS, cost: 0.3 }));
  const { run, stopped, counts } = await sweep({ budget: "0.50" });
  expect([stopped.code, counts.reviewed]).toEqual(["budget", 2]);
  expect((await sweep({ resume: run })).counts).toMatchObject({ fresh: 2, "not-run": 2 });
  expect(await sweep({ resume: run, budget: "2" })).toMatchObject({ complete: true, spend: { cost_usd: 1.2 } });

  const sideBySide = await reviewing(() => ({ text: PASS, cost: 0.3 }));
  expect((await sideBySide.sweep({ budget: "0.60", max_workers: 4 })).spend).toMatchObject({ calls: 2, cost_usd: 0.6 });

  const silent = await reviewing(() => ({ text: PASS, isUncounted: true }));
  expect(await silent.sweep({ budget: "1k" })).toMatchObject({ counts: { reviewed: 1 }, stopped: { code: "budget" } });

  const unpriced = await reviewing();
  expect(await unpriced.sweep({ budget: "5" })).toMatchObject({
    counts: { reviewed: 1 },
    stopped: { message: expect.stringMatching(/reports no cost/) },
  });
  expect((await unpriced.sweep({ budget: "200 tokens" })).counts.reviewed).toBe(2);
});

test("the guard names what changed while the run was open, and the exit status says so", async () => {
  let meddle = "echo more >> src/limit.js; echo new > new.txt; echo same > dirty.txt";
  const { box } = await reviewing((request) => {
    box.sh(meddle);
    return answering(request);
  });
  box.write("dirty.txt", "same\n");
  box.write("src/limit.js", "dirty");
  const sweeping = async (...flags) => {
    const { status, stdout } = await box.start(...SWEEP, "-j", "1", ...flags).ended;
    return [status, JSON.parse(stdout).guard];
  };
  expect(await sweeping()).toEqual([1, { changed: ["new.txt", "src/limit.js"], head_moved: false }]);
  meddle = "git commit -q --allow-empty -m meanwhile";
  expect(await sweeping("--force")).toEqual([1, { changed: [], head_moved: true }]);
  meddle = "true";
  expect(await sweeping("--force")).toEqual([0, { changed: [], head_moved: false }]);
});

test("one process holds a run, and an interrupted one says how to go on", async () => {
  const { box, model } = await reviewing((request) => (model.requests.length === 2 ? never() : answering(request)));
  const first = box.start(...SWEEP, "-j", "1");
  await until(() => model.requests.length === 2);
  const second = await box.start("review", "run", "gates", "--resume", "last").ended;
  expect([second.status, second.stderr]).toEqual([
    2,
    expect.stringContaining(`Process ${first.child.pid} holds this run`),
  ]);
  first.child.kill("SIGINT");
  const { status, stdout } = await first.ended;
  expect([status, JSON.parse(stdout).stopped.code]).toEqual([1, "interrupted"]);
  const resumed = await box.spawn(["sh", "-c", JSON.parse(stdout).next]).ended;
  expect([resumed.status, resumed.stdout]).toEqual([0, expect.stringContaining("4 pairs: 1 fresh, 3 reviewed")]);
});

test("killed before any one of its writes, a sweep resumes and pays for no recorded answer twice", {
  tags: "slow",
}, async () => {
  const { box, model, sweep } = await reviewing((request) => {
    const isFirst = !request.prompt.includes("asked this before");
    return namesIn(request.prompt, "note")[0] === "docs/a.md" && isFirst ? "Hm." : answering(request);
  });
  let writes = 0;
  for (; ; writes++) {
    rmSync(box.path(".vouch"), { recursive: true, force: true });
    model.requests.length = 0;
    const { isKilled, isAnswerLost } = await killedAt(box, writes, [...SWEEP, "--grouping", "bundle", "-j", "1"]);
    if (!isKilled) break;
    const runs = readdirSync(box.path(".vouch/review/runs")).filter((name) =>
      box.has(`.vouch/review/runs/${name}/run.json`),
    );
    const report = await sweep({ grouping: "bundle", ...(runs[0] && { resume: runs[0] }) });
    // Only an answer that was still on its way to the disk is asked for again.
    expect([writes, report.complete, model.requests.length]).toEqual([writes, true, isAnswerLost ? 4 : 3]);
  }
  expect(writes).toBeGreaterThan(15);
});

test.skipIf(process.platform !== "linux")("a terminal shows progress and cost", async () => {
  const { box } = await reviewing(() => ({ text: PASS, cost: 0.25 }));
  const { stdout } = await box
    .with({ TERM: "xterm", NO_COLOR: "1" })
    .spawn(["script", "-qec", "vouch review run gates docs -c own -j 1", "/dev/null"]).ended;
  expect(stdout).toMatch(/2 of 4 calls .* 240 tokens, \$0\.500/);
  expect(stdout).toContain("4 calls to scripted, 480 tokens, $1.00");
});

test("a launch that may have outlived its run is asked again only once it is acknowledged", async () => {
  const { box, sweep, call } = await reviewing([PASS, PASS]);
  const { run } = await sweep(ONE);
  const file = `${run}/launches/1/launch.json`;
  const { attempt: _, ...launch } = JSON.parse(box.read(file));
  box.write(
    file,
    JSON.stringify({ ...launch, harness: "codex", process: { pid: 1, started: "1", realm: "another machine" } }),
  );
  expect(statesOf(await sweep({ resume: run, force: true }))).toEqual(["not-run"]);
  expect((await refused(call("review_acknowledge", { run, launch: 2 }), "not_found")).hint).toBe(
    "The open ones are: 1.",
  );
  await call("review_acknowledge", { run, launch: 1 });
  expect(await sweep({ resume: run })).toMatchObject({ complete: true, replayed: 0, counts: { reviewed: 1 } });
});

test("a run's timeout replaces its profile's, and a resumed run keeps it", async () => {
  const { call, sweep } = await reviewing(() => new Promise(() => {}));
  await refused(sweep({ ...ONE, timeout: "25h" }), "invalid_input");
  const late = [{ state: "out-of-attempts", reason: "The model did not answer in time." }];
  const { run, pairs } = await sweep({ ...ONE, timeout: "0.05" });
  expect(pairs).toMatchObject(late);
  await call("review_retry", { run, job: pairs[0].job });
  expect(await sweep({ resume: run })).toMatchObject({ pairs: late, spend: { calls: 6 } });
});

test("a resumed run refuses a profile that has come to name another model, once one has answered", async () => {
  const { sweep, edit } = await reviewing([{ status: 404 }, PASS, { status: 402 }]);
  const { run } = await sweep();
  edit("vouch.toml", '"judge"', '"mended"');
  expect((await sweep({ resume: run })).counts).toMatchObject({ reviewed: 1, "not-run": 3 });
  edit("vouch.toml", '"mended"', '"another"');
  expect((await refused(sweep({ resume: run }), "conflict")).message).toContain("no longer openai mended");
});
