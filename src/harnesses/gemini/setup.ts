import type { Setup } from "../interface/setup.ts";

export const setup: Setup = {
  hooksFile: ".gemini/settings.json",
  timeout: 60_000,
  hooksOff: { path: ["hooksConfig", "enabled"], value: false },
  serversFile: ".gemini/settings.json",
  serversKey: "mcpServers",
  trust: [
    "Start Gemini at the top of the project, and trust the folder. With --skip-trust it loads neither hooks nor servers.",
  ],
};
