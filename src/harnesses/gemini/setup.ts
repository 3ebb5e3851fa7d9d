import type { Setup } from "../interface/setup.ts";

export const setup: Setup = {
  hooksFile: ".gemini/settings.json",
  hooks: { timeout: 60_000, windowsShell: "powershell", off: { path: ["hooksConfig", "enabled"], value: false } },
  serversFile: ".gemini/settings.json",
  serversKey: "mcpServers",
  // Gemini hides what looks like a secret, and in a GitHub workflow nearly everything.
  serverVariables: { table: "env", reference: (name) => `$${name}` },
  runsFrom: [".gemini/"],
  trust: [
    "Start Gemini at the top of the project, and trust the folder. With --skip-trust it loads neither hooks nor servers.",
  ],
};
