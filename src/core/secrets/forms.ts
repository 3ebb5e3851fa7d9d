// Finds secrets by their form: with secretlint's rules, and with rules for the forms that those lack.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { once } from "../../util/lazy/lazy.ts";
import { hasRandomRun, isPlaceholder, isRandomLooking } from "./looks.ts";

/** The first group of a match is the secret. */
const TOKENS: [name: string, pattern: RegExp][] = [
  ["Vouch token", /\b(vouch_[\w-]{43})(?![\w-])/g],
  ["JSON web token", /\b(eyJ[\w-]{8,}\.eyJ[\w-]{2,}\.[\w-]{8,})/g],
  ["Google key", /\b(AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{30,})/g],
  ["GitLab token", /\b(gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{20,})/g],
  ["Stripe key", /\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})/g],
  ["PyPI token", /\b(pypi-AgE[\w-]{50,})/g],
  ["API key", /\b((?:hf|gsk|dop_v1|ntn|rubygems|glsa|dckr_pat)_[A-Za-z0-9][\w-]{26,}|(?:hvs\.|tskey-)[\w-]{24,})/g],
  ["API key", /(?<![\w-])(sk-(?=[\w-]*[A-Za-z0-9]{20})[\w-]+)/g],
  ["age key", /\b(AGE-SECRET-KEY-1[A-Z\d]{50,})/g],
  ["Discord webhook", /discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]{60,})/g],
];

const LABEL =
  "(?:(?:secret|token|passw(?:or)?d|passphrase|(?:api|access|account|private|secret|signing)[_-]?key)(?:_base)?|client-key-data|(?<![a-z])auth|[?&]sig(?:nature)?)";
const ASSIGNED = String.raw`${LABEL}(?:\\?["'])?[ \t]{0,8}(?::=?|=>?|(?<=["']),)[ \t]{0,8}`;
const BARE = String.raw`([\w+/.~!#@%^*=-]{10,}[(<[]?)`;

const OPENS_CODE = /[(<[]$/;

const after = (label: string, value: string) => new RegExp(label + value, "gi");

/** These are secrets by what stands before them, so the value must look like one too. It is the first group of a match. */
const LABELLED: [pattern: RegExp, isSecret: (value: string) => boolean][] = [
  [/:\/\/[^\s/:@"'`]{0,256}:(?!\d+[?#])([^\s/"'`]{4,256})@(?=[\w[-])/g, (value) => !isPlaceholder(value)],
  [/:\/\/([\w-]{20,256})@/g, hasRandomRun],
  [after(ASSIGNED, String.raw`\\?["']([^\s"'\\]{10,512})\\?["']`), isRandomLooking],
  [after(`${LABEL}>`, String.raw`([^\s<]{10,512})</`), isRandomLooking],
  [after(`${LABEL}=`, BARE), isRandomLooking],
  [after(`(?:${ASSIGNED}|--${LABEL} | (?:-u|--user) [\\w.@-]{1,64}:)`, BARE), hasRandomRun],
  [after(String.raw`\b(?:bearer|authorization\W{1,5}(?:basic|token)) `, BARE), hasRandomRun],
];
const HAS_LABEL = /:\/\/|secret|token|passw|passphrase|key|bearer|auth|sig| -u |--user/i;

/** Every token has a long run of letters and digits, or a longer one with separators. A hash alone is no token. */
const MAY_HOLD_TOKEN =
  /(?<![\w-])(?![\da-f-]+(?![\w-]))(?:[\w-]*?[A-Za-z\d]{16}|(?=[\w-]*\d)(?=[\w-]*[A-Z])[\w-]{20})|xox.-/;

/** The part of secretlint's interface for rules that its scanners of text use. */
interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file?(source: { content: string }): unknown };
}

/** Other rules here cover these, and leave the rest of a URL or a key's markers readable. */
const UNUSED_RULES = /gcp|basicauth|database|privatekey|filter-comments/;

const secretlint = once(() => {
  const found: [name: string, secret: string][] = [];
  const scanners = (rules as Scanner[])
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map(({ meta, create }) => {
      const name = `${meta.id.replace(/.*rule-/, "")} secret`;
      // A finding's data is the secret itself, where its range may cover the name before it.
      const report = ({ message }: { message: Record<string, string> }) =>
        found.push(...Object.values(message).map((secret): [string, string] => [name, secret]));
      return create({ report, createTranslator: () => (_: string, data: object) => data }, { enableIDScanRule: true });
    });
  return (content: string) => {
    for (const scanner of scanners) scanner.file?.({ content });
    return found.splice(0).filter(([, secret]) => secret.length >= 16);
  };
});

/** Replaces each secret with what `masked` makes of its name. */
export function secretsByForm(original: string, masked: (name: string) => string): string {
  let text = original;
  if (MAY_HOLD_TOKEN.test(text)) {
    for (const [name, secret] of secretlint()(text)) text = text.replaceAll(secret, masked(name));
    for (const [name, pattern] of TOKENS)
      text = text.replace(pattern, (match, secret: string) => withoutLast(match, secret, masked(name)));
  }
  for (const [pattern, isSecret] of HAS_LABEL.test(text) ? LABELLED : [])
    text = text.replace(pattern, (match, value: string) =>
      isSecret(value) && !OPENS_CODE.test(value) ? withoutLast(match, value, masked("secret")) : match,
    );
  return text;
}

function withoutLast(text: string, part: string, replacement: string): string {
  const at = text.lastIndexOf(part);
  return text.slice(0, at) + replacement + text.slice(at + part.length);
}
