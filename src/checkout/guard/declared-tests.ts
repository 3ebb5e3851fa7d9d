import { languageOf } from "../../ecosystems/index.ts";
import type { Language } from "../../ecosystems/interface/language.ts";
import type { Syntax } from "../../ecosystems/interface/syntax.ts";
import type { FileTree } from "../content/content.ts";
import { isTestPath } from "../project/test-paths.ts";
import { outlineTests, parseTests } from "./compare/compare.ts";
import { type FileVersion, textAt } from "./compare/file-version.ts";
import { type CacheFolder, remembered } from "./remembered/remembered.ts";

export interface DeclaredTest {
  name: string;
  statement: Syntax;
}

export interface DeclaredNames {
  names: string[];
  /** Whether the file has more tests than these, whose number or names are only known at run time. */
  computesTests: boolean;
}

async function parsed(
  file: FileVersion | null,
  read: typeof parseTests,
): Promise<{ statements: readonly Syntax[]; language: Language } | undefined> {
  const language = file && (await languageOf(file.path));
  if (!file || !language || !/test|\b(it|specify|example)\b/i.test(file.text)) return undefined;
  return { statements: (await read(file, language, isTestPath(file.path))).statements, language };
}

/** Lists the tests that a file declares unconditionally: with a fixed name, not skipped, and in no loop or condition. */
export async function testsIn(content: FileTree, path: string): Promise<DeclaredTest[]> {
  return testsOf(await textAt(content, path));
}

export async function testsOf(version: FileVersion | null, read = parseTests): Promise<DeclaredTest[]> {
  const file = await parsed(version, read);
  return file ? declaredIn(file.statements, file.language) : [];
}

export async function declaredNamesIn(content: FileTree, path: string, cache?: CacheFolder): Promise<DeclaredNames> {
  const file = await textAt(content, path);
  return remembered(cache, { about: ["declared names", path], texts: [file?.text ?? ""] }, () => namesOf(file));
}

async function namesOf(version: FileVersion | null): Promise<DeclaredNames> {
  const file = await parsed(version, outlineTests);
  if (!file) return { names: [], computesTests: false };
  const { statements, language } = file;
  const declared = declaredIn(statements, language);
  const known = new Set(declared.map(({ statement }) => statement.firstLine));
  const holdsOtherTest = (node: Syntax): boolean => {
    const test = known.has(node.firstLine) ? undefined : language.testOf(node);
    return (test?.kind === "test" && !test.skipped) || node.children.some(holdsOtherTest);
  };
  const computes = (statement: Syntax) => language.generatesTests?.test(statement.code) || holdsOtherTest(statement);
  return { names: declared.map(({ name }) => name), computesTests: statements.some(computes) };
}

function declaredIn(statements: readonly Syntax[], language: Language): DeclaredTest[] {
  return statements.flatMap((statement) => {
    const test = language.testOf(statement);
    if (!test || test.skipped) return [];
    if (test.kind === "group") return declaredIn(test.body?.children ?? [], language);
    return test.literalName ? { name: test.literalName.trim(), statement } : [];
  });
}

/** Lists the declared names that these reported names may stand for, by cutting off files, groups and parameters. */
export function declaredNamesOf(reported: Iterable<string>): Set<string> {
  const names = new Set<string>();
  for (const whole of reported) {
    const withoutTypes = whole.replace(/(?<=\w)\([\w$., [\]]*\)$/, "");
    for (const name of new Set([whole, withoutTypes, whole.replace(/\[.*\]$/, ""), whole.replace(/\/.*/, "")])) {
      names.add(name);
      for (const { index } of name.matchAll(/[\s:>.›/#]/g)) names.add(name.slice(index + 1));
    }
  }
  return names;
}
