import type { Setup } from "../interface/setup.ts";

export const setup: Setup = {
  hooksFile: ".github/hooks/vouch.json",
  hooks: {
    timeout: 60,
    timeoutKey: "timeoutSec",
    isFlat: true,
    version: 1,
    windowsShell: "powershell",
    failsClosed: true,
    off: { path: ["disableAllHooks"], value: true },
  },
  serversFile: ".github/mcp.json",
  serversKey: "mcpServers",
  runsFrom: [".github/hooks/", ".github/copilot/", ".github/extensions/", ".github/mcp.json", ".github/lsp.json"],
  trust: ["Start Copilot in the project, and trust the folder. Until then it loads neither hooks nor servers."],
};
