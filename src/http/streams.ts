import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { SECOND } from "../core/duration.ts";
import { toVouchError, VouchError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { Credentials, Host } from "../host.ts";
import type { EventPage } from "../ledger/event-feed.ts";
import type { Exchange } from "./exchange.ts";
import { statusOf } from "./refusals.ts";

/** Keeps proxies from closing a quiet stream, and bounds how long an expired token or a lost notification goes unnoticed. */
const HEARTBEAT = 15 * SECOND;

/** Between two looks of one stream, so that a burst of writes costs it one. */
const PAUSE = SECOND / 10;

/**
 * Server-sent events. A write only wakes the streams; each then reads from the ledger, with its own token, what follows
 * its position. So none misses or repeats an event, or outlives its token, whichever server took the write.
 */
export class Streams {
  readonly #host: Host;
  readonly #open = new Set<{ secret: string; end: AbortController; wake(): void }>();
  readonly #unwatch: () => Promise<void>;

  constructor(host: Host) {
    this.#host = host;
    this.#unwatch = host.watch(() => {
      for (const stream of this.#open) stream.wake();
    });
  }

  get size(): number {
    return this.#open.size;
  }

  async open(exchange: Exchange): Promise<Response> {
    const { credentials } = exchange.var;
    const { outgoing } = exchange.env;
    const after = positionOf(exchange);
    const first = await this.#host.call(credentials, "list_events", { after });
    if ([...this.#open].filter(({ secret }) => secret === credentials.secret).length >= LIMITS.streams)
      throw new VouchError("rate_limited", `A token can have ${LIMITS.streams} streams open.`, "Close some.");

    outgoing.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
    outgoing.write(
      `retry: ${SECOND}\nevent: ready\nid: ${Math.min(after ?? first.position, first.position)}\ndata: {}\n\n`,
    );
    void this.#follow(credentials, outgoing, first);
    return RESPONSE_ALREADY_SENT;
  }

  async #follow(credentials: Credentials, outgoing: ServerResponse, first: EventPage): Promise<void> {
    const end = new AbortController();
    const { signal } = end;
    // Awake at first, since a write may have come while it was not yet listed.
    let [isAwake, rise] = [true, () => {}];
    const wake = () => {
      isAwake = true;
      rise();
    };
    const stream = { secret: credentials.secret, end, wake };
    const heartbeat = setInterval(() => outgoing.write(":\n\n", wake), HEARTBEAT);
    signal.addEventListener("abort", wake);
    outgoing.on("close", () => end.abort());
    this.#open.add(stream);
    try {
      for (let page = first; !outgoing.destroyed; ) {
        const text = page.items.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`).join("");
        if (text && !outgoing.write(text)) await once(outgoing, "drain", { signal });
        if (page.complete && !isAwake) await new Promise<void>((resolve) => (rise = resolve));
        await sleep(page.complete ? PAUSE : 0, undefined, { signal });
        isAwake = false;
        page = await this.#host.call(credentials, "list_events", { after: page.position });
      }
    } catch (thrown) {
      // After a fault of the server's the client reconnects by itself. It is told only when it must not.
      const error = toVouchError(thrown);
      if (!signal.aborted && statusOf(error) < 500)
        outgoing.write(`event: end\ndata: ${JSON.stringify({ error })}\n\n`);
    } finally {
      clearInterval(heartbeat);
      this.#open.delete(stream);
      outgoing.end();
    }
  }

  async close(): Promise<void> {
    for (const { end } of this.#open) end.abort();
    await this.#unwatch();
  }
}

function positionOf({ req }: Exchange): number | undefined {
  const given = req.header("last-event-id") ?? req.query("after");
  if (given === undefined || /^\d{1,9}$/.test(given)) return given === undefined ? undefined : Number(given);
  throw new VouchError(
    "invalid_input",
    "That is not the id of an event.",
    "Give the last one that you got, or 0 for all.",
  );
}
