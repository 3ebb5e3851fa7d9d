import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { anyPattern, ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { git } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";
import { changedPaths, type FileTree } from "./content.ts";
import type { ContentStore } from "./content-store.ts";

/** Checks a stored commit out in a temporary repository, which is removed when `use` returns. */
export async function inScratchCopy<T>(
  original: Repository,
  store: ContentStore,
  commit: string,
  use: (copy: Repository) => Promise<T>,
): Promise<T> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "vouch-")));
  try {
    // Some tools name a project after its folder.
    const root = join(folder, basename(original.root));
    mkdirSync(root);
    await store.checkOut(commit, root);
    return await use(repositoryAt(root) as Repository);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Turns a copy that holds `from` into one that holds `to`. */
export async function replaceContent({ root }: Repository, from: FileTree, to: FileTree): Promise<void> {
  const remoded = [...to].filter(([path, { mode }]) => from.get(path)?.mode !== mode).map(([path]) => path);
  const paths = unique([...changedPaths(from, to), ...remoded]);
  // Removals come first, since a file may replace a folder. Only paths of `from` are removed, so no link is followed.
  for (const path of paths.filter((path) => from.has(path))) rmSync(join(root, path), { force: true });
  for (const path of paths) {
    const file = to.get(path);
    if (!file) continue;
    const target = join(root, path);
    mkdirSync(dirname(target), { recursive: true });
    rmSync(target, { force: true, recursive: true });
    if (file.mode === FILE_MODES.link) symlinkSync(await file.read(), target);
    else writeFileSync(target, await file.read(), { mode: file.mode === FILE_MODES.executable ? 0o755 : 0o644 });
  }
}

const DEPENDENCY_FOLDER = new RegExp(`(^|/)${anyPattern(({ dependencies }) => dependencies?.folders)}/?$`);

/** The folders of installed dependencies that lie in the checkout. */
export async function dependencyFolders({ root }: Repository, env: Environment): Promise<string[]> {
  const list = (...flags: string[]) =>
    git(["ls-files", "-z", "--others", "--directory", "--exclude-standard", ...flags], { cwd: root, env });
  const paths = (await Promise.all([list("--ignored"), list()])).join("").split("\0");
  return paths.filter((path) => DEPENDENCY_FOLDER.test(path)).map((path) => path.replace(/\/$/, ""));
}

/** Links the checkout's installed dependencies into the copy. */
export async function linkDependencies(original: Repository, copy: Repository, env: Environment): Promise<void> {
  const layouts = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies ?? []);
  function linkPath(path: string): void {
    const [source, link] = [join(original.root, path), join(copy.root, path)];
    // Packages are linked one by one, so that the copy has its own caches, and a workspace's packages point into it.
    const layout = layouts.find(({ linksEntriesOf }) => linksEntriesOf?.(path));
    if (layout) {
      mkdirSync(link);
      for (const name of readdirSync(source).filter((name) => !layout.caches?.test(name))) linkPath(`${path}/${name}`);
      return;
    }
    const real = relative(original.root, unlessDiskFails(() => realpathSync.native(source)) ?? source);
    const isOwnPackage = !real.startsWith("..") && layouts.some((layout) => layout.isOwnPackage?.(path, real));
    symlinkSync(isOwnPackage ? join(copy.root, real) : source, link, "junction");
  }
  for (const folder of new Set(await dependencyFolders(original, env))) {
    const link = join(copy.root, folder);
    if (existsSync(dirname(link)) && !existsSync(link)) linkPath(folder);
  }
}
