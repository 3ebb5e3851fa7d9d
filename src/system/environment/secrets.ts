import type { Environment } from "./environment.ts";

const SECRET_NAME =
  /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|(KEYS?|PASS)(_|$)|(^|_)(AUTH|AUTHORIZATION|COOKIE|PAT|DSN|WEBHOOK)(_|$)|_PWD$/i;

/** Such a variable holds the location of a secret, which output may have good reason to show. */
const LOCATION_NAME = /_(SOCK|FILE|PATH|DIR)$/i;

/** Masking a shorter value, such as "true" or "1", would garble ordinary output and so reveal the value. */
const SHORTEST_SECRET = 6;

export interface SecretMask {
  mask(text: string): string;
  /** The length of the longest secret. */
  longest: number;
}

/** Replaces the values of secret-looking variables, and passwords in any variable's URL, with the variable's name. */
export function secretMask(env: Environment): SecretMask {
  const names = new Map<string, string>();
  for (const [name, value = ""] of Object.entries(env)) {
    // Output is masked line by line, so each line of a multi-line key counts as a secret.
    const whole = SECRET_NAME.test(name) && !LOCATION_NAME.test(name) ? value.split(/[\r\n]+/) : [];
    const password = /:\/\/[^\s/:@]*:(\S+)@/.exec(value)?.[1] ?? "";
    for (const secret of [...whole, password].map((part) => part.trim())) {
      if (secret.length >= SHORTEST_SECRET) names.set(secret, name);
    }
  }
  const secrets = [...names.keys()].sort((a, b) => b.length - a.length);
  if (!secrets[0]) return { mask: (text) => text, longest: 0 };
  const pattern = new RegExp(secrets.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  return {
    mask: (text) => text.replace(pattern, (secret) => `[masked ${names.get(secret)}]`),
    longest: secrets[0].length,
  };
}
