import type { DatabaseError } from "pg";
import { diskFull, messageOf, systemCode, VouchError } from "../core/errors/errors.ts";

const isFromServer = (error: unknown): error is DatabaseError => error instanceof Error && "severity" in error;

/** Whatever the driver throws that is not the server's answer is a fault of the connection. */
export async function attempt<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw isFromServer(error) ? error : unreachable(error);
  }
}

function unreachable(cause: unknown): VouchError {
  const message = `Cannot use the PostgreSQL ledger: ${messageOf(cause) || systemCode(cause)}.`;
  return new VouchError("ledger_unreachable", message, "Check VOUCH_URL, and that the server is running.", { cause });
}

// The codes are those of "PostgreSQL Error Codes" in its manual.
export function explain(error: unknown): unknown {
  if (!isFromServer(error)) return error;
  const code = systemCode(error);
  if (code === "53100") return diskFull("the PostgreSQL ledger", error);
  if (code === "25006" || code === "42501") {
    const hint = "Point VOUCH_URL at the primary server, with a role that may write to the schema `vouch`.";
    return new VouchError("read_only", `The PostgreSQL ledger refused: ${error.message}.`, hint, { cause: error });
  }
  if (code === "55P03") {
    const hint = "End the session that holds it, then try again.";
    return new VouchError("ledger_busy", "The PostgreSQL ledger stayed locked for a minute.", hint, { cause: error });
  }
  return /^(08|25P03|28|3D|53|57)/.test(code) ? unreachable(error) : error;
}
