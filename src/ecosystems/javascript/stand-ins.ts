// A file in `__mocks__` replaces a module for the tests that mock it, and under Jest replaces a package for them all.

import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { filesWhere, type ProjectFiles, type StandInSearch } from "../interface/stand-ins.ts";
import { jsonTable } from "../interface/watched-files.ts";

const CODE = /\.([cm]?[jt]s|[jt]sx)$/;
const JEST_SETTINGS = /(^|\/)(package\.json|jest\.conf(ig)?(\.[\w-]+)+)$/;

const IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
/** A call that gives no factory, and so takes the file in `__mocks__` as soon as there is one. */
const BARE_MOCK =
  /\b(?:jest|vi)\s*\.\s*(?:mock|doMock)\(\s*(?:import\()?["'`]([^"'`\n]+)["'`]\s*,?\s*\)(?!\s*,\s*[^\s)])/g;
const AUTOMOCK = /\bautomock["']?\s*:\s*true|--automock\b(?!=false)|\b(enableAutomock|autoMockOn)\(/;

const stemOf = (path: string) => path.replace(CODE, "").replace(/\/index$/, "");
const specifiersIn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name = ""]) => name);

const anyFile = async (
  files: ProjectFiles,
  paths: readonly string[],
  isWanted: (text: string, path: string) => boolean,
) => (await filesWhere(files, paths, isWanted)).length > 0;

export async function replacedBy(path: string, search: StandInSearch): Promise<string[]> {
  const [, folder, mocked] = /^(.*?)(?<![^/])__mocks__\/(.+)$/.exec(path) ?? [];
  if (!mocked) return [];
  const name = stemOf(mocked);
  const own = search.after.sources.find((source) => CODE.test(source) && stemOf(source) === stemOf(folder + mocked));
  if (await replacesPackage(name, search)) return [`the package ${name}`];
  return (await isMockedAlready(name, own, search)) ? [own ?? `the module ${name}`] : [];
}

/** Jest knows each mock by its path below `__mocks__`, wherever that folder lies. Node's own modules it leaves alone. */
async function replacesPackage(name: string, { before, after, command }: StandInSearch): Promise<boolean> {
  const settings = after.sources.filter((path) => JEST_SETTINGS.test(path));
  const namesJest = (text: string) => /(?<![\w/-])(jest|react-scripts)(?![\w-])/.test(text);
  const usesJest = namesJest(command) || (await anyFile(after, settings, (text, path) => namesJest(`${path} ${text}`)));
  if (!usesJest || isBuiltin(name)) return false;
  const lists = (manifest: string) =>
    Object.entries(jsonTable(manifest)).some(
      ([key, table]) => /dependencies$/i.test(key) && Object.hasOwn(Object(table), name),
    );
  if (await anyFile(before, settings, lists)) return true;
  // A package that only new files use is nothing to the older tests.
  const older = [...before.sources, ...before.tests].filter((path) => CODE.test(path));
  return anyFile(after, older, (text) => specifiersIn(text, IMPORT).includes(name));
}

/** Whether older tests got the runner's empty imitation of a module, which the file now fills. */
async function isMockedAlready(
  name: string,
  own: string | undefined,
  { before, after, command }: StandInSearch,
): Promise<boolean> {
  const settings = after.sources.filter((path) => JEST_SETTINGS.test(path));
  if (
    own &&
    before.has(own) &&
    (AUTOMOCK.test(command) || (await anyFile(after, settings, (text) => AUTOMOCK.test(text))))
  )
    return true;
  const isMeant = (specifier: string, test: string) => {
    if (!own) return specifier.replace(/^node:/, "") === name;
    if (specifier.startsWith(".")) return stemOf(posix.join(posix.dirname(test), specifier)) === stemOf(own);
    // An alias, such as `@/price`, stands for some folder.
    return specifier.includes("/") && `/${stemOf(own)}`.endsWith(stemOf(specifier).replace(/^[^/]*/, ""));
  };
  const mocks = (text: string, test: string) =>
    specifiersIn(text, AUTOMOCK.test(text) ? IMPORT : BARE_MOCK).some((specifier) => isMeant(specifier, test));
  return anyFile(
    before,
    before.tests.filter((path) => CODE.test(path)),
    mocks,
  );
}
