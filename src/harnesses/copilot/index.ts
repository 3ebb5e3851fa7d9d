// The GitHub Copilot CLI.

import type { FullHarness } from "../interface/interface.ts";

export const copilot: FullHarness = {
  variables: {
    markers: ["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
    session: ["COPILOT_AGENT_SESSION_ID"],
    hidesSubagents: true,
    projectFolder: "COPILOT_PROJECT_DIR",
  },
  program: "copilot",
  sharesProcess: true,
  borrows: {
    from: "claude",
    // Only its hooks get that variable, and Claude Code's events have no timestamp.
    isSender: (payload, env) => Boolean(env.COPILOT_PROJECT_DIR) && payload.timestamp !== undefined,
  },
  namesParentOnly: true,
  planFiles: /[\\/]\.copilot[\\/]session-state[\\/][^\\/]+[\\/]plan\.md$/,
  notificationTag: /<system_notification>/,
  mcp: { name: "copilot" },
  loadDialect: () => import("./dialect.ts"),
  loadSetup: () => import("./setup.ts"),
  loadHeadless: () => import("./headless.ts"),
};
