// The runners put the tests' folders first on Python's path, so a module there hides any other of its name.

import { posix } from "node:path";
import { filesWhere, type ProjectFiles, type StandInSearch } from "../interface/stand-ins.ts";

const { basename, dirname, join, relative } = posix;

const isPython = (path: string) => path.endsWith(".py");
const isCollected = (path: string) => /^(tests?|test_.*|.*_test|conftest)\.py$/.test(basename(path));
const isPackage = (files: ProjectFiles, folder: string) => files.has(join(folder, "__init__.py"));

const foldersAbove = (path: string): string[] => (path === "." ? [] : [dirname(path), ...foldersAbove(dirname(path))]);

const moduleName = (folder: string, path: string) =>
  relative(`/${folder}`, `/${path}`)
    .replace(/(\/__init__)?\.py$/, "")
    .replaceAll("/", ".");

/** The names under which the tests can import one of their own files. */
function namesAmongTests(path: string, files: ProjectFiles, command: string): string[] {
  // pytest adds the first folder above a test that is no package, and unittest the folder in which it starts.
  const topOf = (test: string) => foldersAbove(test).find((folder) => !isPackage(files, folder));
  const starts = /\bunittest\b/.test(command) ? command.split(/[\s=]+/).map((word) => join(word, ".")) : [];
  const isOnPath = (folder: string) =>
    starts.includes(folder) ||
    (!isPackage(files, folder) &&
      files.tests.some((test) => test.startsWith(`${folder}/`) && isCollected(test) && topOf(test) === folder));
  return foldersAbove(path)
    .filter((folder) => folder !== "." && isOnPath(folder))
    .map((folder) => moduleName(folder, path));
}

/** Source is imported from the top of a project, or from its `src` or `lib`. */
function isSourceOf(name: string, path: string, files: ProjectFiles): boolean {
  const isTop = (folder: string) =>
    folder === "." ||
    /^(src|lib)$/.test(basename(folder)) ||
    ["pyproject.toml", "setup.py"].some((manifest) => files.has(join(folder, manifest)));
  return (
    path.includes(name.replaceAll(".", "/")) &&
    foldersAbove(path).some((folder) => isTop(folder) && moduleName(folder, path) === name)
  );
}

function imports(text: string, name: string): boolean {
  const statements = text.matchAll(/^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*|.*)/gm);
  return [...statements].some(([, from, list = ""]) =>
    (list.match(/(?<![\w.]|\bas )[\w.*]+/g) ?? []).some((item) =>
      `${from ? `${from}.` : ""}${item}.`.startsWith(`${name}.`),
    ),
  );
}

export async function replacedBy(path: string, search: StandInSearch): Promise<string[]> {
  const { after, command } = search;
  // A file without code can make nothing pass.
  if (isCollected(path) || !/^\s*[^\s#]/m.test(await after.read(path))) return [];
  const found = namesAmongTests(path, after, command).map(async (name) => {
    const own = after.sources.filter((source) => isPython(source) && isSourceOf(name, source, after));
    return own.length > 0 || !(await wasImportedFromElsewhere(name, search)) ? own : [`the module ${name}`];
  });
  return (await Promise.all(found)).flat();
}

/** Whether the project imported a module of this name that was none of the tests' files, such as an installed one. */
async function wasImportedFromElsewhere(name: string, { before }: StandInSearch): Promise<boolean> {
  const stem = name.replaceAll(".", "/");
  const gives = (path: string) => [`/${stem}.py`, `/${stem}/__init__.py`].some((end) => `/${path}`.endsWith(end));
  if (before.tests.some(gives)) return false;
  // A script may import its neighbour, which is nothing to the tests.
  const importers = [...before.tests, ...(before.sources.some(gives) ? [] : before.sources)].filter(isPython);
  return (await filesWhere(before, importers, (text) => imports(text, name))).length > 0;
}
