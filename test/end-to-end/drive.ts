import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { PROJECT_ROOT } from "../support/sandbox.ts";
import { scriptedModel } from "./model.ts";

const MODULES = join(PROJECT_ROOT, "test/end-to-end/programs/node_modules");
const KEY = "not-a-key";

/** How to start each program against the model at `url`, what makes it headless, and what gives its user's trust. */
const LAUNCHES = {
  claude: (_, url) => ({
    program: [join(MODULES, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`)],
    headless: [
      "-p",
      "--output-format",
      "json",
      "--permission-mode",
      "acceptEdits",
      "--allowedTools",
      "Bash",
      "mcp__vouch",
    ],
    trust: [],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  codex(home, url) {
    home.write(
      ".codex/config.toml",
      `model_provider = "scripted"
check_for_update_on_startup = false
# On a busy machine it would otherwise begin before the MCP server has.
mcp_optional_startup_grace_ms = 30000
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false }
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
    );
    return {
      program: [process.execPath, join(MODULES, "@openai/codex/bin/codex.js")],
      headless: ["exec", "--json", "--sandbox", "workspace-write"],
      trust: ["--trust", "--dangerously-bypass-hook-trust"],
      env: { SCRIPTED_KEY: KEY },
    };
  },
  gemini(home, url) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    };
    home.write(".gemini/settings.json", JSON.stringify(settings));
    return {
      program: [process.execPath, join(MODULES, "@google/gemini-cli/bundle/gemini.js")],
      headless: ["--approval-mode", "yolo"],
      trust: [],
      env: {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: KEY,
        GEMINI_MODEL: "gemini-2.5-pro",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
      },
    };
  },
  copilot: (_, url) => ({
    program: [join(MODULES, `@github/copilot-${process.platform}-${process.arch}/copilot`)],
    headless: ["--allow-all-tools", "--output-format", "json"],
    trust: ["--trust-folder"],
    // Offline, it needs no login, and neither updates itself nor sends telemetry.
    env: { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: "scripted" },
  }),
  opencode(home, url) {
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: KEY },
      models: { model: { limit: { context: 200_000, output: 8000 }, variants: { high: { reasoningEffort: "high" } } } },
    };
    const settings = { model: "scripted/model", provider: { scripted }, enabled_providers: ["scripted"] };
    home.write(".config/opencode/opencode.json", JSON.stringify({ ...settings, autoupdate: false, share: "disabled" }));
    return {
      program: [join(MODULES, `opencode-${process.platform}-${process.arch}/bin/opencode`)],
      headless: ["run", "--format", "json"],
      trust: [],
      // It tries to install the types of its plugin interface, which Vouch's plugin does not need.
      env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1", npm_config_offline: "true" },
    };
  },
};

/** Puts the real program on the box's PATH, with a model that follows the script. */
export async function installed(harness, box, steps) {
  const model = await scriptedModel(harness, steps, box);
  const home = box.at(box.home);
  const { program, env, ...flags } = LAUNCHES[harness](home, model.url);
  writeFileSync(home.path(`bin/${harness}`), `#!/bin/sh\nexec "${program.join('" "')}" "$@"\n`, { mode: 0o755 });
  // Codex lets commands write to the temporary folder, which must therefore not hold the project.
  const temporary = home.path("tmp");
  mkdirSync(temporary, { recursive: true });
  // Codex runs commands in a login shell, which starts over with the system's PATH.
  home.write(".profile", `export PATH="${box.env.PATH}"\n`);
  return {
    ...flags,
    model,
    place: box.with({ ...env, SHELL: "/bin/bash", TMPDIR: temporary, CLAUDE_CODE_TMPDIR: temporary }),
    /** All that the model had been told when it took this step. */
    seenAt: (step) => model.turns.find((turn) => turn.step === step).seen,
    /** The script must be used up, and no more asked for. */
    finish(printed) {
      model.close();
      const unscripted = model.turns.filter(({ step }) => !step).map(({ seen }) => seen.slice(-600));
      expect({ left: model.left, unscripted }, printed).toEqual({ left: [], unscripted: [] });
    },
  };
}

/** Runs one session of the real program. */
export async function drive(harness, box, prompt, steps) {
  const { place, headless, trust, model, seenAt, finish } = await installed(harness, box, steps);
  const { child, ended } = place.spawn([harness, ...headless, ...trust]);
  child.stdin.end(prompt);
  const { status, stdout, stderr } = await ended;
  finish(stdout + stderr);
  expect(status, stdout + stderr).toBe(0);
  return { seenAt, turns: model.turns };
}
