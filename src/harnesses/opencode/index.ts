// OpenCode. It has no command hooks, so Vouch's plugin passes its events on, and sets the variables of a session.

import type { FullHarness } from "../interface/interface.ts";

export const opencode: FullHarness = {
  variables: {
    markers: ["OPENCODE", "OPENCODE_SESSION_ID", "OPENCODE_THREAD_ID"],
    session: ["OPENCODE_SESSION_ID"],
    thread: "OPENCODE_THREAD_ID",
  },
  program: "opencode",
  sharesProcess: true,
  planFiles: /[\\/]opencode[\\/]plans[\\/][^\\/]+\.md$/,
  mcp: { name: "opencode" },
  loadDialect: () => import("./dialect.ts"),
  loadSetup: () => import("./setup.ts"),
  loadHeadless: () => import("./headless.ts"),
};
