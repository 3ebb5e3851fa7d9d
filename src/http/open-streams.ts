import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../app/server-host.ts";
import { VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";

/** Streams wake at least this often, which bounds how long an expired token or a lost notification goes unnoticed. */
const MAX_IDLE = 15 * SECOND;

/** A stream waits this long before it reads again, so that a burst of writes costs it one read. */
const DEBOUNCE = SECOND / 10;

export interface Stream {
  /** Aborts when the client has gone or the server stops. */
  signal: AbortSignal;
  /** Resolves when the ledger may have changed since the previous call, and rejects once the stream has ended. */
  change(): Promise<void>;
}

/**
 * The responses that stay open. A write on any server only wakes them, and each then reads the ledger with its own
 * token. So no stream outlives its token, or shows what that token may not read.
 */
export class Streams {
  readonly #open = new Set<{ secret: string; end(): void; wake(): void }>();
  readonly #unwatch: () => Promise<void>;
  #isClosed = false;

  constructor(host: Pick<Host, "watch">) {
    this.#unwatch = host.watch(() => {
      for (const stream of this.#open) stream.wake();
    });
  }

  get size(): number {
    return this.#open.size;
  }

  open(secret: string, response: ServerResponse): Stream {
    if ([...this.#open].filter((stream) => stream.secret === secret).length >= LIMITS.streams)
      throw new VouchError("rate_limited", `A token can have ${LIMITS.streams} streams open.`, "Close some.");
    const ending = new AbortController();
    const { signal } = ending;
    // A stream starts awake, since a write may have come before it was registered.
    let [isAwake, resume] = [true, () => {}];
    const wake = () => {
      isAwake = true;
      resume();
    };
    const timer = setInterval(wake, MAX_IDLE);
    const end = () => {
      clearInterval(timer);
      this.#open.delete(registered);
      ending.abort();
      wake();
    };
    const registered = { secret, end, wake };
    this.#open.add(registered);
    response.on("close", end);
    if (response.destroyed || this.#isClosed) end();
    return {
      signal,
      async change() {
        if (!isAwake) await new Promise<void>((resolve) => (resume = resolve));
        await sleep(DEBOUNCE, undefined, { signal });
        isAwake = false;
      },
    };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const { end } of this.#open) end();
    await this.#unwatch();
  }
}
