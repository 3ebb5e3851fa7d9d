import { join } from "node:path";
import type { Environment } from "../../system/environment/environment.ts";
import type { Setup } from "../interface/setup.ts";

export const userFile = (env: Environment, home: string): string =>
  join(env.CODEX_HOME || join(home, ".codex"), "config.toml");

export const setup: Setup = {
  hooksFile: ".codex/hooks.json",
  hooks: { timeout: 60, timeoutOn: { SessionEnd: 3 }, windowsShell: "powershell" },
  serversFile: ".codex/config.toml",
  serversKey: "mcp_servers",
  serverVariables: { list: "env_vars" },
  serverApproval: { default_tools_approval_mode: "approve" },
  // Codex's sandbox makes `.git` read-only, and in a linked worktree takes only absolute paths as exceptions.
  writableRoots: {
    path: ["sandbox_workspace_write", "writable_roots"],
    userFile,
  },
  runsFrom: [".codex/"],
  trust: [
    "Trust this project when Codex asks.",
    "Approve each Vouch hook under /hooks in Codex. Until then it skips them without a word.",
  ],
};
