import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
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
const [RECENT_FILES, RECENT_LENGTH] = [8, 200_000];

export async function parse(grammar: Grammar, source: string): Promise<Syntax> {
  const known = recent.get(source);
  if (known?.grammar === grammar) return known.tree;
  const tree = await parseAnew(grammar, source);
  if (source.length <= RECENT_LENGTH) recent.set(source, { grammar, tree });
  for (const oldest of [...recent.keys()].slice(0, -RECENT_FILES)) recent.delete(oldest);
  return tree;
}

async function parseAnew(grammar: Grammar, source: string): Promise<Syntax> {
  const parser = parsers.get(grammar.wasm) ?? parserFor(grammar.wasm);
  parsers.set(grammar.wasm, parser);
  const tree = (await parser).parse(source) as TreeSitter.Tree;
  const cursor = tree.walk();
  try {
    return strip(cursor, { text: source, lineAt: lineFinder(source) }, grammar) as Syntax;
  } finally {
    cursor.delete();
    tree.delete();
  }
}

interface Source {
  text: string;
  lineAt(index: number): number;
}

function lineFinder(text: string): Source["lineAt"] {
  const lines = new Uint32Array(text.length + 1);
  for (let start = 0, line = 1; start <= text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length + 1;
    lines.fill(line, start, end);
    start = end;
  }
  return (index) => lines[index] as number;
}

/** Each thing that is asked of the cursor is a call into WebAssembly, so lines are worked out from the text. */
function strip(cursor: TreeSitter.TreeCursor, file: Source, grammar: Grammar, depth = 0): Syntax | null {
  const type = cursor.nodeType;
  if (grammar.ignored.includes(type) || SEPARATORS.has(type)) return null;
  const { currentFieldName: field, startIndex, endIndex } = cursor;
  const { text: source, lineAt } = file;
  const lastLine = lineAt(Math.max(startIndex, endIndex - 1));
  const place = { type, field, firstLine: lineAt(startIndex), lastLine };
  let node: Syntax;
  if (grammar.strings.includes(type)) {
    node = stringNode(place, unquote(source.slice(startIndex, endIndex)));
  } else if (depth < MAX_DEPTH && cursor.gotoFirstChild()) {
    const parts: Syntax[] = [];
    const isBracketed = grammar.bracketed?.includes(type);
    do {
      const part = strip(cursor, file, grammar, depth + 1);
      if (part) parts.push(part);
      else if (isBracketed && cursor.nodeType === ",") Object.assign(parts.at(-1) ?? {}, { endsItem: true });
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    const children = parts.filter((part) => !BRACKETS.has(part.type));
    if (children[0] && grammar.transparent.includes(type) && (children.length === 1 || grammar.casts?.includes(type))) {
      return { ...children[0], field, firstLine: place.firstLine, lastLine };
    }
    node = branch(place, children, joinCode(parts));
    if (isBracketed) node.form = `${parts[0]?.type}${node.form}`;
  } else {
    const token = source.slice(startIndex, endIndex).trim();
    const text = /^(number|integer|float)/.test(type) ? token.toLowerCase() : token;
    node = leaf(place, text);
  }
  return grammar.refine ? grammar.refine(node) : node;
}

type Place = Pick<Syntax, "type" | "field" | "firstLine" | "lastLine">;

function leaf({ type, field, firstLine, lastLine }: Place, text: string): Syntax {
  return { type, field, firstLine, lastLine, code: text, form: text, text, children: [] };
}

export function stringNode({ field, firstLine, lastLine }: Place, text: string): Syntax {
  return { type: "string", field, firstLine, lastLine, code: '""', form: JSON.stringify(text), text, children: [] };
}

export function branch(
  { type, field, firstLine, lastLine }: Place,
  children: Syntax[],
  code = joinCode(children),
): Syntax {
  return {
    type,
    field,
    firstLine,
    lastLine,
    code,
    form: `(${type} ${children.map(({ form }) => form).join(" ")})`,
    text: "",
    children,
  };
}

const [STARTS_WORD, ENDS_WORD] = [/^[\w$"]/, /[\w$")\]}]/];

function joinCode(parts: readonly Syntax[]): string {
  let joined = "";
  let previous = "";
  for (const { code } of parts) {
    joined += STARTS_WORD.test(code) && ENDS_WORD.test(previous.slice(-1)) ? ` ${code}` : code;
    previous = code;
  }
  return joined;
}

/** A prefix such as Python's `b` or `r` changes the value, so it stays. */
function unquote(literal: string): string {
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

/** Lists the names that a piece of code mentions, apart from member names. */
export function namesIn(node: Syntax | undefined): string[] {
  const isName = ({ type, field }: Syntax) =>
    /^(identifier|type_identifier|package_identifier|shorthand_property_identifier(_pattern)?)$/.test(type) &&
    field !== "attribute";
  return node ? [...descendants(node)].filter(isName).map(({ text }) => text) : [];
}
