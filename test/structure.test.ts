// The shape of src/ that docs/architecture.md describes. Biome's import rules hold the order of the layers.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "./support/sandbox.ts";

const MOST_FILES = 16;

const SOURCE = join(PROJECT_ROOT, "src");
const files = readdirSync(SOURCE, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.(tsx?|css)$/.test(path));
const textOf = (path) => readFileSync(join(SOURCE, path), "utf8");
const filesIn = (folder) => files.filter((path) => dirname(path) === folder);
const folders = [...new Set(files.map(dirname))].filter((folder) => folder !== ".");

const importsOf = (path) =>
  [...textOf(path).matchAll(/(?:from |import\()"(\.\.?\/[^"]+\.tsx?)"/g)]
    .map(([, target]) => posix.join(dirname(path), target))
    .filter((target) => files.includes(target));

/** The two sibling folders that an import crosses between, if it does. */
function crossing(from, to) {
  const [own, other] = [from, to].map((path) => path.split("/").slice(0, -1));
  const depth = own.findIndex((name, at) => name !== other[at]) + 1;
  return depth > 0 && depth <= other.length ? [[own, other].map((names) => names.slice(0, depth).join("/"))] : [];
}

test("the library's exports are the only loose file", () => {
  expect(filesIn(".")).toEqual(["index.ts"]);
  for (const layer of ["core", "util", "system", "checkout"]) expect(filesIn(layer)).toEqual([]);
});

test(`no folder has more than ${MOST_FILES} files`, () => {
  expect(folders.filter((folder) => filesIn(folder).length > MOST_FILES)).toEqual([]);
});

test("each folder has a main file that opens by saying what the folder is for", () => {
  const isMain = (path) => new RegExp(`^(index\\.|${basename(dirname(path))}[.-])`).test(basename(path));
  const hasSentence = (path) => /^((\/\/ .*\n)+\n|\/\* .*\*\/\n)/.test(textOf(path));
  expect(folders.filter((folder) => !filesIn(folder).filter(isMain).some(hasSentence))).toEqual([]);
});

test("no two folders import each other, not even for a type", () => {
  const crossings = files.flatMap((path) => importsOf(path).flatMap((target) => crossing(path, target)));
  const known = new Set(crossings.map(String));
  expect(known).toContain("ledger,store");
  expect(new Set(crossings.filter(([from, to]) => known.has(`${to},${from}`)).map(String))).toEqual(new Set());
});

test("the contributors' pages name only files and folders that exist", () => {
  const pages = ["architecture", "contributing"].map((page) =>
    readFileSync(join(PROJECT_ROOT, "docs", `${page}.md`), "utf8"),
  );
  const named = [...pages.join().matchAll(/`([a-z.-]+\/[a-z\d./-]*)`/g)].map(([, path]) => path);
  const exists = (path) => ["", "src", "test"].some((top) => existsSync(join(PROJECT_ROOT, top, path)));
  expect(named).toContain("ledger/ledger.ts");
  expect(named.filter((path) => !exists(path))).toEqual([]);
});
