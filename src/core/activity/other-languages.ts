import { wordSet } from "../../util/text/sentences.ts";

/** Patterns are slow to compile, so a language's are tried only on a text in its script. */
export const SCRIPTS = {
  latin: /[a-z]/,
  cyrillic: /[а-я]/,
  han: /[一-鿿]/,
  kana: /[぀-ヿ]/,
  hangul: /[가-힯]/,
};

export interface InScript {
  script: keyof typeof SCRIPTS;
}

/** None of these is a common word of the other languages that are read. */
const ENGLISH = wordSet("the and it that this with you your i've i'm are not for should what why how");

/** Picks the languages that lower-case prose could be in. Their patterns are written for `withoutAccents`. */
export function languagesOf<Language extends InScript>(prose: string, all: readonly Language[]): Language[] {
  const words = prose.split(/[\s,.:;!?]+/);
  const isEnglish = words.filter((word) => ENGLISH.has(word)).length * 12 > words.length;
  const isAscii = Buffer.byteLength(prose) === prose.length;
  return all.filter(({ script }) => (script === "latin" ? !isEnglish : !isAscii && SCRIPTS[script].test(prose)));
}

/** People leave accents out, and `\b` knows only plain letters. */
export const withoutAccents = (prose: string): string =>
  prose
    .normalize("NFD")
    .replace(/(?<=[a-zе])[\u0300-\u036f]+/g, "")
    .normalize("NFC")
    .replaceAll("ı", "i")
    .replaceAll("ł", "l")
    .replaceAll("đ", "d");
