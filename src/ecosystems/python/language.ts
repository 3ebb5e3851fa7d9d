import { posix } from "node:path";
import type { ImportBinding, Language, TestDeclaration } from "../interface/language.ts";
import { branch, child, namesIn, type Syntax, stringNode } from "../interface/syntax.ts";
import { collections } from "./collections.ts";

const definitionOf = (statement: Syntax) => child(statement, "definition") ?? statement;

const decorators = (statement: Syntax) =>
  statement.children.filter(({ type }) => type === "decorator").map(({ code }) => code);

function refine(node: Syntax): Syntax | null {
  const { type, children } = node;
  if (type === ":" || type === "->") return null;
  if (type === "slice")
    return node.children.length === 0
      ? node
      : { ...node, form: `(slice ${node.children.map(({ form }) => form).join(" ")} ${node.code})` };
  if (type === "concatenated_string") return stringNode(node, children.map(({ text }) => text).join(""));
  if (type === "typed_parameter") return children[0] ?? null;
  if (type === "typed_default_parameter") return branch({ ...node, type: "default_parameter" }, children);
  if (type === "expression_list" || type === "pattern_list" || type === "tuple_pattern")
    return branch({ ...node, type: "tuple" }, children);
  if (type === "class_definition")
    return branch(
      node,
      children.filter((part) => part.type !== "argument_list" || part.children.length > 0),
    );
  // A bare string is a comment. The examples in one are compared as comment tests.
  if (type === "block" || type === "module")
    return branch(
      node,
      children.filter((part) => part.type !== "string" && part.type !== "pass_statement"),
    );
  return node;
}

function testOf(statement: Syntax): TestDeclaration | undefined {
  const definition = definitionOf(statement);
  const name = child(definition, "name")?.text ?? "";
  const marks = decorators(statement);
  const isTest =
    definition.type === "function_definition" &&
    name.startsWith("test") &&
    !marks.some((mark) => /^@[\w.]*fixture\b/.test(mark));
  const isGroup =
    definition.type === "class_definition" && /Test/.test(name + (child(definition, "superclasses")?.code ?? ""));
  if (!isTest && !isGroup) return undefined;
  const skipped = marks.some((mark) => /^@(\w+\.)*skip(\(|$)/.test(mark));
  return { kind: isTest ? "test" : "group", name, literalName: name, body: child(definition, "body"), skipped };
}

function importsOf(statement: Syntax): ImportBinding[] | undefined {
  if (!/^(future_)?import(_from)?_statement$/.test(statement.type)) return undefined;
  const from = child(statement, "module_name")?.code;
  if (statement.type.startsWith("future")) return [];
  if (statement.code.endsWith("*")) return [{ local: "*", module: from ?? "", imported: "*" }];
  return statement.children
    .filter(({ field }) => field === "name")
    .map((part) => {
      const name = (child(part, "name") ?? part).code;
      const local = child(part, "alias")?.text ?? name;
      return from === undefined ? { local, module: name, imported: "" } : { local, module: from, imported: name };
    });
}

function declares(statement: Syntax): string[] | undefined {
  const definition = definitionOf(statement);
  if (/^(function|class)_definition$/.test(definition.type)) return [child(definition, "name")?.text ?? ""];
  const target = statement.type === "assignment" ? child(statement, "left") : undefined;
  return target && /^(identifier|tuple)$/.test(target.type) ? namesIn(target) : undefined;
}

function doctests(lines: readonly string[]): number[][] {
  const examples: number[][] = [];
  for (const [index, line] of lines.entries()) {
    const last = examples.at(-1);
    if (/^\s*>>> /.test(line)) examples.push([index]);
    else if (last?.at(-1) === index - 1 && /\S/.test(line) && !/^\s*("""|''')/.test(line)) last.push(index);
  }
  return examples;
}

const PYTEST_SETTINGS = ["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"];

const python: Language = {
  grammar: {
    wasm: "python",
    ignored: ["comment", "type", "line_continuation"],
    strings: ["string"],
    transparent: ["expression_statement", "parenthesized_expression"],
    blocks: ["module", "block"],
    refine,
  },
  collections,
  testOf,
  importsOf,
  declares,
  runsImplicitly: (statement) =>
    decorators(statement).some((mark) => mark.includes("autouse")) ||
    /^(setUp|tearDown|setup|teardown|pytest_)/.test(declares(statement)?.[0] ?? ""),
  resolve(module, importer) {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const path = module.slice(dots).replaceAll(".", "/");
    const roots =
      dots > 0 ? [posix.join(posix.dirname(importer), "../".repeat(dots - 1))] : [".", "src", posix.dirname(importer)];
    return roots.flatMap((root) => [posix.join(root, path), posix.join(root, path, "__init__")]);
  },
  pathsOf: (stem) => [stem, `${stem}.py`],
  mockingLibraries: /^(unittest|mock$)/,
  reachesOtherFiles: (_, path) => /(^|\/)conftest\.py$/.test(path),
  takesCases: (callee) => /(parametrize|\.expand|fixture)$/.test(callee),
  generatesTests: /parametri[sz]e|\b(subTest|subtests|load_tests|pytest_generate_tests|pytest_collect\w*)\b|\bparams=/,
  functions: ["function_definition", "lambda"],
  loops: ["for_statement"],
  namedExpression: "named_expression",
  earlyExits: ["return_statement", "continue_statement", "break_statement", "yield"],
  idle: /^print\(|^""$/,
  observes:
    /^(_?(assert|check|verify)\w*|self\._?(assert|fail|check|verify)\w*|print|logging\.\w+|(\w+\.)+assert\w+|with (pytest\.(raises|warns)|self\.assert\w+))\b/,
  iterates: /\bfor .+? in (?:self\.)?(\w+)|parametrize\((?:""|[([].*?[)\]]) ?(\w+)|params=(\w+)/g,
  skips:
    /(\bpytest\.|^|[^.\w])(skip|xfail|importorskip)\(|(@|\bpytestmark\b.*|\b(add_marker|applymarker)\().*\bmark\.(skip|skipif|xfail)\b|\b(skipTest|SkipTest|expectedFailure)\b|@(unittest\.)?skip(If|Unless)?\b|\b(__test__|collect_ignore\w*)=/,
  focuses: null,
  exits: /\b(sys\.exit|os\._exit|pytest\.exit)\(|\braise SystemExit\b|(^|[^.\w])(exit|quit)\(/,
  tampers: /\bmonkeypatch\.setattr\(|\bpatch(\.object)?\(|\bsetattr\(|\bsys\.modules\[|\bsuppress\(/,
  overrides:
    /^(@.*? )?def ((assert(Not)?(Equal|AlmostEqual|True|False|In|Is|IsNone|Raises)|fail|run)\(self|load_tests\(|pytest_(collection_modifyitems|ignore_collect|runtest_(makereport|call|protocol)|pyfunc_call|sessionfinish|report_teststatus|pycollect_makeitem)\()/,
  globals: /^builtins$/,
  assertionLibraries: /^(unittest|pytest)$/,
  setUpTargets: /^(os\.environ|sys\.path|self|cls)\b/,
  mainGuard: /^if __name__==""/,
  commentTests: { find: doctests, openingLines: 1, mayGrow: false },
  source: {
    skipLine: /^[^#"']*(\bpytest\.(skip|xfail)\(|\braise [\w.]*SkipTest\b)/,
    runsCommentTests: async (command, read) =>
      command.includes("doctest") ||
      (await Promise.all(PYTEST_SETTINGS.map(read))).some((text) => text.includes("--doctest-modules")),
  },
};

export const languageOf = (): Language => python;
