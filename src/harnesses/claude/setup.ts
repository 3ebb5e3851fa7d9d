import type { Setup } from "../interface/setup.ts";

export const setup: Setup = {
  hooksFile: ".claude/settings.json",
  hooks: { timeout: 60, windowsShell: "bash", off: { path: ["disableAllHooks"], value: true } },
  serversFile: ".mcp.json",
  serversKey: "mcpServers",
  runsFrom: [".claude/", ".mcp.json"],
  trust: [
    "Start Claude Code at the top of the project, and accept its questions about this folder and the vouch server.",
  ],
};
