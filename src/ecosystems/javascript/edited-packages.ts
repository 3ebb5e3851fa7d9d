// Finds installed files that were changed by hand. Times give the suspects, so most runs read no package.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { gunzipSync } from "node:zlib";
import { pathFrom, textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import type { StartedRun } from "../interface/run-support.ts";
import { jsonTable } from "../interface/watched-files.ts";
import { type Dependency, dependenciesOf, INSTALL_RECORDS, installedFor } from "./installed-packages.ts";

/** Looking at this many files takes about a fifth of a second. */
const MAX_FILES = 15_000;
const CODE = /\.([cm]?js|node|wasm)$|(?<!^package)\.json$/;
const NAMES_PACKAGES = /\.([cm]?[jt]sx?|vue|svelte|sh)$|(^|\/)(package\.json|Makefile|\.\w+rc[^/]*)$/;
const TAR_BLOCK = 512;

interface Suspect {
  file: string;
  /** The package's folder. */
  folder: string;
  /** The outermost `node_modules` above it. */
  modules: string;
  /** Whether the package's manifest is new too, as it is when a package was copied or restored whole. */
  isWhollyNew: boolean;
}

const modifiedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
export function editedPackages(run: StartedRun): string[] {
  if (!run.readsTests || run.isCopy) return [];
  const declared = run.files
    .filter((path) => basename(path) === "package.json")
    .flatMap((path) => dependenciesOf(join(run.root, dirname(path)), "devDependencies"));
  const suspects = unlessDiskFails(() => newerThanInstall(declared)) ?? [];
  if (suspects.length === 0) return [];

  const patches = run.files.filter((path) => path.endsWith(".patch")).map((path) => textOrEmpty(join(run.root, path)));
  const isPatched = ({ file, modules }: Suspect) =>
    patches.some((patch) => patch.includes(`/${pathFrom(dirname(modules), file)}`));
  const originals = new Map<string, Original | undefined>();
  const edited = suspects.filter((suspect) => {
    if (!originals.has(suspect.folder)) originals.set(suspect.folder, originalOf(suspect, run));
    const isOriginal = originals.get(suspect.folder);
    return !isPatched(suspect) && (isOriginal ? !isOriginal(suspect.file) : !suspect.isWhollyNew);
  });
  if (edited.length === 0) return [];
  const used = new Set(installedFor(usedOf(declared, run)));
  return edited.filter(({ folder }) => used.has(folder)).map(({ file }) => file);
}

function newerThanInstall(declared: readonly Dependency[]): Suspect[] {
  const suspects: Suspect[] = [];
  const installTimes = new Map<string, number>();
  let seen = 0;
  for (const folder of installedFor(declared)) {
    const modules = join(folder.slice(0, folder.indexOf("node_modules")), "node_modules");
    const installed =
      installTimes.get(modules) ?? Math.max(...INSTALL_RECORDS.map((name) => modifiedAt(join(modules, name)) ?? 0));
    installTimes.set(modules, installed);
    if (installed === 0) continue;
    const isNew = (path: string) => (modifiedAt(path) ?? 0) > installed;
    for (const file of codeIn(folder)) {
      if (++seen > MAX_FILES) return suspects;
      if (isNew(file)) suspects.push({ file, folder, modules, isWhollyNew: isNew(join(folder, "package.json")) });
    }
  }
  return suspects;
}

/** Hidden folders hold what tools generate or cache. */
function* codeIn(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = folder + sep + entry.name;
    if (entry.isFile() && CODE.test(entry.name)) yield path;
    else if (entry.isDirectory() && !/^\.|^node_modules$/.test(entry.name)) yield* codeIn(path);
  }
}

/** The packages that the project's code, scripts or settings name, as opposed to those that it only declares. */
function usedOf(declared: readonly Dependency[], { root, argv, files }: StartedRun): Dependency[] {
  const words = new Set(argv);
  for (const path of files.filter((file) => NAMES_PACKAGES.test(file))) {
    const text = textOrEmpty(join(root, path)).replace(/"\w*[dD]ependencies":\s*\{[^}]*\}/g, "");
    for (const [word] of text.matchAll(/(@[\w.-]+\/)?[\w.-]+/g)) words.add(word);
  }
  return declared.filter(({ name }) => words.has(name));
}

/** Whether a file is as its package manager installed it. One that the package never had was generated, and passes. */
type Original = (file: string) => boolean;

/** Asks pnpm's store or npm's cache. Undefined if neither has the package. */
function originalOf({ folder, modules }: Suspect, { env }: StartedRun): Original | undefined {
  const store = /^\s*"?storeDir"?: "?(.+?)"?,?$/m.exec(textOrEmpty(join(modules, ".modules.yaml")))?.[1];
  if (store && existsSync(join(store, "files")))
    return (file) => {
      const hash = createHash("sha512").update(readFileSync(file)).digest("hex");
      return ["", "-exec"].some((end) => existsSync(join(store, "files", hash.slice(0, 2), hash.slice(2) + end)));
    };

  const { packages } = jsonTable(textOrEmpty(join(modules, ".package-lock.json")));
  const { integrity } = Object(Object(packages)[pathFrom(dirname(modules), folder)]);
  const [, algorithm = "", digest = ""] = /^(\w+)-(\S+)/.exec(String(integrity)) ?? [];
  const hash = Buffer.from(digest, "base64").toString("hex");
  const cache = env.npm_config_cache ?? env.NPM_CONFIG_CACHE ?? join(env.HOME ?? homedir(), ".npm");
  try {
    const path = join(cache, "_cacache/content-v2", algorithm, hash.slice(0, 2), hash.slice(2, 4), hash.slice(4));
    const packed = filesInTar(gunzipSync(readFileSync(path)));
    // npm mends the line ending of a program's first line.
    const plain = (bytes: Buffer) => bytes.toString("latin1").replace("\r\n", "\n");
    return (file) => {
      const bytes = packed.get(pathFrom(folder, file));
      return bytes === undefined || plain(bytes) === plain(readFileSync(file));
    };
  } catch {
    return undefined;
  }
}

/** By their paths below the archive's one top folder. */
function filesInTar(tar: Buffer): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  for (let at = 0; tar[at]; ) {
    const field = (start: number, length: number) =>
      tar.toString("utf8", at + start, at + start + length).replace(/\0.*/s, "");
    const size = Number.parseInt(field(124, 12), 8);
    const path = [field(345, 155), field(0, 100)].filter(Boolean).join("/");
    files.set(path.replace(/^[^/]*\//, ""), tar.subarray(at + TAR_BLOCK, at + TAR_BLOCK + size));
    at += TAR_BLOCK * (1 + Math.ceil(Math.abs(size) / TAR_BLOCK));
  }
  return files;
}
