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

const DEPENDENCY_FOLDER = /(^|\/)(node_modules|\.?venv|vendor)\/$/;

/** Lends the copy the dependencies that are installed in the checkout, as links. */
export async function lendDependencies(original: Repository, copy: Repository, env: Environment): Promise<void> {
  const call = { cwd: original.root, env };
  const listings = await Promise.all(
    [["--ignored"], []].map((flags) =>
      git(["ls-files", "-z", "--others", "--directory", "--exclude-standard", ...flags], call),
    ),
  );
  for (const folder of listings
    .join("")
    .split("\0")
    .filter((path) => DEPENDENCY_FOLDER.test(path))) {
    const link = join(copy.root, folder.slice(0, -1));
    if (existsSync(dirname(link)) && !existsSync(link)) symlinkSync(join(original.root, folder), link, "junction");
  }
}
