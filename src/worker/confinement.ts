import { existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ownKeyFile } from "../checkout/attest/keys.ts";
import { StoreFolder } from "../checkout/content/store-folder.ts";
import {
  BRANCH_PREFIX,
  connectionFile,
  gitCheckout,
  gitDirOf,
  type Repository,
} from "../checkout/repository/repository.ts";
import { agentsConnectionFile } from "../checkout/workspace/connection.ts";
import { VouchError } from "../core/errors/errors.ts";
import { ECOSYSTEMS } from "../ecosystems/index.ts";
import { HARNESSES, HOOKED_HARNESSES, type HookedHarness } from "../harnesses/index.ts";
import { userFile } from "../models/profiles.ts";
import { cacheFolder, type Environment, homeOf, userFolder } from "../system/environment/environment.ts";
import { writeAtomically } from "../system/files/atomic-write.ts";
import { unlessDiskFails } from "../system/files/files.ts";
import { packageFolder } from "../system/files/package-folder.ts";
import { askGit } from "../system/git/git.ts";
import type { Policy } from "../system/sandbox/policy.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import { accessTo, type ToolFolder } from "../system/sandbox/tool-folder.ts";
import { worktreesFolder } from "./branches.ts";

// Decides what a worker's agent, and whatever runs its work, may write and may not read.

/** Runs an action so that all it starts is confined to one worktree. */
export interface Confined {
  /** For checks, set-up and git's reading. */
  work<Result>(action: () => Promise<Result>): Promise<Result>;
  /** Adds the state of a harness, if one is named. */
  agent<Result>(harness: HookedHarness | undefined, action: () => Promise<Result>): Promise<Result>;
  /** For checkouts, merges and commits on a task's branch, with their hooks. */
  git<Result>(action: () => Promise<Result>): Promise<Result>;
}

export const UNCONFINED: Confined = {
  work: (action) => action(),
  agent: (_, action) => action(),
  git: (action) => action(),
};

export interface Confines {
  sandbox: Sandbox;
  /** The checkout that the worker was started in. */
  repository: Repository;
  env: Environment;
  /** What the user allows besides. */
  writable: string[];
  /** They may name files that the harness must read. */
  harnessArgs: string[];
}

const joined = (...parts: Partial<Policy>[]): Policy => ({
  writable: parts.flatMap(({ writable = [] }) => writable),
  readOnly: parts.flatMap(({ readOnly = [] }) => readOnly),
  hidden: parts.flatMap(({ hidden = [] }) => hidden),
  reserved: parts.flatMap(({ reserved = [] }) => reserved),
  needed: parts.flatMap(({ needed = [] }) => needed),
  states: parts.flatMap(({ states = [] }) => states),
});

