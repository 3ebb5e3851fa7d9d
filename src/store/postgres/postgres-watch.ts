import { setTimeout as sleep } from "node:timers/promises";
import type { Client, ClientBase } from "pg";
import { SECOND } from "../../core/input/duration.ts";

/** Every write notifies this channel as it commits. */
export const CHANNEL = "vouch";

const RECONNECT_AFTER = SECOND / 2;

const POLL_INTERVAL = SECOND / 10;

/** A pooler greets its clients with a process id of its own making. */
export async function isPooled(client: ClientBase): Promise<boolean> {
  const { rows } = await client.query("select pg_backend_pid() as id");
  return rows[0].id !== Reflect.get(client, "processID");
}

/** A pooler may not pass notifications on. A snapshot changes whenever a write commits. */
async function poll(client: Client, listener: () => void): Promise<never> {
  for (let last = ""; ; await sleep(POLL_INTERVAL, undefined, { ref: false })) {
    const { rows } = await client.query("select pg_current_snapshot()::text as now");
    if (rows[0].now !== last) listener();
    last = rows[0].now;
  }
}

/** Listens on a connection of its own, and keeps trying to reconnect when that drops. */
export function watchPostgres(newClient: () => Client, listener: () => void): () => Promise<void> {
  let isWanted = true;
  let timer: NodeJS.Timeout | undefined;
  let client: Client;

  async function listen(): Promise<void> {
    const own = newClient();
    client = own;
    const retry = () => {
      if (!isWanted || client !== own || timer) return;
      own.end().catch(() => {});
      timer = setTimeout(() => {
        timer = undefined;
        void listen();
      }, RECONNECT_AFTER).unref();
    };
    own.on("error", retry).on("end", retry).on("notification", listener);
    try {
      await own.connect();
      if (await isPooled(own)) await poll(own, listener);
      await own.query(`listen ${CHANNEL}`);
      // Something may have been written while no connection was listening.
      listener();
    } catch {
      retry();
    }
  }

  void listen();
  return async () => {
    isWanted = false;
    clearTimeout(timer);
    await client.end().catch(() => {});
  };
}
