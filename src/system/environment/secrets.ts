import type { Environment } from "./environment.ts";

const SECRET_NAME =
  /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|(KEYS?|PASS)(_|$)|(^|_)(AUTH|AUTHORIZATION|COOKIE|PAT|DSN|WEBHOOK)(_|$)|_PWD$/i;

/** These name where a secret is, which the output may have good reason to show. */
const LOCATION_NAME = /_(SOCK|FILE|PATH|DIR)$/i;

/** Shorter values, such as "true" or "1", would mask ordinary output and give themselves away by doing so. */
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
    // Output is masked line by line, so a key of several lines is masked by each of them.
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
