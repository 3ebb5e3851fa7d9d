import { join } from "node:path";
import { Hono } from "hono";
import { VouchError } from "../core/errors/errors.ts";
import { API } from "../core/operation/protocol.ts";
import { type AuthenticationOptions, openAuthentication } from "./authentication.ts";
import { boardFiles } from "./board-files.ts";
import { checkHostAndOrigin, protectiveHeaders } from "./browser-protection.ts";
import { callRoutes } from "./call-routes.ts";
import { eventStream } from "./event-stream.ts";
import type { RequestScope } from "./exchange.ts";
import type { McpEndpoint } from "./mcp-endpoint.ts";
import type { Streams } from "./open-streams.ts";
import { openApiDocument } from "./openapi.ts";
import { refuse } from "./refusals.ts";
import type { Telemetry } from "./telemetry.ts";

export interface RouteOptions extends AuthenticationOptions {
  version: string;
  distFolder: string;
  streams: Streams;
  mcp: McpEndpoint;
  telemetry: Telemetry;
}

/** Every route, in the order in which a request meets them. */
export function routes(options: RouteOptions): Hono<RequestScope> {
  const { host, streams, mcp, telemetry } = options;
  const { requireToken, session } = openAuthentication(options);
  let document: Promise<object> | undefined;
  const describe = () => (document ??= openApiDocument(options.version, options.distFolder));
  let readiness: Promise<unknown> | undefined;
  /** This route needs no token, so concurrent requests share one query. */
  const requireReady = () => (readiness ??= host.id().finally(() => (readiness = undefined)));

  return (
    new Hono<RequestScope>()
      .onError(refuse)
      .notFound((exchange) =>
        refuse(
          new VouchError("not_found", "There is no such route.", `See ${API}/openapi.json. Calls are POSTs.`),
          exchange,
        ),
      )
      .use(telemetry.observe, protectiveHeaders)
      // These come before the host check, since a load balancer's probes may name any host.
      .get("/healthz", (exchange) => exchange.json({ ok: true }))
      .get("/readyz", (exchange) => requireReady().then(() => exchange.json({ ok: true })))
      .use(checkHostAndOrigin(options.publicUrl))
      .on("GET", [`${API}/openapi.json`, "/openapi.json"], async (exchange) => exchange.json(await describe()))
      .route(`${API}/session`, session)
      .use(`${API}/*`, requireToken)
      .route(API, callRoutes(host))
      .get(`${API}/events`, eventStream(host, streams))
      .all("/mcp", requireToken, mcp.answer)
      .get("/metrics", requireToken, async (exchange) => {
        await host.authenticate(exchange.var.credentials);
        return exchange.text(await telemetry.registry.metrics(), 200, {
          "content-type": telemetry.registry.contentType,
        });
      })
      .get("*", boardFiles(join(options.distFolder, "board")))
  );
}
