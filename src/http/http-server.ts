// The team's server: operations, events, MCP and the web board over HTTP.

import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { VouchOptions } from "../app/app.ts";
import { type Host, openHost } from "../app/server-host.ts";
import { messageOf, systemCode, toVouchError, VouchError } from "../core/errors/errors.ts";
import { HOUR, MINUTE, SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { Caller } from "../core/operation/caller.ts";
import { type McpSettings, mcpEndpoint } from "./mcp-endpoint.ts";
import { Streams } from "./open-streams.ts";
import { routes } from "./routes.ts";
import { type Log, openTelemetry } from "./telemetry.ts";

export interface ServerSettings extends McpSettings {
  port: number;
  /** The address to listen on. Default: loopback. */
  host?: string | undefined;
  /** The public URL, if people reach the server by a name or through a proxy. */
  url?: string | undefined;
  rate?: number | undefined;
  distFolder: string;
  log: Log;
}

export interface RunningServer {
  url: string;
  ledger: string;
  /** A link that signs one browser in, once, as whoever started the server. */
  signInLink(): Promise<{ link: string; operator: Caller }>;
  /** Stops taking requests, and lets the pending ones finish. */
  close(): Promise<void>;
}

/** How long requests get to finish once the server is told to stop. */
const GRACE = 10 * SECOND;

/** This is longer than load balancers keep an idle connection, so that they close it first. */
const KEEP_ALIVE = 75 * SECOND;

export async function startServer(options: VouchOptions, settings: ServerSettings): Promise<RunningServer> {
  const host = await openHost(options);
  try {
    return await serve(host, options.clock ?? Date.now, settings);
  } catch (error) {
    await host.close();
    throw error;
  }
}

async function serve(host: Host, clock: () => number, settings: ServerSettings): Promise<RunningServer> {
  const { version, distFolder, log, rate = LIMITS.requestRate } = settings;
  const publicUrl = settings.url === undefined ? undefined : new URL(settings.url);
  const ledger = await host.id();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE, requestTimeout: 2 * MINUTE });
  const listening = await listen(server, settings);

  const streams = new Streams(host);
  const telemetry = openTelemetry(log, () => streams.size);
  const mcp = mcpEndpoint(host, settings, streams, telemetry);
  const app = routes({ host, ledger, rate, publicUrl, clock, version, distFolder, streams, mcp, telemetry });
  server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const drain = drainable(server);
  const tidy = () => host.tidy().catch((error: unknown) => telemetry.fault(toVouchError(error)));
  const tidying = setInterval(tidy, HOUR).unref();
  void tidy();
  log({ level: "info", event: "listening", address: listening, ledger, version });

  const url = publicUrl?.origin ?? listening;
  return {
    url,
    ledger,
    async signInLink() {
      const { code, operator } = await host.link();
      return { link: `${url}/#sign-in=${code}`, operator };
    },
    async close() {
      log({ level: "info", event: "stopping" });
      clearInterval(tidying);
      mcp.interrupt();
      await Promise.all([drain(), streams.close()]);
      await host.close();
      log({ level: "info", event: "stopped" });
    },
  };
}

/** Returns the URL at which this machine reaches the server. */
async function listen(server: Server, { port, host = "127.0.0.1" }: ServerSettings): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const why = systemCode(cause) === "EADDRINUSE" ? "it is in use" : messageOf(cause);
    const hint = "Choose another with --port or --host. Port 0 takes any that is free.";
    throw new VouchError("cannot_listen", `Cannot listen on ${host} port ${port}: ${why}.`, hint, { cause });
  }
  const { address, port: bound } = server.address() as AddressInfo;
  const own = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address;
  return `http://${own.includes(":") ? `[${own}]` : own}:${bound}`;
}

/** Returns a function that closes the server, and closes each connection as soon as its response has been sent. */
function drainable(server: Server): () => Promise<void> {
  server.on("request", (_, response: ServerResponse) =>
    response.on("close", () => server.listening || server.closeIdleConnections()),
  );
  return async () => {
    const deadline = setTimeout(() => server.closeAllConnections(), GRACE);
    await new Promise((closed) => server.close(closed));
    clearTimeout(deadline);
  };
}
