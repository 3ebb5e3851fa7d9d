import type { SettingPath, Setup } from "../../harnesses/interface/setup.ts";
import type { SettingsFile } from "./settings-file.ts";
import { settingAt } from "./settings-formats.ts";
import { commandLine, programBefore } from "./vouch-command.ts";

/** The variables that choose the ledger and the caller, or let the caller in. */
export const CHOOSING_VARIABLES = ["VOUCH_URL", "VOUCH_TOKEN", "VOUCH_ACTOR", "VOUCH_SESSION", "PGPASSWORD"];

/**
 * A harness that takes a list of names hides nearly everything else. So it is also asked for what completes a
 * database's address, and for where the user's certificates and settings are.
 */
const LISTED_VARIABLES = [
  ...CHOOSING_VARIABLES,
  ...["PGHOST", "PGPORT", "PGDATABASE", "PGUSER", "PGPASSFILE", "PGOPTIONS", "PGSSLMODE"],
  ...["NODE_EXTRA_CA_CERTS", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"],
];

const SCHEMA = ["$schema"];

export type ServerForm = Pick<
  Setup,
  "serversKey" | "serversSchema" | "serverFields" | "hasCommandList" | "serverVariables" | "serverApproval"
>;

/** A server that names no harness learns it from its client. */
export const serverTail = (harness?: string) => (harness ? ["mcp", "--agent", harness] : ["mcp"]);

/** Vouch's MCP server in one settings file. `add` and `remove` say what they did. */
export class ServerSettings {
  readonly file: SettingsFile;
  readonly #form: ServerForm;
  readonly #path: SettingPath;
  readonly #tail: string[];

  constructor(file: SettingsFile, form: ServerForm, harness?: string) {
    this.file = file;
    this.#form = form;
    this.#path = [form.serversKey, "vouch"];
    this.#tail = serverTail(harness);
  }

  get #words(): unknown[] {
    return ["command", "args"].flatMap((key) => this.file.get([...this.#path, key]) ?? []);
  }

  /** `program` is undefined if the user wrote their own command. `isShared` says that it serves any agent. */
  get entry(): { program: string[] | undefined; isShared: boolean } | undefined {
    if (this.file.get(this.#path) === undefined) return undefined;
    const shared = programBefore(this.#words, serverTail());
    return { program: shared ?? programBefore(this.#words, this.#tail), isShared: shared !== undefined };
  }

  /** The variables that the harness would hide from the server. One that its settings give a value is not hidden. */
  get withheld(): string[] {
    const { serverVariables } = this.#form;
    const server = this.file.get(this.#path);
    if (!serverVariables || server === undefined) return [];
    const isUnset = (name: string) => settingAt(server, ["env", name]) === undefined;
    if ("table" in serverVariables) return CHOOSING_VARIABLES.filter(isUnset);
    const listed = this.file
      .list([...this.#path, serverVariables.list])
      .map((item) => settingAt(item, ["name"]) ?? item);
    return LISTED_VARIABLES.filter((name) => isUnset(name) && !listed.includes(name));
  }

  #commandFields(words: string[]): Record<string, unknown> {
    return this.#form.hasCommandList ? { command: words } : { command: words[0], args: words.slice(1) };
  }

  /** Rewrites the command of an entry that is there. */
  point(words: string[]): void {
    for (const [key, value] of Object.entries(this.#commandFields(words))) this.file.set([...this.#path, key], value);
  }

  add(program: string[]): string[] {
    const { serversSchema, serverFields, serverApproval } = this.#form;
    const { entry } = this;
    if (!entry) {
      if (serversSchema && this.file.get(SCHEMA) === undefined) this.file.addValue(SCHEMA, serversSchema);
      this.file.set(this.#path, {
        ...serverFields,
        ...this.#commandFields([...program, ...this.#tail]),
        ...serverApproval,
      });
      this.#passVariables();
      return [`added the MCP server vouch${serverApproval ? ", whose tools need no approval" : ""}`];
    }
    if (!entry.program) return [];
    const isOutdated = commandLine(entry.program) !== commandLine(program);
    if (isOutdated) this.point([...program, ...(entry.isShared ? serverTail() : this.#tail)]);
    const passed = this.#passVariables();
    return [
      ...(isOutdated ? [`pointed the MCP server vouch at: ${commandLine(program)}`] : []),
      ...(passed.length > 0 ? [`passed these variables to the MCP server vouch: ${passed.join(", ")}`] : []),
    ];
  }

  #passVariables(): string[] {
    const [{ serverVariables: form }, names] = [this.#form, this.withheld];
    if (!form || names.length === 0) return [];
    if ("list" in form)
      this.file.set([...this.#path, form.list], [...this.file.list([...this.#path, form.list]), ...names]);
    else for (const name of names) this.file.set([...this.#path, form.table, name], form.reference(name));
    return names;
  }

  remove(): string[] {
    const { file } = this;
    file.remove(this.#path);
    if (this.#form.serversSchema && file.hasAddedValue(SCHEMA) && file.get(SCHEMA) !== undefined) file.remove(SCHEMA);
    return ["removed the MCP server vouch"];
  }
}
