import { chmodSync, symlinkSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { openRelay } from "../../src/app/mcp-relay.ts";
import { findCheckout } from "../../src/checkout/repository/repository.ts";
import { ledgerMark, saveMcpCaller } from "../../src/checkout/sessions/mcp-callers.ts";
import { listedHooks } from "../../src/checkout/setup/hook-settings.ts";
import { SettingsFile } from "../../src/checkout/setup/settings-file.ts";
import { HARNESSES } from "../../src/harnesses/index.ts";
import { agent } from "../support/agents.ts";
import { PROJECT, sandbox } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";

const changes = (box) =>
  box.sh("git status --porcelain --untracked-files=all; find . -type d -empty ! -path './.git/*'");
const problems = async (box) => (await box.json("doctor")).findings.filter(({ state }) => state === "problem");

describe("setup with no name", { tags: "slow" }, () => {
  function having(...programs) {
    const box = sandbox();
    symlinkSync(which.sync("git"), box.path("../bin/git"));
    for (const program of programs) {
      box.write(`../bin/${program}`, "");
      chmodSync(box.path(`../bin/${program}`), 0o755);
    }
    return { box, bare: box.with({ PATH: box.path("../bin") }) };
  }

  test("sets up each that is installed and says which, and --remove takes all out", async () => {
    const { box, bare } = having("claude", "copilot", "opencode", "cursor", "qwen");
    const { stdout, stderr } = await bare.run("setup");
    expect(stdout).toMatch(/^Found: claude, copilot, opencode, cursor, other\n/);
    expect(stdout + stderr).toMatch(/cursor .* untested/);
    expect([box.has(".codex"), box.has("AGENTS.md"), await problems(box)]).toEqual([false, true, []]);
    expect(await bare.vouch("setup")).toContain("Nothing was changed");
    expect((await box.json("setup", "--remove")).harnesses).toEqual([
      "claude",
      "copilot",
      "opencode",
      "cursor",
      "other",
    ]);
    expect(changes(box)).toBe("");
  });

  test("says what to do where there is none", async () => {
    const { error } = await having().bare.json("setup");
    expect(error).toMatchObject({ code: "program_not_found", hint: expect.stringContaining("vouch setup other") });
  });

  test("changes nothing if one harness's file cannot be used", async () => {
    const { box, bare } = having("claude", "opencode");
    box.write(".opencode/plugins/vouch.js", "export const mine = 1;\n");
    expect([(await bare.json("setup")).error.code, box.has(".claude")]).toEqual(["invalid_config", false]);
  });
});

describe("for an agent without hooks", () => {
  test.each(["", "# Mine\n", "\ufeff# Mine\r\n\r\nNo end of line", "Mixed\nends\r\n\n\n"])(
    "AGENTS.md keeps %j",
    async (own) => {
      const box = sandbox({ ...PROJECT, "AGENTS.md": own });
      await box.vouch("setup", "other");
      const [start, added] = [box.read("AGENTS.md").slice(0, own.length), box.read("AGENTS.md").slice(own.length)];
      expect([start, added.includes("\r\n"), added]).toEqual([
        own,
        own.includes("Mine\r"),
        expect.stringContaining("vouch run"),
      ]);
      expect(JSON.parse(box.read(".mcp.json")).mcpServers.vouch).toEqual({ command: "vouch", args: ["mcp"] });
      await box.vouch("setup", "other", "--remove");
      expect(changes(box)).toBe("");
    },
  );

  test("the block is updated where it stands, and one whose markers do not pair up is refused", async () => {
    const box = sandbox({
      ...PROJECT,
      "AGENTS.md": "Above\n\n<!-- vouch:begin -->\nOld\n<!-- vouch:end -->\n\nBelow\n",
    });
    await box.vouch("setup", "other");
    expect(box.read("AGENTS.md")).toMatch(/^Above\n\n<!-- vouch:begin -->\n## Tasks.*<!-- vouch:end -->\n\nBelow\n$/s);
    await box.vouch("setup", "other", "--remove");
    expect(box.read("AGENTS.md")).toBe("Above\n\nBelow\n");
    box.write("AGENTS.md", "<!-- vouch:begin -->\nMine\n");
    expect((await box.json("setup", "other")).error.message).toContain("do not pair up");
  });

  test("its shell and its MCP calls are one holder, also beside Claude Code", async () => {
    const box = sandbox();
    const args = () => JSON.parse(box.read(".mcp.json")).mcpServers.vouch.args;
    for (const name of ["claude", "other", "claude"]) await box.vouch("setup", name);
    expect(args()).toEqual(["mcp"]);
    await box.vouch("add", "Fix it");
    await box.vouch("next", "--agent", "agent");
    const relay = await openRelay(box);
    onTestFinished(relay.close);
    expect((await relay.call("task_status", {}, {})).task).toBe("T-1");
    expect((await box.json("setup", "other", "--remove")).notices).toEqual([]);
    expect(args()).toEqual(["mcp", "--agent", "claude"]);
  });

  test("can be named by its program, and doctor examines it", async () => {
    const box = sandbox();
    const states = async () =>
      (await box.json("doctor")).findings.filter(({ area }) => area === "other").map(({ state }) => state);
    expect((await box.json("setup", "aider")).harnesses).toEqual(["other"]);
    expect(await states()).toEqual(["ok", "ok"]);
    box.write(".mcp.json", "{}");
    expect(await states()).toEqual(["ok", "problem"]);
    expect((await box.json("setup", "goose")).error.hint).toContain("other");
  });
});

describe("a server for Codex that is not passed VOUCH_URL", { tags: "slow" }, () => {
  async function earlier() {
    const box = sandbox();
    await box.vouch("setup", "codex");
    box.write(
      ".codex/config.toml",
      box.read(".codex/config.toml").replace(/^env_vars = \[[^\]]*\]/m, 'env_vars = ["MINE"]'),
    );
    async function call(metadata = {}) {
      const relay = await openRelay({ cwd: box.cwd, env: box.env, agent: "codex" });
      return relay.call("ready_tasks", {}, metadata).finally(relay.close);
    }
    return { box, call };
  }

  test("is a problem for doctor and a notice in each reply, until setup mends it", async () => {
    const { box, call } = await earlier();
    expect(await problems(box)).toMatchObject([
      { message: expect.stringContaining("VOUCH_URL"), next: "vouch setup codex" },
    ]);
    expect((await call()).notices).toMatchObject([{ code: "WITHHELD_VARIABLES" }]);
    await box.vouch("setup", "codex");
    expect(box.read(".codex/config.toml")).toMatch(
      /"MINE".*"VOUCH_URL".*"VOUCH_TOKEN".*"VOUCH_ACTOR".*"VOUCH_SESSION"/s,
    );
    expect([await problems(box), (await call()).notices]).toEqual([[], []]);
  });

  test("takes a call whose hook saw the address that the clone has saved, and none that saw another", async () => {
    const home = sandbox();
    home.sh("vouch init");
    const [{ url }, { token }] = [await serveFrom(home), home.built.json("token", "create", "builder")];
    const { box, call } = await earlier();
    box.sh(`vouch connect ${url} --token ${token} --switch`);
    const seen = { harness: "codex", session: "one", subagent: null, worktree: box.cwd };
    saveMcpCaller(findCheckout(box.cwd), "same", { ...seen, ledger: ledgerMark({ VOUCH_URL: url }) });
    saveMcpCaller(findCheckout(box.cwd), "other", { ...seen, ledger: ledgerMark({ VOUCH_URL: `${url}/other` }) });
    expect((await call({ call: "same" })).total).toBe(0);
    await expect(call({ call: "other" })).rejects.toMatchObject({ code: "invalid_config" });
  });

  test("refuses a call in a clone that has used it, and takes one whose hook saw none", async () => {
    const { box, call } = await earlier();
    box.write(".git/vouch/connection.json", '{"ledger":"elsewhere"}');
    await expect(call()).rejects.toMatchObject({ code: "invalid_config" });
    box.sh("rm .git/vouch/connection.json");
    await agent(box, "codex").hook("PreToolUse", { tool_name: "mcp__vouch__ready_tasks", tool_use_id: "a" });
    expect((await call({ call: "a" })).notices).toEqual([]);
  });
});

describe("on Windows", () => {
  const PROGRAM = ["C:\\Program Files\\nodejs\\node.exe", "C:\\Users\\O'Neil $x\\vouch.cjs"];
  const CALLED = "& 'C:/Program Files/nodejs/node.exe' 'C:/Users/O''Neil $x/vouch.cjs' hook";

  async function hooksOf(harness, files = {}) {
    const { hooksFile, hooks } = (await HARNESSES[harness].loadSetup()).setup;
    const file = new SettingsFile(findCheckout(sandbox({ ...PROJECT, ...files }).cwd), hooksFile);
    return listedHooks(file, harness, ["Stop"], hooks, "win32");
  }

  test.each([
    ["claude", `"C:/Program Files/nodejs/node.exe" 'C:/Users/O'"'"'Neil $x/vouch.cjs' hook claude`],
    ["codex", `${CALLED} codex`],
    ["gemini", `${CALLED} gemini`],
    ["copilot", `${CALLED} copilot; exit 0`],
    ["cursor", `${CALLED} cursor`],
  ])("the hook of %s is written for the shell that runs it, and is known again", async (harness, command) => {
    const hooks = await hooksOf(harness);
    hooks.add(PROGRAM);
    expect(hooks.on("Stop")).toMatchObject([{ command, isCurrent: true }]);
    expect([hooks.add(PROGRAM), hooks.remove(), hooks.on("Stop")]).toEqual([[], ["removed hooks on Stop"], []]);
  });

  test("a hook that an earlier release wrote without the call operator is out of date", async () => {
    const command = '"C:/Program Files/nodejs/node.exe" C:/vouch.cjs hook gemini';
    const hooks = await hooksOf("gemini", {
      ".gemini/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }),
    });
    expect(hooks.on("Stop")).toMatchObject([{ isCurrent: false }]);
    hooks.add(PROGRAM);
    expect(hooks.on("Stop")).toMatchObject([{ command: `${CALLED} gemini` }]);
  });
});
