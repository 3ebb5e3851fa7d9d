import type { Setup } from "../interface/setup.ts";

export const setup: Setup = {
  hooksFile: ".cursor/hooks.json",
  hooks: { timeout: 60, isFlat: true, version: 1, windowsShell: "powershell" },
  serversFile: ".cursor/mcp.json",
  serversKey: "mcpServers",
  serverFields: { type: "stdio" },
  serverVariables: { table: "env", reference: (name) => `\${env:${name}}` },
  runsFrom: [".cursor/"],
  isUntested: true,
  trust: ["Open the top of the project in Cursor, trust it, and enable the vouch server in its MCP settings."],
};
