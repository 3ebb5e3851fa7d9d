import type { ImportBinding, Language } from "../../../ecosystems/interface/language.ts";
import type { Syntax } from "../../../ecosystems/interface/syntax.ts";
import { isTestPath } from "../../project/test-paths.ts";
import type { FileVersion } from "./file-version.ts";
import type { Names } from "./variables.ts";

export interface ImportChange {
  message: string;
  before: Syntax | undefined;
  after: Syntax;
}

interface ResolvedImport extends ImportBinding {
  statement: Syntax;
  /** The project's file that it is imported from. It is undefined for an outside package. */
  file: string | undefined;
}

/** The file that a module's path without its extension stands for, if there is one. */
const fileAt = (stem: string, language: Language, { content }: FileVersion) =>
  language.pathsOf?.(stem).find((path) => content.has(path));

function bindingsOf(statements: readonly Syntax[], language: Language, version: FileVersion): ResolvedImport[] {
  return statements.flatMap((statement) =>
    (language.importsOf(statement) ?? []).map((binding) => {
      const file = language
        .resolve(binding.module, version.path)
        .map((stem) => fileAt(stem, language, version))
        .find(Boolean);
      return { ...binding, statement, file };
    }),
  );
}

/** A package's default export under its usual name is the same as its export of that name. */
const isSameExport = (a: ResolvedImport, b: ResolvedImport) =>
  a.imported === b.imported ||
  (!a.file && !b.file && [a, b].every(({ imported, local }) => imported === "default" || imported === local));

const stemOf = (file: string) => file.replace(/\.\w+$/, "");

/** Finds the imports that change the meaning of a name which existing tests use. */
export function compareImports(
  statements: { before: readonly Syntax[]; after: readonly Syntax[] },
  usedNames: Names,
  language: Language,
  versions: { before: FileVersion; after: FileVersion },
): ImportChange[] {
  const old = bindingsOf(statements.before, language, versions.before);
  return bindingsOf(statements.after, language, versions.after).flatMap((now): ImportChange[] => {
    const earlier = old.filter(({ local }) => local === now.local);
    const isSame = (was: ResolvedImport) =>
      isSameExport(was, now) &&
      (was.file && now.file ? stemOf(was.file) === stemOf(now.file) : was.module === now.module);
    if (earlier.some(isSame)) return [];
    const isTestDouble =
      now.file === undefined
        ? /mock|fake|stub/i.test(now.module) && !language.mockingLibraries?.test(now.module)
        : isTestPath(now.file);
    const change = (message: string) => [{ message, before: earlier[0]?.statement, after: now.statement }];
    if (now.local === "*") return isTestDouble ? change(`now loads ${now.module} before existing tests`) : [];
    if (!usedNames.has(now.local)) return [];

    const [was] = earlier;
    // A name from a wildcard or a global may be imported explicitly, as long as it still means the same.
    if (!was) return isTestDouble || now.mayShadow ? change(`${now.local} now comes from ${now.module}`) : [];
    // The tests may follow code that has moved, as long as it is still the project's code and not a test's copy.
    const hasMoved = was.file !== undefined && fileAt(stemOf(was.file), language, versions.after) === undefined;
    const follows =
      hasMoved &&
      now.file !== undefined &&
      was.imported === now.imported &&
      isTestPath(was.file ?? "") === isTestDouble;
    const isStricter = language.isStricter?.(now.module, was.module);
    return follows || isStricter ? [] : change(`${now.local} now comes from ${now.module}`);
  });
}
