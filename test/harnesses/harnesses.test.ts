import { chmodSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { projectProfiles } from "../../src/checkout/project/project-profiles.ts";
import { findCheckout } from "../../src/checkout/repository/repository.ts";
import { detectHarness } from "../../src/checkout/sessions/identify.ts";
import { HarnessSettings } from "../../src/checkout/setup/harness-settings.ts";
import { HARNESSES, HOOKED_HARNESSES, withoutHarnessVariables } from "../../src/harnesses/index.ts";
import { readMetadata } from "../../src/mcp/metadata.ts";
import { askHarness } from "../../src/models/ask-harness.ts";
import { launchHarness } from "../../src/models/launch-harness.ts";
import { DIALECTS, read, recorded } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";
import { CASES } from "./cases.ts";

const NAMES = Object.keys(HARNESSES);

test("each folder is in the registry, and has its cases", () => {
  const folders = readdirSync(new URL("../../src/harnesses", import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== "interface")
    .map(({ name }) => name);
  expect(NAMES.toSorted()).toEqual(folders);
  expect(Object.keys(CASES)).toEqual(NAMES);
  for (const name of NAMES)
    expect(Object.keys(CASES[name]), name).toEqual(["shell", "mcp", "payloads", "answered", "limited"]);
});

test.each(NAMES)("%s is known by its variables, which a harness that Vouch starts does not inherit", (name) => {
  const [env, caller] = CASES[name].shell;
  expect(detectHarness(env, null)).toEqual({ harness: name, ...caller });
  expect(withoutHarnessVariables({ ...env, HOME: "/home" })).toEqual({ HOME: "/home" });
});

describe.each(HOOKED_HARNESSES)("%s", (name) => {
  const cases = CASES[name] ?? {};

  test("is known to an MCP server", () => {
    const [client, meta, caller] = cases.mcp;
    expect(readMetadata(meta, client)).toEqual({ harness: name, ...caller });
    expect(readMetadata(meta, "unknown").harness).toBe(Object.keys(meta).length > 0 ? name : undefined);
  });

  test("has a recorded payload for each hooked event, and for each kind of tool", () => {
    const payloads = Object.entries(recorded(name)).filter(([, { hook_event_name }]) => hook_event_name);
    const events = payloads.flatMap(([key]) => read(name, key) ?? []);
    expect(payloads.map(([, { hook_event_name }]) => hook_event_name)).toEqual(
      expect.arrayContaining(Object.keys(DIALECTS[name].events)),
    );
    expect(events.map(({ type }) => type)).toEqual(
      expect.arrayContaining(["start", "prompt", "before", "after", "stop", "end"]),
    );
    expect(events.map(({ call }) => call?.action.type)).toEqual(
      expect.arrayContaining(["shell", "edit", expect.stringMatching(/other|unknown/)]),
    );
    // Copilot's is in its transcript.
    if (name !== "copilot") expect(events.find(({ message }) => message !== undefined).message).toMatch(/\w/);
  });

  test.each(Object.entries(cases.payloads ?? {}))("its payload %s is read for what happened", (key, expected) =>
    expect(read(name, key)).toMatchObject(expected),
  );

  test("is given the reason for a denial", () => {
    expect(JSON.stringify(DIALECTS[name].denial("No edits here"))).toMatch(/"deny".*No edits here/);
  });

  test("has a hook before each tool call once it is set up, and none once that is undone", async () => {
    const box = sandbox();
    const isGuarded = async () => (await HarnessSettings.load(findCheckout(box.cwd), name)).guardsToolCalls;
    await box.vouch("setup", name);
    expect(await isGuarded()).toBe(true);
    await box.vouch("setup", name, "--remove");
    expect(await isGuarded()).toBe(false);
  });

  test.each([
    ["answered", "answered", "finished"],
    ["limited", "usage-limit", "usage-limit"],
  ])("is started for a question and for a task, and its ending is read: %s", async (key, asked, worked) => {
    const { status = 0, stdout = "", stderr = "", usage = "" } = cases[key];
    const box = sandbox({ stdout, stderr, usage }, { git: false });
    const program = `bin/${HARNESSES[name].program}`;
    const metering = 'for word; do [ "$last" != --usage-output-file ] || cp usage "$word"; last=$word; done';
    box.write(
      program,
      `#!/bin/sh\ncd "${box.cwd}"\n${metering}\ncat > prompt\ncat stdout\ncat stderr >&2\nexit ${status}\n`,
    );
    chmodSync(box.path(program), 0o755);
    const env = { ...box.env, PATH: `${box.path("bin")}:${box.env.PATH}` };

    const profile = projectProfiles(box.cwd, env).choose(name);
    const attempt = await askHarness(profile, { system: "Be brief.", prompt: "Greet me." }, { env });
    expect([attempt.outcome, box.read("prompt")]).toEqual([asked, "Be brief.\n\nGreet me."]);
    if (key === "answered")
      expect(attempt).toMatchObject({ text: "Hello", usage: { input_tokens: 10, output_tokens: 2 } });

    const task = { harness: name, prompt: "Do it.", cwd: box.cwd, env, args: [], tools: null, writable: box.home };
    const { outcome } = await launchHarness({ ...task, timeoutMs: 60_000 });
    expect([outcome, box.read("prompt")]).toEqual([worked, "Do it."]);
  });
});
