import type { DatabaseError } from "pg";
import { diskFull, messageOf, systemCode, VouchError } from "../../core/errors/errors.ts";

const isFromServer = (error: unknown): error is DatabaseError => error instanceof Error && "severity" in error;

/** Whatever the driver throws that is not the server's answer is a fault of the connection. */
export async function attempt<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw isFromServer(error) || error instanceof VouchError ? error : unreachable(error);
  }
}

const isOfTls = (error: unknown) =>
  /\b(SSL|TLS)\b|CERT|SIGNATURE|_SSL_/.test(`${systemCode(error)} ${messageOf(error)}`);

/** Whether the server might take a connection with TLS where it has refused one without, or the other way round. */
export const isAboutEncryption = (error: unknown): boolean => isOfTls(error) || systemCode(error) === "28000";

function unreachable(cause: unknown): VouchError {
  const message = `Cannot use the PostgreSQL ledger: ${messageOf(cause) || systemCode(cause)}.`;
  const hint = isOfTls(cause)
    ? "Check sslmode in VOUCH_URL. For an authority of your own, name its certificate with sslrootcert=PATH."
    : "Check VOUCH_URL, and that the server is running.";
  return new VouchError("ledger_unreachable", message, hint, { cause });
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
  if (code === "57014") {
    const hint = "Raise statement_timeout for Vouch's role, as with: alter role NAME set statement_timeout = '2min'";
    return new VouchError("ledger_busy", `PostgreSQL stopped a statement: ${error.message}.`, hint, { cause: error });
  }
  if (code === "22P05") {
    const message = `The PostgreSQL database's encoding cannot hold this text: ${error.message}.`;
    const hint = "Make one with `createdb --encoding UTF8 --template template0`, and move there by export and import.";
    return new VouchError("invalid_config", message, hint, { cause: error });
  }
  return /^(08|25P03|28|3D|53|57)/.test(code) ? unreachable(error) : error;
}
