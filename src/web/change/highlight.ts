// Splits code into coloured pieces. Only a page with a diff loads this, and only the grammars of its files.

import type { Syntax } from "refractor/core";

/** A piece of a line, and the kind of token that it is part of. */
export type Piece = [text: string, kind: string];

export type Highlighter = (lines: readonly string[]) => Piece[][];

/** Each grammar, after the endings or whole names of its files. */
const GRAMMARS: [names: string, load: () => Promise<{ default: Syntax }>][] = [
  ["js mjs cjs jsx", () => import("refractor/jsx")],
  ["ts mts cts", () => import("refractor/typescript")],
  ["tsx", () => import("refractor/tsx")],
  ["json jsonc json5 jsonl", () => import("refractor/json")],
  ["py pyi", () => import("refractor/python")],
  ["go", () => import("refractor/go")],
  ["rs", () => import("refractor/rust")],
  ["java", () => import("refractor/java")],
  ["kt kts", () => import("refractor/kotlin")],
  ["gradle groovy", () => import("refractor/groovy")],
  ["scala", () => import("refractor/scala")],
  ["c h", () => import("refractor/c")],
  ["cc cpp cxx hh hpp hxx", () => import("refractor/cpp")],
  ["cs", () => import("refractor/csharp")],
  ["swift", () => import("refractor/swift")],
  ["rb rake gemspec gemfile rakefile", () => import("refractor/ruby")],
  ["php", () => import("refractor/php")],
  ["sh bash zsh", () => import("refractor/bash")],
  ["sql", () => import("refractor/sql")],
  ["css", () => import("refractor/css")],
  ["scss", () => import("refractor/scss")],
  ["html htm xml svg vue svelte", () => import("refractor/markup")],
  ["md markdown", () => import("refractor/markdown")],
  ["yml yaml", () => import("refractor/yaml")],
  ["toml", () => import("refractor/toml")],
  ["ini cfg", () => import("refractor/ini")],
  ["mk makefile", () => import("refractor/makefile")],
  ["dockerfile", () => import("refractor/docker")],
];

type Token = string | { type: string; alias?: string | string[]; content: Token | Token[] };

/** The part of Prism that refractor inherits and does not declare. */
interface Prism {
  tokenize(text: string, grammar: unknown): Token[];
}

/** The tokens that have a colour, under their class. Any other takes the colour of what it lies in. */
const KINDS = new Map(
  Object.entries({
    comment: "comment prolog doctype blockquote",
    keyword: "keyword atrule important directive",
    string: "string char regex attr-value template-string code-snippet url",
    constant: "number boolean constant symbol attr-name property key variable",
    name: "function class-name builtin tag selector title decorator annotation macro",
    plain: "interpolation script",
  }).flatMap(([kind, types]) => types.split(" ").map((type) => [type, kind] as const)),
);

function piecesOf(tokens: Token[]): Piece[][] {
  const lines: Piece[][] = [[]];
  function add(token: Token | Token[], kind: string): void {
    if (Array.isArray(token)) for (const inner of token) add(inner, kind);
    else if (typeof token !== "string") {
      const own = [token.type, token.alias ?? []].flat().find((type) => KINDS.has(type));
      add(token.content, own && kind !== "comment" ? (KINDS.get(own) ?? kind) : kind);
    } else
      for (const [at, text] of token.split("\n").entries()) {
        if (at > 0) lines.push([]);
        const line = lines.at(-1) ?? [];
        const last = line.at(-1);
        if (last?.[1] === kind) last[0] += text;
        else if (text !== "") line.push([text, kind]);
      }
  }
  add(tokens, "plain");
  return lines;
}

/** Gives nothing for a file in no known language. */
export async function highlighterFor(path: string): Promise<Highlighter | undefined> {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const load = GRAMMARS.find(([names]) => names.split(" ").includes(ending))?.[1];
  if (!load) return undefined;
  const [{ refractor }, { default: syntax }] = await Promise.all([import("refractor/core"), load()]);
  refractor.register(syntax);
  const grammar = refractor.languages[syntax.displayName];
  // `highlight` would decode entities by way of `innerHTML`, which the page's policy forbids.
  const tokensOf = (lines: string[]): Token[] => (refractor as unknown as Prism).tokenize(lines.join("\n"), grammar);
  const hasBlockComments = piecesOf(tokensOf(["/* a */"]))[0]?.[0]?.[1] === "comment";
  return (lines) => {
    // A hunk may begin inside a block comment, which its stars then show.
    const opening = hasBlockComments && /^\s+\*( |\/|$)/.test(lines[0] ?? "") ? "/*" : "";
    return piecesOf(tokensOf([opening, ...lines])).slice(1);
  };
}
