// Tells which values of variables are secrets.

import { isPlainWord, SHORTEST_SECRET } from "./plain-words.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

const SECRET_NAME =
  /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|(KEYS?|PASS)(_|$)|(^|_)(AUTH|AUTHORIZATION|COOKIE|PAT|DSN|WEBHOOK|SALT)(_|$)|_PWD$/i;

/** Such a variable holds the location of a secret, which output may have good reason to show. */
const LOCATION_NAME = /_(SOCK|FILE|PATH|DIR)$/i;

const SETTING_NAME =
  /(^|_)(REGION|ZONE|HOST(NAME)?|DOMAIN|NAME(SPACE)?|USER(NAME)?|MODEL|VERSION|ENV(IRONMENT)?|BUCKET|IMAGE|TAG|BRANCH|COMMIT|PROJECT|LOCALE|DB|DATABASE|QUEUE|TOPIC|PREFIX)$/i;

/** What examples and local set-ups put where a password goes. To mask these would garble more than it hides. */
const USUAL_WORDS =
  /^(pass(word|wd)?|pwd?|secret|token|change-?(me|it)|example|default|root|admin|guest|user|test(ing)?|dev(elopment)?|production|local(host)?|postgres|mysql|redis|true|false|enabled|disabled|none|null|undefined)$/i;

export const isPlaceholder = (value: string): boolean =>
  USUAL_WORDS.test(value) || /^([<{[]|\$[{(]|\$\w+$|%\(?s|[*x.…]+$)/.test(value);

/** Whether it has letters and digits, and is no path, dotted name or identifier that ends in a number. */
export const isRandomLooking = (value: string): boolean =>
  /\d/.test(value) &&
  /[a-z]/i.test(value) &&
  !/^[.~]{0,2}\/[a-z.]|^[\w$-]+(\.[a-z_$][a-z_$-]*(\d{1,2}[a-z_$-]*)?)+$|^[a-z_]+\d{1,2}[a-z_]*$/i.test(value);

/** The parts of a value that no address, path or sentence would have. */
function randomPartsOf(value: string): string[] {
  if (/\s/.test(value)) return [];
  const [, rest] = /^\w[\w+]*:\/\/[^/?]*(.*)/.exec(value) ?? [];
  return (rest === undefined ? [value] : rest.split(/[/?&=#]/)).filter(
    (part) => part.length >= (rest === undefined ? 12 : 16) && isRandomLooking(part),
  );
}

/**
 * The secrets among these variables, each with its variable's name. In an environment file any value that looks random
 * counts, since such files are where secrets are kept.
 */
export function secretsIn(variables: Variables, { isFile = false } = {}): [secret: string, name: string][] {
  const all = Object.entries(variables);
  const isAlsoSetting = (word: string) => all.some(([name, value]) => value === word && SETTING_NAME.test(name));
  return all.flatMap(([name, value = ""]) => {
    if (LOCATION_NAME.test(name)) return [];
    // Output is masked line by line, so each line of a multi-line key counts as a secret.
    const byName = SECRET_NAME.test(name) ? value.split(/[\r\n]+/) : [];
    const byLook = isFile && !SETTING_NAME.test(name) ? randomPartsOf(value) : [];
    const password = /:\/\/[^\s/:@]*:(\S+)@/.exec(value)?.[1] ?? "";
    return [...byName, ...byLook, password]
      .map((part) => part.trim())
      .filter(
        (part) => part.length >= SHORTEST_SECRET && !isPlaceholder(part) && !(isPlainWord(part) && isAlsoSetting(part)),
      )
      .map((secret): [string, string] => [secret, name]);
  });
}

/** Each secret's text, with the name that stands for it once it is masked. */
export type Secrets = ReadonlyMap<string, string>;

/** A short value inside a longer word, such as a hash, is more likely chance than the secret. */
const SHORT = 8;

/** Returns the function that replaces each of these values with its name. */
export function replacerOf(secrets: Secrets): (text: string) => string {
  if (secrets.size === 0) return (text) => text;
  const patterns = [...secrets.keys()]
    .sort((a, b) => b.length - a.length)
    .map((value) => {
      const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      return value.length < SHORT ? `${literal}(?![a-z\\d])` : literal;
    });

  const pattern = new RegExp(patterns.join("|"), "g");
  return (text) => text.replace(pattern, (found) => `[masked ${secrets.get(found)}]`);
}
