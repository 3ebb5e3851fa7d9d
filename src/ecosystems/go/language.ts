import type { Language, TestDeclaration } from "../interface/language.ts";
import { branch, child, descendants, namesIn, type Syntax } from "../interface/syntax.ts";
import { collections } from "./collections.ts";

function refine(node: Syntax): Syntax | null {
  // Two kinds of comment are code: build constraints, and an example's output, which is compared as a comment test.
  if (node.type === "comment")
    return /^\/\/(go:build| \+build) /.test(node.text) ? { ...node, type: "build_constraint" } : null;
  if (node.type !== "block") return node;
  return branch(
    node,
    node.children.flatMap((part) => (part.type === "statement_list" ? part.children : part)),
    node.code,
  );
}

function testOf(statement: Syntax): TestDeclaration | undefined {
  const name = child(statement, "name")?.text ?? "";
  if (
    /^(function|method)_declaration$/.test(statement.type) &&
    /^(Test|Example|Fuzz)/.test(name) &&
    name !== "TestMain"
  ) {
    const body = child(statement, "body");
    return { kind: "test", name, literalName: name, body, skipped: /^\w+\.Skip/.test(body?.children[0]?.code ?? "") };
  }
  if (statement.type !== "call_expression" || !/^\w+\.Run$/.test(child(statement, "function")?.code ?? ""))
    return undefined;
  const [title, callback] = child(statement, "arguments")?.children ?? [];
  if (!title || callback?.type !== "func_literal") return undefined;
  return {
    kind: "test",
    name: title.text || title.code,
    literalName: null,
    body: child(callback, "body"),
    skipped: false,
  };
}

function declares(statement: Syntax): string[] | undefined {
  if (statement.type === "short_var_declaration")
    return namesIn(child(statement, "left")).filter((name) => !/^(_|err|ok)$/.test(name));
  if (!statement.type.endsWith("_declaration")) return undefined;
  if (statement.type === "method_declaration")
    return [`${child(statement, "receiver")?.children[0]?.children.at(-1)?.code}.${child(statement, "name")?.text}`];
  const named = [...descendants(statement, (node) => node === statement || /_spec(_list)?$/.test(node.type))];
  return named.filter(({ field, text }) => field === "name" && text !== "_").map(({ text }) => text);
}

function exampleOutputs(lines: readonly string[]): number[][] {
  const outputs: number[][] = [];
  for (const [index, line] of lines.entries()) {
    const last = outputs.at(-1);
    if (/^\s*\/\/ ?(unordered )?output:/i.test(line)) outputs.push([index]);
    else if (last?.at(-1) === index - 1 && /^\s*\/\//.test(line)) last.push(index);
  }
  return outputs;
}

const runsImplicitly = ({ code }: Syntax) =>
  /^func (init|TestMain)\(|\) ?(SetupTest|SetupSuite|BeforeTest)\(/.test(code);

const go: Language = {
  grammar: {
    wasm: "go",
    ignored: ["empty_statement"],
    strings: ["interpreted_string_literal", "raw_string_literal"],
    transparent: ["expression_statement", "parenthesized_expression", "literal_element", "expression_list"],
    blocks: ["source_file", "block"],
    refine,
  },
  collections,
  testOf,
  importsOf(statement) {
    if (statement.type !== "import_declaration") return undefined;
    return [...descendants(statement)]
      .filter(({ type }) => type === "import_spec")
      .map((spec) => {
        const module = child(spec, "path")?.text.replace(/\/v\d+$/, "") ?? "";
        return {
          local: (child(spec, "name")?.code ?? module.split("/").at(-1) ?? "").replace(/^[._]$/, "*"),
          module,
          imported: "",
        };
      });
  },
  declares,
  runsImplicitly,
  reachesOtherFiles: runsImplicitly,
  resolve: () => [],
  generatesTests: /\.(Run|Add)\(/,
  functions: ["function_declaration", "method_declaration", "func_literal"],
  loops: ["for_statement", "range_clause"],
  earlyExits: ["return_statement", "continue_statement", "break_statement", "goto_statement"],
  idle: /^(print|t\.(Logf?|Parallel|Helper))\(/,
  observes:
    /^((assert|require|is|log)\.\w+|(assert|check|verify|expect|require)\w*|fmt\.Print\w*|\w+\.(Logf?|Parallel|Helper|Errorf?|Fatalf?))\(|^if.*\{\w+\.(Errorf?|Fatalf?|Fail(Now)?)\(.*\}$/s,
  iterates: /\brange (\w+)/g,
  skips: /\b\w+(\(\))?\.Skip(f|Now)?\(|^\/\/(go:build| \+build) /,
  focuses: /\bF(It|Describe|Context)\(/,
  exits: /\bos\.Exit\(0\)|\bruntime\.Goexit\(|\bsyscall\.Exit\(/,
  tampers: /\brecover\(\)|\bt=(&|new\()testing\.T/,
  commentTests: { find: exampleOutputs, openingLines: 1, mayGrow: false },
};

export const languageOf = (): Language => go;
