// Opens the change that `check` and `approve` are about: a commit or the working tree, with its base and that base's checks.

import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { DAY } from "../../core/input/duration.ts";
import { parserRuntime } from "../../ecosystems/interface/syntax.ts";
import { cacheFolder, type Environment } from "../../system/environment/environment.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { gitLines } from "../../system/git/git.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { once } from "../../util/lazy/lazy.ts";
import { shellWord, someOf } from "../../util/text/text.ts";
import { History } from "../base/base.ts";
import { type Cautions, fileCautions } from "../cautions/cautions.ts";
import type { Change } from "../change/change.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import { GitObjects } from "../content/git-files.ts";
import { isTestPath } from "../project/test-paths.ts";
import { PROJECT_FILE, type Repository, requireRepository } from "../repository/repository.ts";
import { type CheckoutScan, scanCheckout } from "../snapshot/checkout-scan.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";
import { type BaseChecks, checksAt } from "./base-checks.ts";
import { findRevisions, type Revisions } from "./revisions.ts";

export interface Proposal extends BaseChecks {
  revisions: Revisions;
  change: Change & { base: NonNullable<Change["base"]> };
  /** What its files give reason to look at, which is the same for every check. */
  fileCautions(): Promise<Cautions>;
  /** Earlier versions of the base that had the same tests, but for some that its files plainly declare. */
  alikeBases?: readonly FileTree[];
  /** Is null where a commit is judged. */
  workingTree: (CheckoutScan & { isSparse: boolean }) | null;
}

export async function openProposal(
  workspace: Workspace,
  named: { ref?: string | undefined; base?: string | undefined; no_run?: boolean | undefined },
): Promise<Proposal> {
  const { env } = workspace;
  const clone = workspace.checkout?.repository ?? (await bareRepository(workspace, named.ref));
  const ledger = hasLedger(workspace) ? workspace.ledger : null;
  const repository = ledger ? clone : withUserCache(clone, env);
  const objects = new GitObjects({ cwd: repository.root, env });
  const revisions = await findRevisions(named, objects.call);
  const commit = revisions.base;
  const [listed] = await Promise.all([
    named.ref ? objects.trees(commit, revisions.head) : Promise.all([objects.tree(commit)]),
    // Nearly every change has code to parse, so the parser starts while git lists the files.
    parserRuntime(),
  ]);
  const [before, after] = listed ?? [];
  if (!before)
    throw new VouchError("git_failed", "This clone lacks some of the history.", "Fetch it with: git fetch --refetch");
  // Once they are known, the changed files are read in the same call of git as the base's settings.
  if (after) changedPaths(before, after);
  const checks = await checksAt(before, repository.root, env);
  checks.notices.push(...(await unpushedNotices(revisions, before, objects)));
  const common = { repository, env, ledger, start: null };
  if (after) {
    const base = { commit, content: before, mergedIn: new Set<string>() };
    const change = { ...common, base, content: after, filesAt: (earlier: string) => objects.tree(earlier) };
    return { ...checks, revisions, change, fileCautions: cautionsOnce(change), workingTree: null };
  }

  const scanned = await scanCheckout(repository, env, false, checks.project);
  const history = new History(scanned, scanned, { runsFilters: !named.no_run });
  const base = (await history.at(commit)) as NonNullable<Awaited<ReturnType<History["at"]>>>;
  const change = { ...common, base, ...history.against(base) };
  return {
    ...checks,
    revisions,
    change,
    fileCautions: cautionsOnce(change),
    workingTree: { ...scanned, isSparse: base.isSparse },
  };
}

/** The local integration branch counts as accepted, but an agent may have committed there before it made its branch. */
async function unpushedNotices(
  { pushed, baseName }: Revisions,
  base: FileTree,
  objects: GitObjects,
): Promise<Notice[]> {
  const published = pushed && (await objects.tree(pushed.commit));
  if (!published) return [];
  const altered = changedPaths(published, base).filter(
    (path) => published.has(path) && (isTestPath(path) || path === PROJECT_FILE),
  );
  const message = `Commits on ${baseName} that were never pushed change ${someOf(altered)}, and count as accepted. To judge them too, add --base ${shellWord(pushed.name)}.`;
  return altered.length > 0 ? [{ code: "UNPUSHED_BASE", message }] : [];
}

// A branch has no task to say what was asked for.
const cautionsOnce = (change: Change) => once(() => fileCautions(change, false));

/** A bare repository has no working tree, but its branches can be judged. */
async function bareRepository({ cwd, env, checkout }: Workspace, ref: string | undefined): Promise<Repository> {
  const [isBare, root = ""] = await gitLines(["rev-parse", "--is-bare-repository", "--absolute-git-dir"], { cwd, env });
  if (isBare !== "true") return requireRepository(checkout);
  if (ref !== undefined) return { root, commonDir: root, folder: join(root, "vouch") };
  throw new VouchError("no_repository", "A bare repository has no working tree.", "Name a branch: vouch check BRANCH");
}

const UNUSED_FOR = 30 * DAY;

/** In a repository without a ledger, Vouch leaves nothing. What it caches there goes into the user's own folder. */
function withUserCache(repository: Repository, env: Environment): Repository {
  const projects = join(cacheFolder(env), "projects");
  const folder = join(projects, sha256(repository.commonDir).slice(0, 32));
  unlessDiskFails(() => {
    const now = new Date();
    const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
    utimesSync(folder, now, now);
    for (const other of isNew ? readdirSync(projects).map((name) => join(projects, name)) : [])
      if (now.getTime() - statSync(other).mtimeMs > UNUSED_FOR) rmSync(other, { recursive: true, force: true });
  });
  return { ...repository, folder };
}
