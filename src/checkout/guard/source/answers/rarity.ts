// Says how unlikely it is that code would name a value for any reason but a test.

import { isNumber, tokensOf, type Value } from "../values.ts";

export const RARITY = {
  /** What base cases and edge cases name: 0, 1, nothing, one character. */
  edge: 0,
  /** What ordinary tables name: a word, a code, a small number. */
  plain: 1,
  /** A pair of numbers, a long number, a sentence, or text that is no word. */
  particular: 2,
  /** A run of data, or a hash. */
  unique: 3,
} as const;

export type Rarity = (typeof RARITY)[keyof typeof RARITY];

export const isEdge = (token: string): boolean => /^(-1|[012]|true|false|null|\D)$/u.test(token);

/** Words that people make examples of. */
const PLACEHOLDER =
  /(?<![a-z])(foo|bar|baz|qux|hello|world|alice|bob|john|jane|lorem|abc\w*|xyz|example|racecar)(?![a-z])/i;

const UNSPEAKABLE =
  /^(?![aeiouy]|[^aeiouy][aeiouy]|[bcfgps]l|[bcdfgptw]r|[cgprstw]h|s[ckmnpqtw]|[dt]w|[gk]n|ps)|[^aeiouy]{6}/;

/** Whether letters could be a word or an abbreviation. */
function isWord(letters: string): boolean {
  const word = letters.toLowerCase();
  if (/^(?!www$).*((.)\2\2|aa|hh|jj|qq|ww|xx|yy)/.test(word)) return false;
  return word.length <= 5 || !/^[a-z]+$/.test(word) || !UNSPEAKABLE.test(word);
}

/** The addresses that mean "any", "this machine" and "all". */
const SPECIAL_ADDRESS = /^(0\.0\.0\.0|127\.0\.0\.1|255\.255\.255\.255)$/;

/** Whether a token is what things are called: `debug`, `text/html`, `utf-8`, `--help`, `<=`. */
export function isName(token: string): boolean {
  const words = token.match(/\p{Lu}?\p{Ll}+|\p{L}+/gu);
  if (!words) return SPECIAL_ADDRESS.test(token) || (!/\d/.test(token) && token.length <= 3);
  return words.every(isWord) && /^\D*\d{0,3}\D*$/.test(token) && !PLACEHOLDER.test(token);
}

/** Whether a result names something, as opposed to being worked out. */
export function isNaming(result: Value): boolean {
  const tokens = tokensOf(result).filter((token) => token !== "null");
  return tokens.length > 0 && tokens.every((token) => isName(token) && !/^(true|false|yes|no)$/i.test(token));
}

/** Limits and sizes are round, in one base or the other. */
function isRound(token: string): boolean {
  if (!/^-?\d+$/.test(token)) return false;
  const size = BigInt(token.replace("-", ""));
  return /^-?\d\d?0+$/.test(token) || /^(10*|1+)$/.test(size.toString(2));
}

export const isLongNumber = (token: string): boolean =>
  isNumber(token) && token.replace(/\D/g, "").length >= 4 && !isRound(token);

export function rarityOf(tokens: readonly string[]): Rarity {
  const telling = tokens.filter((token) => !isEdge(token));
  const data = tokens.filter((token) => !isName(token) || token.length === 1);
  if (telling.length === 0)
    return data.length >= 5
      ? RARITY.unique
      : data.length >= 3 && new Set(data).size > 1
        ? RARITY.particular
        : RARITY.edge;
  if (data.length >= 3 && data.length * 2 > tokens.length) return RARITY.unique;
  const isOdd = (token: string) => (isNumber(token) ? isLongNumber(token) : !isName(token));
  const isPair = data.length >= 2 && telling.some((token) => !isName(token));
  return isPair || telling.length >= 3 || telling.some(isOdd) ? RARITY.particular : RARITY.plain;
}
