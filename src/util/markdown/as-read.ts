// Gives a Markdown text as a reader sees it, with the place in the original of each character.

export const straightened = (text: string) => text.replace(/[‘’‚‛]/g, "'").replace(/[“”„‟]/g, '"');

const anyOf = (patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");

/** These leave nothing. Struck-out text, and a `*` between digits or spaces, change what is said, so they stay. */
const INLINE_MARKS = anyOf([
  /\[\[(?:[^[\]|\n]{1,200}\|)?(?=[^[\]]{1,500}\]\](?![([]))|\]\](?<=\[\[[^[\]]{1,700}\]\])(?![([])|\[\^[\w-]{1,50}\]/,
  /!?\[(?=[^[\]]{0,500}\][([])/,
  /\](?:\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|\[[^[\]\n]{0,200}\])/,
  /<\/?(?:a|b|i|u|em|strong|code|span|kbd|mark|small|abbr)(?: [^<>]{0,500})?>/,
  /<(?=(?:https?:|[\w.+-]{1,64}@)[^\s<>]{1,500}>)|>(?<=<(?:https?:|[\w.+-]{1,64}@)[^\s<>]{1,500}>)/,
  /`+|(?<![\d*])(?!(?<= )\* )\*+|(?!(?<= )\* )\*+(?![\d*])/,
  /(?<![\p{L}\d_])_+|(?<!_)_+(?![\p{L}\d_])/u,
  /\\(?=[!-/:-@[-`{-~\r\n])|[\u00ad\u200b]/,
]);

/** Spaces, and the `>` of a quoted line. */
const WRAPS = /\s+|>(?<=^[ \t>]{0,40}>)/;

const SPACES = [WRAPS, /&nbsp;|<br ?\/?>/];

/** What sets headings, items, cells and code apart. */
const BLOCK_MARKS = [
  /(?<=^[ \t>]{0,40})(?:(?:[-*+•]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\] )?|#{1,6} (?:\d{1,9}[.)] )?|(?:```|~~~)[^\n`]{0,80}$)/,
  /(?<=^[ \t>]{0,40})[-|:=*_][-|:=*_ \t]{2,2000}$/,
  /\||<\/?(?:p|div|h[1-6]|[uo]l|li|table|thead|tbody|t[rdh]|details|summary)(?: [^<>]{0,500})?>|<!--[^<>]{0,2000}-->/,
];

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", ndash: "–", mdash: "—" };

const layoutOf = (gaps: RegExp[]) =>
  new RegExp(
    `(${anyOf(gaps)})|&(${Object.keys(ENTITIES).join("|")}|#\\d{1,5}|#x[\\da-fA-F]{1,4});|${INLINE_MARKS}`,
    "gmu",
  );

/** Each leaves out more than the one before. A wrapped line can begin with what looks like an item's mark, so `blocks` alone will not do. */
const LAYOUTS = {
  wraps: new RegExp(`(${WRAPS.source})`, "gmu"),
  inline: layoutOf(SPACES),
  blocks: layoutOf([...BLOCK_MARKS, ...SPACES]),
};

export type Layout = keyof typeof LAYOUTS;

/** Chinese and Japanese have no spaces, so a wrapped line adds none. */
const UNSPACED = /[\u2e80-\u9fff\uff00-\uffef]/;

export interface Place {
  start: number;
  end: number;
}

interface Piece extends Place {
  text: string;
  /** The spaces and the marks of blocks before it. */
  gap: string;
}

function* piecesOf(text: string, layout: RegExp): Generator<Piece> {
  let [at, gap] = [0, ""];
  for (const { 0: mark, 1: space, 2: entity, index } of text.matchAll(layout)) {
    if (index > at) {
      yield { text: text.slice(at, index), start: at, end: index, gap };
      gap = "";
    }
    at = index + mark.length;
    gap += space ?? "";
    if (entity === undefined) continue;
    yield { text: ENTITIES[entity] ?? String.fromCharCode(Number(`0${entity.slice(1)}`)), start: index, end: at, gap };
    gap = "";
  }
  if (at < text.length) yield { text: text.slice(at), start: at, end: text.length, gap };
}

export interface Reading {
  /** For comparing: without layout, with straight quotes, and with accents apart from their letters. */
  plain: string;
  /** Where a part of `plain` is in the original. */
  placeOf(at: number, length: number): Place;
  /** The part of `plain` that stands for this part of the original. */
  plainOf(place: Place): string;
}

export function readingOf(text: string, layout: Layout): Reading {
  const [characters, starts, ends]: [string[], number[], number[]] = [[], [], []];
  const add = (written: string, start: number, end: number) => {
    for (const unit of written < "\u00c0" ? written : written.normalize("NFD").split("")) {
      characters.push(unit);
      starts.push(start);
      ends.push(end);
    }
  };
  for (const { text: piece, start, end, gap } of piecesOf(text, LAYOUTS[layout])) {
    const last = characters.at(-1);
    if (gap && last !== undefined && !UNSPACED.test(last + piece.charAt(0))) add(" ", start, start);
    if (piece.length !== end - start) add(piece, start, end);
    else for (let at = 0; at < piece.length; at++) add(piece.charAt(at), start + at, start + at + 1);
  }
  const plain = straightened(characters.join(""));
  const indexOf = (offset: number) => ends.findLastIndex((end) => end <= offset) + 1;
  return {
    plain,
    placeOf: (at, length) => ({ start: starts[at] as number, end: ends[at + length - 1] as number }),
    plainOf: ({ start, end }) => plain.slice(indexOf(start), indexOf(end)).trim(),
  };
}

/** The longest mark, a link's target, fits in this. */
const REACH = 2500;

/** Cuts out a passage with enough around it to tell its marks, and says where it is in that. */
export function surroundings(text: string, { start, end }: Place): [string, Place] {
  const from = Math.max(0, start - REACH);
  return [text.slice(from, end + REACH), { start: start - from, end: end - from }];
}

/** A passage on one line, to be shown. Cells and items stay apart, or two numbers could read as one. */
export function shownPassage(whole: string, passage: Place): string {
  const [text, { start, end }] = surroundings(whole, passage);
  let shown = "";
  for (const piece of piecesOf(text, LAYOUTS.blocks)) {
    if (piece.end <= start || piece.start >= end) continue;
    const gap = /\||<\/t[dh]/.test(piece.gap)
      ? " | "
      : piece.gap && ` ${/[-*+•] |\d+[.)] /.exec(piece.gap)?.[0] ?? ""}`;
    shown += (shown && gap) + piece.text.slice(Math.max(0, start - piece.start), end - piece.start);
  }
  return shown;
}
