// Maven leaves behind the classes and resources of deleted files, and the tests would go on using them.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { settings } from "./watched-files.ts";

const filesIn = (cwd: string, glob = "**") => globSync(glob, { cwd, dot: true });

/** Every way to end one of these paths, since a build may keep its sources in any folder. */
const endingsOf = (paths: readonly string[]) =>
  new Set(paths.flatMap((path) => path.split("/").map((_, index, parts) => parts.slice(index).join("/"))));

function hasSource(path: string, output: string, endings: ReadonlySet<string>): boolean {
  if (endings.has(path)) return true;
  if (!path.endsWith(".class")) return path.endsWith(".kotlin_module");
  if (endings.has(path.replace(/(\$[^/]*)?\.class$/, ".java"))) return true;
  // A class names its source file, which may have another name or language.
  const bytes = unlessDiskFails(() => readFileSync(join(output, path), "latin1")) ?? "";
  const named = bytes.match(/[\w$-]+\.(java|kt|scala|groovy)/g) ?? [];
  // The byte before the name gives its length, and may look like a part of it.
  return named
    .flatMap((name) => [name, name.slice(1)])
    .some((name) => endings.has(posix.join(posix.dirname(path), name)));
}

function hasLostInput(module: string, goal: string): boolean {
  const list = join(module, `target/maven-status/maven-compiler-plugin/${goal}/default-${goal}/inputFiles.lst`);
  return (textOrEmpty(list).match(/[^\r\n]+/g) ?? []).some((path) => !existsSync(resolve(module, path)));
}

/**
 * `files` are those of the module. The compiler's list of inputs can lack a file that it has compiled, so the output
 * is looked at too. A folder is removed whole, since Maven would not make a single generated file again.
 */
export function removeStaleOutput(module: string, files: readonly string[]): void {
  const [main, tests] = [join(module, "target/classes"), join(module, "target/test-classes")];
  const [inMain, inTests] = [new Set(filesIn(main)), filesIn(tests)];
  if (inMain.size + inTests.length === 0) return;
  const sources = files.filter((path) => !path.startsWith("target/"));
  const endings = endingsOf([...sources, ...filesIn(module, "target/generated-*/**")]);
  const remove = (output: string) => unlessDiskFails(() => rmSync(output, { recursive: true, force: true }));

  // Plugins put many resources of their own among the main classes.
  const decides = (path: string) => path.endsWith(".class") || settings.some((file) => file.path.test(path));
  if (hasLostInput(module, "compile") || [...inMain].some((path) => decides(path) && !hasSource(path, main, endings)))
    remove(main);

  const testEndings = endingsOf(sources.filter((path) => !path.startsWith("src/main/")));
  // The source of a main class or resource does not account for its twin among the tests.
  const isStale = (path: string) =>
    inMain.has(path) ? path.endsWith(".class") || !testEndings.has(path) : !hasSource(path, tests, endings);
  if (hasLostInput(module, "testCompile") || inTests.some(isStale)) remove(tests);
}
