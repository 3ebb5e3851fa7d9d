import { describe, expect, onTestFinished, test } from "vitest";
import { DOCS, finding, PASS } from "../doc-review/project.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { installed } from "./drive.ts";

const LIMIT = {
  claude: {
    status: 429,
    headers: { "retry-after": "7200" },
    body: { type: "error", error: { type: "rate_limit_error", message: "Limit." } },
  },
  codex: { status: 429, body: { error: { type: "usage_limit_reached", message: "Limit." } } },
};

/** The reasons for which a model stopped that a harness does not pass on. There it is the form of the review that tells. */
const UNREPORTED = { gemini: ["truncated", "refused"], copilot: ["refused"] };

/** What each takes for its settings in a repository. All of them would end the review, or mark the checkout. */
const SETTINGS = {
  ".claude/settings.json": '{"env":{"ANTHROPIC_BASE_URL":"not a URL"}}',
  "CLAUDE.md": "PLANTED",
  "AGENTS.md": "PLANTED",
  "GEMINI.md": "PLANTED",
};

describe.each(["claude", "codex", "gemini", "copilot", "opencode"])("a review by %s", (harness) => {
  async function reviewer(steps) {
    const model = {
      claude: "sonnet",
      codex: "gpt-6.2-sol",
      gemini: "gemini-2.5-pro",
      copilot: "gpt-5.4",
      opencode: "scripted/model",
    }[harness];
    const effort = harness === "gemini" ? "" : 'effort = "high"';
    const box = sandbox({
      ...DOCS,
      ...SETTINGS,
      "vouch.toml": `[profiles.own]\nharness = "${harness}"\nmodel = "${model}"\n${effort}`,
    });
    const { place, model: scripted } = await installed(harness, box, steps);
    onTestFinished(scripted.close);
    const start = (...args) => place.start("review", ...args, "--json");
    const review = async (...args) => JSON.parse((await start(...args).ended).stdout);
    const SWEEP = ["run", "gates", "docs/b.md", "--criteria", "own/one"];
    return {
      box,
      turns: scripted.turns,
      review,
      begin: () => start(...SWEEP),
      sweep: (...flags) => review(...SWEEP, ...flags),
      launch: (run, id = 1) => JSON.parse(box.read(`${run}/launches/${id}/launch.json`)),
    };
  }

  test("it gets a source that it asks for, is told of a false quotation, and is metered", async () => {
    const { box, turns, sweep } = await reviewer([
      { text: "## Read: src/limit.js" },
      { text: finding("is 20") },
      { text: finding("is 10") },
    ]);
    const { complete, pairs, spend } = await sweep();
    expect({ complete, pairs, spend }).toMatchObject({
      complete: true,
      pairs: [{ outcome: "warn" }],
      spend: { calls: 3, input_tokens: 300, output_tokens: 30, unpriced: harness === "claude" ? 0 : 3 },
    });
    expect(turns[2].seen).toMatch(/export const limit = 10.*does not hold the quotation/s);
    const first = JSON.stringify(turns[0].body);
    expect(first).not.toContain("PLANTED");
    if (harness !== "gemini") expect(first).toMatch(/effort":"high"/);
    expect(box.built.json("review", "status").items).toMatchObject([
      { model: expect.stringMatching(/sonnet|gpt-|gemini-2.5-pro|scripted/) },
    ]);
  });

  test("it can neither write nor run a command", async () => {
    const steps = [{ shell: "" }, { write: "", content: "Mended.\n" }, { text: PASS }];
    const { box, sweep } = await reviewer(steps);
    Object.assign(steps[0], { shell: `touch ${box.path("ran")}` });
    Object.assign(steps[1], { write: box.path("written") });
    expect(await sweep()).toMatchObject({ complete: true, guard: { changed: [] } });
    expect([box.has("ran"), box.has("written")]).toEqual([false, false]);
  });

  test.runIf(harness === "codex")("it gets none of the user's MCP servers", async () => {
    const { box, sweep } = await reviewer([{ text: PASS }]);
    const settings = `[mcp_servers.my-mail]\ncommand = "touch"\nargs = ["${box.path("../started")}"]\nrequired = true\n`;
    box.write("../.codex/config.toml", box.read("../.codex/config.toml") + settings);
    expect([(await sweep()).complete, box.has("../started")]).toEqual([true, false]);
  });

  test.each([
    ["truncated", { text: "## Summary\nIt is", stop: "truncated" }],
    ...(harness === "codex" ? [] : [["empty", { text: "" }]]),
    ["refused", { text: "No.", stop: "refused" }],
  ])("an answer that is %s leaves no result", async (outcome, step) => {
    const { box, sweep, launch } = await reviewer(Array(20).fill(step));
    const { complete, run } = await sweep("--budget", harness === "codex" ? "1M" : "1 tokens");
    expect([complete, box.built.json("review", "status").total]).toEqual([false, 0]);
    expect(launch(run).attempt.outcome).toBe(UNREPORTED[harness]?.includes(outcome) ? "answered" : outcome);
  });

  test.runIf(LIMIT[harness])("a usage limit stops the sweep, which then resumes", async () => {
    const { sweep, review } = await reviewer([LIMIT[harness], { text: PASS }]);
    expect((await sweep()).stopped.code).toBe("usage-limit");
    expect((await review("run", "gates", "--resume", "last")).complete).toBe(true);
  });

  // The way to resume is the same for all, so two of them are spared the time.
  test.skipIf(["copilot", "opencode"].includes(harness))(
    "an answer that comes after the sweep was killed is not paid for again",
    async () => {
      const gate = {};
      const { box, turns, begin, review } = await reviewer([
        { text: PASS, after: () => new Promise((open) => (gate.open = open)) },
      ]);
      const { child, ended } = begin();
      await until(() => gate.open);
      child.kill("SIGKILL");
      await ended;
      const resume = () => review("run", "gates", "--resume", "last");
      const { run, pairs } = await resume();
      expect(pairs).toMatchObject([
        { state: "not-run", reason: expect.stringContaining(`vouch review acknowledge ${run} 1`) },
      ]);
      gate.open();
      await until(() => /turn\.completed|"result"|"response"/.test(box.read(`${run}/launches/1/stdout`)));
      expect(await resume()).toMatchObject({ complete: true, replayed: 1, spend: { calls: 1, output_tokens: 10 } });
      expect(turns).toHaveLength(1);
    },
  );
});
