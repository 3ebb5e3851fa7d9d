// Gives `sslmode` and its certificates the meaning that they have in libpq, and so in psql. The driver's own differs.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ConnectionOptions, checkServerIdentity } from "node:tls";
import type { ClientConfig } from "pg";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { quoted } from "../../util/text/text.ts";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

const DEFAULT_FILES = { sslrootcert: "root.crt", sslcert: "postgresql.crt", sslkey: "postgresql.key" };

const refuse = (message: string, hint: string) => new VouchError("invalid_config", message, hint);

/** The ways to connect, in the order in which they are to be tried. `hostOf` says where the driver would connect. */
export function waysToConnect(url: string, env: Environment, hostOf: (url: string) => string): ClientConfig[] {
  const [address, ...query] = url.split("?");
  const parameters = new URLSearchParams(query.join("?"));
  const take = (name: string) => {
    const value = parameters.get(name) || env[`PG${name.toUpperCase()}`];
    parameters.delete(name);
    return value || undefined;
  };
  const [asked, isWanted, passphrase] = [take("sslmode"), take("ssl") === "true", take("sslpassword")];
  const [root, certificate, key] = Object.entries(DEFAULT_FILES).map(([name, file]) => {
    const usual = join(env.APPDATA ? join(env.APPDATA, "postgresql") : join(homeOf(env), ".postgresql"), file);
    const path = take(name) ?? usual;
    if (path === "system" || existsSync(path)) return path;
    // A missing file is passed over, unless it was named for a mode that verifies.
    return path !== usual && asked?.startsWith("verify") ? path : undefined;
  });
  const connectionString = `${address}?${parameters}`;
  const mode = asked ?? (root === "system" ? "verify-full" : isWanted ? "require" : "prefer");
  if (!MODES.includes(mode)) throw refuse(`${quoted(mode)} is no sslmode.`, `Use one of: ${MODES.join(", ")}.`);
  if (root === "system" && mode !== "verify-full")
    throw refuse(`With sslmode=${mode}, any public certificate would pass.`, "Use sslmode=verify-full.");

  const host = hostOf(connectionString);
  const plain = { connectionString, ssl: false };
  if (mode === "disable" || host.startsWith("/")) return [plain];
  if (mode === "verify-ca" && root === undefined)
    throw refuse("sslmode=verify-ca needs the authority's certificate.", "Name its file with sslrootcert=PATH.");
  const ssl: ConnectionOptions = {
    // In every mode, a root certificate that is at hand is used.
    rejectUnauthorized: mode === "verify-full" || root !== undefined,
    checkServerIdentity: (_, presented) => (mode === "verify-full" ? checkServerIdentity(host, presented) : undefined),
    ...(root && root !== "system" && { ca: read(root) }),
    ...(certificate && key && { cert: read(certificate), key: read(key) }),
    ...(passphrase && { passphrase }),
  };
  const encrypted = { connectionString, ssl };
  return mode === "allow" ? [plain, encrypted] : mode === "prefer" ? [encrypted, plain] : [encrypted];
}

function read(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw refuse(`${file} cannot be read (${systemCode(error)}).`, "Check sslrootcert, sslcert and sslkey.");
  }
}
