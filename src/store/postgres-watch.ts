import type { Client } from "pg";
import { SECOND } from "../core/input/duration.ts";

/** Every write notifies this channel as it commits. */
export const CHANNEL = "vouch";

const RECONNECT_AFTER = SECOND / 2;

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
