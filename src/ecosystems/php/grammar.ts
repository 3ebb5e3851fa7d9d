import { branch, child, descendants, type Grammar, type Syntax } from "../interface/syntax.ts";

/** The metadata that decides whether and how a test runs. Coverage and prose do not. */
const DECIDING =
  /^(test|testWith\w*|dataProvider\w*|depends\w*|group|requires\w*|before\w*|after\w*|expectedException\w*|doesNotPerformAssertions)$/i;

/** A comment's annotation and the attribute that replaces it are the same mark. */
function markOf(place: Syntax, name: string, value: string): Syntax[] {
  if (!DECIDING.test(name)) return [];
  const code = `@${name.toLowerCase()} `;
  return [{ ...place, type: "mark", field: null, code, form: `(mark ${code}${value})`, text: "", children: [] }];
}

function annotationsOf(comment: Syntax): Syntax | null {
  const found = comment.text.startsWith("/**") ? comment.text.matchAll(/@(\w+)([^@]*)/g) : [];
  const marks = [...found].flatMap(([, name = "", rest = ""]) => {
    const value = name === "testWith" ? rest : (rest.split("\n")[0] ?? "");
    return markOf(comment, name, value.replace(/\*\/$|[\s*]|\(\)/g, ""));
  });
  return marks.length > 0 ? branch({ ...comment, type: "marks" }, marks) : null;
}

function attributesOf(list: Syntax): Syntax | null {
  const attributes = [...descendants(list)].filter(({ type }) => type === "attribute");
  const marks = attributes.flatMap(({ children: [name, values] }) =>
    markOf(
      list,
      name?.code.split("\\").at(-1) ?? "",
      values?.children.map(({ text, form }) => text || form).join() ?? "",
    ),
  );
  return marks.length > 0 ? branch({ ...list, type: "marks", field: null }, marks) : null;
}

/** Moves each comment's marks into the declaration that follows it. */
function withMarksInside(block: Syntax): Syntax {
  const statements = block.children.flatMap((part, index) => {
    const marks = block.children[index - 1];
    if (part.type === "marks") return [];
    if (marks?.type !== "marks" || !part.type.endsWith("_declaration")) return part;
    return branch({ ...part, firstLine: marks.firstLine }, [marks, ...part.children], marks.code + part.code);
  });
  return branch(block, statements, `{${statements.map(({ code }) => code).join(";")}}`);
}

/** What a public method that is no test returns as an array of arrays is a data provider's cases. */
function withCaseTable(method: Syntax): Syntax {
  const result = child(method, "body")?.children.find(({ type }) => type === "return_statement")?.children[1];
  const isRow = ({ children }: Syntax) => children.at(-1)?.type === "array";
  if (result?.type === "array" && result.children.every(isRow) && !/^(private|protected)\b/.test(method.code))
    result.type = "case_table";
  return method;
}

const withoutReturnType = (node: Syntax) =>
  branch(
    node,
    node.children.filter(({ type }) => type !== ":"),
    node.code.replace("):{", "){"),
  );

function refine(node: Syntax): Syntax | null {
  const { type, field, children } = node;
  if (field === "return_type" || (field === "type" && !type.includes("list"))) return null;
  switch (type) {
    case "comment":
      return annotationsOf(node);
    case "attribute_list":
      return attributesOf(node);
    case "text":
      return node.text === "" ? null : node;
    case "name":
      return { ...node, type: "identifier" };
    case "variable_name": {
      const text = node.code.replace(" ", "");
      return { ...node, type: "identifier", text, code: text, form: text, children: [] };
    }
    case "array_creation_expression":
      return branch(
        { ...node, type: "array" },
        children.filter((part) => part.type !== "array" || part.text !== "array"),
        node.code,
      );
    case "qualified_name":
      // `\Exception` is the same as an imported `Exception`.
      return /^\\\w+$/.test(node.code) ? { ...(children.at(-1) as Syntax), field } : node;
    case "function_definition":
    case "anonymous_function":
    case "arrow_function":
      return withoutReturnType(node);
    case "namespace_definition":
      return child(node, "body") ? node : null;
    case "member_call_expression":
    case "member_access_expression":
    case "scoped_call_expression": {
      // Only the members of the test's own class are names that its file can define.
      const isOwn = /^(\$this|self|static)$/.test(children[0]?.code ?? "");
      const parts = children.map((part) =>
        part.field === "name" && !isOwn && part.text[0] !== "$" ? { ...part, type: "member" } : part,
      );
      // PHPUnit's assertions are static, and may be called either way.
      const isAssertion = isOwn && child(node, "name")?.text.startsWith("assert");
      return isAssertion
        ? branch({ ...node, type: "function_call_expression" }, parts.slice(2), node.code.replace(/^[$\w]+(->|::)/, ""))
        : { ...node, children: parts };
    }
    case "method_declaration":
      return withCaseTable(withoutReturnType(node));
    case "program":
    case "declaration_list":
    case "compound_statement":
      return withMarksInside(node);
    default:
      return node;
  }
}

export const grammar: Grammar = {
  wasm: "php",
  ignored: ["php_tag", "declare_statement", "empty_statement", "final_modifier", "static_modifier"],
  strings: ["string", "encapsed_string"],
  transparent: ["expression_statement", "parenthesized_expression", "argument"],
  blocks: ["program", "declaration_list", "compound_statement"],
  refine,
};
