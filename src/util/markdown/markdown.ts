// Markdown's structure, as a parser sees it.

import { Lexer, Marked, type Token } from "marked";

/** Emphasis is not parsed: no caller needs it, and pairing its marks takes quadratic time. */
const marked = new Marked({ tokenizer: { emStrong: () => undefined, del: () => undefined } });

/** Matches a line that opens so many nested quotations or lists that the parser could overflow the stack. */
export const DEEP_NESTING = /^(?:[ \t]{0,4}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){32,}/gm;

/** Lists every token of a Markdown text except emphasis, at any depth, in document order. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(text.replace(DEEP_NESTING, "> ")), (token) => void tokens.push(token));
  return tokens;
}

export interface Heading {
  depth: number;
  text: string;
  /** The index of its line, counted from 0. */
  line: number;
}

/** Lists the headings of a text. A line that only looks like one, such as a comment in a code block, is left out. */
export function headingsOf(markdown: string): Heading[] {
  const text = markdown.replace(DEEP_NESTING, "> ");
  let [offset, line] = [0, 0];
  const advanceTo = (end: number) => {
    line += text.slice(offset, end).split("\n").length - 1;
    offset = end;
  };
  // Only block tokens are needed, and most of a parser's time goes into inline ones.
  return new Lexer({ gfm: true }).blockTokens(text, []).flatMap((token) => {
    const at = text.indexOf(token.raw, offset);
    if (at < 0) return [];
    advanceTo(at);
    const found = token.type === "heading" ? [{ depth: token.depth, text: token.text, line }] : [];
    advanceTo(at + token.raw.length);
    return found;
  });
}

/** `yaml` is the text between the `---` lines at the top, if there are any. */
export function splitFrontMatter(text: string): { yaml: string | undefined; content: string } {
  const [whole, yaml] = /^---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(text) ?? [];
  return { yaml, content: text.slice(whole?.length) };
}
