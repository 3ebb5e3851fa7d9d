import * as z from "zod/mini";
import { parseSettings } from "../../core/input/toml.ts";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { textOrEmpty } from "../../system/files/files.ts";
import { failure, finished, type HarnessOutput, type Headless, jsonLinesOf, sum } from "../interface/headless.ts";
import { userFile } from "./setup.ts";

const lastEvent = ({ stdout }: HarnessOutput, wanted: string) =>
  jsonLinesOf(stdout).findLast(({ type, item }) => type === wanted || item?.type === wanted);

function userSettings(env: Environment) {
  const file = userFile(env, homeOf(env));
  const schema = z.object({
    mcp_servers: z.optional(z.record(z.string(), z.unknown())),
    sandbox_workspace_write: z.optional(z.object({ network_access: z.optional(z.boolean()) })),
  });
  return parseSettings(file, textOrEmpty(file), schema, "Mend Codex's settings.");
}

/**
 * Within Vouch's sandbox, Codex is left only the network to guard. For that it needs just a filter of system calls on
 * Linux, but on macOS a second sandbox, which the system refuses.
 */
function networkGuard(env: Environment): string[] {
  if (process.platform !== "linux") return ["--sandbox", "danger-full-access"];
  const isOpen = userSettings(env).sandbox_workspace_write?.network_access ?? false;
  return [
    "default_permissions=vouch",
    'permissions.vouch.filesystem={":root"="write"}',
    `permissions.vouch.network.enabled=${isOpen}`,
  ].flatMap((setting) => ["-c", setting]);
}

/** Codex has no switch for all MCP servers, and an empty table would only be merged with the user's. */
function withoutServers(env: Environment): string {
  const { mcp_servers = {} } = userSettings(env);
  return `mcp_servers={${Object.keys(mcp_servers).map((name) => `${JSON.stringify(name)}={enabled=false}`)}}`;
}

export const headless: Headless = {
  args: ({ writable, isConfined }, env) => [
    ...["exec", "--json"],
    ...(isConfined ? networkGuard(env) : ["--sandbox", "workspace-write", "--add-dir", writable]),
  ],
  stateFolders: () => [
    {
      program: "codex",
      usual: ".codex",
      variable: "CODEX_HOME",
      working: [
        ...["tmp", ".tmp", "log", "state_", "goals_", "memories_", "queue_", "thread", "sqlite", "shell_snapshots"],
        ...["history", "session_index", "cache", "models_cache", "installation_id", "app-server"],
      ],
      kept: ["auth.json", "sessions/"],
    },
  ],
  consult: (effort, env) => ({
    args: [
      ...["exec", "--json", "--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check"],
      ...[
        "approval_policy=never",
        "features.shell_tool=false",
        "features.multi_agent=false",
        "features.apps=false",
        "features.hooks=false",
        "features.plugins=false",
        "web_search=disabled",
        withoutServers(env),
      ].flatMap((setting) => ["-c", setting]),
      ...(effort ? ["-c", `model_reasoning_effort=${effort}`] : []),
    ],
  }),
  result(printed) {
    if (printed.status || !lastEvent(printed, "turn.completed")) {
      const failed = failure(lastEvent(printed, "turn.failed")?.error?.message, printed);
      // Codex reports an error only as prose, which includes the provider's reason.
      const cut = /reason: content_filter/.test(failed.text)
        ? "refused"
        : /reason: max_output/.test(failed.text)
          ? "truncated"
          : undefined;
      return { ...failed, cut };
    }
    return finished(lastEvent(printed, "agent_message")?.item.text);
  },
  usage(printed) {
    const { input_tokens, output_tokens } = lastEvent(printed, "turn.completed")?.usage ?? {};
    return { model: null, input_tokens: sum(input_tokens), output_tokens: sum(output_tokens), cost_usd: null };
  },
};
