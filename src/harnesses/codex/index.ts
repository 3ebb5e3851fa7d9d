// The Codex CLI.

import type { FullHarness } from "../interface/interface.ts";

export const codex: FullHarness = {
  variables: {
    markers: ["CODEX_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SANDBOX"],
    session: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    thread: "CODEX_THREAD_ID",
  },
  program: "codex",
  sharesProcess: true,
  editPrograms: /apply_?patch/,
  offlineSandbox: {
    variables: { CODEX_SANDBOX_NETWORK_DISABLED: "1" },
    hint: "For Codex's shell, a person can set network_access = true under [sandbox_workspace_write].",
  },
  mcp: {
    name: "codex",
    withholdsVariables: true,
    readMeta(text) {
      const [session, thread] = [text("sessionId"), text("threadId")];
      return {
        isOwn: thread !== undefined,
        call: text("callId"),
        session: session ?? thread,
        subagent: session !== undefined && thread !== session ? thread : undefined,
      };
    },
  },
  loadDialect: () => import("./dialect.ts"),
  loadSetup: () => import("./setup.ts"),
  loadHeadless: () => import("./headless.ts"),
};
