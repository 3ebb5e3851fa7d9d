// The ledger on PostgreSQL: connections, transactions, and news of writes.

import type { ClientConfig, Pool } from "pg";
import { systemCode } from "../../core/errors/errors.ts";
import { SECOND } from "../../core/input/duration.ts";
import type { Engine, Precondition } from "../engine.ts";
import { attempt, explain, isAboutEncryption } from "./postgres-errors.ts";
import { PostgresSession } from "./postgres-session.ts";
import { waysToConnect } from "./postgres-tls.ts";
import { isPooled, watchPostgres } from "./postgres-watch.ts";
import { writeQueue } from "./postgres-writes.ts";

/** `isBusy` is for a server, which runs the same statements all day. */
export async function openPostgres(url: string, precondition: Precondition, isBusy: boolean): Promise<Engine> {
  const { default: pg } = await import("pg");
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  // The driver reads its other variables, such as PGPASSWORD, from the process too.
  const found = await attempt(async () =>
    waysToConnect(url, process.env, (connectionString) => new pg.Client({ connectionString }).host),
  );
  const ways = found.map((way): { connection: ClientConfig; pool: Pool } => {
    const connection = { ...way, types, connectionTimeoutMillis: 10 * SECOND, keepAlive: true };
    const pool = new pg.Pool({ ...connection, allowExitOnIdle: true, pipeline: true });
    // A connection that drops between queries fails the next one. Without a listener, its error event would end the
    // process.
    const ignore = () => {};
    return { connection, pool: pool.on("error", ignore).on("connect", (client) => client.on("error", ignore)) };
  });
  let [way] = ways as [(typeof ways)[number]];

  async function connect() {
    const tried = way;
    return tried.pool.connect().catch(async (error: unknown) => {
      const other = ways.find((one) => one !== tried);
      if (!other || !isAboutEncryption(error)) throw error;
      const client = await other.pool.connect();
      way = other;
      return client;
    });
  }

  let isDirect: boolean | undefined;
  async function open(): Promise<PostgresSession> {
    const client = await attempt(connect);
    // A pooler may give each transaction another connection, which knows nothing of what the last one prepared.
    if (isBusy)
      isDirect ??= await isPooled(client).then(
        (pooled) => !pooled,
        () => undefined,
      );
    return new PostgresSession(client, precondition, isDirect === true);
  }

  const write = isBusy ? writeQueue(open) : undefined;
  return {
    async transaction(mode, work) {
      if (write && (mode === "write" || mode === "rehearse")) return write(work, mode === "write");
      const session = await open();
      return session.transact(mode, () => session.lend(work));
    },
    watch: (listener) => watchPostgres(() => new pg.Client(way.connection), listener),
    isMissingTable: (error) => systemCode(error) === "42P01",
    explain,
    close: async () => void (await Promise.all(ways.map(({ pool }) => pool.end()))),
  };
}
