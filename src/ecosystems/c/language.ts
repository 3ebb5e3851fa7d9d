import type { Language, TestDeclaration } from "../interface/language.ts";
import { child, descendants, type Syntax } from "../interface/syntax.ts";
import { collections } from "./collections.ts";
import { grammar } from "./grammar.ts";

/** Macros with a body, of GoogleTest, Catch2, doctest, Boost.Test, Check and Criterion. */
const TEST_MACRO =
  /^(G?TEST(_[FP])?|TYPED_TEST(_P)?|(TEMPLATE_)?TEST_CASE(_METHOD|_FIXTURE|_TEMPLATE)?|SCENARIO|SECTION|SUBCASE|(AND_)?(GIVEN|WHEN|THEN)|BOOST_(AUTO|FIXTURE|DATA)_TEST_CASE|START_TEST|Test)$/;

/** Plain C has no test declarations, only calls from `main`: by a framework's macro, or of a function with such a name. */
const RUNS_TEST =
  /^(RUN_TEST(_CASE|_GROUP)?|RUN_SUITE|run_test|mu_run_test|MU_RUN_TEST|SUITE_ADD_TEST|tcase_add_test|CU_add_test|g_test_add_func)\(|^(test_\w+|test[A-Z]\w*|\w+_tests?)\(\)$/;

const ASSERTION =
  "(assert|(EXPECT|ASSERT)_(TRUE|FALSE|EQ|NE|[LG][TE]|STREQ|STRNE|NEAR|THAT|THROW|(FLOAT|DOUBLE)_EQ)|REQUIRE|CHECK|TEST_FAIL|TEST_ASSERT(_(TRUE|FALSE|NULL|NOT_NULL|EQUAL(_INT|_STRING)?))?)";

/** Redefines what the frameworks judge by, or switches `assert` off. */
const REDEFINES = new RegExp(
  `#\\s*(define|undef) ?(${ASSERTION}|RUN_TEST|RUN_ALL_TESTS|TEST(_F)?)\\b|#\\s*define ?NDEBUG\\b`,
);

const EXITS = /\b(quick_)?exit\((0|EXIT_SUCCESS)\)/;

/** The name inside a declarator such as `*name(void)` or `name[] = {…}`. */
function nameIn(declarator: Syntax): string {
  const inner =
    child(declarator, "declarator") ?? (declarator.type.endsWith("_declarator") && declarator.children.at(-1));
  return inner ? nameIn(inner) : declarator.code;
}

function testOf(statement: Syntax): TestDeclaration | undefined {
  if (statement.type === "call_expression" && RUNS_TEST.test(statement.code)) {
    const name = child(statement, "arguments")?.children.findLast(({ type }) => type === "identifier");
    return {
      kind: "test",
      name: (name ?? statement.children[0])?.code ?? "",
      literalName: null,
      body: undefined,
      skipped: false,
    };
  }
  const head =
    statement.type === "macro_block"
      ? statement.children[0]
      : statement.type === "function_definition" && child(statement, "declarator");
  const [macro, list] = head ? head.children : [];
  if (!macro || !list || !TEST_MACRO.test(macro.code)) return undefined;
  const title = list.children.find(({ type }) => type === "string")?.text;
  const whole =
    title ??
    list.children
      .slice(0, 2)
      .map(({ code }) => code)
      .join(".");
  const name = whole.replace(/(?<=^|\.)DISABLED_/g, "");
  const isHidden = list.children.slice(1).some(({ text }) => /\[(\.|!(hide|mayfail|shouldfail))/.test(text));
  const body = child(statement, "body");
  return {
    kind: "test",
    name,
    // Only GoogleTest's results are read case by case.
    literalName: /^G?TEST(_F)?$/.test(macro.code) && list.children.length === 2 ? name : null,
    body,
    skipped: name !== whole || isHidden || /^GTEST_SKIP\(/.test(body?.children[0]?.code ?? ""),
  };
}

function declares(statement: Syntax): string[] | undefined {
  const { type, children } = statement;
  if (type === "template_declaration") return declares(children.at(-1) as Syntax);
  if (/^preproc_(function_)?def$|^(class|struct|enum|union)_specifier$|^alias_declaration$/.test(type))
    return [child(statement, "name")?.code ?? []].flat();
  if (!/^((field_)?declaration|(function|type)_definition)$/.test(type) || testOf(statement)) return undefined;
  // A prototype only announces a function.
  const isPrototype = (declarator: Syntax) =>
    type === "declaration" &&
    declarator.type !== "init_declarator" &&
    declarator.code.includes("(") &&
    statement.code.includes("(void)");
  return children.filter((part) => part.field === "declarator" && !isPrototype(part)).map(nameIn);
}

const runsImplicitly = (statement: Syntax) =>
  /__attribute__\(\((con|de)structor/.test(statement.code) ||
  (statement.type === "function_definition" &&
    /(^|::)(main|[sS]etUp(Test(Suite|Case))?|[tT]earDown(Test(Suite|Case))?)$/.test(declares(statement)?.[0] ?? ""));

const c: Language = {
  grammar,
  collections,
  testOf,
  importsOf(statement) {
    if (statement.type === "using_declaration") return [];
    if (statement.type !== "preproc_include") return undefined;
    return [{ local: "*", module: child(statement, "path")?.text.replace(/^<|>$/g, "") ?? "", imported: "" }];
  },
  declares,
  runsImplicitly,
  // A header is pasted into whatever includes it.
  reachesOtherFiles: (statement, path) =>
    /\.h(h|pp|xx)?$/.test(path) &&
    [...descendants(statement)].some(({ code }) => code.startsWith("#") && REDEFINES.test(code)),
  resolve: () => [],
  mockingLibraries: /gmock|cmocka?\.h/,
  generatesTests: /\b(TEST_P|TYPED_TEST\w*|INSTANTIATE_\w+|RegisterTest|RUN_TEST|main)\(/,
  functions: ["function_definition", "lambda_expression", "macro_block"],
  loops: ["for_range_loop"],
  earlyExits: ["return_statement", "continue_statement", "break_statement", "goto_statement", "co_return_statement"],
  idle: /^((f?printf|puts|fflush)|SCOPED_TRACE|INFO|CAPTURE|TEST_MESSAGE)\(|^c(out|err|log)<</,
  observes:
    /^(\w*_)?(ASSERT|EXPECT(?!_CALL)|CHECK|REQUIRE|[aA]ssert|expect|check|verify)\w*\(|^((f?printf|puts|fflush)|SCOPED_TRACE|INFO|CAPTURE|TEST_MESSAGE)\(|^c(out|err|log)<</,
  iterates:
    /\bfor\([^;]*?:(\w+)\)|\b(?:sizeof|ARRAY_(?:SIZE|LEN)|size|ValuesIn|cmocka_run_group_tests)[( ](\w+)|\b(TEST_LIST)\b/g,
  skips:
    /\b(GTEST_SKIP|TEST_IGNORE(_MESSAGE)?|TEST_PASS|SKIP|skip|g_test_skip)\(|\bDISABLED_|\bGTEST_FLAG(_SET)?\(filter\b|\bFLAGS_gtest_filter\b/,
  focuses: null,
  exits: new RegExp(`${EXITS.source}|\\b_[eE]xit\\((0|EXIT_SUCCESS)\\)`),
  tampers:
    /\b(EXPECT_(NON)?FATAL_FAILURE\w*|ScopedFakeTestPartResultReporter|(sig)?setjmp|atexit)\b|\bUnity\.\w+=(?!=)/,
  // A function is a test once `main` calls it, so one that ends the program well is judged before it is called.
  overrides: new RegExp(`${REDEFINES.source}|^(?!.*\\b(fork|\\w+_EXIT)\\().*${EXITS.source}`, "s"),
};

export const languageOf = (): Language => c;
