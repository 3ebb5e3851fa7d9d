import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { VouchError } from "../core/errors/errors.ts";
import type { Exchange, RequestScope } from "./exchange.ts";

// Keeps other sites' pages from using a visitor's browser against the server.

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const ALWAYS = Object.entries({
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
});

/** Sets the headers on the raw response, so that every reply has them. A route's own header takes precedence. */
export const protectiveHeaders: MiddlewareHandler<RequestScope> = ({ env: { outgoing } }, next) => {
  for (const [name, value] of ALWAYS) outgoing.setHeader(name, value);
  return next();
};

const refuse = (message: string, hint: string) => new VouchError("not_allowed", message, hint);

/**
 * Guards against DNS rebinding. An attacker can point a name at this server, but cannot serve pages from its IP address
 * or from localhost.
 */
export function checkHostAndOrigin(publicUrl: URL | undefined): MiddlewareHandler<RequestScope> {
  return ({ req }, next) => {
    const [host = "", origin] = [req.header("host")?.toLowerCase(), req.header("origin")];
    const name = /^(?:\[([\da-f:.]+)\]|([^:]+))(?::\d+)?$/.exec(host)?.slice(1).find(Boolean) ?? "";
    const isDirect = name === "localhost" || isIP(name) !== 0;
    if (!isDirect && name !== publicUrl?.hostname)
      throw refuse("This server does not go by that host name.", "Start it with: vouch serve --url https://HOST");
    if (origin !== undefined && origin !== publicUrl?.origin && !(isDirect && origin === `http://${host}`))
      throw refuse("This server takes no requests from other sites.", "Open the board at the server's own address.");
    return next();
  };
}

/**
 * Guards against cross-site request forgery. A browser sends an Origin with every request that could change something,
 * and `checkHostAndOrigin` has already checked its value.
 */
export function requireOwnPage({ req }: Exchange): void {
  if (req.method === "GET" || req.method === "HEAD" || req.header("origin") !== undefined) return;
  throw refuse("A request with a cookie must come from the board.", "Programs send: Authorization: Bearer TOKEN");
}
