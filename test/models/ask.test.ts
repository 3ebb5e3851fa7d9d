import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { projectProfiles } from "../../src/checkout/project/project-profiles.ts";
import { NO_SPEND, parseBudget, shareUsed, withUsage } from "../../src/core/model-call/spend.ts";
import { ask } from "../../src/models/models.ts";
import { scriptedApi } from "../support/model.ts";
import { sandbox } from "../support/sandbox.ts";
import { amount } from "../support/soak.ts";

const QUESTION = { system: "Be brief.", prompt: "Is it so?" };
const NOW = { "retry-after": "0" };

describe.each(["anthropic", "openai"])("the %s API", (api) => {
  async function asking(steps, { more, question = QUESTION, signal } = {}) {
    const model = await scriptedApi(steps);
    const box = sandbox({}, { git: false, env: { MY_LOGIN: "sk-scripted-1234" } });
    box.at(box.home).write(".config/vouch/config.toml", model.profile(api, more));
    const metered = [];
    const meter = {
      admit: async () => ({ release() {} }),
      record: async (_, attempt) => metered.push(attempt.outcome),
    };
    const attempt = await ask(projectProfiles(box.cwd, box.env).choose(), question, meter, { env: box.env, signal });
    expect(metered).toHaveLength(model.requests.length);
    return { ...attempt, metered, requests: model.requests };
  }

  test("an answer comes with the served model, its tokens and its cost", async () => {
    const more = 'effort = "high"\nmax_tokens = 900\nkey_env = "MY_LOGIN"\nprice = { input = 3, output = 15 }';
    const schema = {
      type: "object",
      properties: { so: { type: "boolean" } },
      required: ["so"],
      additionalProperties: false,
    };
    const { outcome, text, usage, requests } = await asking(['{"so":true}'], {
      more,
      question: { ...QUESTION, schema },
    });
    expect({ outcome, text, usage }).toEqual({
      outcome: "answered",
      text: '{"so":true}',
      usage: { model: "judge-served", input_tokens: 100, output_tokens: 20, cost_usd: 0.0006 },
    });
    const [{ body, headers }] = requests;
    expect(body.tools).toBeUndefined();
    expect(body).toMatchObject(
      api === "openai"
        ? { max_tokens: 900, reasoning_effort: "high", response_format: { json_schema: { strict: true, schema } } }
        : { max_tokens: 900, output_config: { effort: "high", format: { type: "json_schema", schema } } },
    );
    expect(headers["x-api-key"] ?? headers.authorization).toContain("sk-scripted-1234");
  });

  test.each([
    ["cut at its limit", { text: "It is", stop: "truncated" }, "truncated"],
    ["refused", { text: "I cannot.", stop: "refused" }, "refused"],
    ["blank", " \n", "empty"],
    ["endless", "so ".repeat(70_000), "truncated"],
    ["not in the API's format", { garbage: true }, "failed"],
    ["a refusal of the request", { status: 400 }, "failed"],
    ["a redirect, which is not followed", { status: 307, headers: { location: "/v1/messages" } }, "failed"],
    ["a limit that lasts for hours", { status: 429, headers: { "retry-after": "7200" } }, "usage-limit"],
  ])("an answer that is %s is a failure, and not asked for again", async (_, step, outcome) => {
    expect((await asking([step, "Yes."])).metered).toEqual([outcome]);
  });

  test.each([
    ["429", { status: 429, headers: NOW }, "usage-limit"],
    ["503", { status: 503, headers: NOW }, "failed"],
    ["reset", { reset: true }, "failed"],
    ["cut connection", { text: "It is", cut: true }, "failed"],
  ])("a %s is tried once more, and only once", async (_, step, outcome) => {
    const [mended, lasting] = await Promise.all([asking([step, "Yes."]), asking([step, step, "Yes."])]);
    expect(mended).toMatchObject({ text: "Yes.", metered: [outcome, "answered"] });
    expect(lasting.metered).toEqual([outcome, outcome]);
  });

  test.each([0, 2])("a profile can have a passing fault tried again %i times", async (retries) => {
    const { metered } = await asking(() => ({ status: 503, headers: NOW }), { more: `retries = ${retries}` });
    expect(metered).toHaveLength(retries + 1);
  });

  test("the pause that the provider asks for is kept", async () => {
    const arrivals = [];
    await asking(() => (arrivals.push(Date.now()) === 1 ? { status: 429, headers: { "retry-after": "2" } } : "Yes."));
    expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(1990);
  });

  test("silence ends at the profile's timeout, or at a signal", async () => {
    expect((await asking(() => new Promise(() => {}), { more: 'timeout = "1s"' })).metered).toEqual(["timeout"]);
    const stop = new AbortController();
    expect((await asking(() => new Promise(() => stop.abort()), { signal: stop.signal })).metered).toEqual([
      "interrupted",
    ]);
  });

  test.each([
    [400, "Your credit balance is too low to access the API."],
    [429, "You exceeded your current quota (insufficient_quota)."],
  ])("an empty credit balance under status %i is a usage limit, and is not tried again", async (status, text) => {
    expect((await asking([{ status, text, headers: NOW }, "Yes."])).metered).toEqual(["usage-limit"]);
  });

  test.runIf(amount(false, true))("a model may be silent for over five minutes", async () => {
    const answer = await asking([sleep(310_000, "Yes.")], { more: 'timeout = "10m"' });
    expect(answer).toMatchObject({ metered: ["answered"], text: "Yes." });
  });

  test("a key that the provider repeats is masked", async () => {
    const { text } = await asking([{ status: 401, text: "Bad key sk-scripted-1234." }], {
      more: 'key_env = "MY_LOGIN"',
    });
    expect(text).toBe("HTTP 401: Bad key [masked API_KEY].");
  });
});

