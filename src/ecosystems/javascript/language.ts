import { posix } from "node:path";
import type { ImportBinding, Language, TestDeclaration } from "../interface/language.ts";
import { branch, child, descendants, namesIn, type Syntax, stringNode } from "../interface/syntax.ts";
import { collections } from "./collections.ts";
import { inSourceTests } from "./in-source-tests.ts";

const FUNCTIONS = [
  "arrow_function",
  "function_expression",
  "function_declaration",
  "generator_function",
  "generator_function_declaration",
  "method_definition",
];

const CASTS = ["as_expression", "satisfies_expression", "non_null_expression"];

const EXTENSIONS = ["", ".js", ".ts", ".jsx", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".json"];

const TEST_CALL = /^(?:\w+\.)?([xf]?)(test|it|specify|describe|suite|context)((?:\.\w+|\(.*\)|"")*)$/s;
const NOT_A_TEST = /^\.(before|after|use|extend|mock|step|setTimeout|configure|describe\.configure)/;

function refine(node: Syntax): Syntax | null {
  const { type, field, children } = node;
  if (type === "let" || type === "var") return { ...node, form: "const" };
  if (type === "property_identifier" && field === "key") return { ...stringNode(node, node.text), code: node.text };
  if (type === "string" && field === "key") return { ...node, code: node.text };
  // `x => …`, `(x) => …` and `function (x) {…}` are all one kind of callback.
  if (type === "arrow_function" || type === "function_expression") {
    const parameter = child(node, "parameter");
    const parameters = parameter
      ? branch({ ...parameter, type: "formal_parameters" }, [parameter])
      : child(node, "parameters");
    const parts = [parameters, child(node, "body")].filter((part) => part !== undefined);
    return branch({ ...node, type: "arrow_function" }, parts, node.code);
  }
  // Linters add and remove the braces around a single statement.
  if (!/^(if|for|for_in|while)_statement$/.test(type)) return node;
  const braced = children.map((part) =>
    (part.field === "consequence" || part.field === "body") && part.type !== "statement_block"
      ? branch({ ...part, type: "statement_block" }, [{ ...part, field: null }])
      : part,
  );
  return branch(node, braced, node.code);
}

