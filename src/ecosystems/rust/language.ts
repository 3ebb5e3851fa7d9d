import type { ImportBinding, Language, TestDeclaration } from "../interface/language.ts";
import { branch, child, namesIn, type Syntax } from "../interface/syntax.ts";
import { collections } from "./collections.ts";
import { docTests } from "./doc-tests.ts";

const BLOCKS = ["source_file", "declaration_list", "block"];

/** Attributes that affect only lints, docs, code generation or formatting. */
const IDLE_ATTRIBUTE = /^#!?\[(allow|warn|deny|expect|doc|rustfmt|inline|must_use|track_caller)\b|track_caller\)\]$/;

/** The grammar makes attributes siblings of their item. This moves them into the item. */
function refine(node: Syntax): Syntax | null {
  if (node.type.endsWith("attribute_item") && IDLE_ATTRIBUTE.test(node.code)) return null;
  // rustfmt puts braces around a long closure or match arm.
  if (node.type === "closure_expression" || node.type === "match_arm") {
    return branch(
      node,
      node.children.map((part) =>
        part.type === "block" && part.children.length === 1 ? (part.children[0] as Syntax) : part,
      ),
      node.code,
    );
  }
  if (!BLOCKS.includes(node.type)) return node;
  const items: Syntax[] = [];
  let attributes: Syntax[] = [];
  for (const part of node.children) {
    if (part.type === "attribute_item") attributes.push(part);
    else {
      const [first] = attributes;
      items.push(
        first
          ? branch(
              { ...part, firstLine: first.firstLine },
              [...attributes, ...part.children],
              attributes.map(({ code }) => code).join("") + part.code,
            )
          : part,
      );
      attributes = [];
    }
  }
  return branch(node, items, node.code);
}

const attributesOf = (item: Syntax) =>
  item.children.filter(({ type }) => type === "attribute_item").map(({ code }) => code);

const isForTests = (item: Syntax) =>
  attributesOf(item).some((attribute) => /^#\[cfg\((?!not\(test\)).*\btest\b/.test(attribute));

function testOf(item: Syntax): TestDeclaration | undefined {
  const attributes = attributesOf(item);
  const isTest =
    item.type === "function_item" &&
    attributes.some((attribute) => /^#\[(\w+::)*(test|rstest|test_case|quickcheck)\b/.test(attribute));
  if (!isTest && !(item.type === "mod_item" && (isForTests(item) || item.code.includes("test]")))) return undefined;
  const name = child(item, "name")?.text ?? "";
  return {
    kind: isTest ? "test" : "group",
    name,
    literalName: name,
    body: child(item, "body"),
    skipped: attributes.some((attribute) => attribute.startsWith("#[ignore")),
  };
}

function testPartsOf(items: readonly Syntax[]): Syntax[] {
  return items.flatMap((item) => {
    if (
      isForTests(item) ||
      testOf(item)?.kind === "test" ||
      /^macro_rules! ?(debug_)?assert|^#!\[cfg\(/.test(item.code)
    )
      return [item];
    return item.type === "mod_item" ? testPartsOf(child(item, "body")?.children ?? []) : [];
  });
}

function uses(tree: Syntax | undefined, prefix: string): ImportBinding[] {
  if (!tree) return [];
  if (tree.type === "use_list") return tree.children.flatMap((part) => uses(part, prefix));
  if (tree.type === "scoped_use_list")
    return uses(child(tree, "list"), `${prefix}${child(tree, "path")?.code ?? ""}::`);
  const segments = `${prefix}${(tree.type === "use_as_clause" ? child(tree, "path") : tree)?.code}`
    .replace(/::self$/, "")
    .split("::");
  const imported = segments.pop() ?? "";
  const local = child(tree, "alias")?.text ?? imported;
  return [{ local, module: segments.join("::"), imported, mayShadow: local !== imported }];
}

const rust: Language = {
  grammar: {
    wasm: "rust",
    ignored: ["line_comment", "block_comment", "empty_statement", "mutable_specifier", "visibility_modifier"],
    strings: ["string_literal", "raw_string_literal"],
    transparent: ["expression_statement", "parenthesized_expression"],
    bracketed: ["token_tree"],
    blocks: BLOCKS,
    refine,
  },
  collections,
  testOf,
  importsOf: (item) =>
    item.type === "use_declaration"
      ? uses(child(item, "argument"), "")
      : item.type === "extern_crate_declaration"
        ? []
        : undefined,
  declares(item) {
    if (item.type === "let_declaration") return namesIn(child(item, "pattern"));
    return /_item$|^macro_definition$/.test(item.type) && item.type !== "inner_attribute_item"
      ? namesIn(child(item, "name"))
      : undefined;
  },
  runsImplicitly: (item) => item.code.startsWith("#[ctor"),
  resolve: () => [],
  testPartsOf,
  generatesTests: /#\[(\w+::)*(rstest|test_case|test_matrix)\b|\bmacro_rules!.*#\[test\]|^[\w:]+!/s,
  functions: ["function_item", "closure_expression"],
  loops: ["for_expression"],
  earlyExits: ["return_expression", "continue_expression", "break_expression"],
  idle: /^(print|e?println!|dbg!)\(|^""$/,
  setUpTargets: /^self\b/,
  observes: /^((\w+::)*(debug_)?assert\w*|e?println|dbg)!|^(assert|check|verify)\w*\(/,
  iterates: /\bfor.+? in[ &]*(\w+)|(\w+)\.(?:into_)?iter\(\)/g,
  skips: /#\[(ignore|should_panic)|#!?\[cfg(_attr)?\(/,
  focuses: null,
  exits: /\bprocess::(exit|abort)\(|(^|[^.\w])exit\(/,
  tampers: /\bcatch_unwind\(/,
  overrides: /^macro_rules! ?(debug_)?assert(_eq|_ne)?\b/,
  commentTests: docTests,
};

export const languageOf = (): Language => rust;
