import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type ErrorCode, toVouchError, VouchError } from "../core/errors/errors.ts";
import type { Exchange } from "./exchange.ts";

/** Any other refusal is about the ledger's state, and gets 409. */
const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  invalid_input: 400,
  invalid_definition: 400,
  interrupted: 400,
  unauthenticated: 401,
  not_allowed: 403,
  not_found: 404,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  ledger_damaged: 500,
  unsupported_runtime: 500,
  disk_full: 503,
  read_only: 503,
  ledger_busy: 503,
  ledger_too_new: 503,
  ledger_unreachable: 503,
};

export const httpStatusOf = ({ code }: VouchError): ContentfulStatusCode => STATUSES[code] ?? 409;

/** Hides the message of a server fault, which may name the server's paths and hosts. Only the log gets that. */
export function withoutServerDetails(error: VouchError): VouchError {
  if (httpStatusOf(error) < 500) return error;
  const message = `The server cannot use its ledger (${error.code.replaceAll("_", " ")}).`;
  const hint = "Try again soon. If it lasts, whoever runs the server finds the cause in its log.";
  return new VouchError(error.code, error.code === "internal" ? "The server failed unexpectedly." : message, hint);
}

export function refuse(thrown: unknown, exchange: Exchange): Response {
  const error = toVouchError(thrown);
  exchange.set("refusal", error);
  if (error.code === "unauthenticated") exchange.header("www-authenticate", 'Bearer realm="vouch"');
  if (error.code === "rate_limited") exchange.header("retry-after", "1");
  const shown = withoutServerDetails(error);
  return exchange.json({ error: { ...shown.toJSON(), ...shown.details } }, httpStatusOf(error));
}
