import type { Setup } from "../interface/setup.ts";

export const setup: Setup = {
  hooksFile: ".claude/settings.json",
  timeout: 60,
  hooksOff: { path: ["disableAllHooks"], value: true },
  serversFile: ".mcp.json",
  serversKey: "mcpServers",
  trust: [
    "Start Claude Code at the top of the project, and accept its questions about this folder and the vouch server.",
  ],
};
