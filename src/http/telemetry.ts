import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import type { RequestScope } from "./exchange.ts";
import { httpStatusOf } from "./refusals.ts";

// Logs and metrics hold only names that Vouch defines: a route's pattern, an operation, a code. They get no header,
// path or body of a request, and so no token and no user's text.

export type Log = (line: { level: "info" | "error"; event: string; [field: string]: unknown }) => void;

export interface Telemetry {
  observe: MiddlewareHandler<RequestScope>;
  /** Logs the cause of a refusal if it is the server's own fault. */
  fault(error: VouchError): void;
  registry: Registry;
}

/** These are requested every few seconds, so they are logged only when they fail. */
const PROBES = ["/healthz", "/readyz", "/metrics"];

export function openTelemetry(log: Log, openStreams: () => number): Telemetry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const requests = new Counter({
    name: "vouch_requests_total",
    help: "Requests that were answered",
    labelNames: ["route", "operation", "status"],
    registers,
  });
  const durations = new Histogram({
    name: "vouch_request_duration_seconds",
    help: "Time until the answer began",
    labelNames: ["route"],
    registers,
  });
  new Gauge({
    name: "vouch_event_streams",
    help: "Event streams that are open",
    registers,
    collect() {
      this.set(openStreams());
    },
  });

  function fault(error: VouchError): void {
    if (httpStatusOf(error) >= 500) log({ level: "error", event: "fault", code: error.code, message: error.message });
  }

  const observe: MiddlewareHandler<RequestScope> = async (exchange, next) => {
    const began = performance.now();
    await next();
    const ms = performance.now() - began;
    const { operation = "", refusal } = exchange.var;
    const [route, { status }] = [routePath(exchange), exchange.res];
    requests.inc({ route, operation, status });
    durations.observe({ route }, ms / SECOND);
    if (refusal) fault(refusal);
    if (status === 200 && PROBES.includes(route)) return;
    log({
      level: status >= 500 ? "error" : "info",
      event: "request",
      method: exchange.req.method,
      route,
      operation: operation || undefined,
      status,
      code: refusal?.code,
      ms: Math.round(ms * 10) / 10,
      address: exchange.env.incoming.socket?.remoteAddress,
    });
  };

  return { observe, fault, registry };
}
