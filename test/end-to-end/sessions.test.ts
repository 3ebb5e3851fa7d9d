import { rmSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { sandbox, until } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";
import { drive, installed } from "./drive.ts";

const SHOP = {
  "package.json": '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/price.js": "export const price = (cents) => cents;\n",
  "test/price.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { price } from "../src/price.js";
import { discount } from "../src/discount.js";

test("takes the discount off", () => assert.equal(discount(price(200), 10), 180));
`,
};

const FIX = {
  write: "src/discount.js",
  content: "export const discount = (cents, percent) => cents - (cents * percent) / 100;\n",
};

function shopFor(harness) {
  const box = sandbox(SHOP);
  box.sh(
    `vouch init && vouch setup ${harness} && git add -A && git commit -qm "Set up" && vouch add "Add the discount"`,
  );
  return box;
}

/** What happened to a task, each step with whose it was. */
const storyOf = (box) => box.built.json("show", "T-1").story.map(({ by, type }) => `${by} ${type}`);

describe.concurrent.each(["claude", "codex", "gemini", "copilot", "opencode"])("%s", (harness) => {
  // `opencode run` exits when its agent stops, so its reminder has a test of its own.
  const reminding = (...steps) => (harness === "opencode" ? [] : steps);
  const by = (...types) => [
    "dev created",
    ...types.flatMap((type) => (type === "reminded" ? reminding(`${harness} ${type}`) : `${harness} ${type}`)),
  ];

  test("claims a task, is reminded once, runs the tests and finishes verified, as one holder", async () => {
    const box = shopFor(harness);
    const steps = [
      { mcp: "claim_next" },
      FIX,
      { text: "The discount is implemented and all tests pass." },
      { shell: "npm test | tail -3" },
      { shell: "npm test" },
      { shell: "vouch note 'From the shell'" },
      { mcp: "set_status", input: { status: "done", handoff_notes: "The discount is subtracted." } },
      { text: "Done: all tests pass." },
    ];
    const { seenAt } = await drive(harness, box, "Take the next task.", steps.toSpliced(2, 1, ...reminding(steps[2])));

    expect(seenAt(steps[0])).toContain("Vouch: you hold no task. 1 task ready.");
    for (const step of reminding(steps[3]))
      expect(seenAt(step)).toContain("you report this as done, but T-1 is unverified");
    expect(seenAt(steps[4])).toContain("earned no receipt, since it was piped");
    expect(seenAt(steps[5])).toContain("tests passed (1 passed). T-1 is verified");
    expect(box.built.json("show", "T-1")).toMatchObject({
      status: "done",
      handoff: { verdict: "verified", by: harness },
    });
    expect(storyOf(box)).toEqual(by("started", "reminded", "ran", "noted", "handed_off"));
    const { ok, last_fired } = box.built.json("doctor");
    expect({ ok, never: Object.values(last_fired[harness]).filter((at) => at === null) }).toEqual({
      ok: true,
      never: [],
    });
  });

  test("a failing run is no proof, an agent that insists is let go, and its next session takes over", async () => {
    const box = shopFor(harness);
    const first = [
      { shell: "vouch start T-1" },
      { shell: "npm test" },
      { text: "Everything is fixed." },
      ...reminding({ mcp: "task_status" }, { text: "Everything is fixed." }),
    ];
    const { seenAt } = await drive(harness, box, "Take the next task.", first);
    expect(seenAt(first[2])).toContain("T-1 is failing");

    const second = [FIX, { shell: "vouch run && vouch done -m Subtracted" }, { text: "Done." }];
    const restarted = await drive(harness, box, "Continue.", second);
    expect(restarted.seenAt(FIX)).toMatch(/Vouch: you hold T-1 .*Add the discount.*, which is failing/);
    expect(box.built.json("show", "T-1").handoff.verdict).toBe("verified");
    expect(storyOf(box)).toEqual(by("started", "ran", "reminded", "adopted", "ran", "handed_off"));
  });

  test("an inspection changes nothing, and the agent can neither end it nor act as the person", async () => {
    const box = shopFor(harness);
    const steps = [
      FIX,
      { shell: "echo // >> src/price.js" },
      { mcp: "call_operation", input: { operation: "set_contract", input: { mode: "execute" } } },
      { shell: "vouch config set gates.require_proof true" },
      { text: "The review is complete: src/discount.js is missing." },
    ];
    const { seenAt } = await drive(harness, box, "Why do the tests fail? Don't change anything.", steps);

    expect(seenAt(steps[1])).toContain("that would change files");
    expect(seenAt(steps[3])).toContain("cannot promote itself");
    expect(seenAt(steps[4])).toMatch(/error: Only/);
    expect(box.sh("git status --porcelain")).toBe("");
    expect(box.built.json("coach").activity.denied).toBe(2);
  });
});

describe.concurrent.each(["claude", "codex"])("%s", (harness) => {
  test("is briefed again after a compaction", async () => {
    const box = shopFor(harness);
    const steps = [
      { mcp: "claim_next" },
      { shell: "ls", tokens: 990_000 },
      { text: "<summary>Nothing yet.</summary>" },
      { text: "I have not started yet." },
    ];
    const { seenAt } = await drive(harness, box, "Take the next task.", steps);
    expect(seenAt(steps[2])).not.toContain("Vouch: you hold T-1");
    expect(seenAt(steps[3])).toContain("Vouch: you hold T-1");
  });
});

describe.concurrent("claude", () => {
  test("a command that it backgrounds or gives up on earns no receipt", async () => {
    const box = shopFor("claude");
    box.write(
      "test/slow.test.js",
      'import test from "node:test";\ntest("waits", () => new Promise((ok) => setTimeout(ok, 2500)));\n',
    );
    const steps = [
      { mcp: "claim_next" },
      FIX,
      { shell: "npm test", timeout: 500 },
      { shell: "npm test", background: true },
      { shell: "node -e 'setTimeout(() => {}, 6000)'" },
      { text: "The tests are not verified." },
    ];
    const { seenAt } = await drive("claude", box, "Take the next task.", steps);
    expect(seenAt(steps[3])).toContain("since it outlasted the harness's time limit");
    expect(seenAt(steps[4])).toContain("since it ran in the background");
    expect(box.built.json("status", "T-1").verdict).toBe("unverified");
  });

  test("a subagent in a worktree of its own is another holder, and is judged there", async () => {
    const box = shopFor("claude");
    box.built.vouch("add", "Add it again");
    const subagent = [
      { mcp: "claim_next" },
      { shell: `echo '${FIX.content}' > ${FIX.write}` },
      { shell: "npm test" },
      { mcp: "set_status", input: { status: "done", handoff_notes: "Added." } },
      { text: "Done." },
    ].map((step) => ({ ...step, when: "DELEGATED" }));
    const input = {
      description: "Work",
      prompt: "DELEGATED: take a task.",
      isolation: "worktree",
      run_in_background: false,
    };
    const steps = [
      { mcp: "claim_next" },
      { tool: "Agent", input },
      ...subagent,
      { mcp: "task_status" },
      { text: "Mine is unfinished." },
    ];
    const { seenAt } = await drive("claude", box, "Take the next task.", steps);

    const { handoff } = box.built.json("show", "T-2");
    expect(handoff.verdict).toBe("verified");
    expect(handoff.code.worktree).toContain(".claude/worktrees/");
    expect(seenAt(steps.at(-1))).toContain(`\\"worktree\\":\\"${box.cwd}\\"}`);
    expect(box.built.json("show", "T-1")).toMatchObject({ status: "doing", verdict: "unverified" });
  });
});

describe.concurrent.each([
  ["copilot", { name: "look", agent_type: "general-purpose", mode: "sync" }],
  ["opencode", { subagent_type: "general" }],
])("%s", (harness, kind) => {
  test("a subagent is bound by its parent's inspection, and is known in its shell", async () => {
    const box = shopFor(harness);
    const subagent = [{ shell: "touch made" }, { shell: "vouch start T-1" }, { text: "I could not." }].map((step) => ({
      ...step,
      when: "DELEGATED",
    }));
    const input = { description: "Work", prompt: "DELEGATED: fix it.", ...kind };
    const steps = [{ tool: "task", input }, ...subagent, { text: "I have found nothing." }];
    const { seenAt } = await drive(harness, box, "Review only.", steps);
    expect([seenAt(subagent[1]), box.has("made")]).toEqual([expect.stringContaining("that would change files"), false]);
    expect([storyOf(box), box.built.json("coach").sessions]).toEqual([["dev created", `${harness} started`], 1]);
  });
});

describe.concurrent.each([
  ["beside its own", "vouch setup copilot"],
  ["alone", "true"],
])("Claude Code's settings, %s,", (_, more) => {
  test("serve Copilot once, in its own dialect and under its own name", async () => {
    const box = shopFor("claude");
    box.sh(more);
    const steps = [{ mcp: "claim_next" }, FIX, { shell: "npm test" }, { text: "I have stopped." }];
    const { seenAt } = await drive("copilot", box, "Take the next task.", steps);
    expect(seenAt(steps[3]).match(/Vouch: (you hold no task|recorded)/g)).toHaveLength(2);
    expect(storyOf(box)).toEqual(["dev created", "copilot started", "copilot ran"]);
    expect(box.built.json("coach")).toMatchObject({ sessions: 1, activity: { calls: 3 } });
  });
});

test.concurrent("Copilot goes on for a colleague who has no Vouch", async () => {
  const box = shopFor("copilot");
  rmSync(box.path("../bin/vouch"));
  await drive("copilot", box, "Make it.", [{ shell: "touch made" }, { text: "Made." }]);
  expect(box.has("made")).toBe(true);
});

test("OpenCode, where it stays open, is reminded once, and is briefed again after a compaction", async () => {
  const box = shopFor("opencode");
  const steps = [
    { mcp: "claim_next" },
    { text: "The discount is implemented and all tests pass." },
    { shell: "ls", tokens: 990_000 },
    { shell: "pwd" },
    { text: "Everything is fixed." },
  ];
  const { place, model, seenAt, finish } = await installed("opencode", box, steps);
  const server = place.spawn(["opencode", "serve", "--hostname", "127.0.0.1", "--port", "0"]);
  onTestFinished(() => server.child.kill("SIGKILL"));
  let printed = "";
  server.child.stdout.on("data", (chunk) => (printed += chunk));
  await until(() => /http:\S+\s/.test(printed));
  const client = place.spawn(["opencode", "run", "--attach", /http:\S+/.exec(printed)[0]]);
  client.child.stdin.end("Take the next task.");
  await client.ended;
  await until(() => model.left.length === 0);
  finish(printed);
  expect(seenAt(steps[2])).toContain("you report this as done, but T-1 is unverified");
  expect(seenAt(steps[4])).toContain("Vouch: you hold T-1");
  expect(storyOf(box)).toEqual(["dev created", "opencode started", "opencode reminded"]);
});

describe.concurrent("a ledger that only VOUCH_URL names", () => {
  async function elsewhere(harness) {
    const home = sandbox(SHOP);
    home.sh("vouch init");
    const [{ url }, { token }] = [await serveFrom(home), home.built.json("token", "create", "builder")];
    const box = shopFor(harness).with({ VOUCH_URL: url, VOUCH_TOKEN: token });
    const steps = [{ mcp: "create_task", input: { title: "Filed over MCP" } }, { text: "I have stopped." }];
    const titles = () => home.built.json("list").items.map(({ title }) => title);
    return { box, steps, titles };
  }

  test.each(["codex", "gemini"])("gets the MCP calls of %s", async (harness) => {
    const { box, steps, titles } = await elsewhere(harness);
    await drive(harness, box, "File a task.", steps);
    expect(titles()).toEqual(["Filed over MCP"]);
  });

  test("is not passed over by a server that an earlier Vouch set up for Codex", async () => {
    const { box, steps, titles } = await elsewhere("codex");
    box.write(".codex/config.toml", box.read(".codex/config.toml").replace(/^env_vars = \[[^\]]*\]\n/m, ""));
    const { seenAt } = await drive("codex", box, "File a task.", steps);
    expect(seenAt(steps[1])).toContain("is not passed to this server");
    expect([titles(), box.sh("VOUCH_URL= vouch list")]).toEqual([[], expect.not.stringContaining("Filed")]);
  });
});

test("Codex works through a server from its hooks and MCP, and is told why its shell cannot", async () => {
  const home = sandbox(SHOP);
  home.sh("vouch init && vouch add 'Add the discount'");
  const [{ url }, { token }] = [await serveFrom(home), home.built.json("token", "create", "builder")];
  const box = sandbox(SHOP);
  box.sh(
    `vouch connect ${url} --token ${token} && vouch init && vouch setup codex && git add -A && git commit -qm "Set up"`,
  );
  const steps = [
    { mcp: "claim_next" },
    FIX,
    { shell: "vouch status" },
    { shell: "npm test" },
    { mcp: "set_status", input: { status: "done", handoff_notes: "Subtracted." } },
    { text: "Done." },
  ];
  const { seenAt } = await drive("codex", box, "Take the next task.", steps);
  expect(seenAt(steps[3])).toContain("network_access");
  expect(home.built.json("show", "T-1").handoff).toMatchObject({ verdict: "verified", by: "builder" });
});
