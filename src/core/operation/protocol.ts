import { VouchError } from "../errors/errors.ts";
import type { Caller } from "./caller.ts";
import type { SourceFiles } from "./source-files.ts";

// What a server and Vouch's own client agree on. docs/http.md describes it for others.

export const API = "/api/v1";

/**
 * Rises when checkout code comes to measure or ask for more. It is part of a call's path, so a server that does not know
 * it refuses the call before anything is written. A path without it is of protocol 1.
 */
export const PROTOCOL = 2;

/** Whether checkout code of this protocol judges a pass against its base, and looks for all that can bend one. */
export const hasAllGuards = (protocol: number): boolean => protocol >= 2;

export const serverTooOld = (): VouchError =>
  new VouchError(
    "server_too_old",
    "The server runs an older Vouch than this one, so the call was not made.",
    "Upgrade the server. Until then, use its version of Vouch.",
  );

export const HEADERS = {
  /** A write with the same token and key happens once. */
  key: "idempotency-key",
  /** The ledger that the client expects. */
  ledger: "vouch-ledger",
  /** In an answer to Vouch's own client, the newest protocol that the server knows. */
  protocol: "vouch-protocol",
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
  /** The server takes it from the path. */
  protocol?: number;
}

export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/.test(hostname);
