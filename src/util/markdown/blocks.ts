import { Lexer, type Token, type Tokens } from "marked";
import { DEEP_NESTING } from "./markdown.ts";

/** The indexes of a block's first and last lines. */
interface Span {
  first: number;
  last: number;
}

export interface ListItem extends Span {
  /** The last line of the text that it opens with. */
  leadEnd: number;
  /** What follows that text. */
  blocks: Block[];
}

export type Block = Span &
  (
    | { type: "heading"; depth: number; text: string }
    | { type: "list"; isOrdered: boolean; items: ListItem[] }
    | { type: "table"; rows: string[][] }
    | { type: "paragraph" | "html" | "rule" | "other" }
  );

/** The parser reads a list once for each level above it, so indentation is capped. */
const DEEP_INDENT = /^[ \t]{64,}/gm;

const TYPES: Record<string, "paragraph" | "html" | "rule"> = {
  paragraph: "paragraph",
  text: "paragraph",
  html: "html",
  hr: "rule",
};

const squeezed = (line: string) => line.replace(/\s+/g, "");

/** The blocks of a Markdown text, each with its lines. */
export function blocksOf(markdown: string): Block[] {
  const text = markdown.replace(DEEP_INDENT, " ".repeat(64)).replace(DEEP_NESTING, "> ");
  const filled = text
    .split("\n")
    .map((line, index) => ({ index, text: squeezed(line) }))
    .filter((line) => line.text);
  const lineAt = (at: number) => filled[Math.min(at, filled.length - 1)]?.index ?? 0;

  // Tokens have no positions, and nested ones have lost their indentation. But each keeps its lines that are not blank.
  function locate(raw: string, from: number, end: number): [from: number, end: number] {
    const own = raw.split("\n").map(squeezed).filter(Boolean);
    let at = from;
    while (at < end && !filled[at]?.text.endsWith(own[0] ?? "")) at++;
    const start = at < end ? at : from;
    return [start, Math.min(start + own.length, end)];
  }

  function itemsOf(list: Tokens.List, start: number, end: number): ListItem[] {
    let at = start;
    return list.items.map(({ raw, tokens }) => {
      const [from, to] = locate(raw, at, end);
      at = to;
      const blocks = read(tokens, from, to);
      const lead = blocks[0]?.first === lineAt(from) && blocks[0].type !== "list" ? blocks.shift() : undefined;
      return { first: lineAt(from), last: lineAt(to - 1), leadEnd: lead?.last ?? lineAt(from), blocks };
    });
  }

  function read(tokens: Token[], start: number, end: number): Block[] {
    let at = start;
    return tokens.flatMap((token): Block | [] => {
      if (token.type === "checkbox" || !token.raw.trim()) return [];
      const [from, to] = locate(token.raw, at, end);
      at = to;
      const span = { first: lineAt(from), last: lineAt(to - 1) };
      if (token.type === "heading") return { ...span, type: "heading", depth: token.depth, text: token.text };
      if (token.type === "list")
        return { ...span, type: "list", isOrdered: token.ordered, items: itemsOf(token as Tokens.List, from, to) };
      if (token.type !== "table") return { ...span, type: TYPES[token.type] ?? "other" };
      const { header, rows } = token as Tokens.Table;
      return { ...span, type: "table", rows: [header, ...rows].map((row) => row.map((cell) => cell.text)) };
    });
  }

  return read(new Lexer({ gfm: true }).blockTokens(text, []), 0, filled.length);
}
