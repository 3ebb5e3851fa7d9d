import { Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import * as z from "zod/mini";
import type { Credentials, Host } from "../app/server-host.ts";
import { VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { line } from "../core/input/input-fields.ts";
import { parseInput } from "../core/operation/operation.ts";
import { HEADERS } from "../core/operation/protocol.ts";
import { requireOwnPage } from "./browser-protection.ts";
import { type Exchange, type RequestScope, readJson } from "./exchange.ts";
import { RateLimit } from "./rate-limit.ts";

// Authenticates a request by its bearer token, or by the cookie that a sign-in set.

export interface AuthenticationOptions {
  host: Host;
  ledger: string;
  /** The allowed requests a second, for each token. */
  rate: number;
  publicUrl: URL | undefined;
  clock: () => number;
}

export interface Authentication {
  requireToken: MiddlewareHandler<RequestScope>;
  session: Hono<RequestScope>;
}

/** The allowed failed attempts a second, for each address. */
const FAILED_ATTEMPTS_RATE = 10;

const SIGN_IN_BYTES = 4096;

const signInInput = z.strictObject({ token: line() });

export function openAuthentication({ host, ledger, rate, publicUrl, clock }: AuthenticationOptions): Authentication {
  const [tokens, failedAttempts] = [new RateLimit(rate, clock), new RateLimit(FAILED_ATTEMPTS_RATE, clock)];
  // Cookies ignore ports, so two servers on one machine need two names.
  const cookie = `vouch-${ledger.slice(0, 8)}`;
  const cookieOptions = ({ req }: Exchange) =>
    ({
      path: "/",
      httpOnly: true,
      sameSite: "Strict",
      secure: publicUrl?.protocol === "https:" && req.header("origin") === publicUrl.origin,
    }) as const;

  /** Only failed attempts count against an address, since behind a proxy everyone shares one. */
  async function limitFailures<T>({ env }: Exchange, attempt: () => Promise<T>): Promise<T> {
    const address = env.incoming.socket.remoteAddress ?? "";
    failedAttempts.take(address);
    let hasFailed = false;
    try {
      return await attempt();
    } catch (error) {
      hasFailed = error instanceof VouchError && ["unauthenticated", "wrong_ledger"].includes(error.code);
      throw error;
    } finally {
      if (!hasFailed) failedAttempts.giveBack(address);
    }
  }

  /**
   * A token that this server has not seen lately is checked before the body is read. The ledger still checks it on
   * every call.
   */
  const requireToken: MiddlewareHandler<RequestScope> = async (exchange, next) => {
    const authorization = exchange.req.header("authorization");
    const isBrowser = authorization === undefined;
    const secret = isBrowser ? getCookie(exchange, cookie) : /^Bearer +(\S{1,200})$/i.exec(authorization)?.[1];
    if (!secret) {
      const hint = "Send it as: Authorization: Bearer TOKEN. An owner makes one with: vouch token create NAME";
      throw new VouchError("unauthenticated", "This server needs a token.", hint);
    }
    if (isBrowser) requireOwnPage(exchange);
    const credentials = { ...credentialsOf(exchange, secret), isBrowser };
    if (!tokens.knows(secret)) await limitFailures(exchange, () => host.authenticate(credentials));
    tokens.take(secret);
    exchange.set("credentials", credentials);
    await next();
    if (exchange.var.refusal?.code === "unauthenticated") tokens.forget(secret);
  };

  const session = new Hono<RequestScope>()
    .post("/", async (exchange) => {
      requireOwnPage(exchange);
      const { token } = parseInput({ input: () => signInInput }, await readJson(exchange, SIGN_IN_BYTES));
      const { secret, expires_at } = await limitFailures(exchange, () => host.signIn(token));
      const maxAge = Math.ceil((expires_at - clock()) / SECOND);
      setCookie(exchange, cookie, secret, { ...cookieOptions(exchange), maxAge });
      return exchange.json(await host.call({ secret }, "identify", {}));
    })
    .delete("/", async (exchange) => {
      requireOwnPage(exchange);
      const secret = deleteCookie(exchange, cookie, cookieOptions(exchange));
      if (secret) await limitFailures(exchange, () => host.signOut(secret));
      return exchange.json({ notices: [] });
    });

  return { requireToken, session };
}

function credentialsOf({ req }: Exchange, secret: string): Credentials {
  const key = req.header(HEADERS.key);
  if (key === undefined || /^[ -~]{1,200}$/.test(key)) return { secret, key, ledger: req.header(HEADERS.ledger) };
  throw new VouchError("invalid_input", "An idempotency key has 1 to 200 ASCII characters.", "Use a random UUID.");
}
