// Tells which values of variables are secrets.

import { escapeRegExp } from "../../util/text/escape.ts";
import { isPlaceholder, isRandomLooking } from "./looks.ts";
import { isPlainWord, SHORTEST_SECRET } from "./plain-words.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

/** Under such a name any value is a secret. */
const SECRET_NAME =
  /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|MNEMONIC|(API|ACCESS|PRIVATE|SIGNING|ENCRYPTION|MASTER|LICEN[CS]E)_?KEY|(?<!BY|COM)PASS(_|$)|_PWD$/i;

/** These name settings as often as secrets, as `SORT_KEY` and `AUTH_PROVIDER` do, so the value decides. */
const DOUBTFUL_NAME = /KEYS?(_|$)|(^|_)(AUTH|AUTHORIZATION|COOKIE|PAT|DSN|WEBHOOK|SALT)(_|$)/i;

/** A name that ends so holds a setting, or the place of a secret. */
const SETTING_NAME = new RegExp(
  `(^|_)(${[
    "SOCK|FILE|PATH|DIR|REGION|ZONE|HOST(NAME)?|DOMAIN|NAME(SPACE)?|USER(NAME)?|EMAIL|BUCKET|DB|DATABASE|QUEUE|TOPIC",
    "MODEL|VERSION|ENV(IRONMENT)?|IMAGE|TAG|BRANCH|COMMIT|PROJECT|LOCALE|PREFIX|OPTIONS|OPTS|FLAGS",
    "TTL|TIMEOUT|EXPIR[A-Z_]+|LIFETIME|LENGTH|LIMIT|TYPE|MODE|METHOD|ALGORITHM|PROVIDER|ISSUER|AUDIENCE|SCOPES?|BACKEND",
  ].join("|")})$`,
  "i",
);

/** After a secret's name these say whose it is, as in `PASSWORD_DB`. */
const OWNER_NAME = /_(DB|DATABASE|USER|EMAIL|PROJECT|ENV(IRONMENT)?|BUCKET|QUEUE|HOST|DOMAIN)$/i;

const isSetting = (name: string) => SETTING_NAME.test(name) && !(SECRET_NAME.test(name) && OWNER_NAME.test(name));

const ADDRESS = /^\w[\w+:]*:\/\/([^/?]*)(.*)/;

/** An address is no secret, but its password is, and so is a long random part of one that is kept with secrets. */
function secretsInUrl(authority: string, rest: string, isSuspect: boolean): string[] {
  const parts = isSuspect ? [/^([^:]+)@/.exec(authority)?.[1] ?? "", ...rest.split(/[/?&=#]/)] : [];
  return parts.filter((part) => part.length >= 16 && isRandomLooking(part));
}

function secretsInValue(name: string, value: string, isFile: boolean): string[] {
  const passwords = [/:\/\/[^\s/:@]*:(\S+)@/, /(?:^|[;&? ])(?:password|pwd)=([^;& ]+)/i].flatMap(
    (pattern) => pattern.exec(value)?.[1] ?? [],
  );
  const others = secretsUnlessSetting(name, value, isFile);
  return others.length === 0 || isSetting(name) ? passwords : [...passwords, ...others];
}

function secretsUnlessSetting(name: string, value: string, isFile: boolean): string[] {
  const [isSecret, isDoubtful] = [SECRET_NAME.test(name), DOUBTFUL_NAME.test(name)];
  const [isUrl, authority = "", rest = ""] = ADDRESS.exec(value) ?? [];
  if (isUrl) return secretsInUrl(authority, rest, isFile || isSecret || isDoubtful);
  // Output is masked line by line, so each line of a multi-line key counts as a secret.
  const lines = value.split(/[\r\n]+/);
  if (isSecret) return lines;
  if (isDoubtful) return lines.filter((line) => isRandomLooking(line) || /[A-Za-z]{16}/.test(line));
  return isFile && /^\S{12,}$/.test(value) && isRandomLooking(value) ? [value] : [];
}

/**
 * The secrets among these variables, each with its variable's name. In an environment file any value that looks random
 * counts, since such files are where secrets are kept.
 */
export function secretsIn(variables: Variables, { isFile = false } = {}): [secret: string, name: string][] {
  const all = Object.entries(variables);
  const isAlsoSetting = (word: string) => all.some(([name, value]) => value === word && isSetting(name));
  return all.flatMap(([name, value = ""]) =>
    secretsInValue(name, value, isFile)
      .map((part) => part.trim())
      .filter((part) => part.length >= SHORTEST_SECRET && !isPlaceholder(part))
      .filter((part) => !(isPlainWord(part) && isAlsoSetting(part)))
      .map((secret): [string, string] => [secret, name]),
  );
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
    .map((value) => escapeRegExp(value) + (value.length < SHORT ? "(?![a-z\\d])" : ""));
  const pattern = new RegExp(patterns.join("|"), "g");
  return (text) => text.replace(pattern, (found) => `[masked ${secrets.get(found)}]`);
}

/** Whether `masked` is what some set of secrets would make of `text`. */
export const couldBeMaskedAs = (text: string, masked: string): boolean =>
  new RegExp(
    `^${masked
      .split(/(?:\[masked [^\]]+\])+/)
      .map(escapeRegExp)
      .join(".+")}$`,
  ).test(text);
