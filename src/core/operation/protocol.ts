import type { Caller } from "./caller.ts";
import type { SourceFiles } from "./source-files.ts";

// What a server and Vouch's own client agree on. docs/http.md describes it for others.

export const API = "/api/v1";

export const HEADERS = {
  /** A write with the same token and key happens once. */
  key: "idempotency-key",
  /** The ledger that the client expects. */
  ledger: "vouch-ledger",
} as const;

/** The most characters in one part of a ledger that is being brought. It fits in a request however it is escaped. */
export const PART_LENGTH = 4 * 1024 * 1024;

/**
 * What a client reports of its caller. The token decides who calls, so `kind` can only turn a person into their agent.
 */
export type ReportedCaller = Omit<Caller, "name">;

/** A call from a checkout, with what was measured there. */
export interface CheckoutCall {
  input: unknown;
  seat: ReportedCaller;
  measured?: unknown;
  rehearse?: boolean | undefined;
  files?: SourceFiles | undefined;
}

export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/.test(hostname);
