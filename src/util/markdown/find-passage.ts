// Finds a quotation in a text as a reader sees that text.

export const straightened = (text: string) => text.replace(/[‘’‚‛]/g, "'").replace(/[“”„‟]/g, '"');

/** Struck-out text and a `*` between digits are no mere markup, since they change what is said. */
const MARKUP = [
  /\[\[(?:[^[\]|\n]{1,200}\|)?(?=[^[\]]{1,500}\]\](?![([]))|\]\](?<=\[\[[^[\]]{1,700}\]\])(?![([])|\[\^[\w-]{1,50}\]/,
  /!?\[(?=[^[\]]{0,500}\][([])/,
  /\](?:\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|\[[^[\]\n]{0,200}\])/,
  /<\/?(?:a|b|i|em|strong|code|span|kbd|mark)(?: [^<>]{0,500})?>/,
  /`+|(?<![\d*])\*+|\*+(?![\d*])/,
  /(?<![\p{L}\d_])_+|(?<!_)_+(?![\p{L}\d_])/u,
  /\\(?=[!-/:-@[-`{-~\r\n])/,
];

/** Matches markup, or else a gap: spaces, or the `>` of a quoted line. */
const LAYOUT = new RegExp(`(${MARKUP.map(({ source }) => source).join("|")})|\\s+|(?<=^[ \\t>]{0,40})>`, "gmu");

/** Chinese and Japanese have no spaces, so a wrapped line adds none. */
const UNSPACED = /[\u2e80-\u9fff\uff00-\uffef]/;

/** The text without its layout, and for each of its characters the offset in the original. */
function plainOf(text: string, keepsMarkup = false): { plain: string; offsets: number[] } {
  const [characters, offsets]: [string[], number[]] = [[], []];
  let [at, hasGap] = [0, false];
  const keepUpTo = (end: number) => {
    for (; at < end; at++, hasGap = false) {
      const [last, next] = [characters.at(-1), text.charAt(at)];
      if (hasGap && last !== undefined && !UNSPACED.test(last + next)) {
        characters.push(" ");
        offsets.push(at);
      }
      characters.push(next);
      offsets.push(at);
    }
  };
  for (const { 0: layout, 1: markup, index } of text.matchAll(LAYOUT)) {
    if (keepsMarkup && markup !== undefined) continue;
    keepUpTo(index);
    at += layout.length;
    hasGap ||= markup === undefined;
  }
  keepUpTo(text.length);
  return { plain: straightened(characters.join("")), offsets };
}

export interface Place {
  start: number;
  end: number;
}

function* placesOf(text: string, quote: string, keepsMarkup: boolean): Generator<Place, undefined> {
  const [{ plain, offsets }, wanted] = [plainOf(text, keepsMarkup), plainOf(quote, keepsMarkup).plain];
  for (let at = wanted === "" ? -1 : plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + 1))
    yield { start: offsets[at] as number, end: (offsets[at + wanted.length - 1] as number) + 1 };
}

/** Where the text first has the quotation, whatever its line breaks, curly quotes and inline markup. An exact match comes first. */
export function findPassage(text: string, quote: string): Place | undefined {
  const exact = text.indexOf(quote);
  return exact >= 0 ? { start: exact, end: exact + quote.length } : placesOf(text, quote, false).next().value;
}

/** Each place that has the quotation with its markup. To replace one that lacked it would cut through a link or an emphasis. */
export const findWithMarkup = (text: string, quote: string): Place[] => [...placesOf(text, quote, true)];
