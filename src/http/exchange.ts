import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Credentials } from "../app/server-host.ts";
import { VouchError } from "../core/errors/errors.ts";
import { decoderFor } from "../core/input/decode.ts";
import { LIMITS, MIB } from "../core/input/limits.ts";
import { HEADERS, PROTOCOL, serverTooOld } from "../core/operation/protocol.ts";

/** The values that the handlers of one request share. */
export interface RequestScope {
  Bindings: HttpBindings;
  Variables: {
    credentials: Credentials;
    /** The operation's name, for the log and the metrics. It is set only to a name that Vouch declares. */
    operation: string | undefined;
    refusal: VouchError | undefined;
  };
}

export type Exchange = Context<RequestScope>;

/** Reads the body as JSON. Its size is checked as it arrives, so an endless body is never held in memory. */
export async function readJson({ env: { incoming } }: Exchange, limit: number = LIMITS.requestBytes): Promise<unknown> {
  const size = limit < MIB ? `${limit} bytes` : `${limit / MIB} MiB`;
  const tooLarge = () => new VouchError("too_large", `A request can have ${size}.`, "Send less at once.");
  if (Number(incoming.headers["content-length"]) > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  await new Promise((ended, failed) => {
    let length = 0;
    const cut = () => failed(new VouchError("interrupted", "The request was cut off.", "Send it again."));
    if (incoming.destroyed) cut();
    incoming.on("end", ended).on("error", cut);
    incoming.on("data", (chunk: Buffer) => {
      length += chunk.length;
      if (length > limit) failed(tooLarge());
      else chunks.push(chunk);
    });
  });
  const body = Buffer.concat(chunks);
  try {
    return JSON.parse(decoderFor(body).decode(body).trim() || "{}");
  } catch {
    // The parser's message would quote the body, which may hold a token.
    throw new VouchError("invalid_input", "The request's body is not JSON in UTF-8.", "Send one JSON object.");
  }
}

/** The protocol that Vouch's own client names in the path. The answer names the server's. */
export function protocolOf(exchange: Exchange): number {
  exchange.header(HEADERS.protocol, String(PROTOCOL));
  const protocol = Number(exchange.req.param("protocol") ?? 1);
  if (protocol > PROTOCOL) throw serverTooOld();
  return protocol;
}
