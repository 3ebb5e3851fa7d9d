import { dirname, join } from "node:path";
import { HOOK_EVENTS, type HookedHarness } from "../../harnesses/index.ts";
import { readText } from "../files.ts";
import type { Environment } from "../git.ts";
import type { Checkout } from "../locate.ts";
import { wordsOf } from "../project/recognise.ts";
import { homeOf } from "../user-folder.ts";
import { SettingsFile } from "./settings-file.ts";
import { formatOf, type Path, valueAt } from "./settings-formats.ts";
import { programBefore } from "./vouch-command.ts";

/** Where a harness keeps a project's hooks and MCP servers, and what Vouch needs there. */
interface Wiring {
  hooksFile: string;
  events: string[];
  /** In the harness's own unit. A large repository's first snapshot takes a while. */
  timeout: number;
  /** Where the harness warns of a longer one. */
  timeoutOn?: Record<string, number>;
  serversFile: string;
  serversKey: string;
  serverExtras?: Record<string, unknown>;
  /** The steps that only the user can take. */
  trust: string[];
}

export const WIRING: Record<HookedHarness, Wiring> = {
  claude: {
    hooksFile: ".claude/settings.json",
    events: Object.keys(HOOK_EVENTS.claude),
    timeout: 60,
    serversFile: ".mcp.json",
    serversKey: "mcpServers",
    trust: [
      "Start Claude Code at the top of the project, and accept its questions about this folder and the vouch server.",
    ],
  },
  codex: {
    hooksFile: ".codex/hooks.json",
    events: Object.keys(HOOK_EVENTS.codex),
    timeout: 60,
    timeoutOn: { SessionEnd: 3 },
    serversFile: ".codex/config.toml",
    serversKey: "mcp_servers",
    serverExtras: { default_tools_approval_mode: "approve" },
    trust: [
      "Trust this project when Codex asks.",
      "Approve each Vouch hook under /hooks in Codex. Until then it skips them without a word.",
    ],
  },
  gemini: {
    hooksFile: ".gemini/settings.json",
    events: Object.keys(HOOK_EVENTS.gemini),
    timeout: 60_000,
    serversFile: ".gemini/settings.json",
    serversKey: "mcpServers",
    trust: [
      "Start Gemini at the top of the project, and trust the folder. With --skip-trust it loads neither hooks nor servers.",
    ],
  },
};

export const hookTail = (harness: HookedHarness) => ["hook", harness];
export const serverTail = (harness: HookedHarness) => ["mcp", "--agent", harness];

/** Codex's sandbox makes `.git` read-only, and takes only absolute paths as exceptions in a linked worktree. */
export const WRITABLE_ROOTS: Path = ["sandbox_workspace_write", "writable_roots"];
export const ledgerFolder = ({ ledgerFile, repository }: Checkout): string => repository?.folder ?? dirname(ledgerFile);

export function usersWritableRoots(env: Environment): string[] {
  const file = join(env.CODEX_HOME || join(homeOf(env), ".codex"), "config.toml");
  try {
    return [valueAt(formatOf(file).parse(readText(file)), WRITABLE_ROOTS) ?? []].flat().map(String);
  } catch {
    return [];
  }
}

/** An entry that calls Vouch. `program` is undefined where the user wrote it their own way. */
export interface Entry {
  path: Path;
  program: string[] | undefined;
}

/** A harness's settings in one checkout. */
export class HarnessSettings {
  readonly harness: HookedHarness;
  readonly hooks: SettingsFile;
  readonly servers: SettingsFile;
  readonly serverPath: Path;

  constructor(checkout: Checkout, harness: HookedHarness) {
    const { hooksFile, serversFile, serversKey } = WIRING[harness];
    this.harness = harness;
    this.hooks = new SettingsFile(checkout, hooksFile);
    this.servers = serversFile === hooksFile ? this.hooks : new SettingsFile(checkout, serversFile);
    this.serverPath = [serversKey, "vouch"];
  }

  hooksOn(event: string): Entry[] {
    const tail = hookTail(this.harness);
    return this.hooks.list(["hooks", event]).flatMap((group, groupIndex) =>
      [valueAt(group, ["hooks"]) ?? []].flat().flatMap((hook, index) => {
        const command = String(valueAt(hook, ["command"]));
        if (!new RegExp(`vouch.* ${tail.join(" ")}\\b`).test(command)) return [];
        return { path: ["hooks", event, groupIndex, "hooks", index], program: programBefore(wordsOf(command), tail) };
      }),
    );
  }

  server(): Entry | undefined {
    const server = this.servers.get(this.serverPath);
    if (server === undefined) return undefined;
    const words = [valueAt(server, ["command"]), valueAt(server, ["args"]) ?? []].flat();
    return { path: this.serverPath, program: programBefore(words, serverTail(this.harness)) };
  }
}
