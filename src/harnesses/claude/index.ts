// Claude Code.

import type { FullHarness } from "../interface/interface.ts";

export const claude: FullHarness = {
  variables: {
    markers: ["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
    session: ["CLAUDE_CODE_SESSION_ID"],
    projectFolder: "CLAUDE_PROJECT_DIR",
  },
  program: "claude",
  planFiles: /[\\/]\.claude[\\/]plans[\\/][^\\/]+\.md$/,
  preambleTags: /system-reminder|ide_\w+/,
  notificationTag: /<task-notification>/,
  mcp: {
    name: "claude",
    readMeta(text) {
      const call = text("claudecode/toolUseId");
      return { isOwn: call !== undefined, call };
    },
  },
  models: {
    aliases: ["haiku", "sonnet", "opus"],
    profiles: ["sonnet", "opus"],
    reviewProfile: "sonnet",
    otherName: "claude-code",
    reportsCost: true,
  },
  loadDialect: () => import("./dialect.ts"),
  loadSetup: () => import("./setup.ts"),
  loadHeadless: () => import("./headless.ts"),
};
