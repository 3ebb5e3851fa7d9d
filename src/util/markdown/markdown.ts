// Markdown's structure, as a parser sees it.

import { Lexer, Marked, type Token } from "marked";

/** Nothing here needs emphasis, and the time to pair its marks grows with the square of their number. */
const marked = new Marked({ tokenizer: { emStrong: () => undefined, del: () => undefined } });

/** Quotations and lists that open on one line beyond any real use, and beyond the stack. */
const DEEP_NESTING = /^(?:[ \t]{0,4}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){32,}/gm;

/** Every token of a Markdown text but emphasis, at any depth, in its order. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(text.replace(DEEP_NESTING, "> ")), (token) => void tokens.push(token));
  return tokens;
}

export interface Heading {
  depth: number;
  text: string;
  /** Counted from 0. */
  line: number;
}

/** The headings of a text, without what only looks like one, such as a comment in a code block. */
export function headingsOf(markdown: string): Heading[] {
  const text = markdown.replace(DEEP_NESTING, "> ");
  let [offset, line] = [0, 0];
  const advanceTo = (end: number) => {
    line += text.slice(offset, end).split("\n").length - 1;
    offset = end;
  };
  // Blocks are enough here, and most of a parser's time goes into what is inside them.
  return new Lexer({ gfm: true }).blockTokens(text, []).flatMap((token) => {
    const at = text.indexOf(token.raw, offset);
    if (at < 0) return [];
    advanceTo(at);
    const found = token.type === "heading" ? [{ depth: token.depth, text: token.text, line }] : [];
    advanceTo(at + token.raw.length);
    return found;
  });
}

/** `yaml` is what stands between the dashes at the top, if the text has those. */
export function splitFrontMatter(text: string): { yaml: string | undefined; content: string } {
  const [whole, yaml] = /^---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(text) ?? [];
  return { yaml, content: text.slice(whole?.length) };
}
