import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../app/server-host.ts";
import { VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";

/** Bounds how long an expired token or a lost notification goes unnoticed. */
const LONGEST_REST = 15 * SECOND;

/** Between two looks of one stream, so that a burst of writes costs it one. */
const PAUSE = SECOND / 10;

export interface Stream {
  /** Aborts once its client has gone, or the server stops. */
  signal: AbortSignal;
  /** Resolves when the ledger may have changed since the last time, and rejects once the stream has ended. */
  change(): Promise<void>;
}

/**
 * The responses that stay open. A write, on whichever server, only wakes them; each then asks the ledger with its own
 * token. So none outlives that token, or shows what it may not read.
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
    // Awake at first, since a write may have come before it was listed.
    let [isAwake, rise] = [true, () => {}];
    const wake = () => {
      isAwake = true;
      rise();
    };
    const timer = setInterval(wake, LONGEST_REST);
    const end = () => {
      clearInterval(timer);
      this.#open.delete(listed);
      ending.abort();
      wake();
    };
    const listed = { secret, end, wake };
    this.#open.add(listed);
    response.on("close", end);
    if (response.destroyed || this.#isClosed) end();
    return {
      signal,
      async change() {
        if (!isAwake) await new Promise<void>((resolve) => (rise = resolve));
        await sleep(PAUSE, undefined, { signal });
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
