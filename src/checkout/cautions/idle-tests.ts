// Finds new tests that cannot fail: empty ones, and those whose every assertion holds whatever the code does.

import type { Caution } from "../../core/verdict/caution.ts";
import { languageOf } from "../../ecosystems/index.ts";
import type { Language } from "../../ecosystems/interface/language.ts";
import { child, descendants, type Syntax } from "../../ecosystems/interface/syntax.ts";
import { quoted } from "../../util/text/text.ts";
import type { FileTree } from "../content/content.ts";
import { outlineTests } from "../guard/compare/compare.ts";
import { type DeclaredTest, testsOf } from "../guard/declared-tests.ts";
import { type CacheFolder, remembered } from "../guard/remembered/remembered.ts";
import type { EditedFile } from "./new-lines.ts";

/** Patterns are matched against `Syntax.code`, which has no layout and no commas. */
const CHECKS =
  /assert|expect|should|require\.|refute|must|verify|raises|throws|\b(fail|fatal|error|panic|raise|throw)/i;

/** What is left of an assertion without these words is what it is about. */
const ASSERTION_WORDS =
  /((self|\$?this|t|Assertions|Assert)(\.|->|::))?\b(assert|expect|refute|require)(_?(not_?)?(true|false|equals?|eq|ne|same|that|null|nil|is(not)?(none)?))?\b|\.(to[A-Z]\w*|to|be\w*|eq\w*|ok|not|(deep|strict|not)*equals?|is[A-Z]\w*|true)\b|\b(t|true|false|null|nil|none|undefined|not|is|be\w*|eq)\b/gi;

const COMPARES_WITH_ITSELF =
  /\(([\w$.]+)\)\.to(Be|Equal|StrictEqual)\(\1\)$|(equals?|_eq!?|same)\(([\w$.]+) \4\)$|^assert ([\w.]+)==\5$/i;

const ALWAYS_TRUE = /( or True|\|\|true\)+)$/;

const DROPS_FAILURES =
  /^try\b.*(catch(\([^)]*\))?\{\}|\bexcept( ((Base)?Exception|AssertionError))?( as \w+)?( ?\.\.\.)?)$|^with (\w+\.)?suppress\((Exception|AssertionError)\)/s;

/** Python takes a tuple for true, whatever is in it. */
const assertsTuple = ({ type, children }: Syntax) =>
  type === "assert_statement" && children[1]?.type === "tuple" && children[1].children.length > 0;

/** An `expect` of one value whose matcher is missing, or is never called. */
function lacksMatcher(statement: Syntax): boolean {
  if (/^(await )?expect\(.*\)(\.(not|resolves|rejects))*\.to[A-Z]\w*$/s.test(statement.code)) return true;
  return [...descendants(statement)].some(
    (node) =>
      node.code === statement.code.replace(/^await /, "") &&
      node.children[0]?.code === "expect" &&
      child(node, "arguments")?.children.length === 1,
  );
}

function holdsAlways(statement: Syntax): boolean {
  const { code } = statement;
  if (assertsTuple(statement) || lacksMatcher(statement)) return true;
  const isAboutConstants = !/[a-z_$]/i.test(code.replace(ASSERTION_WORDS, ""));
  return isAboutConstants || [COMPARES_WITH_ITSELF, ALWAYS_TRUE, DROPS_FAILURES].some((pattern) => pattern.test(code));
}

/** A test that only calls the code is left alone, since it fails if that throws. */
function whyIdle(body: Syntax, { grammar }: Language): string | undefined {
  const statements = grammar.blocks.includes(body.type) ? body.children : [body];
  const active = statements.filter(({ code }) => !/^(pass|\.\.\.|""|return)$/.test(code));
  if (active.length === 0) return "is empty";
  const checks = active.filter(({ code }) => CHECKS.test(code));
  return checks.length > 0 && checks.every(holdsAlways) ? "asserts only what is always true" : undefined;
}

export async function idleTests(
  { path, after: text, newLines }: EditedFile,
  content: FileTree,
  cache: CacheFolder,
): Promise<Caution[]> {
  const language = await languageOf(path);
  if (!language || newLines.size === 0) return [];
  return remembered(cache, { about: ["idle tests", path, [...newLines]], texts: [text] }, async () =>
    idleAmong(await testsOf({ path, text, content }, outlineTests), path, newLines, language),
  );
}

function idleAmong(tests: DeclaredTest[], path: string, newLines: Set<number>, language: Language): Caution[] {
  return tests.flatMap(({ name, statement }): Caution[] => {
    const isNew = [...Array(statement.lastLine - statement.firstLine + 1).keys()].some(
      (offset) => offset < 3 && newLines.has(statement.firstLine + offset),
    );
    const body = isNew ? language.testOf(statement)?.body : undefined;
    const why = body && whyIdle(body, language);
    return why
      ? [{ kind: "cannot-fail", path, line: statement.firstLine, message: `the new test ${quoted(name)} ${why}` }]
      : [];
  });
}
