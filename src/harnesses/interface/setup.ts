/** The keys that lead to a value in a settings file. */
export type SettingPath = readonly (string | number)[];

/** Where a harness keeps a project's hooks and MCP servers, and what Vouch needs there. */
export interface Setup {
  /** This file and `serversFile` are relative to the project's top, and may be the same. */
  hooksFile: string;
  /** How long a hook may take, in the harness's own unit. A large repository's first snapshot takes a while. */
  timeout: number;
  /** Shorter limits, for the events on which the harness warns about a long one. */
  timeoutOn?: Record<string, number>;
  /** A setting of `hooksFile` that turns all hooks off when it has this value. */
  hooksOff?: { path: SettingPath; value: unknown };
  serversFile: string;
  serversKey: string;
  /** Settings of the server that let its tools run without approval. */
  serverApproval?: Record<string, unknown>;
  /** Is set if the harness's sandbox must be told that commands may write to the ledger's folder. */
  writableRoots?: WritableRoots;
  /** The steps that only the user can take. */
  trust: string[];
}

export interface WritableRoots {
  /** Where the list is, in `serversFile` and in the user's own settings. The project's list replaces the user's. */
  path: SettingPath;
  userFile(env: Readonly<Record<string, string | undefined>>, home: string): string;
}
