import { systemCode } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import type { Engine, Precondition } from "./engine.ts";
import { attempt, explain } from "./postgres-errors.ts";
import { PostgresSession } from "./postgres-session.ts";
import { watchPostgres } from "./postgres-watch.ts";
import { writeQueue } from "./postgres-writes.ts";

/** `isBusy` is for a server, which runs the same statements all day. */
export async function openPostgres(url: string, precondition: Precondition, isBusy: boolean): Promise<Engine> {
  const { default: pg } = await import("pg");
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const connection = { connectionString: url, types, connectionTimeoutMillis: 10 * SECOND, keepAlive: true };
  const pool = new pg.Pool({ ...connection, allowExitOnIdle: true, pipeline: true });
  // A connection that drops between queries fails the next one. Without a listener, its error event would end the
  // process.
  const ignore = () => {};
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));

  const open = async () => new PostgresSession(await attempt(() => pool.connect()), precondition, isBusy);
  const write = isBusy ? writeQueue(open) : undefined;
  return {
    async transaction(mode, work) {
      if (write && (mode === "write" || mode === "rehearse")) return write(work, mode === "write");
      const session = await open();
      return session.transact(mode, () => session.lend(work));
    },
    watch: (listener) => watchPostgres(() => new pg.Client(connection), listener),
    isMissingTable: (error) => systemCode(error) === "42P01",
    explain,
    close: () => pool.end(),
  };
}
