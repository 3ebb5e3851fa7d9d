// SHA-256 of bytes and of canonical JSON.

import { createHash } from "node:crypto";
import canonicalize from "canonicalize";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** The version of a JSON value: SHA-256 of its RFC 8785 form, so key order does not matter. */
export function fingerprint(value: unknown): string {
  return sha256(canonicalize(value) ?? "");
}
