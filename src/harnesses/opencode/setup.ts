import type { Setup } from "../interface/setup.ts";

export const setup: Setup = {
  hooksFile: ".opencode/plugins/vouch.js",
  hooks: { script: "src/harnesses/opencode/plugin/vouch.js" },
  serversFile: ".opencode/opencode.json",
  serversKey: "mcp",
  serversSchema: "https://opencode.ai/config.json",
  serverFields: { type: "local" },
  hasCommandList: true,
  runsFrom: [".opencode/", "opencode.json", "opencode.jsonc"],
  trust: ["Start OpenCode again, since it loads plugins only at its start."],
};
