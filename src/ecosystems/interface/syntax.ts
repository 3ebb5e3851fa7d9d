import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { LIMITS } from "../../core/input/limits.ts";
import { once } from "../../util/lazy/lazy.ts";

/**
 * A syntax node without anything that does not affect a test's meaning: layout, comments, quote style, separators,
 * redundant brackets and types. Two nodes mean the same if their `form` is the same.
 */
export interface Syntax {
  type: string;
  /** Its role in its parent, where the grammar names one: "name", "body", "left". */
  field: string | null;
  /**
   * Its tokens joined without layout, for patterns to match. Strings are emptied, so their text cannot pose as code.
   */
  code: string;
  form: string;
  /** The value of a string, or the token of any other leaf. */
  text: string;
  children: Syntax[];
  firstLine: number;
  lastLine: number;
  /** Whether a comma follows it. This is only recorded within `bracketed` nodes, whose items the grammar does not tell apart. */
  endsItem?: boolean;
}

/** How to strip down the trees of one tree-sitter grammar. Each list holds node types. */
export interface Grammar {
  wasm: string;
  ignored: readonly string[];
  strings: readonly string[];
  /** Nodes that mean the same as their first child. */
  transparent: readonly string[];
  /** Transparent nodes whose other children only state a type. */
  casts?: readonly string[];
  /** Nodes in which the kind of bracket carries a meaning that the node's type does not. */
  bracketed?: readonly string[];
  /** Lists of statements or declarations. */
  blocks: readonly string[];
  /** Adjusts a node after its children have been stripped. Returning null drops the node. */
  refine?(node: Syntax): Syntax | null;
}

/** Deeper than this, code is compared as plain text, so that no file can exhaust the stack. */
const MAX_DEPTH = 200;

const SEPARATORS = new Set([";", ",", "\n"]);
const BRACKETS = new Set(["(", ")", "{", "}", "[", "]"]);

const require = createRequire(import.meta.url);
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

export const parserRuntime = once(async () => {
  const library = require("@vscode/tree-sitter-wasm") as typeof TreeSitter;
  await library.Parser.init();
  return library;
});

async function parserFor(wasm: string): Promise<TreeSitter.Parser> {
  const { Parser, Language } = await parserRuntime();
  const parser = new Parser();
  parser.setLanguage(
    await Language.load(join(dirname(require.resolve("@vscode/tree-sitter-wasm")), `tree-sitter-${wasm}.wasm`)),
  );
  return parser;
}

/** The guard and the cautions read the same few files one after another. */
const recent = new Map<string, { grammar: Grammar; tree: Syntax }>();
/** There is room for both versions of the largest file that is compared. */
const [RECENT_FILES, RECENT_LENGTH] = [8, 2.1 * LIMITS.comparedFileBytes];
/** A tree is some 30 times the size of its text, which a server must not hold on to. */
const forgetLater = once(() => setTimeout(() => recent.clear(), 10_000).unref());

/** `read` may find the same tree in a quicker way. */
export async function parse(
  grammar: Grammar,
  source: string,
  read = (parser: TreeSitter.Parser) => parseAnew(parser, grammar, source),
): Promise<Syntax> {
  const parser = parsers.get(grammar.wasm) ?? parserFor(grammar.wasm);
  parsers.set(grammar.wasm, parser);
  const ready = await parser;
  const known = recent.get(source);
  recent.delete(source);
  makeRoomFor(source);
  const tree = known?.grammar === grammar ? known.tree : read(ready);
  recent.set(source, { grammar, tree });
  forgetLater().refresh();
  return tree;
}

function makeRoomFor(source: string): void {
  let total = source.length;
  for (const [index, text] of [...recent.keys()].reverse().entries()) {
    total += text.length;
    if (index + 1 >= RECENT_FILES || total > RECENT_LENGTH) recent.delete(text);
  }
}

function parseAnew(parser: TreeSitter.Parser, grammar: Grammar, source: string): Syntax {
  const tree = parser.parse(source) as TreeSitter.Tree;
  try {
    return stripTree(tree, grammar, source);
  } finally {
    tree.delete();
  }
}

/** Is asked for each part of a node that is longer than `length`, and leaves the cursor where it was. */
export interface Shortcut {
  length: number;
  strip(cursor: TreeSitter.TreeCursor, depth: number, stripAnew: () => Syntax | null): Syntax | null;
}

export function stripTree(tree: TreeSitter.Tree, grammar: Grammar, text: string, shortcut?: Shortcut): Syntax {
  const cursor = tree.walk();
  try {
    return strip(cursor, { text, lineAt: lineFinder(text), kinds: [], shortcut }, grammar) as Syntax;
  } finally {
    cursor.delete();
  }
}

interface Source {
  text: string;
  lineAt(index: number): number;
  /** By the id of a node's type. */
  kinds: Kind[];
  shortcut: Shortcut | undefined;
}

/** Nodes are visited in the order of the text, so the line is always near the last one. */
function lineFinder(text: string): Source["lineAt"] {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  starts.push(text.length + 1);
  let line = 1;
  return (index) => {
    while (index >= (starts[line] as number)) line++;
    while (index < (starts[line - 1] as number)) line--;
    return line;
  };
}

type Kind = ReturnType<typeof kindOf>;

const kindOf = (type: string, grammar: Grammar) => ({
  type,
  isDropped: grammar.ignored.includes(type) || SEPARATORS.has(type),
  isString: grammar.strings.includes(type),
  isNumber: /^(number|integer|float)/.test(type),
  isTransparent: grammar.transparent.includes(type),
  isCast: grammar.casts?.includes(type),
  isBracketed: grammar.bracketed?.includes(type),
});

