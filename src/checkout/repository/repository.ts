// Finds the repository and worktree that a folder belongs to, and Vouch's own folder in it.

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { keepPrivate } from "../../system/files/private-folder.ts";

export const PROJECT_FILE = "vouch.toml";
const LEDGER_FILE = "ledger.db";
const PLAIN_FOLDER = ".vouch";

export interface Repository {
  /** The top of the worktree. */
  root: string;
  /** Git's folder that all worktrees share. */
  commonDir: string;
  /** Vouch's own folder in it: the ledger, kept content and caches. */
  folder: string;
}

/** The project that a folder belongs to. Outside git it has tasks but no proof. */
/** The worker's branches begin so. */
export const BRANCH_PREFIX = "vouch/";

export interface Checkout {
  root: string;
  ledgerFile: string;
  repository: Repository | null;
}

/**
 * Finds the repository whose worktree starts exactly at `root`. It reads the disk, since asking git would cost every
 * command a process.
 */
export function repositoryAt(root: string): Repository | null {
  try {
    const gitDir = gitDirOf(root);
    if (!existsSync(join(gitDir, "HEAD"))) return null;
    const pointer = join(gitDir, "commondir");
    const commonDir = realpathSync.native(
      existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, "utf8").trimEnd()) : gitDir,
    );
    return { root, commonDir, folder: join(commonDir, "vouch") };
  } catch {
    // Git would not accept an unreadable .git as a repository either.
    return null;
  }
}

/** Git's folder for the worktree at `root` alone, which holds its HEAD and its index. */
export function gitDirOf(root: string): string {
  const dotGit = join(root, ".git");
  if (!statSync(dotGit, { throwIfNoEntry: false })?.isFile()) return dotGit;
  return resolve(
    root,
    readFileSync(dotGit, "utf8")
      .replace(/^gitdir: /, "")
      .trimEnd(),
  );
}

export function plainCheckout(root: string): Checkout {
  return { root, ledgerFile: join(root, PLAIN_FOLDER, LEDGER_FILE), repository: null };
}

export function gitCheckout(repository: Repository): Checkout {
  const usual = join(repository.folder, LEDGER_FILE);
  // A ledger that was begun before `git init` stays the project's ledger.
  const earlier = plainCheckout(dirname(repository.commonDir)).ledgerFile;
  return { root: repository.root, ledgerFile: !existsSync(usual) && existsSync(earlier) ? earlier : usual, repository };
}

/** The file that names the clone's ledger, if that is a shared one. */
export const connectionFile = ({ ledgerFile }: Checkout): string => join(dirname(ledgerFile), "connection.json");

export const backupsFolder = ({ ledgerFile }: Checkout): string => join(dirname(ledgerFile), "backups");

/** Call this before anything is kept for the checkout. */
export function makeOwnFolder({ ledgerFile, repository }: Checkout): void {
  for (const folder of new Set([dirname(ledgerFile), repository?.folder]))
    if (folder) keepPrivate(folder, repository?.commonDir);
}

export function isSetUp(checkout: Checkout): boolean {
  return [checkout.ledgerFile, join(checkout.root, PROJECT_FILE), connectionFile(checkout)].some(existsSync);
}

/** Outside git, this marks the folder as a project's, and keeps it out of a repository that is made later. */
export function markPlainFolder({ ledgerFile, repository }: Checkout): void {
  if (!repository) writeAtomically(join(dirname(ledgerFile), ".gitignore"), "*\n");
}

export function findCheckout(cwd: string): Checkout | null {
  let submodule: Checkout | null = null;
  for (let folder = cwd; ; folder = dirname(folder)) {
    const repository = repositoryAt(folder);
    if (repository) {
      const checkout = gitCheckout(repository);
      if (isSetUp(checkout)) return checkout;
      // A submodule with no Vouch of its own is part of the project around it.
      if (!repository.commonDir.includes(`${sep}modules${sep}`)) return submodule ?? checkout;
      submodule ??= checkout;
    } else if (existsSync(join(folder, PLAIN_FOLDER, ".gitignore"))) {
      return submodule ?? plainCheckout(folder);
    }
    if (dirname(folder) === folder) return submodule;
  }
}

export function requireRepository(checkout: Checkout | null): Repository {
  if (checkout?.repository) return checkout.repository;
  const message = "This is not a git repository, and proof needs one to tell source from other files.";
  throw new VouchError("no_repository", message, "Go to the project's folder, or make one with: git init");
}

/** The worktree of this project that `path` lies in, if any. The path need not exist. */
export function worktreeAt(project: Checkout, path: string): Checkout | null {
  const root = findCheckout(path)?.root;
  const found = root === undefined ? null : findCheckout(realpathSync.native(root));
  return found?.ledgerFile === project.ledgerFile ? found : null;
}
