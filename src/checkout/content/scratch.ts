import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { type Environment, git } from "../git.ts";
import { type Repository, repositoryAt } from "../locate.ts";
import type { ContentStore } from "./store.ts";

/** Lays a kept commit out in a repository of its own, outside the checkout, for as long as `use` takes. */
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

const DEPENDENCY_FOLDER = /(^|\/)(node_modules|\.?venv|vendor)\/?$/;

/** The folders of installed dependencies that lie in the checkout. */
export async function dependencyFolders({ root }: Repository, env: Environment): Promise<string[]> {
  const list = (...flags: string[]) =>
    git(["ls-files", "-z", "--others", "--directory", "--exclude-standard", ...flags], { cwd: root, env });
  const paths = (await Promise.all([list("--ignored"), list()])).join("").split("\0");
  return paths.filter((path) => DEPENDENCY_FOLDER.test(path)).map((path) => path.replace(/\/$/, ""));
}

/** Lends the copy the checkout's dependencies, as links. */
export async function lendDependencies(original: Repository, copy: Repository, env: Environment): Promise<void> {
  for (const folder of await dependencyFolders(original, env)) {
    const link = join(copy.root, folder);
    if (existsSync(dirname(link)) && !existsSync(link)) symlinkSync(join(original.root, folder), link, "junction");
  }
}
