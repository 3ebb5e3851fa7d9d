import {
  type CompiledQuery,
  type DatabaseConnection,
  DefaultQueryExecutor,
  type DialectAdapter,
  type QueryCompiler,
  QueryCreator,
  type QueryExecutorProvider,
  type QueryResult,
} from "kysely";
import type { Tables } from "./schema.ts";

/**
 * The queries of one transaction. A statement that returns no rows reports no count either, so that nobody has to wait
 * for PostgreSQL. Use `returning` for a count. Queries that are started together share a round trip.
 */
export type Db = QueryCreator<Tables> & QueryExecutorProvider & { dialect: Dialect };

export type Dialect = "sqlite" | "postgres";

/** `rehearse` is a write that is rolled back. `migrate` is a write that may find no schema. */
export type TransactionMode = "read" | "write" | "rehearse" | "migrate";

/**
 * What the store needs of a database. Writes run one at a time on both, so the ledger's rules can read and then
 * write without further locks, and events commit in the order of their ids.
 */
export interface Engine {
  /** May run `work` again if the database was busy, so `work` must touch nothing else. */
  transaction<T>(mode: TransactionMode, work: (db: Db) => Promise<T>): Promise<T>;
  /** Calls `listener` soon after any process has written, and sometimes when none has. Returns the function that ends that. */
  watch(listener: () => void): () => Promise<void>;
  /** Set only where the database is a local file. */
  file?: DatabaseFile;
  isMissingTable(error: unknown): boolean;
  /** The `VouchError` for a fault of the database or its disk; any other error is returned as it is. */
  explain(error: unknown): unknown;
  close(): Promise<void>;
}

export interface DatabaseFile {
  /** Writes what is committed to another file, whole or not at all. It neither waits for writers nor blocks them. */
  copyTo(path: string): Promise<void>;
  /** Copies the ledger to the place for the backup that is taken before an upgrade from this format. */
  backUp(format: number): Promise<void>;
  /** Rewrites the file and its log without what has been deleted. False where a reader keeps the old pages alive. */
  scrub(): Promise<boolean>;
  /** Whether it is a backup that has been put in place, with kept content still in it. False until the first transaction. */
  carriesContent(): Promise<boolean>;
}

/** Runs at the start of each transaction but a migration, and may refuse it. */
export type Precondition = (db: Db) => Promise<void>;

type Execute = (query: CompiledQuery) => Promise<QueryResult<unknown>>;

/**
 * Gives `work` queries that stop working when it ends, so that a query left over from a failure cannot reach the next
 * transaction.
 */
export type Lend = <T>(work: (db: Db) => Promise<T>) => Promise<T>;

/**
 * Kysely's query builder over one connection. Its drivers cannot begin transactions as we need,
 * and the rest of it would only add to every command's start-up.
 */
export function queriesOn(dialect: Dialect, adapter: DialectAdapter, compiler: QueryCompiler, execute: Execute): Lend {
  return async (work) => {
    let isOver = false;
    const executeQuery: Execute = (query) =>
      isOver ? Promise.reject(new Error("A query came after its transaction.")) : execute(query);
    const connection = { executeQuery } as DatabaseConnection;
    const executor = new DefaultQueryExecutor(compiler, adapter, { provideConnection: (use) => use(connection) });
    try {
      return await work(
        Object.assign(new QueryCreator<Tables>({ executor }), { dialect, getExecutor: () => executor }),
      );
    } finally {
      isOver = true;
    }
  };
}
