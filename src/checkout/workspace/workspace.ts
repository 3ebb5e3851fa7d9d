// What every checkout operation is given: a folder, a caller and a way to the ledger.

import { existsSync } from "node:fs";
import type * as z from "zod/mini";
import type { CarriedTable } from "../../core/export/carried-content.ts";
import type { Caller } from "../../core/operation/caller.ts";
import type { ChunkSink, Operation } from "../../core/operation/operation.ts";
import { operationsOn, type Reply } from "../../core/operation/operation.ts";
import type { SecretMask } from "../../core/secrets/secrets.ts";
import type { SyncReport } from "../../core/sync/report.ts";
import type { ReviewContext, ReviewProgress } from "../../doc-review/review-runs/review-context.ts";
import type { Identity } from "../../ledger/access/identity.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { Item } from "../../ledger/notifications/items.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { Checkout } from "../repository/repository.ts";
import type { Address } from "./connection.ts";
import type { FileStore } from "./file-store.ts";

export type Progress =
  | { type: "check_began"; check: string; isSetup?: boolean | undefined }
  | { type: "output"; check: string; line: string }
  | { type: "check_ended"; check: string; passed: boolean }
  | { type: "worked"; message: string }
  | ReviewProgress
  | { type: "asking"; profile: string }
  | { type: "sharing_call" }
  | {
      type: "transferring";
      stage: "reading" | "writing";
      unit: "tasks" | "rows";
      done: number;
      total: number | undefined;
    }
  | { type: "transferred" }
  | { type: "woken"; items: Item[]; cursor: string };

export interface CallControls {
  /** Ends a `listen`, or a running check or model call, which is then recorded as interrupted. */
  signal?: AbortSignal | undefined;
  /** Where the operations that take a `file` find it. Default: the project's folder on disk. */
  fileStore?: FileStore | undefined;
  /** Puts a proposal of an editing workflow to the person who is calling. Without it, the run stops there. */
  confirm?: ReviewContext["confirm"];
  /** Puts a question to the person who is calling. Without it, the answer is no. */
  ask?: ((question: string) => Promise<boolean>) | undefined;
  /** Shows the first push to GitHub to the person who is calling. Without it, the sync stops there. */
  confirmSync?: ((plan: SyncReport) => Promise<boolean>) | undefined;
  /** Receives, in chunks, the text of an export that names no file. */
  write?: ChunkSink<string> | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** All that checkout code may use. */
export interface Workspace extends CallControls {
  cwd: string;
  env: Environment;
  caller: Caller;
  clock(): number;
  /** Is null in a folder that belongs to no project. */
  checkout: Checkout | null;
  ledger: LedgerClient;
  /** The filter for secrets, with those that the environment and the checkout hold at this moment. */
  secrets(): Promise<SecretMask>;
  /** Whether the ledger is reached by a URL, so that no local file shows when it changes. */
  isRemote: boolean;
  /** Writes a consistent copy of the ledger. It is undefined unless the ledger is a local file. */
  copyLedger: ((path: string) => Promise<void>) | undefined;
  /** Opens a copy of the ledger with this id for the same caller. A copy of any other ledger refuses its calls. */
  withCopy<T>(file: string, id: string | undefined, use: (copy: LedgerClient) => Promise<T>): Promise<T>;
  /** Opens the kept content that a copy of a SQLite ledger carries. */
  withCarried<T>(file: string, use: (table: CarriedTable) => Promise<T>): Promise<T>;
  /** Whether the ledger is behind a server, so that a call can carry only JSON of a limited size. */
  isServed(): boolean;
  /**
   * Asks the ledger at `address` whom the token, or else the caller, stands for. It must have the id `expected`, if
   * given.
   */
  probe(address: Address, expected: string | undefined): Promise<Reply<Identity>>;
  /** Reaches a ledger for the same caller, whichever one the clone belongs to. */
  ledgerAt(place: Address | { file: string }, expected?: string): Promise<LedgerClient>;
  /** Opens a workspace on the same ledger, for a named agent in another folder or in no worktree yet. */
  enter(other: { cwd: string; as: string; session: string; hasNoWorktree?: boolean }): Promise<Workspace>;
}

/** Checkout code can reach files and programs, so each of its operations must say what it does with them. */
export const defineOperation: <Input extends z.ZodMiniObject, Result extends object>(
  operation: Operation<Workspace, Input, Result> & { sideEffects: unknown },
) => Operation<Workspace, Input, Result> = operationsOn<Workspace>();

export const hasLedger = ({ isRemote, checkout }: Workspace): boolean =>
  isRemote || (checkout !== null && existsSync(checkout.ledgerFile));
