// What every operation is given: the transaction, the caller, the clock and the settings.

import { VouchError } from "../../core/errors/errors.ts";
import type { NoticeCode } from "../../core/errors/notices.ts";
import type { EntryType } from "../../core/input/refs.ts";
import type { Caller } from "../../core/operation/caller.ts";
import { operationsOn } from "../../core/operation/operation.ts";
import type { Roles } from "../../core/operation/roles.ts";
import type { SourceFiles } from "../../core/operation/source-files.ts";
import type { SessionMode } from "../../core/task/contract.ts";
import type { Db, Row } from "../../store/store.ts";
import type { Settings } from "./settings.ts";

/** All that an operation may use. */
export interface Context {
  db: Db;
  caller: Caller;
  /**
   * The token that the caller showed to a server. Null where the ledger is reached directly, and trusts the caller's
   * name.
   */
  token: { id: number; roles: Roles; expires_at: number; is_browser: boolean } | null;
  now: number;
  settings: Settings;
  reader: Reader;
  session: Session;
  /** The repository files that were read for this call. Undefined where no checkout is at hand. */
  files: SourceFiles | undefined;
  /** The protocol of the caller's Vouch, which says what it measures. */
  protocol: number;
  /** The person who is calling, or whom the calling agent works for. */
  person(): Promise<string>;
  /** Adds a notice to the reply. */
  tell(code: NoticeCode, message: string, next?: string): void;
  /** The sources that the reply shows or tells of, as `disclose` has recorded them. */
  disclosed: DisclosedSource[];
  /** The entries whose text or status this call has changed, and the finished tasks whose work it has. */
  changed: Set<string>;
  /**
   * Queues a write that the answer does not depend on. After a read it runs in its own transaction, and may fail
   * unnoticed.
   */
  afterwards(upkeep: (db: Db) => Promise<unknown>): void;
}

export const defineOperation = operationsOn<Context>();

/** An entry of a type that labels an agent's session when it is classified. */
export interface DisclosedSource {
  type: Exclude<EntryType, "task" | "session">;
  number: number;
}

/** What an actor may read. */
export interface Reader {
  audiences: string[];
  clearance: number;
  /** Set for a token that covers only some spaces. */
  spaces?: string[] | undefined;
}

/** The caller's session. A person or a named agent has just one. */
export interface Session
  extends Pick<Row<"sessions">, "unshared" | "unshared_since" | "listening_until" | "state" | "level"> {
  /** It is 0 during the session's first read, since the session is stored only afterwards. */
  id: number;
  /** It is stored as `stance`. */
  mode: SessionMode;
  /** The spaces that it is in. */
  spaces: string[];
  /** The space of a call that names none. */
  home: string;
  /** Whether this call has shared context. */
  hasShared?: boolean;
}

export function requireMeasured<Measured>(measured: Measured | undefined): Measured {
  if (measured !== undefined) return measured;
  throw new VouchError("not_allowed", "Only Vouch's own runner reports a run.", "Run the check with: vouch run");
}
