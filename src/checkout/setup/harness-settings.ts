import { dirname } from "node:path";
import { HARNESSES, type HookedHarness } from "../../harnesses/index.ts";
import type { HookDialect } from "../../harnesses/interface/dialect.ts";
import type { Setup } from "../../harnesses/interface/setup.ts";
import type { Checkout } from "../repository/repository.ts";
import { pluginHooks } from "./hook-plugin.ts";
import { type HookSettings, listedHooks } from "./hook-settings.ts";
import { ServerSettings } from "./server-settings.ts";
import { type OpenFile, settingsFilesOf } from "./settings-file.ts";

export const ledgerFolder = ({ ledgerFile, repository }: Checkout): string => repository?.folder ?? dirname(ledgerFile);

/** A harness's settings in one checkout. */
export class HarnessSettings {
  readonly harness: HookedHarness;
  readonly setup: Setup;
  /** The harness's names for the events that Vouch needs a hook on. */
  readonly events: string[];
  readonly hooks: HookSettings;
  readonly server: ServerSettings;
  readonly #dialect: HookDialect;

  static async load(
    checkout: Checkout,
    harness: HookedHarness,
    open = settingsFilesOf(checkout),
  ): Promise<HarnessSettings> {
    const { loadSetup, loadDialect } = HARNESSES[harness];
    return new HarnessSettings(open, harness, (await loadSetup()).setup, (await loadDialect()).dialect);
  }

  private constructor(open: OpenFile, harness: HookedHarness, setup: Setup, dialect: HookDialect) {
    const { hooksFile, hooks, serversFile } = setup;
    this.harness = harness;
    this.setup = setup;
    this.#dialect = dialect;
    this.events = Object.keys(dialect.events);
    this.hooks =
      "script" in hooks
        ? pluginHooks(open(hooksFile), harness, hooks)
        : listedHooks(open(hooksFile), harness, this.events, hooks);
    this.server = new ServerSettings(open(serversFile), setup, harness);
  }

  /** Whether a hook runs before each tool call, and so can deny it. */
  get guardsToolCalls(): boolean {
    return this.events.some((event) => this.#dialect.events[event] === "before" && this.hooks.on(event).length > 0);
  }
}
