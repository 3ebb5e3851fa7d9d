// The Gemini CLI.

import type { FullHarness } from "../interface/interface.ts";

export const gemini: FullHarness = {
  variables: { markers: ["GEMINI_CLI", "GEMINI_SESSION_ID"], projectFolder: "GEMINI_PROJECT_DIR" },
  program: "gemini",
  planFiles: /[\\/]\.gemini[\\/]tmp[\\/].+[\\/]plans[\\/][^\\/]+\.md$/,
  preambleTags: /hook_context/,
  mcp: { name: "gemini", withholdsVariables: true, addedArguments: ["wait_for_previous"] },
  models: { lacksEffort: true },
  loadDialect: () => import("./dialect.ts"),
  loadSetup: () => import("./setup.ts"),
  loadHeadless: () => import("./headless.ts"),
};
