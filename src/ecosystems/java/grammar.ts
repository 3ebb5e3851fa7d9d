import { branch, child, descendants, type Grammar, type Syntax } from "../interface/syntax.ts";

const COSMETIC_ANNOTATION = /^@(SuppressWarnings|Override|Deprecated|SafeVarargs|Nullable|Nonnull|NonNull)\b/;

const ASSERTION_CLASS = /^(org\.junit\.[\w.]*)?(Assert|Assertions)$/;

const isAnnotation = ({ type }: Syntax) => type.endsWith("annotation");

/** Marks the list whose rows a method gives to parameterized tests. */
function markCases(method: Syntax): void {
  const result = child(method, "body")?.children.find(({ type }) => type === "return_statement");
  if (!result || !/^(Stream<|\w+<(Arguments|Object\[\])>|Object\[\]\[\])/.test(child(method, "type")?.code ?? ""))
    return;
  const lists = [...descendants(result)].filter(({ type }) => /^(argument_list|array_initializer)$/.test(type));
  const wrapsArray = lists[0]?.children.length === 1 && lists[0].children[0]?.type === "array_creation_expression";
  const table = lists[wrapsArray ? 1 : 0];
  if (table) table.type = "case_table";
}

function refine(node: Syntax): Syntax | null {
  const { type, children } = node;
  switch (type) {
    case "modifiers": {
      // Access and finality make no difference to a test that still runs.
      const kept = children.filter((part) =>
        isAnnotation(part) ? !COSMETIC_ANNOTATION.test(part.code) : /^(static|abstract)$/.test(part.type),
      );
      return kept.length > 0 ? branch(node, kept, kept.map(({ code }) => code).join(" ")) : null;
    }
    case "annotation":
      if (/^@(\w+\.)*(Value|Csv)Source\(/.test(node.code))
        for (const part of descendants(node))
          if (part.type === "element_value_array_initializer") part.type = "case_table";
      return node;
    case "local_variable_declaration":
      return branch(
        node,
        children.filter(({ field }) => field !== "type"),
        node.code,
      );
    case "method_declaration":
      markCases(node);
      return node;
    case "method_invocation":
    case "field_access": {
      const owner = child(node, "object");
      if (!owner || owner.type === "this") return node;
      if (type === "method_invocation" && ASSERTION_CLASS.test(owner.code))
        return branch(node, children.slice(2), node.code.slice(owner.code.length + 1));
      // Only the members of the test's own class are names that its file can define.
      return {
        ...node,
        children: children.map((part) =>
          part !== owner && part.type === "identifier" ? { ...part, type: "member" } : part,
        ),
      };
    }
    case "enhanced_for_statement":
      return { ...node, type: "for_each" };
    default:
      return node;
  }
}

export const grammar: Grammar = {
  wasm: "java",
  ignored: ["line_comment", "block_comment", "package_declaration", "throws"],
  strings: ["string_literal"],
  transparent: ["expression_statement", "parenthesized_expression"],
  blocks: ["program", "class_body", "block", "constructor_body"],
  refine,
};
