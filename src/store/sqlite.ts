import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type Database from "better-sqlite3";
import { SqliteAdapter, SqliteQueryCompiler } from "kysely";
import { diskFull, messageOf, readOnly, systemCode, VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { fillAtomically } from "../system/files/atomic-write.ts";
import { unlessDiskFails } from "../system/files/files.ts";
import { type Db, type Engine, type Lend, type Precondition, queriesOn, type TransactionMode } from "./engine.ts";
import { loadSqlite } from "./sqlite-driver.ts";

const BUSY_WAIT = 60 * SECOND;
const READERS_WAIT = 3 * SECOND;
const WATCH_INTERVAL = SECOND / 10;
const CACHED_STATEMENTS = 500;

export async function openSqlite(file: string, precondition: Precondition): Promise<Engine> {
  if (file !== ":memory:" && !existsSync(file)) create(file);
  const connect = await loadSqlite();
  let shared: Connection | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function attempt<T>(mode: TransactionMode, work: (db: Db) => Promise<T>): Promise<T> {
    if (!shared && !isWritable(file)) {
      if (mode !== "read") throw readOnly(`the ledger at ${file}`);
      const image = imageOf(file);
      if (image) {
        const copy = queryable(connect(image));
        return transact(copy, mode, work).finally(() => copy.sqlite.close());
      }
    }
    shared ??= queryable(configure(connect(file)));
    return transact(shared, mode, work);
  }

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = queue.then(() => retryWhileBusy(work));
    queue = turn.catch(() => {});
    return turn;
  }

  /** The copy uses a connection of its own, so that it can run while a migration holds the lock. */
  async function copyTo(path: string): Promise<void> {
    const copy = async (temporary: string) => {
      writeFileSync(temporary, "", { mode: 0o600 });
      const source = connect((!isWritable(file) && imageOf(file)) || file);
      try {
        source.exec("pragma synchronous = full").prepare("vacuum into ?").run(temporary);
      } finally {
        source.close();
      }
    };
    try {
      await fillAtomically(path, (temporary) => retryWhileBusy(() => copy(temporary)));
    } catch (error) {
      throw systemCode(error) === "SQLITE_FULL" ? diskFull(path, error) : explain(error, file);
    }
  }

  async function scrub(): Promise<boolean> {
    // The index only marks words as deleted until its segments are merged.
    await inTurn(async () => shared?.sqlite.exec("insert into words (words) values ('optimize'); vacuum"));
    for (let waited = 0; waited < READERS_WAIT; waited += WATCH_INTERVAL) {
      const busy = await inTurn(async () => shared?.sqlite.pragma("wal_checkpoint(truncate)", { simple: true }));
      if (busy === 0) return true;
      await new Promise((resume) => setTimeout(resume, WATCH_INTERVAL));
    }
    return false;
  }

  return {
    file: {
      copyTo,
      backUp: (format) => copyTo(join(dirname(file), "backups", `format-${format}.db`)),
      scrub,
      carriesContent: () => inTurn(async () => shared !== undefined && hasCarriedTable(shared.sqlite)),
    },
    transaction(mode, work) {
      const guarded = mode === "migrate" ? work : (db: Db) => precondition(db).then(() => work(db));
      return inTurn(() => attempt(mode, guarded));
    },
    watch(listener) {
      // The first number counts this connection's changes, and the second changes when any other connection commits.
      const sign = () =>
        JSON.stringify(shared?.sqlite.prepare("select total_changes(), data_version from pragma_data_version").get());
      let last: string | undefined;
      const look = () => {
        const now = sign();
        if (now !== last) listener();
        last = now;
      };
      // The poll runs between transactions. One that fails is made up for by the next.
      const timer = setInterval(() => queue.then(look).catch(() => {}), WATCH_INTERVAL).unref();
      return async () => clearInterval(timer);
    },
    isMissingTable: (error) => systemCode(error) === "SQLITE_ERROR" && messageOf(error).startsWith("no such table"),
    explain: (error) => explain(error, file),
    async close() {
      await queue;
      shared?.sqlite.close();
    },
  };
}

export const hasCarriedTable = (sqlite: Database.Database): boolean =>
  sqlite.prepare("select 1 from sqlite_master where name = 'carried_content'").get() !== undefined;

