import type { Caller } from "../core/operation/caller.ts";
import { operationsOn } from "../core/operation/operation.ts";
import type { Roles } from "../core/operation/roles.ts";
import type { SourceFiles } from "../core/operation/source-files.ts";
import type { Db } from "../store/store.ts";
import type { Reader } from "./access/reader.ts";
import type { Settings } from "./settings.ts";
import type { Session } from "./spaces/session.ts";

/** All that an operation may use: one transaction, one caller, one moment. */
export interface Context {
  db: Db;
  caller: Caller;
  /** What the caller showed to a server. Null where the ledger is reached directly, and takes their word. */
  token: { id: number; roles: Roles; expires_at: number } | null;
  now: number;
  settings: Settings;
  reader: Reader;
  session: Session;
  /** The repository files that were read for this call. Undefined where no checkout is at hand. */
  files: SourceFiles | undefined;
  /** The person who is calling, or whom the calling agent works for. */
  person(): Promise<string>;
  /** Adds a notice to the reply. */
  tell(code: string, message: string, next?: string): void;
  /** Queues upkeep that the answer does not depend on, so that a read can have some and still work on a read-only ledger. */
  afterwards(upkeep: (db: Db) => Promise<unknown>): void;
}

export const defineOperation = operationsOn<Context>();
