import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Handler } from "hono";
import { type Host, hostedOperation } from "../app/server-host.ts";
import { toVouchError, VouchError } from "../core/errors/errors.ts";
import { MINUTE } from "../core/input/duration.ts";
import { protocolOf, type RequestScope, readJson } from "./exchange.ts";
import { withoutServerDetails } from "./refusals.ts";

/** A client that reads nothing for this long is cut off, since its open snapshot blocks the database's clean-up. */
const STALL = MINUTE;

/** Answers in JSON Lines: `{"part":…}` for each part as it comes, and then the reply or the refusal. */
export function answerInParts(host: Host): Handler<RequestScope> {
  return async (exchange) => {
    // No export depends on the protocol, but one that is too new is refused.
    protocolOf(exchange);
    if (exchange.var.credentials.isBrowser)
      throw new VouchError("not_allowed", "A browser has no checkout.", "Use: vouch export");
    const name = hostedOperation(exchange.req.param("name") ?? "", { withInternal: true });
    exchange.set("operation", name);
    const [body, { outgoing }] = [await readJson(exchange), exchange.env];
    const send = (value: object) =>
      new Promise<void>((sent, failed) => {
        if (!outgoing.headersSent)
          outgoing
            .setTimeout(STALL, () => outgoing.destroy())
            .writeHead(200, { "content-type": "application/x-ndjson", "x-accel-buffering": "no" });
        const cut = () => failed(new VouchError("interrupted", "The answer was cut off.", "Ask again."));
        outgoing.once("close", cut).write(`${JSON.stringify(value)}\n`, (error) => {
          outgoing.off("close", cut);
          // SQLite calls are synchronous, so only this yield lets the server handle other requests.
          setImmediate(error ? cut : sent);
        });
      });
    try {
      await send(await host.callInParts(exchange.var.credentials, name, body, (part) => send({ part })));
      outgoing.end();
    } catch (thrown) {
      if (!outgoing.headersSent) throw thrown;
      const error = toVouchError(thrown);
      exchange.set("refusal", error);
      outgoing.end(`${JSON.stringify({ error: withoutServerDetails(error) })}\n`);
    }
    return RESPONSE_ALREADY_SENT;
  };
}
