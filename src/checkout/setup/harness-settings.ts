import { dirname } from "node:path";
import { HARNESSES, type HookedHarness } from "../../harnesses/index.ts";
import type { HookDialect } from "../../harnesses/interface/dialect.ts";
import type { SettingPath, Setup } from "../../harnesses/interface/setup.ts";
import { splitCommandLine } from "../project/recognise.ts";
import type { Checkout } from "../repository/repository.ts";
import { SettingsFile } from "./settings-file.ts";
import { settingAt } from "./settings-formats.ts";
import { programBefore } from "./vouch-command.ts";

export const hookTail = (harness: HookedHarness) => ["hook", harness];
export const serverTail = (harness: HookedHarness) => ["mcp", "--agent", harness];

export const ledgerFolder = ({ ledgerFile, repository }: Checkout): string => repository?.folder ?? dirname(ledgerFile);

/** A hook or server in the settings that calls Vouch. `program` is undefined if the user wrote their own command. */
export interface SettingsEntry {
  path: SettingPath;
  program: string[] | undefined;
}

/** A harness's settings in one checkout. */
export class HarnessSettings {
  readonly harness: HookedHarness;
  readonly setup: Setup;
  readonly hooks: SettingsFile;
  readonly servers: SettingsFile;
  readonly serverPath: SettingPath;
  readonly #dialect: HookDialect;

  static async load(checkout: Checkout, harness: HookedHarness): Promise<HarnessSettings> {
    const { loadSetup, loadDialect } = HARNESSES[harness];
    return new HarnessSettings(checkout, harness, (await loadSetup()).setup, (await loadDialect()).dialect);
  }

  private constructor(checkout: Checkout, harness: HookedHarness, setup: Setup, dialect: HookDialect) {
    const { hooksFile, serversFile, serversKey } = setup;
    this.harness = harness;
    this.setup = setup;
    this.#dialect = dialect;
    this.hooks = new SettingsFile(checkout, hooksFile);
    this.servers = serversFile === hooksFile ? this.hooks : new SettingsFile(checkout, serversFile);
    this.serverPath = [serversKey, "vouch"];
  }

  /** The harness's names for the events that Vouch needs a hook on. */
  get events(): string[] {
    return Object.keys(this.#dialect.events);
  }

  /** Whether a hook runs before each tool call, and so can deny it. */
  get guardsToolCalls(): boolean {
    return this.events.some((event) => this.#dialect.events[event] === "before" && this.hooksOn(event).length > 0);
  }

  hooksOn(event: string): SettingsEntry[] {
    const tail = hookTail(this.harness);
    return this.hooks.list(["hooks", event]).flatMap((group, groupIndex) =>
      [settingAt(group, ["hooks"]) ?? []].flat().flatMap((hook, index) => {
        const command = String(settingAt(hook, ["command"]));
        if (!new RegExp(`vouch.* ${tail.join(" ")}\\b`).test(command)) return [];
        return {
          path: ["hooks", event, groupIndex, "hooks", index],
          program: programBefore(splitCommandLine(command), tail),
        };
      }),
    );
  }

  server(): SettingsEntry | undefined {
    const server = this.servers.get(this.serverPath);
    if (server === undefined) return undefined;
    const words = [settingAt(server, ["command"]), settingAt(server, ["args"]) ?? []].flat();
    return { path: this.serverPath, program: programBefore(words, serverTail(this.harness)) };
  }
}
