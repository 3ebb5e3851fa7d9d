// Cursor's editor and its CLI. All of this folder follows Cursor's documentation, and is untested with either.

import type { FullHarness } from "../interface/interface.ts";

export const cursor: FullHarness = {
  variables: { markers: ["CURSOR_AGENT"], projectFolder: "CURSOR_PROJECT_DIR" },
  program: "cursor-agent",
  otherPrograms: ["cursor"],
  sharesProcess: true,
  borrows: { from: "claude", isSender: (payload) => payload.cursor_version !== undefined },
  ignoresPromptAnswer: true,
  planFiles: /[\\/]\.cursor[\\/]plans[\\/][^\\/]+\.md$/,
  mcp: { name: "cursor", withholdsVariables: true },
  models: { lacksEffort: true },
  loadDialect: () => import("./dialect.ts"),
  loadSetup: () => import("./setup.ts"),
  loadHeadless: () => import("./headless.ts"),
};
