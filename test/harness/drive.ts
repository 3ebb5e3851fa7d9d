import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { PROJECT_ROOT } from "../support/sandbox.ts";
import { scriptedModel } from "./model.ts";

const MODULES = join(PROJECT_ROOT, "test/harness/programs/node_modules");
const KEY = "not-a-key";

/** How each program runs headless against the model at `url`, with its user's trust already given. */
const LAUNCHES = {
  claude: (_, url) => ({
    argv: [
      join(MODULES, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
      ...["-p", "--output-format", "json", "--permission-mode", "acceptEdits", "--allowedTools", "Bash", "mcp__vouch"],
    ],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  codex(home, url) {
    home.write(
      ".codex/config.toml",
      `model_provider = "scripted"
check_for_update_on_startup = false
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
      argv: [
        ...[process.execPath, join(MODULES, "@openai/codex/bin/codex.js"), "exec", "--json"],
        ...["--trust", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"],
      ],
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
      argv: [process.execPath, join(MODULES, "@google/gemini-cli/bundle/gemini.js"), "--approval-mode", "yolo"],
      env: {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: KEY,
        GEMINI_MODEL: "gemini-2.5-pro",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
      },
    };
  },
};

/** Runs one session of the real program. It must use up the script, and ask for no more. */
export async function drive(harness, box, prompt, steps) {
  const model = await scriptedModel(harness, steps, box);
  const home = box.at(box.home);
  const { argv, env } = LAUNCHES[harness](home, model.url);
  // Codex lets commands write to the temporary folder, which must therefore not hold the project.
  const temporary = home.path("tmp");
  mkdirSync(temporary, { recursive: true });
  // Codex runs commands in a login shell, which starts over with the system's PATH.
  home.write(".profile", `export PATH="${box.env.PATH}"\n`);
  const { child, ended } = box
    .with({ ...env, SHELL: "/bin/bash", TMPDIR: temporary, CLAUDE_CODE_TMPDIR: temporary })
    .spawn(argv, { timeout: 150_000 });
  child.stdin.end(prompt);
  const { status, stdout, stderr } = await ended;
  model.close();

  const unscripted = model.turns.filter(({ step }) => !step).map(({ seen }) => seen.slice(-600));
  expect({ status, left: model.left, unscripted }, stdout + stderr).toEqual({ status: 0, left: [], unscripted: [] });
  return {
    /** All that the model had been told when it took this step. */
    seenAt: (step) => model.turns.find((turn) => turn.step === step).seen,
  };
}