/** Folders that sandboxes share are never removed again, since that would undo the rules of another. */
function makeFolders(folders: readonly string[]): void {
  for (const folder of folders) unlessDiskFails(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
}

/** A folder that is `reserved` is made only for the time. */
function toolAccess(tool: ToolFolder, env: Environment, reserved: readonly string[] = []): Partial<Policy> {
  const { folders, ...access } = accessTo(tool, env);
  makeFolders(folders.filter((folder) => !reserved.includes(folder)));
  return access;
}

/** Vouch's own cache holds compiled code, which every later command would run. */
function userAccess(env: Environment): Policy {
  makeFolders([cacheFolder(env), userFolder(env)]);
  const caches = [
    dirname(cacheFolder(env)),
    ...(process.platform === "darwin" ? [join(homeOf(env), "Library/Caches")] : []),
  ];
  return joined(
    {
      writable: caches,
      readOnly: [cacheFolder(env), userFile(env)],
      hidden: [userFolder(env), ownKeyFile(env)],
      needed: [homeOf(env), process.execPath, packageFolder("package.json")],
    },
    ...ECOSYSTEMS.flatMap(({ toolFolders = [] }) => toolFolders.map((tool) => toolAccess(tool, env))),
  );
}

/** The agent's `vouch` writes to the ledger and the kept content. That is a repository, whose settings could name programs. */
function ledgerAccess(repository: Repository): Partial<Policy> {
  const checkout = gitCheckout(repository);
  const [folder, content] = [dirname(checkout.ledgerFile), join(repository.folder, "content")];
  return {
    writable: [folder, repository.folder, join(content, "objects"), join(content, "refs")],
    readOnly: [content, join(folder, "backups"), agentsConnectionFile(checkout)],
    hidden: [connectionFile(checkout)],
    needed: [repository.root, repository.commonDir],
  };
}

/** The files that tell git where its settings are, or are such settings. */
async function gitSettings({ root, commonDir }: Repository, env: Environment): Promise<Partial<Policy>> {
  const listed = async (...args: string[]) => (await askGit(args, { cwd: root, env }))?.split("\0") ?? [];
  const [hooks, origins, submodules] = await Promise.all([
    listed("rev-parse", "--git-path", "hooks"),
    listed("config", "--list", "--null", "--show-origin", "--name-only"),
    listed("config", "--file", ".gitmodules", "--null", "--get-regexp", "^submodule\\..*\\.path$"),
  ]);
  const paths = [
    ".git",
    commonDir,
    ...hooks,
    ...origins.flatMap((origin) => /^file:(.+)/s.exec(origin)?.[1] ?? []),
    ...submodules.flatMap((entry) =>
      entry
        .split("\n")
        .slice(1)
        .map((path) => join(path, ".git")),
    ),
  ];
  return { readOnly: paths.map((path) => resolve(root, path)) };
}

/** A task's own worktree has its own index and HEAD. */
function ownGitFolder(root: string): Partial<Policy> {
  const folder = gitDirOf(root);
  writeAtomically(join(folder, "config.worktree"), "", { overwrite: false });
  return {
    writable: [folder],
    readOnly: ["commondir", "gitdir", "config.worktree"].map((name) => join(folder, name)),
  };
}

/** A harness would run the hooks and servers in these when it is next started here, and git may ignore them. */
async function harnessSettings(root: string): Promise<Partial<Policy>> {
  const setups = await Promise.all(HOOKED_HARNESSES.map((name) => HARNESSES[name].loadSetup()));
  const places = setups.flatMap(({ setup }) => setup.runsFrom);
  const files = setups.flatMap(({ setup }) => [setup.hooksFile, setup.serversFile]);
  const folders = places.filter((place) => place.endsWith("/")).map((place) => join(root, place.slice(0, -1)));
  return {
    readOnly: [...places, ...files].map((path) => join(root, path)),
    // A parent comes first, so that it too is removed afterwards.
    reserved: folders.flatMap((folder) => [dirname(folder), folder]),
  };
}

/**
 * Hooks such as lint-staged use the stash, for which git makes files beside its settings and beside the folder of
 * branches. So they get copies of those folders, and the person's stash stays as it is.
 */
function branchAccess({ commonDir }: Repository): Partial<Policy> {
  const within = (...names: string[]) => names.map((name) => join(commonDir, name));
  const branches = [`refs/heads/${BRANCH_PREFIX}`, `logs/refs/heads/${BRANCH_PREFIX}`];
  // These must be the real ones: a copy would lose large files, or a branch that git has packed meanwhile.
  mkdirSync(join(commonDir, "lfs"), { recursive: true });
  writeAtomically(join(commonDir, "packed-refs"), "", { overwrite: false });
  return {
    writable: within("objects", "lfs", "reftable", "rr-cache", ...branches),
    readOnly: within("packed-refs"),
    states: within(".", "refs", "logs/refs").map((path) => ({ path, working: [] })),
  };
}

/** No rule can keep a file from being made in a writable folder, so this one is looked for afterwards. */
function refuseNewConnection(file: string): void {
  if (!lstatSync(file, { throwIfNoEntry: false })) return;
  renameSync(file, `${file}.refused`);
  throw new VouchError(
    "not_allowed",
    "This clone was connected to another ledger while an agent was at work, and that has been undone.",
    `If you did it yourself, rename ${file}.refused back.`,
  );
}

function confining({ sandbox, repository }: Confines): Sandbox["confine"] {
  const connection = connectionFile(gitCheckout(repository));
  const wasConnected = existsSync(connection);
  return (policy, action) =>
    sandbox.confine(policy, action).finally(() => wasConnected || refuseNewConnection(connection));
}

/** A landing runs its checks in a temporary copy, so no checkout is writable. Git LFS keeps what its filter has fetched. */
export async function confineLanding(confines: Confines | null): Promise<Confined["work"]> {
  if (!confines) return UNCONFINED.work;
  const { repository, env, writable } = confines;
  new StoreFolder(repository, env).create();
  const policy = joined(
    { writable: [...writable, join(repository.commonDir, "lfs")], readOnly: [repository.root] },
    userAccess(env),
    ledgerAccess(repository),
    await gitSettings(repository, env),
  );
  const confine = confining(confines);
  return (action) => confine(policy, action);
}

/** `worktree` is the task's own, or the checkout itself. */
export async function confineTo(confines: Confines | null, worktree: Repository): Promise<Confined> {
  if (!confines) return UNCONFINED;
  const { repository, env, writable, harnessArgs } = confines;
  const { root } = worktree;
  const others = worktreesFolder(repository);
  new StoreFolder(repository, env).create();
  const common = joined(
    { writable: [root, ...writable], readOnly: [others], needed: harnessArgs },
    root === repository.root
      ? { reserved: [dirname(others), others] }
      : joined(ownGitFolder(root), { readOnly: [repository.root] }),
    userAccess(env),
    ledgerAccess(repository),
    await gitSettings(worktree, env),
  );
  const work = joined(common, await harnessSettings(root));
  const confine = confining(confines);
  return {
    work: (action) => confine(work, action),
    async agent(harness, action) {
      const states = harness ? (await HARNESSES[harness].loadHeadless()).headless.stateFolders(root, env) : [];
      return confine(joined(work, ...states.map((state) => toolAccess(state, env, work.reserved))), action);
    },
    git: (action) => confine(joined(common, branchAccess(repository)), action),
  };
}