/** Each thing that is asked of the cursor is a call into WebAssembly, so lines are worked out from the text. */
function strip(cursor: TreeSitter.TreeCursor, file: Source, grammar: Grammar, depth = 0): Syntax | null {
  const { text: source, lineAt, kinds, shortcut } = file;
  const id = cursor.nodeTypeId;
  kinds[id] ??= kindOf(cursor.nodeType, grammar);
  const kind = kinds[id];
  if (kind.isDropped) return null;
  const { currentFieldName: field, startIndex, endIndex } = cursor;
  const place = { type: kind.type, field, firstLine: lineAt(startIndex), lastLine: 0 };
  const parts = !kind.isString && depth < MAX_DEPTH && cursor.gotoFirstChild() ? ([] as Syntax[]) : undefined;
  if (parts) {
    const isLong = shortcut && !kind.isBracketed && endIndex - startIndex > shortcut.length;
    do {
      const part = isLong
        ? stripBy(shortcut, cursor, file, grammar, depth + 1)
        : strip(cursor, file, grammar, depth + 1);
      if (part) parts.push(part);
      else if (kind.isBracketed && cursor.nodeType === ",") Object.assign(parts.at(-1) ?? {}, { endsItem: true });
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  place.lastLine = lineAt(Math.max(startIndex, endIndex - 1));
  let node: Syntax;
  if (parts) {
    // A copy has no spare room, which would be most of a short list.
    const children = parts.filter((part) => !BRACKETS.has(part.type)).slice();
    if (children[0] && kind.isTransparent && (children.length === 1 || kind.isCast))
      return { ...children[0], field, firstLine: place.firstLine, lastLine: place.lastLine };
    node = branch(place, children, joinCode(parts));
    if (kind.isBracketed) node.form = `${parts[0]?.type}${node.form}`;
  } else {
    const token = source.slice(startIndex, endIndex);
    node = kind.isString
      ? stringNode(place, unquote(token))
      : leaf(place, kind.isNumber ? token.trim().toLowerCase() : token.trim());
  }
  return grammar.refine ? grammar.refine(node) : node;
}

const stripBy = (shortcut: Shortcut, cursor: TreeSitter.TreeCursor, file: Source, grammar: Grammar, depth: number) =>
  shortcut.strip(cursor, depth, () => strip(cursor, file, grammar, depth));

type Place = Pick<Syntax, "type" | "field" | "firstLine" | "lastLine">;

/** Most nodes are leaves, so they share one list. */
const NO_CHILDREN: Syntax[] = [];

function leaf({ type, field, firstLine, lastLine }: Place, text: string): Syntax {
  return { type, field, firstLine, lastLine, code: text, form: text, text, children: NO_CHILDREN };
}

export function stringNode({ field, firstLine, lastLine }: Place, text: string): Syntax {
  return {
    type: "string",
    field,
    firstLine,
    lastLine,
    code: '""',
    form: JSON.stringify(text),
    text,
    children: NO_CHILDREN,
  };
}

export function branch(
  { type, field, firstLine, lastLine }: Place,
  children: Syntax[],
  code = joinCode(children),
): Syntax {
  const form = `(${type} ${children.map(({ form }) => form).join(" ")})`;
  return { type, field, firstLine, lastLine, code, form, text: "", children };
}

const asciiMatching = (pattern: RegExp) =>
  Array.from({ length: 128 }, (_, code) => pattern.test(String.fromCharCode(code)));
const [STARTS_WORD, ENDS_WORD] = [asciiMatching(/[\w$"]/), asciiMatching(/[\w$")\]}]/)];

function joinCode(parts: readonly Syntax[]): string {
  const pieces: string[] = [];
  let previous = "";
  for (const { code } of parts) {
    if (ENDS_WORD[previous.charCodeAt(previous.length - 1)] && STARTS_WORD[code.charCodeAt(0)]) pieces.push(" ");
    pieces.push(code);
    previous = code;
  }
  return pieces.join("");
}

const PLAIN_STRING = /^("[^"\\]*"|'[^'\\]*')$/;

/** A prefix such as Python's `b` or `r` changes the value, so it stays. */
function unquote(literal: string): string {
  if (PLAIN_STRING.test(literal)) return literal.slice(1, -1);
  const [, prefix = "", , body = literal] = /^([a-zA-Z]*)("""|'''|["'`])(.*)\2$/s.exec(literal) ?? [];
  const text = body.replace(/\\(.)/gs, (escaped, character: string) =>
    `"'\``.includes(character) ? character : escaped,
  );
  const kept = prefix
    .toLowerCase()
    .replace("u", "")
    .replace(text.includes("{") ? "" : "f", "")
    .replace(text.includes("\\") ? "" : "r", "");
  return kept ? `${kept}:${text}` : text;
}

export const child = (node: Syntax | undefined, field: string): Syntax | undefined =>
  node?.children.find((part) => part.field === field);

export function* descendants(node: Syntax, enter: (node: Syntax) => boolean = () => true): Generator<Syntax> {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    if (enter(next))
      for (let index = next.children.length - 1; index >= 0; index--) pending.push(next.children[index] as Syntax);
  }
}

const NAMES = new Set([
  "identifier",
  "type_identifier",
  "package_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
]);

/** Lists the names that a piece of code mentions, apart from member names. */
export function namesIn(node: Syntax | undefined): string[] {
  const names: string[] = [];
  const visit = ({ type, field, text, children }: Syntax) => {
    if (NAMES.has(type) && field !== "attribute") names.push(text);
    for (const part of children) visit(part);
  };
  if (node) visit(node);
  return names;
}
