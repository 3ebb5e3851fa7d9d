/** The keys that lead to a value in a settings file. */
export type SettingPath = readonly (string | number)[];

/** Where a harness keeps a project's hooks and MCP servers, and what Vouch needs there. */
export interface Setup {
  /** This file and `serversFile` are relative to the project's top, and may be the same. */
  hooksFile: string;
  hooks: HookList | HookPlugin;
  serversFile: string;
  serversKey: string;
  /** The `$schema` of `serversFile`, which the harness would otherwise write into it. */
  serversSchema?: string;
  /** Settings that every server needs. */
  serverFields?: Record<string, unknown>;
  /** Is set if a server's `command` is a list of all its words. Otherwise the rest are in `args`. */
  hasCommandList?: true;
  /** How a server's settings ask for variables that the harness would hide from it. */
  serverVariables?: { list: string } | { table: string; reference(name: string): string };
  /** Settings of the server that let its tools run without approval. */
  serverApproval?: Record<string, unknown>;
  /** Is set if the harness's sandbox must be told that commands may write to the ledger's folder. */
  writableRoots?: WritableRoots;
  /** The steps that only the user can take. */
  trust: string[];
  /** Is set if all this follows the harness's documentation, and has not been tried with the program. */
  isUntested?: true;
  /** The project's files and folders in which it finds programs to run. A folder ends with a slash. */
  runsFrom: string[];
}

/** Hooks that are commands, listed by event under `hooks` in a settings file. */
export interface HookList {
  /** How long a hook may take, in the harness's own unit. A large repository's first snapshot takes a while. */
  timeout: number;
  /** Shorter limits, for the events on which the harness warns about a long one. */
  timeoutOn?: Record<string, number>;
  /** The name of that setting, where it is not `timeout`. */
  timeoutKey?: string;
  /** Is set if an event lists its hooks themselves, and not groups of them. */
  isFlat?: true;
  /** The `version` that the file must state. */
  version?: number;
  /** The shell that runs a hook on Windows. */
  windowsShell: "powershell" | "bash";
  /** Is set if it denies a tool call whose hook fails, as one does for a colleague who lacks Vouch. */
  failsClosed?: true;
  /** A setting that turns all hooks off when it has this value. */
  off?: { path: SettingPath; value: unknown };
}

/** Hooks that are a script of Vouch's, which the harness loads. */
export interface HookPlugin {
  /** Its path in Vouch's package. */
  script: string;
}

export interface WritableRoots {
  /** Where the list is, in `serversFile` and in the user's own settings. The project's list replaces the user's. */
  path: SettingPath;
  userFile(env: Readonly<Record<string, string | undefined>>, home: string): string;
}
