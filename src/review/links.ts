import { posix } from "node:path";
import { Marked, type Token } from "marked";
import { unique } from "../util/text/text.ts";
import type { Note } from "./note.ts";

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

/** The files that a note links to, in its order, whether or not they exist or lie in the project. */
export function linksOf({ path, text }: Pick<Note, "path" | "text">): string[] {
  const targets = tokensOf(text).flatMap((token): string[] => (token.type === "link" ? [token.href] : []));
  const paths = targets.flatMap((target) => {
    const file = decoded(target.replace(/[#?].*/s, ""));
    if (file === "" || file.endsWith("/") || /^([a-z][a-z\d+.-]*:|\/\/)|[\0\n]/i.test(file)) return [];
    return posix.join(file.startsWith("/") ? "." : posix.dirname(path), file);
  });
  return unique(paths).filter((linked) => linked !== path);
}

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}
