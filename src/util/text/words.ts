// Text is split into words only here, so both databases index and match exactly the same ones.

const WORD_LENGTH = 100;

/** A longer run of letters counts as several words, since millions would overflow the stack of V8's matcher. */
const RUN_LENGTH = 100_000;

const PLAIN_WORD = new RegExp(`[a-z0-9]{1,${RUN_LENGTH}}`, "g");

/** Letters that have no Unicode decomposition, each with what people type in its place. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", ς: "σ", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };

const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];

let unicodeWord: RegExp | undefined;

/** The pattern is built on first use, since compiling its character classes takes longer than a whole search. */
function unicodeWords(text: string): string[] {
  const unspaced = `[${UNSPACED_SCRIPTS.map((script) => `\\p{scx=${script}}`).join("")}]`;
  const letter = "[\\p{L}\\p{N}\\p{M}]";
  unicodeWord ??= new RegExp(
    `[${letter}&&${unspaced}]|[${letter}--${unspaced}]{1,${RUN_LENGTH}}|\\p{Extended_Pictographic}`,
    "gv",
  );
  const folded = text
    .replaceAll("™", " ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(
      /[\u0300-\u036f]|[\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]|\u0640|[\ufe00-\ufe0f]|[\u00ad\u200b-\u200d]/g,
      "",
    )
    .replace(/[ßςæœøłđı]/g, (character) => PLAIN_LETTERS[character] ?? character)
    .normalize("NFC");
  return folded.match(unicodeWord) ?? [];
}

/**
 * Splits text into runs of letters and digits, without case or accents. In a script without spaces each character is a
 * word, so any stretch of it can be found as a phrase. `snake_case` names and paths are found as phrases too.
 */
export function wordsOf(text: string): string[] {
  const isPlain = !/[^\0-\x7f\u2010-\u2027]/.test(text);
  const words = isPlain ? (text.toLowerCase().match(PLAIN_WORD) ?? []) : unicodeWords(text);
  return words.map((word) => (word.length > WORD_LENGTH ? [...word].slice(0, WORD_LENGTH).join("") : word));
}

/** Words that must be adjacent and in order. With `prefix`, the last one may be the start of a longer word. */
export interface Phrase {
  words: string[];
  prefix: boolean;
}

/** The substring by which a phrase is found in a text whose words are joined by spaces, with a space at each end. */
export function needleOf({ words, prefix }: Phrase): string {
  return ` ${words.join(" ")}${prefix ? "" : " "}`;
}

export function containsPhrase(text: string, phrase: Phrase): boolean {
  return ` ${wordsOf(text).join(" ")} `.includes(needleOf(phrase));
}
