import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";
import { drive } from "./drive.ts";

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

describe.concurrent.each(["claude", "codex", "gemini"])("%s", (harness) => {
  const by = (...types) => ["dev created", ...types.map((type) => `${harness} ${type}`)];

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
    const { seenAt } = await drive(harness, box, "Take the next task.", steps);

    expect(seenAt(steps[0])).toContain("Vouch: you hold no task. 1 task ready.");
    expect(seenAt(steps[3])).toContain("you report this as done, but T-1 is unverified");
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
      { mcp: "task_status" },
      { text: "Everything is fixed." },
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