/** SQLite would let only its user write the file, even in a folder that is shared. Its log takes the file's mode. */
function create(file: string): void {
  mkdirSync(dirname(file), { recursive: true });
  unlessDiskFails(() => {
    writeFileSync(file, "", { flag: "wx" });
    chmodSync(file, statSync(dirname(file)).mode & 0o666);
  });
}

interface Connection {
  sqlite: Database.Database;
  lend: Lend;
}

async function transact<T>(
  { sqlite, lend }: Connection,
  mode: TransactionMode,
  work: (db: Db) => Promise<T>,
): Promise<T> {
  // A write takes the lock at once. A deferred one could read, lose the lock to another process, and then fail however
  // long it waited.
  sqlite.exec(mode === "read" ? "begin" : "begin immediate");
  try {
    const result = await lend(work);
    if (mode !== "rehearse") sqlite.exec("commit");
    return result;
  } finally {
    if (sqlite.inTransaction) sqlite.exec("rollback");
  }
}

function isWritable(file: string): boolean {
  try {
    for (const path of [dirname(file), file]) accessSync(path, constants.W_OK);
    return true;
  } catch (error) {
    return systemCode(error) === "ENOENT";
  }
}

/**
 * Even to read a WAL database, SQLite must create two files beside it, unless a writer already has.
 * So a ledger that is read-only, as `.git` is in some agents' sandboxes, is read from a copy in memory.
 */
function imageOf(file: string): Buffer | undefined {
  const written = statSync(file).mtimeMs;
  const isIdle = () => !existsSync(`${file}-wal`) && statSync(file).mtimeMs === written;
  const image = isIdle() ? readFileSync(file) : undefined;
  // Bytes 18 and 19 of the header select WAL, which a database in memory cannot have.
  return image && isIdle() ? image.fill(1, 18, 20) : undefined;
}

function configure(sqlite: Database.Database): Database.Database {
  try {
    return sqlite.exec(
      "pragma journal_mode = wal; pragma synchronous = full; pragma fullfsync = on; pragma foreign_keys = on",
    );
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function queryable(sqlite: Database.Database): Connection {
  const statements = new Map<string, Database.Statement>();
  const lend = queriesOn("sqlite", new SqliteAdapter(), new SqliteQueryCompiler(), async ({ sql, parameters }) => {
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    const statement = statements.get(sql) ?? sqlite.prepare(sql);
    statements.set(sql, statement);
    if (statement.reader) return { rows: statement.all(parameters) };
    statement.run(parameters);
    return { rows: [] };
  });
  return { sqlite, lend };
}

/** SQLite's own wait would block the event loop, and it does not cover the switch to WAL. */
async function retryWhileBusy<T>(attempt: () => Promise<T>): Promise<T> {
  for (let waited = 0; ; ) {
    try {
      return await attempt();
    } catch (error) {
      if (!systemCode(error).startsWith("SQLITE_BUSY") || waited > BUSY_WAIT) throw error;
      const pause = 1 + Math.random() * Math.min(waited, 40);
      waited += pause;
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
}

export function explain(error: unknown, file: string): unknown {
  const code = systemCode(error);
  const is = (...prefixes: string[]) => prefixes.some((prefix) => code.startsWith(`SQLITE_${prefix}`));
  const ledger = `the ledger at ${file}`;
  if (is("FULL", "IOERR_SHMSIZE", "IOERR_WRITE")) return diskFull(ledger, error);
  if (is("READONLY", "CANTOPEN", "PERM")) return readOnly(ledger, error);
  const fault = (kind: "ledger_busy" | "ledger_damaged" | "ledger_unreachable", what: string, hint: string) =>
    new VouchError(kind, `The ledger at ${file} ${what}.`, hint, { cause: error });
  if (is("BUSY"))
    return fault("ledger_busy", "stayed locked for a minute", "End the process that holds it, then try again.");
  if (is("CORRUPT", "NOTADB")) {
    return fault("ledger_damaged", "is damaged", "Restore it from a backup, or move it aside to start an empty one.");
  }
  if (is("IOERR_SHM", "IOERR_LOCK", "PROTOCOL")) {
    const hint = "Keep the repository on a local disk, or set VOUCH_URL to a server or PostgreSQL.";
    return fault(
      "ledger_unreachable",
      `is on a file system without the locks and shared memory that it needs (${code})`,
      hint,
    );
  }
  if (is("IOERR")) {
    return fault(
      "ledger_unreachable",
      `cannot be used (${code})`,
      "It needs a healthy local disk, not a network share.",
    );
  }
  return error;
}
