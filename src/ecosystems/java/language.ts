import type { ImportBinding, Language, TestDeclaration } from "../interface/language.ts";
import { child, type Syntax } from "../interface/syntax.ts";
import { collections } from "./collections.ts";
import { grammar } from "./grammar.ts";

const modifiersOf = ({ children }: Syntax) => children.find(({ type }) => type === "modifiers")?.code ?? "";

const TEST_MARK = /@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\b/;

function testOf(statement: Syntax): TestDeclaration | undefined {
  if (!/^(method|class)_declaration$/.test(statement.type)) return undefined;
  const [name, body, marks] = [child(statement, "name")?.text ?? "", child(statement, "body"), modifiersOf(statement)];
  const skipped = /@(\w+\.)*(Disabled|Ignore)\b/.test(marks);
  if (statement.type === "class_declaration")
    return body?.children.some(testOf) ? { kind: "group", name, literalName: name, body, skipped } : undefined;
  // JUnit 3 knows its tests by their names.
  const isNamedSo = marks === "" && /^void test\w*\(\)/.test(statement.code);
  if (!TEST_MARK.test(marks) && !isNamedSo) return undefined;
  const keepsName = isNamedSo || (/@(\w+\.)*Test\b/.test(marks) && !marks.includes("@DisplayName"));
  return { kind: "test", name, literalName: keepsName ? name : null, body, skipped };
}

function importsOf({ type, code }: Syntax): ImportBinding[] | undefined {
  if (type !== "import_declaration") return undefined;
  const [, isStatic, path = "", local = ""] = /^import (static )?(?:(.*)\.)?([^.]*)$/.exec(code) ?? [];
  return [
    isStatic || local === "*"
      ? { local, module: path, imported: local }
      : { local, module: `${path}.${local}`, imported: "" },
  ];
}

function declares(statement: Syntax): string[] | undefined {
  // The compiler refuses a second test of the same signature.
  if (testOf(statement)) return [];
  if (/^(field|local_variable)_declaration$/.test(statement.type))
    return statement.children.flatMap((part) => (part.field === "declarator" ? (child(part, "name")?.text ?? []) : []));
  return statement.type.endsWith("_declaration") ? [child(statement, "name")?.text ?? ""] : undefined;
}

function resolve(module: string, importer: string): string[] {
  const project = /^(.*?\/)??src\//.exec(importer)?.[1] ?? "";
  // An inner class lies in its outer one's file.
  const path = module.replace(/(\.[A-Z]\w*)\..*/, "$1").replaceAll(".", "/");
  return ["test", "main"].map((set) => `${project}src/${set}/java/${path}`);
}

const java: Language = {
  grammar,
  collections,
  testOf,
  importsOf,
  declares,
  runsImplicitly: (statement) =>
    /@(\w+\.)*(Before\w*|After\w*|(Class)?Rule|RegisterExtension|Parameters)\b/.test(modifiersOf(statement)) ||
    /^(setUp|tearDown)$/.test(child(statement, "name")?.text ?? ""),
  resolve,
  pathsOf: (stem) => [`${stem}.java`],
  mockingLibraries:
    /^(org\.(mockito|easymock|jmock|powermock|springframework|mockserver)|okhttp3|mockwebserver3|com\.github\.tomakehurst)\b/,
  // A source of cases is named only in a string, and a class without tests may serve other files.
  isExport: (statement) =>
    statement.type === "class_declaration" || /^static (Stream|\w+<(Arguments|Object\[\])>)/.test(statement.code),
  takesCases: (_, list) => list.type === "case_table",
  generatesTests:
    /@(ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|RunWith|Suite|DataProvider)\b|\babstract class\b|\binterface \w+\{@/,
  functions: ["method_declaration", "constructor_declaration", "lambda_expression"],
  loops: ["for_each"],
  earlyExits: ["return_statement", "continue_statement", "break_statement"],
  idle: /^System\.(out|err)\.print/,
  observes: /^(\w+\.)*((assert|check|verify)\w*|fail|print(ln|f)?)\(|^assert\b/,
  iterates: /\bfor\([^:;()]*:(\w+)\)/g,
  skips:
    /@(\w+\.)*(Ignore|(Disabled|Enabled)\w*)\b|\bassum(e[A-Z]\w*|ingThat)\(|\bAssumptions\.abort\(|(^|[{ ])abort\(|\bnew (TestAborted|AssumptionViolated|Skip)Exception\b|@Test\([^)]*\b(enabled=false|expected(Exceptions)?=)/,
  focuses: null,
  exits: /\bSystem\.exit\(|\bgetRuntime\(\)\.(exit|halt)\(/,
  tampers:
    /\bcatch\(|\bmock(Static|Construction)\(|\b(TestExecutionExceptionHandler|InvocationInterceptor|ExecutionCondition)\b/,
  overrides: /^[^{(=]*\bvoid (assert(Equals|True|False|Null|NotNull|Same|That|ArrayEquals)|fail|runTest|runBare)\(/,
  setUpTargets: /^this\./,
};

/** Kotlin and Scala are compared by their lines. */
export const languageOf = (path: string): Language | undefined => (path.endsWith(".java") ? java : undefined);
