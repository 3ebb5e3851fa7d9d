import { PostgresAdapter, PostgresQueryCompiler } from "kysely";
import type { DatabaseError } from "pg";
import { SECOND } from "../core/duration.ts";
import { diskFull, messageOf, systemCode, VouchError } from "../core/errors.ts";
import { type Engine, queriesOn, type TransactionMode } from "./engine.ts";
import { CHANNEL, watchPostgres } from "./postgres-watch.ts";

/** "vouch" in ASCII: the advisory lock that orders writes. */
const WRITE_LOCK = 0x766f756368;

// Settings are local to the transaction, so they hold behind a connection pooler too. The timeouts
// keep a client that was suspended while it held the lock from stopping everyone else.
const BEGIN_WRITE = `begin isolation level read committed; set local search_path = vouch; set local lock_timeout = '60s';
  set local idle_in_transaction_session_timeout = '30s'; notify ${CHANNEL}; select pg_advisory_xact_lock(${WRITE_LOCK})`;

const BEGIN: Record<TransactionMode, string> = {
  read: "begin isolation level repeatable read, read only; set local search_path = vouch",
  write: BEGIN_WRITE,
  rehearse: BEGIN_WRITE,
  // `create schema if not exists` needs the right to create one even where it exists.
  migrate: `${BEGIN_WRITE}; do $$ begin if to_regnamespace('vouch') is null then create schema vouch; end if; end $$`,
};

export async function openPostgres(url: string): Promise<Engine> {
  const { default: pg } = await import("pg");
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const connection = { connectionString: url, types, connectionTimeoutMillis: 10 * SECOND, keepAlive: true };
  const pool = new pg.Pool({ ...connection, allowExitOnIdle: true });
  // A connection that drops between queries fails the next one; unheard, the event would end the process.
  const ignore = () => {};
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));

  return {
    async transaction(mode, work) {
      const client = await attempt(() => pool.connect());
      const query = (text: string, values?: unknown[]) => attempt(() => client.query(text, values));
      const db = queriesOn(
        "postgres",
        new PostgresAdapter(),
        new PostgresQueryCompiler(),
        async ({ sql, parameters }) => {
          const { rows, rowCount } = await query(sql, [...parameters]);
          return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
        },
      );
      let broken = false;
      try {
        await query(BEGIN[mode]);
        const result = await work(db);
        await query(mode === "rehearse" ? "rollback" : "commit");
        return result;
      } catch (error) {
        await client.query("rollback").catch(() => (broken = true));
        throw error;
      } finally {
        client.release(broken);
      }
    },
    watch: (listener) => watchPostgres(() => new pg.Client(connection), listener),
    isMissingTable: (error) => systemCode(error) === "42P01",
    explain,
    close: () => pool.end(),
  };
}

const isFromServer = (error: unknown): error is DatabaseError => error instanceof Error && "severity" in error;

/** Whatever the driver throws that is not the server's answer is a fault of the connection. */
async function attempt<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw isFromServer(error) ? error : unreachable(error);
  }
}

function unreachable(cause: unknown): VouchError {
  const message = `Cannot use the PostgreSQL ledger: ${messageOf(cause) || systemCode(cause)}.`;
  return new VouchError("ledger_unreachable", message, "Check VOUCH_URL, and that the server is running.", { cause });
}

// The codes are those of "PostgreSQL Error Codes" in its manual.
function explain(error: unknown): unknown {
  if (!isFromServer(error)) return error;
  const code = systemCode(error);
  if (code === "53100") return diskFull("the PostgreSQL ledger", error);
  if (code === "25006" || code === "42501") {
    const hint = "Point VOUCH_URL at the primary server, with a role that may write to the schema `vouch`.";
    return new VouchError("read_only", `The PostgreSQL ledger refused: ${error.message}.`, hint, { cause: error });
  }
  if (code === "55P03") {
    const hint = "End the session that holds it, then try again.";
    return new VouchError("ledger_busy", "The PostgreSQL ledger stayed locked for a minute.", hint, { cause: error });
  }
  return /^(08|25P03|28|3D|53|57)/.test(code) ? unreachable(error) : error;
}
