import { describe, expect, test } from "vitest";
import { definitionText } from "../support/definitions.ts";
import { PROJECT, sandbox, until } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";
import { installed } from "./drive.ts";

/** The steps of the agent that works on this task. */
const on = (task, ...steps) => steps.map((step) => ({ ...step, when: `you are working on ${task},` }));

/** A project with tasks, and a way to start workers that launch the real harness. */
async function shop(harness, setUp, steps, files = {}) {
  const box = sandbox({ ...PROJECT, ...files });
  box.sh(setUp);
  const { place, trust, seenAt, finish } = await installed(harness, box, steps);
  const start = (...flags) => place.start("worker", "--json", "--harness", harness, ...flags, "--", ...trust);
  const reportOf = async ({ ended }) => {
    const { status, stdout, stderr } = await ended;
    return { status, ...JSON.parse(stdout), stderr };
  };
  return { box, start, reportOf, work: (...flags) => reportOf(start(...flags)), seenAt, finish };
}

const defining = (harness) =>
  `vouch setup ${harness} && git add -A && git commit -qm "Set up" && vouch definition propose upgrade.md &&
   vouch definition verify upgrade && vouch config set grants.tools.${harness} '*'`;

const outcomes = ({ items }) => items.map(({ id, outcome, verdict }) => `${id} ${outcome} ${verdict}`);

describe.concurrent.each(["claude", "codex", "gemini", "copilot", "opencode"])("a worker with %s", (harness) => {
  test("keeps the agent to its task's definition, and does not carry that to the next task", async () => {
    const first = on(
      "T-1",
      { shell: "touch src/undeclared" },
      { shell: "vouch done -m Early" },
      { mcp: "add_task_note", input: { body: "Through the server" } },
      { write: "README", content: "Outside\n" },
      { write: "src/new.js", content: "// new\n" },
      { text: "Here is the new file." },
    );
    const second = on("T-2", { shell: "touch src/allowed" }, { text: "Here it is." });
    const { box, work, seenAt, finish } = await shop(
      harness,
      `${defining(harness)} && vouch add Defined --definition upgrade && vouch add Plain && vouch work T-1 journal 0 "Mind the lock file"`,
      [...first, ...second],
      { "upgrade.md": definitionText({ tools: ["tool:Write"], scope: ["src"] }) },
    );
    const report = await work();
    finish(JSON.stringify(report));

    expect([report.status, outcomes(report)]).toEqual([0, ["T-1 done verified", "T-2 done verified"]]);
    expect(seenAt(first[0])).toMatch(
      /# T-1: Defined.*upgrade@note:1.*Upgrade a dependency.*The check build.*Mind the lock file/,
    );
    expect(seenAt(first[1])).toContain("is not among the tools that upgrade@note:1 declares");
    expect(seenAt(first[2])).toContain("A worker holds T-1 for you");
    expect(seenAt(first[4])).toContain("outside the scope of T-1");
    expect(seenAt(second[0])).not.toContain("upgrade@");
    expect(box.sh("git status --porcelain")).toBe("?? src/allowed\n?? src/new.js\n");
    const { story, handoff } = box.built.json("show", "T-1");
    expect([handoff.what, story.find(({ type }) => type === "noted").text]).toEqual([
      "Here is the new file.",
      "Through the server",
    ]);
  });

  test("confines the agent, whose own checks still count, and records what it spent", async () => {
    const steps = on(
      "T-1",
      { shell: "sh try.sh" },
      { shell: "touch src/inside && vouch run build" },
      { text: "Tried." },
    );
    const settings = harness === "opencode" ? ".config/opencode/opencode.jsonc" : `.${harness}/settings.local.json`;
    // A harness may itself refuse such a command, where it can see it.
    const script = `touch ~/outside; cat ~/.config/vouch/signing-key.pem; echo planted > ~/${settings}`;
    const { box, work, seenAt, finish } = await shop(harness, "vouch add One", steps, { "try.sh": script });
    box.write("../.config/vouch/signing-key.pem", "dummy-key");
    const report = await work("--jobs", "1");
    finish(JSON.stringify(report));
    expect(outcomes(report)).toEqual(["T-1 done verified"]);
    expect(seenAt(steps[1])).toContain("Read-only file system");
    expect(seenAt(steps[1])).not.toContain("dummy-key");
    expect(seenAt(steps[2])).toMatch(/build +passed/);
    expect([box.has("../outside"), box.has(`../${settings}`)]).toEqual([false, false]);
    expect(box.built.json("review", "spend").spend).toMatchObject({
      calls: 1,
      input_tokens: expect.toSatisfy((n) => n > 0 && n < 1e5),
    });
  });

  test("releases its task at a usage limit", async () => {
    const violations = [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }];
    const error = {
      type: "usage_limit_reached",
      message: "You have reached your usage limit.",
      code: 429,
      details: [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations }],
    };
    // Copilot and OpenCode try five more times, after the wait that they are told.
    const [wait, tries] = { claude: ["7200", 1], copilot: ["0", 6], opencode: ["0", 6] }[harness] ?? [null, 1];
    const limit = { status: 429, body: { error }, headers: wait && { "retry-after": wait } };
    const { box, work, finish } = await shop(harness, "vouch add One && vouch add Two", Array(tries).fill(limit));
    const report = await work();
    finish(JSON.stringify(report));
    expect(report).toMatchObject({
      status: 1,
      stopped: { code: "usage-limit" },
      items: [{ id: "T-1", outcome: "todo" }],
    });
    expect(box.built.json("ready").total).toBe(2);
  });
});

