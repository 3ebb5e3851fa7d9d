import { languageOf } from "../../ecosystems/index.ts";
import type { Language } from "../../ecosystems/interface/language.ts";
import type { Syntax } from "../../ecosystems/interface/syntax.ts";
import type { Content } from "../content/content.ts";
import { isTestPath } from "../project/test-paths.ts";
import { codeOf } from "./compare/compare.ts";
import { textAt } from "./compare/text-file.ts";

export interface DeclaredTest {
  name: string;
  statement: Syntax;
}

/** The tests that a file declares outright: under a fixed name, unskipped, and in no loop or condition. */
export async function testsIn(content: Content, path: string): Promise<DeclaredTest[]> {
  const [file, language] = [await textAt(content, path), await languageOf(path)];
  if (!file || !language || !/test|\bit\b/i.test(file.text)) return [];
  return declaredIn((await codeOf(file, language, isTestPath(path))).statements, language);
}

function declaredIn(statements: readonly Syntax[], language: Language): DeclaredTest[] {
  return statements.flatMap((statement) => {
    const test = language.testOf(statement);
    if (!test || test.skipped) return [];
    if (test.kind === "group") return declaredIn(test.body?.children ?? [], language);
    return test.literalName ? { name: test.literalName.trim(), statement } : [];
  });
}

/** The declared names that these reported ones can stand for, once their files, groups and parameters are cut off. */
export function declaredNamesOf(reported: Iterable<string>): Set<string> {
  const names = new Set<string>();
  for (const whole of reported) {
    for (const name of [whole, whole.replace(/\[.*\]$/, ""), whole.replace(/\/.*/, "")]) {
      names.add(name);
      for (const { index } of name.matchAll(/[\s:>.›/]/g)) names.add(name.slice(index + 1));
    }
  }
  return names;
}