function testOf(statement: Syntax): TestDeclaration | undefined {
  const call = statement.type === "await_expression" ? statement.children[1] : statement;
  const [, prefix, word, modifiers = ""] =
    (call?.type === "call_expression" && TEST_CALL.exec(child(call, "function")?.code ?? "")) || [];
  const args = child(call, "arguments")?.children ?? [];
  const [title] = args;
  const callback = args.findLast(({ type }) => type === "arrow_function");
  if (!word || !title || NOT_A_TEST.test(modifiers)) return undefined;
  // `pattern.test("text")` has the same shape as a test with no body.
  if (!callback && (title.type !== "string" || /^\w+\.test$/.test(child(call, "function")?.code ?? "")))
    return undefined;
  const isLiteral = title.type === "string" && !/\.(each|for)\b/.test(modifiers) && !/\$\{|\\/.test(title.text);
  return {
    kind: /describe|suite|context/.test(word + modifiers.replace(/\(.*/s, "")) ? "group" : "test",
    name: title.type === "string" ? title.text : title === callback ? "" : title.code,
    literalName: isLiteral ? title.text : null,
    body: child(callback, "body"),
    skipped:
      prefix === "x" ||
      /^(\.\w+)*\.(skip|todo)\b/.test(modifiers) ||
      (args.length === 1 && !callback) ||
      args.some(({ type, code }) => type === "object" && /\b(skip|todo):(true|"")/.test(code)),
  };
}

const binding = (local: string, module: string, imported: string): ImportBinding => ({
  local,
  module: module.replace(/^node:/, ""),
  imported,
});

function importsOf(statement: Syntax): ImportBinding[] | undefined {
  if (statement.type === "import_statement") {
    const module = child(statement, "source")?.text ?? "";
    const clause = statement.children.find(({ type }) => type === "import_clause");
    if (statement.code.startsWith("import type")) return [];
    if (!clause) return [binding("*", module, "*")];
    return clause.children.flatMap((part) => {
      if (part.type !== "named_imports") return binding(namesIn(part)[0] ?? "*", module, "default");
      const specifiers = part.children.filter(({ code }) => !code.startsWith("type "));
      return specifiers.map((specifier) =>
        binding(
          (child(specifier, "alias") ?? child(specifier, "name"))?.text ?? "",
          module,
          child(specifier, "name")?.text ?? "",
        ),
      );
    });
  }
  if (statement.code === 'require("")') return [binding("*", requiredBy(statement), "*")];
  const [declarator, ...more] = statement.children.filter(({ type }) => type === "variable_declarator");
  const [value, name] = [child(declarator, "value"), child(declarator, "name")];
  const [isRequire, member = "default"] =
    /^(?:require|await import)\(""\)(?:\.([\w$]+))?$/.exec(value?.code ?? "") ?? [];
  if (!isRequire || !value || !name || more.length > 0) return undefined;
  if (name.type !== "object_pattern") return [binding(name.text, requiredBy(value), member)];
  return name.children.map((part) =>
    binding(namesIn(part).at(-1) ?? "", requiredBy(value), child(part, "key")?.text ?? part.text),
  );
}

const requiredBy = (call: Syntax) => [...descendants(call)].find(({ type }) => type === "string")?.text ?? "";

function declares(statement: Syntax): string[] | undefined {
  if (statement.type === "export_statement")
    return child(statement, "declaration") ? declares(child(statement, "declaration") as Syntax) : undefined;
  if (/^(lexical|variable)_declaration$/.test(statement.type))
    return statement.children.flatMap((declarator) => namesIn(child(declarator, "name")));
  if (/^(function|generator_function|class|enum)_declaration$|^method_definition$/.test(statement.type))
    return [child(statement, "name")?.text ?? ""];
  return undefined;
}

function dialect(wasm: "typescript" | "tsx"): Language {
  return {
    grammar: {
      wasm,
      ignored: [
        "comment",
        "hash_bang_line",
        "empty_statement",
        "type_annotation",
        "type_arguments",
        "type_parameters",
        "type_alias_declaration",
        "interface_declaration",
        "ambient_declaration",
      ],
      strings: ["string", "template_string"],
      transparent: ["expression_statement", "parenthesized_expression", "required_parameter", ...CASTS],
      casts: CASTS,
      blocks: ["program", "statement_block", "class_body"],
      refine: (node) => {
        if (node.type !== "jsx_text") return refine(node);
        const text = node.text.replace(/\s+/g, " ");
        return text === "" ? null : stringNode(node, text);
      },
    },
    collections,
    testOf,
    importsOf,
    declares,
    runsImplicitly: () => false,
    resolve(module, importer) {
      if (!module.startsWith(".")) return [];
      const path = posix.join(posix.dirname(importer), module).replace(/\.[cm]?[jt]sx?$|\/$/, "");
      return [path.replace(/(^|\/)index$/, "") || ".", posix.join(path, "index")];
    },
    pathsOf: (stem) => [stem, `${stem}/index`].flatMap((base) => EXTENSIONS.map((extension) => base + extension)),
    isStricter: (module, than) => module === `${than}/strict`,
    takesCases: (callee, list) =>
      /(\.each|\.for|fixture)$/.test(callee) || (/\]\.(forEach|map)$/.test(callee) && callee.includes(list.code)),
    generatesTests: /\b(test|it|describe|suite)(\.\w+)*\.(each|for|runIf|skipIf)\b|\.test\(""/,
    functions: FUNCTIONS,
    loops: ["for_in_statement", "for_statement"],
    isExport: ({ type }) => type.startsWith("export"),
    earlyExits: ["return_statement", "continue_statement", "break_statement"],
    idle: /^(console\.\w+|print)\(|^""$/,
    observes:
      /^(await )?((assert|expect|check|verify)\w*|console|should|(strict|deep|deepStrict|not)Equal|ok|t\.(?!skip|todo|end|mock|pass|runOnly)\w+)\b|\.should\.|^""$/,
    iterates: /\bof ([\w$]+)\)|([\w$]+)\.(?:forEach|map|entries)\(|\.(?:each|for)\(([\w$]+)\)/g,
    skips:
      /\b(t|this|ctx|context|test|it|describe|suite)(\.\w+)*\.(skip|todo|skipIf|runIf|fails|failing|fixme)\b|\bx(it|test|describe)\(|\(""\{[^}]*\b(skip|todo|expectFailure):|\.skip\((""|\))|(^|[^.\w])(skip|pending)\(/,
    focuses:
      /\b(test|it|describe|suite|context)(\.\w+)*\.only\b|\bf(it|describe)\("" ?(\(|async|function|\w+=>)|\b(test|it|describe|suite)\(""\{[^}]*\bonly:true|\.runOnly\(/,
    exits: /\b(process|Deno)\.(exit|reallyExit|abort)\(|\bprocess\.exitCode=/,
    tampers:
      /\b(vi|jest|mock)\.(mock|doMock|unstable_mockModule|stubGlobal|method|getter|module)\(|\.mock(Implementation|Return|Resolved)\w*\(|\bsinon\.(stub|replace)\(|\bexpect\.extend\(|Object\.(assign|defineProperty)\((assert|expect|globalThis|global)\b/,
    globals: /^(globalThis|global|process)$/,
    assertionLibraries: /^chai$/,
    setUpTargets: /^(process\.env|self|this|module\.exports|exports)\b/,
    mutates: /Object\.assign\(([\w$]+)/,
    mainGuard: /^if\(require\.main===module\)/,
    commentTests: inSourceTests,
    source: { runsCommentTests: async (command) => /\bvitest\b/.test(command) },
  };
}

const [TYPESCRIPT, TSX] = [dialect("typescript"), dialect("tsx")];

/** The TSX grammar reads JavaScript too, and tolerates Flow's annotations. */
export const languageOf = (path: string): Language => (/\.[cm]?ts$/.test(path) ? TYPESCRIPT : TSX);