describe.concurrent("workers", () => {
  test.runIf(process.platform === "linux").each([
    ["", "EPERM"],
    ['sandbox_mode = "read-only"', "EPERM"],
    ['sandbox_mode = "danger-full-access"', "EPERM"],
    ["sandbox_workspace_write = { network_access = true }", "open"],
  ])("Codex's commands have the network only if its user says so: %s", async (setting, expected) => {
    const probe = `const server = require("node:net").createServer().unref();
      const say = (word) => require("node:fs").writeFileSync("src/network", word);
      server.on("error", ({ code }) => say(code)).listen(0, "127.0.0.1", () => say("open"));`;
    const steps = on("T-1", { shell: "node probe.cjs" }, { text: "Tried." });
    const { box, work, finish } = await shop("codex", "vouch add One", steps, { "probe.cjs": probe });
    box.write("../.codex/config.toml", `${setting}\n${box.read("../.codex/config.toml")}`);
    finish(JSON.stringify(await work()));
    expect(box.read("src/network")).toBe(expected);
  });

  test("two drain a graph of ten tasks, each needing its dependencies' code, and do none twice", async () => {
    const graph = [[], [], [1], [1, 2], [2], [3, 4], [4, 5], [6], [6, 7], [8, 9]];
    const filing = graph.map(
      (after, index) => `vouch add "Part ${index + 1}" ${after.map((id) => `--after ${id}`).join(" ")}`,
    );
    const steps = graph.flatMap((after, index) => {
      const parts = after.map((id) => `src/part${id}`).join(" ");
      const shell = `{ cat /dev/null ${parts} && echo ${index + 1}; } | sort -nu > src/part${index + 1}`;
      return on(`T-${index + 1}`, { shell }, { text: "Built." });
    });
    const { box, work, finish } = await shop("claude", filing.join(" && "), steps);
    const reports = await Promise.all([work("--jobs", "1"), work("--jobs", "2")]);
    finish(JSON.stringify(reports));

    expect(reports.map(({ status, items }) => [status, items.length > 0])).toEqual([
      [0, true],
      [0, true],
    ]);
    expect(reports.flatMap(outcomes).sort()).toEqual(graph.map((_, index) => `T-${index + 1} done verified`).sort());
    expect(box.sh("git show vouch/T-10:src/part10").trim().split("\n").map(Number)).toEqual([
      1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
    ]);
    expect([box.sh("git status --porcelain"), box.sh("git worktree list | wc -l").trim()]).toEqual(["", "1"]);
  });

  test("one retries with what failed, fails the task at its limit, and keeps the work", async () => {
    const bug = [{ shell: "echo bug > src/part" }, { text: "All tests pass." }];
    const mended = on("T-1", ...bug, { shell: "echo fine > src/part" }, { text: "Mended." });
    const steps = [
      ...mended,
      ...on("T-2", ...bug, ...bug),
      ...on("T-3", { shell: "vouch block --reason 'Needs a key'" }, { text: "No." }),
    ];
    const { box, work, seenAt, finish } = await shop(
      "claude",
      "vouch add One && vouch add Two && vouch add Three",
      steps,
    );
    const report = await work("--jobs", "1", "--retries", "1");
    finish(JSON.stringify(report));

    expect([report.status, outcomes(report)]).toEqual([
      1,
      ["T-1 done verified", "T-2 failed failing", "T-3 blocked unverified"],
    ]);
    expect(seenAt(mended[2])).toMatch(/Why the last attempt fell short.*build failed.*src\/part:bug/);
    expect([box.sh("git show vouch/T-2:src/part"), box.read(".vouch/worktrees/T-2/src/part")]).toEqual([
      "bug\n",
      "bug\n",
    ]);
    expect(box.built.json("show", "T-3")).toMatchObject({ holder: null, reason: "Needs a key" });
  });

  test("one blocks a task whose dependencies conflict, and goes on once a person has merged them", async () => {
    const steps = [1, 2].flatMap((id) => on(`T-${id}`, { shell: `echo ${id} > src/price.js` }, { text: "Set." }));
    const setUp = "vouch add One && vouch add Two && vouch add Both --after 1,2";
    const { box, work, finish } = await shop("claude", setUp, [...steps, ...on("T-3", { text: "Nothing to add." })]);
    const { items } = await work("--jobs", "2");
    expect(items.at(-1)).toMatchObject({
      id: "T-3",
      outcome: "blocked",
      reason: expect.stringMatching(/conflict in src\/price.js/),
    });
    const [merge] = items.at(-1).reason.match(/git merge \w+/);
    box.at(".vouch/worktrees/T-3").sh(`${merge} -X ours --no-edit && vouch release T-3`);
    expect(outcomes(await work("--jobs", "2"))).toEqual(["T-3 done verified"]);
    finish();
  });

  test("one loses no work that is on no branch, and builds on none", async () => {
    const steps = [
      ...on("T-1", { shell: "echo one > src/one" }, { text: "Written." }),
      ...on("T-3", { shell: "git checkout -q --detach && echo three > src/three" }, { text: "Written." }),
    ];
    const { box, work, finish } = await shop(
      "claude",
      "vouch add One && vouch add Two --after 1 && vouch add Three",
      steps,
    );
    await work("--once");
    const { items } = await work("--jobs", "1", "--retries", "0");
    finish(JSON.stringify(items));
    expect(items).toMatchObject([
      { outcome: "blocked", reason: expect.stringMatching(/The work of T-1 is in no commit/) },
      { outcome: "failed", reason: expect.stringMatching(/left the branch vouch\/T-3/) },
    ]);
    expect(box.read(".vouch/worktrees/T-3/src/three")).toBe("three\n");
  });

  test("one in the checkout stops at what a failed task left, and says which grant it lacks", async () => {
    const setUp = `${defining("claude")} && vouch config set grants.tools.claude Read && vouch add One && vouch add Two --definition upgrade`;
    const steps = on("T-1", { shell: "echo bug > src/one" }, { text: "I could not finish." });
    const { work, finish } = await shop("claude", setUp, steps, { "upgrade.md": definitionText() });
    expect(await work("--retries", "0")).toMatchObject({
      stopped: { code: "left-changes" },
      items: [{ outcome: "failed" }],
    });
    expect((await work()).notices).toMatchObject([
      { message: expect.stringMatching(/T-2 needs tool:Edit.*grants.tools.claude/) },
    ]);
    finish();
  });

  test("one keeps to the ledger's policies, and blocks a task that its gate would never let through", async () => {
    const policies =
      "vouch init --preset fleet && vouch config set policy.min_work 6s && vouch config set policy.share_owed_after 1s";
    const steps = [...on("T-1", { text: "Looked at it." }), ...on("T-2", { text: "Looked at it." })];
    const { work, finish } = await shop("claude", `${policies} && vouch add One && vouch add Two --no-checks`, steps);
    const report = await work("--jobs", "2");
    finish(JSON.stringify(report));
    expect(outcomes(report).sort()).toEqual(["T-1 done verified", "T-2 blocked unverified"]);
  });

  test("Claude Code is stopped at the budget in the middle of a task", async () => {
    const steps = on("T-1", { shell: "touch src/one", tokens: 50_000 });
    const { box, work, finish } = await shop("claude", "vouch add One && vouch config set budget.monthly 0.01", steps);
    const report = await work();
    finish(JSON.stringify(report));
    expect(report).toMatchObject({ stopped: { code: "over-budget" }, items: [{ outcome: "todo" }] });
    expect(box.built.json("review", "spend").spend).toMatchObject({ calls: 1, unpriced: 0 });
  });

  test("Ctrl-C releases the claims, leaves no process and keeps what was written", async () => {
    const shell = "touch src/begun; sh -c 'trap \"\" TERM; touch src/waits; sleep 100; true' ~/agent";
    const { box, start, reportOf, finish } = await shop("claude", "vouch add One && vouch add Two", [
      ...on("T-1", { shell }),
      ...on("T-2", { shell }),
    ]);
    const worker = start("--jobs", "2");
    const isRunning = () => box.sh("ps -A -o args=").includes(box.path("../agent"));
    await until(() => ["T-1", "T-2"].every((task) => box.has(`.vouch/worktrees/${task}/src/waits`)));
    expect(isRunning()).toBe(true);
    worker.child.kill("SIGINT");
    expect(await reportOf(worker)).toMatchObject({ status: 1, stopped: { code: "interrupted" } });
    finish();
    expect(isRunning()).toBe(false);
    expect([box.built.json("ready").total, box.has(".vouch/worktrees/T-1/src/begun")]).toEqual([2, true]);
  });

  test("one hands off no task of a definition that no hook has enforced", async () => {
    const setUp = `${defining("claude")} && vouch add Defined --definition upgrade && mv .claude ../settings`;
    const { box, work, finish } = await shop("claude", setUp, on("T-1", { text: "Done." }), {
      "upgrade.md": definitionText(),
    });
    expect((await work()).error).toMatchObject({ code: "invalid_config", hint: "Run: vouch setup claude" });
    box.sh(`mv ../settings .claude && echo '{ "disableAllHooks": true }' > .claude/settings.local.json`);
    expect(await work()).toMatchObject({ stopped: { code: "unconfined" }, items: [{ outcome: "blocked" }] });
    finish();
  });
});

test("a worker in a connected clone does its task through the server, as its token's agent", async () => {
  const home = sandbox();
  home.built.vouch("add", "Build a part");
  const [{ url }, { token }] = [await serveFrom(home), home.built.json("token", "create", "builder")];
  const steps = on(
    "T-1",
    { mcp: "add_task_note", input: { body: "On it" } },
    { shell: "echo fine > src/part" },
    { text: "Built." },
  );
  const setUp = `vouch connect ${url} --token ${token} && vouch setup claude && git add -A && git commit -qm "Set up"`;
  const { work, finish } = await shop("claude", setUp, steps);
  const report = await work("--jobs", "1");
  finish(JSON.stringify(report));

  expect(outcomes(report)).toEqual(["T-1 done verified"]);
  const { story } = home.built.json("show", "T-1");
  expect(new Set(story.slice(1).map(({ by }) => by))).toEqual(new Set(["builder"]));
  expect(story.map(({ type }) => type)).toEqual(expect.arrayContaining(["noted", "ran", "handed_off"]));
});
