import type { ImportBinding, Language, TestDeclaration } from "../interface/language.ts";
import { child, descendants, namesIn, type Syntax } from "../interface/syntax.ts";
import { collections } from "./collections.ts";
import { grammar } from "./grammar.ts";

const marksOf = ({ children }: Syntax) =>
  children
    .filter(({ type }) => type === "marks")
    .map(({ code }) => code)
    .join("");

function testOf(statement: Syntax): TestDeclaration | undefined {
  const [name, body] = [child(statement, "name")?.text ?? "", child(statement, "body")];
  if (/^(class|trait)_declaration$/.test(statement.type) && (name.endsWith("Test") || body?.children.some(testOf)))
    return { kind: "group", name, literalName: name, body, skipped: false };
  if (statement.type !== "method_declaration" || !(name.startsWith("test") || marksOf(statement).includes("@test ")))
    return undefined;
  const skipped = /^[$\w]+(->|::)markTest(Skipped|Incomplete)\(/.test(body?.children[0]?.code ?? "");
  // A test with data sets is reported once for each, and never under its own name.
  const literalName = /@(dataprovider|testwith)/.test(marksOf(statement)) ? null : name;
  return { kind: "test", name, literalName, body, skipped };
}

function importsOf(statement: Syntax): ImportBinding[] | undefined {
  if (statement.type !== "namespace_use_declaration") return undefined;
  const prefix = statement.children.find(({ type }) => type === "namespace_name")?.code;
  return [...descendants(statement)]
    .filter(({ type }) => type === "namespace_use_clause")
    .map((clause) => {
      const path = clause.children.find(({ type }) => /^(qualified_name|identifier)$/.test(type))?.code;
      const module = [prefix, path].filter(Boolean).join("\\").replace(/^\\/, "");
      return { local: child(clause, "alias")?.text ?? module.split("\\").at(-1) ?? "", module, imported: "" };
    });
}

function declares(statement: Syntax): string[] | undefined {
  const { type, children } = statement;
  if (testOf(statement)) return [];
  if (/^(method|class|trait|interface|enum)_declaration$|^function_definition$/.test(type))
    return [child(statement, "name")?.text ?? ""];
  if (/^(property|const)_declaration$/.test(type))
    return children.flatMap((part) =>
      part.type.endsWith("_element") ? (namesIn(part)[0]?.replace("$", "") ?? []) : [],
    );
  const target = type === "assignment_expression" ? child(statement, "left") : undefined;
  return target && /^(identifier|list_literal)$/.test(target.type) ? namesIn(target) : undefined;
}

/** Composer maps some first part of a namespace to a folder, which is nearly always one of these. */
function resolve(module: string): string[] {
  const parts = module.split("\\");
  const tails = parts.map((_, index) => parts.slice(index).join("/"));
  return tails.flatMap((tail) => ["src", "lib", "app", "tests"].map((folder) => `${folder}/${tail}`));
}

const php: Language = {
  grammar,
  collections,
  testOf,
  importsOf,
  declares,
  runsImplicitly: (statement) =>
    /@(before|after)/.test(marksOf(statement)) ||
    /^(setUp|tearDown|assertP(re|ost)Conditions|__construct)/.test(child(statement, "name")?.text ?? ""),
  resolve,
  pathsOf: (stem) => [`${stem}.php`],
  mockingLibraries: /^(PHPUnit|Mockery|Prophecy)\b/,
  // Any public member may be a data provider, which a test names only in a string.
  isExport: ({ type, code }) => type === "method_declaration" && !/^(private|protected)\b/.test(code),
  takesCases: (_, list) => list.type === "case_table",
  generatesTests: /@(dataprovider|testwith)|\babstract class\b|\btrait \w|(^|[;{])(it|test)\(/,
  functions: ["method_declaration", "function_definition", "anonymous_function", "arrow_function"],
  loops: ["foreach_statement"],
  earlyExits: ["return_statement", "continue_statement", "break_statement", "goto_statement"],
  idle: /^(echo\b|(var_dump|print_r)\()/,
  observes: /^((\$this->|\w+::)?(assert|check|verify)\w*\(|(\$this->|self::|static::)fail\(|echo\b|yield\b)/,
  iterates: /\bforeach\((\$\w+) as\b/g,
  skips: /\bmarkTest(Skipped|Incomplete)\(|@(requires\w*|doesnotperformassertions) |\bexpectNotToPerformAssertions\(/,
  focuses: null,
  exits: /(^|[;{)])(exit|die)\b/,
  tampers:
    /\bcatch\(|\b(set_error_handler|set_exception_handler|class_alias|uopz_\w+|runkit7?_\w+)\(|->expectException\w*\(/,
  overrides:
    /^[^{]*\bfunction (run|runTest|runBare|onNotSuccessfulTest|fail|assert(Same|Equals|True|False|That|Null|Count))\(/,
  setUpTargets: /^\$_(ENV|SERVER)\b|^(\$this->|self::|static::)/,
};

export const languageOf = (): Language => php;
