// Reads C and C++ as they are written, with their macros unexpanded.

import { branch, child, type Grammar, type Syntax, stringNode } from "../interface/syntax.ts";

const BLOCKS = ["translation_unit", "compound_statement", "declaration_list", "field_declaration_list"];

const isMacroCall = (node: Syntax | undefined) =>
  node?.type === "call_expression" && /^[A-Z][A-Z\d_]+$/.test(child(node, "function")?.code ?? "");

/** The parser takes `TEST_CASE("adds") { … }` for a call and an unrelated block. */
function joinMacroBlocks(statements: readonly Syntax[]): Syntax[] {
  const joined: Syntax[] = [];
  for (const part of statements) {
    const last = joined.at(-1);
    if (last && isMacroCall(last) && part.type === "compound_statement") {
      const place = { ...last, type: "macro_block", lastLine: part.lastLine };
      joined.splice(-1, 1, branch(place, [last, { ...part, field: "body" }]));
    } else joined.push(part);
  }
  return joined;
}

/** A namespace or `extern "C"` changes no test that lies in it. */
function unwrapped(statement: Syntax): Syntax[] {
  const body = /^(namespace_definition|linkage_specification)$/.test(statement.type) && child(statement, "body");
  return !body ? [statement] : body.type === "declaration_list" ? body.children : [body];
}

const statementsOf = (parts: readonly Syntax[]) => joinMacroBlocks(parts.flatMap(unwrapped));

/** Gives `#if` and its kin a block, as `if` has. */
function conditional(node: Syntax): Syntax {
  const isFrame = ({ type, field }: Syntax) =>
    type.startsWith("#") || /^(name|condition|alternative)$/.test(field ?? "");
  const inside = statementsOf(node.children.filter((part) => !isFrame(part)));
  const frame = node.children.filter(isFrame);
  const at = frame.findLastIndex(({ field }) => field === "name" || field === "condition") + 1 || 1;
  const body = branch({ ...node, type: "declaration_list", field: "body" }, inside);
  return branch(node, [...frame.slice(0, at), body, ...frame.slice(at)], node.code);
}

/** Gives a branch or a loop the braces that it may do without. */
function braced(node: Syntax): Syntax {
  const isBody = (part: Syntax) =>
    node.type === "else_clause"
      ? !/^(else|if_statement)$/.test(part.type)
      : /^(consequence|body)$/.test(part.field ?? "");
  const inBraces = (part: Syntax) => branch({ ...part, type: "compound_statement" }, [{ ...part, field: null }]);
  const parts = node.children.map((part) =>
    isBody(part) && part.type !== "compound_statement" ? inBraces(part) : part,
  );
  return branch(node, parts, node.code);
}

function refine(node: Syntax): Syntax | null {
  if (BLOCKS.includes(node.type)) return branch(node, statementsOf(node.children), node.code);
  if (/^preproc_(if|ifdef|elif|elifdef|else)$/.test(node.type)) return conditional(node);
  if (/^((if|for|while)_statement|for_range_loop|else_clause)$/.test(node.type)) return braced(node);
  const standard = node.type === "qualified_identifier" && child(node, "scope")?.code === "std" && child(node, "name");
  if (standard) return { ...standard, field: node.field };
  if (node.type === "expression_statement" && node.children.length === 0) return null;
  // Formatters split a long string, and the compiler joins it again.
  if (node.type === "concatenated_string" && node.children.every(({ type }) => type === "string"))
    return stringNode(node, node.children.map(({ text }) => text).join(""));
  if (node.type !== "preproc_arg") return node;
  const tokens = node.text.match(/"(?:[^"\\]|\\.)*"|\/\*[\s\S]*?\*\/|\/\/.*|\w+|[^\s\\]/g) ?? [];
  const text = tokens.filter((token) => !/^\/[/*]/.test(token)).join(" ");
  return { ...node, text, form: text, code: text.replace(/"(?:[^"\\]|\\.)*"/g, '""').replace(/ ?([^\w ]) ?/g, "$1") };
}

export const grammar: Grammar = {
  wasm: "cpp",
  ignored: ["comment", "access_specifier", "type_qualifier", "virtual", "virtual_specifier"],
  strings: ["string_literal", "raw_string_literal"],
  transparent: ["expression_statement", "parenthesized_expression"],
  blocks: BLOCKS,
  refine,
};
