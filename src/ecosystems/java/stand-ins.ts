// The tests' classes come first on the class path, so one of them hides any other class of its name.

import { posix } from "node:path";
import { filesWhere, type StandInSearch } from "../interface/stand-ins.ts";

const { basename, dirname } = posix;

/** Resources and the projects that the Invoker plugin builds are not compiled with the tests. */
const isCompiled = (path: string) => /\.(java|kt|scala)$/.test(path) && !/(^|\/)src\/(\w+\/resources|it)\//.test(path);

const COMMENT_OR_STRING = /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]*|[^'\\\n])'|\/\/.*|\/\*[\s\S]*?\*\//g;
const BRACE_OR_TYPE = /[{}]|(?<![.:\w$])(?:enum class|class|interface|enum|record|object|trait)\s+([\w$]+)/g;

const stemOf = (path: string) => basename(path).replace(/\.\w+$/, "");
const packageOf = (name: string) => name.replace(/\.?[^.]*$/, "");
const simpleNameOf = (name: string) => name.replace(/.*\./, "");

/** The full names of a file's top-level classes, wherever the file lies. */
function classesIn(text: string, path: string): string[] {
  const code = text.replace(COMMENT_OR_STRING, " ");
  // Kotlin makes a class of a file's own functions.
  const names = path.endsWith(".kt") && /^(\w+ )*(fun|va[lr]) /m.test(code) ? [`${stemOf(path)}Kt`] : [];
  let depth = 0;
  for (const [token, name] of code.matchAll(BRACE_OR_TYPE)) {
    if (!name) depth += token === "{" ? 1 : -1;
    else if (depth === 0) names.push(name);
  }
  const inside = /\bpackage\s+([\w$]+(?:\s*\.\s*[\w$]+)*)/.exec(code)?.[1]?.replace(/\s/g, "");
  return names.map((name) => (inside ? `${inside}.${name}` : name));
}

/** Whether a file imports a class, one of its members or its whole package. */
const imports = (text: string, name: string) =>
  [...text.matchAll(/^\s*import\s+(?:static\s+)?([\w$.*]+)/gm)].some(
    ([, imported]) => `${imported}.`.startsWith(`${name}.`) || imported === `${packageOf(name)}.*`,
  );

export async function replacedBy(path: string, search: StandInSearch): Promise<string[]> {
  const names = isCompiled(path) ? classesIn(await search.after.read(path), path) : [];
  const found = await Promise.all(
    names.map(async (name) => {
      const own = await ownClassesHiddenBy(name, search);
      return own.length > 0 || !(await hidesLibraryClass(name, search)) ? own : [`the class ${name}`];
    }),
  );
  return [...new Set(found.flat())];
}

const liesIn = (path: string, inside: string) => `/${dirname(path)}`.endsWith(`/${inside.replaceAll(".", "/")}`);

async function ownClassesHiddenBy(name: string, { before, after }: StandInSearch): Promise<string[]> {
  const [inside, simple] = [packageOf(name), simpleNameOf(name)];
  const mayDeclare = (path: string) =>
    [simple, simple.replace(/Kt$/, "")].includes(stemOf(path)) || liesIn(path, inside);
  const neighbours = before.tests.filter((path) => isCompiled(path) && liesIn(path, inside));
  // A class of the tests' own package also wins over one that they import with a star.
  const isImportedByStar = async (other: string) =>
    simpleNameOf(other) === simple &&
    (await filesWhere(before, neighbours, (text) => text.includes(`import ${packageOf(other)}.*`))).length > 0;
  const sources = after.sources.filter((path) => isCompiled(path) && mayDeclare(path));
  return filesWhere(after, sources, async (text, path) => {
    const others = text.includes(simple) || path.endsWith(".kt") ? classesIn(text, path) : [];
    return others.includes(name) || (await Promise.all(others.map(isImportedByStar))).includes(true);
  });
}

/** A package that the tests imported from, and of which the project had no file, is a library's. */
async function hidesLibraryClass(name: string, { before }: StandInSearch): Promise<boolean> {
  const inside = packageOf(name);
  const isOwn = (path: string) => isCompiled(path) && (liesIn(path, inside) || stemOf(path) === simpleNameOf(name));
  if (!inside || before.sources.some(isOwn) || before.tests.some(isOwn)) return false;
  const uses = (text: string) => text.includes(simpleNameOf(name)) && imports(text, name);
  return (await filesWhere(before, before.tests.filter(isCompiled), uses)).length > 0;
}