describe("profiles", () => {
  const KEYS = { OPENAI_API_KEY: "sk-openai", ANTHROPIC_API_KEY: "sk-anthropic", OTHER_KEY: "other" };
  function choosing(table, { user = "", env, name } = {}) {
    const box = sandbox({ "vouch.toml": table && `[profiles.p]\n${table}` }, { git: false, env: { ...KEYS, ...env } });
    box.at(box.home).write(".config/vouch/config.toml", user);
    return () => projectProfiles(box.cwd, box.env).choose(name);
  }
  const openai = (lines) => `api = "openai"\nmodel = "m"\n${lines}`;

  test.each([
    ["", "https://api.openai.com/v1", "OPENAI_API_KEY"],
    ['url = "http://localhost:11434/v1/"', "http://localhost:11434/v1", null],
  ])("a repository may name the provider, or this machine without a key: %s", (lines, url, key_env) => {
    expect(choosing(openai(lines))()).toMatchObject({ url, key_env });
  });

  test.each([
    ['url = "https://models.example/v1"', "https://models.example"],
    ['url = "https://models.example/v1"\nkey_env = "OPENAI_API_KEY"', "OPENAI_API_KEY=https://models.example"],
    ['url = "https://api.openai.com.example/v1"', "https://api.openai.com.example"],
    ['url = "http://localhost:9/v1"\nkey_env = "OPENAI_API_KEY"', "OPENAI_API_KEY=http://localhost:9"],
    ['key_env = "OTHER_KEY"', "OTHER_KEY=https://api.openai.com"],
  ])("anything else takes the user's word: %s", (lines, permission) => {
    const refusal = expect.objectContaining({
      code: "not_allowed",
      hint: expect.stringContaining(`["${permission}"]`),
    });
    expect(choosing(openai(lines))).toThrow(refusal);
    expect(choosing(openai(lines), { user: 'allow = ["ANTHROPIC_API_KEY=https://models.example"]' })).toThrow(refusal);
    expect(choosing(openai(lines), { user: `allow = ["${permission}"]` })().name).toBe("p");
    expect(choosing(openai(lines), { env: { VOUCH_ALLOW: permission } })().name).toBe("p");
  });

  test.each([
    ['harness = "codex"\nargs = ["-c", "x"]', /args, which a repository may not give/],
    ['harness = "claude"\nmodel = "--settings=x"', /must be a model's id/],
    ['harness = "gemini"\neffort = "high"', /effort, which does not go with/],
    ['model = "m"', /names no way to a model/],
    ['api = "openai"', /names no model/],
    [openai('key_env = "sk-pasted"'), /must be the name of a variable/],
    [openai('url = "https://me:pw@models.example"'), /is not the address of an API/],
    ["", /No model has been chosen/],
  ])("a profile that cannot be used is refused: %s", (table, message) => {
    expect(choosing(table)).toThrow(message);
  });

  test("the user's own come first, and one can be spelled out", () => {
    const user = '[profiles.p]\nharness = "codex"\nargs = ["--oss"]';
    expect(choosing(openai(""), { user })()).toMatchObject({ harness: "codex", args: ["--oss"] });
    const env = { ANTHROPIC_BASE_URL: "https://gateway.example/claude" };
    expect(choosing("", { name: "anthropic:m", env })()).toMatchObject({
      model: "m",
      url: "https://gateway.example/claude/v1",
      key_env: "ANTHROPIC_API_KEY",
    });
    expect(choosing("", { name: "openai:m", env: { OPENAI_API_KEY: "" } })).toThrow(/OPENAI_API_KEY is not set/);
    expect(choosing("", { name: "sonet" })).toThrow(expect.objectContaining({ hint: 'Did you mean "sonnet"?' }));
  });
});

test("a budget is in dollars or in tokens", () => {
  const spend = withUsage(NO_SPEND, { model: "m", input_tokens: 900, output_tokens: 100, cost_usd: 0.25 });
  expect(["0.50", "$1", "2k", "4000 tokens", "0"].map((text) => shareUsed(spend, parseBudget(text)))).toEqual([
    0.5, 0.25, 0.5, 0.25, 1,
  ]);
  expect(["", "-1", "5 euros", "1e9"].map(parseBudget)).toEqual(Array(4).fill(undefined));
});
