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
import { type Exchange, readJson, type Scope } from "./exchange.ts";
import { RateLimit } from "./rate-limit.ts";

// How a request shows its token: as a bearer, or in the cookie that a sign-in left.

export interface AdmissionOptions {
  host: Host;
  ledger: string;
  /** Requests a second, for each token. */
  rate: number;
  publicUrl: URL | undefined;
  clock: () => number;
}

export interface Admission {
  requireToken: MiddlewareHandler<Scope>;
  session: Hono<Scope>;
}

/** Failed attempts a second, for each address. */
const STRANGERS_RATE = 10;

const SIGN_IN_BYTES = 4096;

const signInInput = z.strictObject({ token: line() });

export function openAdmission({ host, ledger, rate, publicUrl, clock }: AdmissionOptions): Admission {
  const [tokens, strangers] = [new RateLimit(rate, clock), new RateLimit(STRANGERS_RATE, clock)];
  // Cookies ignore ports, so two servers on one machine need two names.
  const cookie = `vouch-${ledger.slice(0, 8)}`;
  const cookieOptions = ({ req }: Exchange) =>
    ({
      path: "/",
      httpOnly: true,
      sameSite: "Strict",
      secure: publicUrl?.protocol === "https:" && req.header("origin") === publicUrl.origin,
    }) as const;

  /** Only failures count against an address, which behind a proxy is everyone's. */
  async function asStranger<T>({ env }: Exchange, attempt: () => Promise<T>): Promise<T> {
    const address = env.incoming.socket.remoteAddress ?? "";
    strangers.take(address);
    let isGuess = false;
    try {
      return await attempt();
    } catch (error) {
      isGuess = error instanceof VouchError && ["unauthenticated", "wrong_ledger"].includes(error.code);
      throw error;
    } finally {
      if (!isGuess) strangers.giveBack(address);
    }
  }

  /** A token that is new here is looked up before the body is read. The ledger checks every call itself all the same. */
  const requireToken: MiddlewareHandler<Scope> = async (exchange, next) => {
    const authorization = exchange.req.header("authorization");
    const isBrowser = authorization === undefined;
    const secret = isBrowser ? getCookie(exchange, cookie) : /^Bearer +(\S{1,200})$/i.exec(authorization)?.[1];
    if (!secret) {
      const hint = "Send it as: Authorization: Bearer TOKEN. An owner makes one with: vouch token create NAME";
      throw new VouchError("unauthenticated", "This server needs a token.", hint);
    }
    if (isBrowser) requireOwnPage(exchange);
    const credentials = credentialsOf(exchange, secret);
    if (!tokens.knows(secret)) await asStranger(exchange, () => host.authenticate(credentials));
    tokens.take(secret);
    exchange.set("credentials", credentials);
    exchange.set("isBrowser", isBrowser);
    await next();
    if (exchange.var.refusal?.code === "unauthenticated") tokens.forget(secret);
  };

  const session = new Hono<Scope>()
    .post("/", async (exchange) => {
      requireOwnPage(exchange);
      const { token } = parseInput({ input: () => signInInput }, await readJson(exchange, SIGN_IN_BYTES));
      const { secret, expires_at } = await asStranger(exchange, () => host.signIn(token));
      const maxAge = Math.ceil((expires_at - clock()) / SECOND);
      setCookie(exchange, cookie, secret, { ...cookieOptions(exchange), maxAge });
      return exchange.json(await host.call({ secret }, "identify", {}));
    })
    .delete("/", async (exchange) => {
      requireOwnPage(exchange);
      const secret = deleteCookie(exchange, cookie, cookieOptions(exchange));
      if (secret) await asStranger(exchange, () => host.signOut(secret));
      return exchange.json({ notices: [] });
    });

  return { requireToken, session };
}

function credentialsOf({ req }: Exchange, secret: string): Credentials {
  const key = req.header(HEADERS.key);
  if (key === undefined || /^[ -~]{1,200}$/.test(key)) return { secret, key, ledger: req.header(HEADERS.ledger) };
  throw new VouchError("invalid_input", "An idempotency key has 1 to 200 ASCII characters.", "Use a random UUID.");
}
