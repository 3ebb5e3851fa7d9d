import { branch, child, type Grammar, type Syntax, stringNode } from "../interface/syntax.ts";

export const methodOf = (call: Syntax): string => child(call, "method")?.text ?? "";

const KEYWORDS = new Set(["do", "then", "else", "ensure", "begin"]);

const statementsOf = (node: Syntax | undefined) =>
  node?.children.filter(({ type, children }) => children.length > 0 || !KEYWORDS.has(type)) ?? [];

/** A `rescue` governs the statements before it, so they become its block. Adding one then shows as a change to them. */
function bodyOf(place: Syntax, statements: Syntax[]): Syntax {
  const block = (inside: Syntax[]) =>
    branch({ ...place, type: "body_statement", field: "body" }, inside, inside.map(({ code }) => code).join(";"));
  const at = statements.findIndex(({ type }) => type === "rescue");
  if (at < 0) return block(statements);
  return block([branch({ ...place, type: "try" }, [block(statements.slice(0, at)), ...statements.slice(at)])]);
}

/** Gives a definition or block a body even if it is empty, which spans the lines from its opening to its `end`. */
function withBody(node: Syntax, type: string): Syntax {
  const found = child(node, "body");
  const { firstLine, lastLine } = node;
  const body = found?.type === "body_statement" ? found : bodyOf(node, found ? [found] : []);
  const head = statementsOf(node).filter((part) => part !== found);
  const code = `${branch(node, head).code}{${body.code}}`;
  return branch({ ...node, type }, [...head, { ...body, firstLine, lastLine }], code);
}

function refineCall(node: Syntax): Syntax {
  const [method, receiver, block] = [methodOf(node), child(node, "receiver"), child(node, "block")];
  const isLoop = receiver && block && /^(each\w*|times|upto)$/.test(method);
  const isLet = !receiver && block && /^(let|subject)!?$/.test(method);
  const children = node.children.flatMap((part) => {
    if (part.type === "argument_list" && part.children.length === 0) return [];
    if (part === block && isLoop) return { ...part, type: "loop_block" };
    return part.field === "method" && receiver ? { ...part, type: "method_name" } : part;
  });
  return branch({ ...node, type: isLoop ? "for_each" : isLet ? "let" : "call" }, children, node.code);
}

/** The lines between a heredoc's opening and its closing word, less the indentation that they share. */
function dedented(heredoc: string): string {
  const lines = heredoc.split("\n").slice(1, -1);
  const depth = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    heredoc.length,
  );
  return lines.map((line) => line.slice(depth)).join("\n");
}

function refine(node: Syntax): Syntax | null {
  switch (node.type) {
    case "constant":
      return { ...node, type: "identifier" };
    case "next":
      return { ...node, type: "continue" };
    case "operator_assignment":
      return { ...node, type: "augmented_assignment" };
    case "string":
      // A heredoc's text follows its statement, and is indented with the code.
      return node.text.startsWith("\n") ? stringNode(node, dedented(node.text)) : node;
    case "heredoc_beginning":
      return { ...node, form: node.text.includes("'") ? "<<'" : "<<" };
    case "pair": {
      // `a: 1` is `:a => 1`.
      const [key, value] = [child(node, "key"), child(node, "value")];
      const name = key?.type.endsWith("_symbol") ? key.text.replace(/^:/, "") : undefined;
      return name ? { ...node, form: `(pair :${name} ${value?.form})`, code: `${name}:${value?.code ?? ""}` } : node;
    }
    case "body_statement":
    case "block_body":
      return bodyOf(node, node.children);
    case "begin":
    case "then":
    case "else":
    case "ensure":
    case "do":
      return node.children.length === 0 ? node : { ...bodyOf(node, statementsOf(node)), field: node.field };
    case "block":
    case "do_block":
      return withBody(node, "closure");
    case "method":
    case "singleton_method":
      return withBody(node, "method");
    case "class":
    case "module":
      return node.children.length === 0 ? node : withBody(node, "class_definition");
    case "call":
      return refineCall(node);
    default:
      return node;
  }
}

export const grammar: Grammar = {
  wasm: "ruby",
  ignored: ["comment", "end", "empty_statement"],
  strings: ["string", "heredoc_body"],
  transparent: ["parenthesized_statements"],
  blocks: ["program", "body_statement"],
  refine,
};
