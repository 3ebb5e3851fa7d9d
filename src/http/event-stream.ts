import { once } from "node:events";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Handler } from "hono";
import type { Host } from "../app/server-host.ts";
import { toVouchError, VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import type { EventPage } from "../ledger/events/event-feed.ts";
import type { Exchange, RequestScope } from "./exchange.ts";
import type { Stream, Streams } from "./open-streams.ts";
import { httpStatusOf } from "./refusals.ts";

/** Server-sent events. Each stream reads on from its own position in the ledger, so it misses and repeats none. */
export function eventStream(host: Host, streams: Streams): Handler<RequestScope> {
  async function follow({ var: { credentials }, env: { outgoing } }: Exchange, stream: Stream, first: EventPage) {
    const { signal } = stream;
    try {
      for (
        let page = first;
        !signal.aborted;
        page = await host.call(credentials, "list_events", { after: page.position })
      ) {
        const text = page.items.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`).join("");
        // A comment keeps proxies from closing a quiet stream.
        if (!outgoing.write(text || ":\n\n")) await once(outgoing, "drain", { signal });
        if (page.complete) await stream.change();
      }
    } catch (thrown) {
      // After a server fault the client reconnects by itself, so `end` is sent only when it must not.
      const error = toVouchError(thrown);
      if (httpStatusOf(error) < 500) outgoing.write(`event: end\ndata: ${JSON.stringify({ error })}\n\n`);
    } finally {
      outgoing.end();
    }
  }

  return async (exchange) => {
    const [{ credentials }, { outgoing }, after] = [exchange.var, exchange.env, positionOf(exchange)];
    const first = await host.call(credentials, "list_events", { after });
    const stream = streams.open(credentials.secret, outgoing);
    outgoing.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
    const id = Math.min(after ?? first.position, first.position);
    outgoing.write(`retry: ${SECOND}\nevent: ready\nid: ${id}\ndata: {}\n\n`);
    void follow(exchange, stream, first);
    return RESPONSE_ALREADY_SENT;
  };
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
