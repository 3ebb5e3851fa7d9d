import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Relay } from "../app/mcp-relay.ts";
import type { Host } from "../app/server-host.ts";
import { VouchError } from "../core/errors/errors.ts";
import { mcpServer, type ServerOptions } from "../mcp/mcp-server.ts";
import { type Exchange, readJson } from "./exchange.ts";
import type { Stream, Streams } from "./open-streams.ts";
import { withoutServerDetails } from "./refusals.ts";
import type { Telemetry } from "./telemetry.ts";

export type McpSettings = Pick<ServerOptions, "version" | "readCommand">;

export interface McpEndpoint {
  answer(exchange: Exchange): Promise<Response>;
  /** Ends the calls that wait, such as `listen`. */
  interrupt(): void;
}

/** MCP over streamable HTTP. It keeps no session, so any server can take any request. */
export function mcpEndpoint(
  host: Host,
  { version, readCommand }: McpSettings,
  streams: Streams,
  telemetry: Telemetry,
): McpEndpoint {
  const closing = new AbortController();

  function relayFor(secret: string): Relay {
    const relay = host.relay({ secret });
    return {
      ...relay,
      async call(name, input, origin) {
        const signal = AbortSignal.any([closing.signal, ...(origin.signal ? [origin.signal] : [])]);
        try {
          return await relay.call(name, input, name === "listen" ? { signal } : {});
        } catch (error) {
          if (!(error instanceof VouchError)) throw error;
          telemetry.fault(error);
          throw withoutServerDetails(error);
        }
      },
    };
  }

  const handler = createMcpHandler(({ authInfo, requestInfo }) => {
    const tools = new URL(requestInfo?.url ?? "mcp:").searchParams.get("tools") === "all" ? "all" : "default";
    return mcpServer({ relay: relayFor(authInfo?.token ?? ""), version, tools, readCommand });
  });

  /** A subscription never calls the ledger, so its token is checked here at every change. */
  async function endWithToken({ var: { credentials }, env }: Exchange, stream: Stream): Promise<void> {
    try {
      for (;;) await stream.change().then(() => host.authenticate(credentials));
    } catch {
      env.outgoing.destroy();
    }
  }

  return {
    async answer(exchange) {
      const { credentials } = exchange.var;
      if (credentials.isBrowser)
        throw new VouchError("unauthenticated", "MCP takes no cookie.", "Send: Authorization: Bearer TOKEN");
      // The ledger checks the token on each call, but not every message leads to one.
      await host.authenticate(credentials);
      const parsedBody = exchange.req.method === "POST" ? await readJson(exchange) : undefined;
      if (Reflect.get(Object(parsedBody), "method") === "subscriptions/listen")
        void endWithToken(exchange, streams.open(credentials.secret, exchange.env.outgoing));
      return handler.fetch(exchange.req.raw, {
        parsedBody,
        authInfo: { token: credentials.secret, clientId: "", scopes: [] },
      });
    },
    interrupt: () => closing.abort(),
  };
}
