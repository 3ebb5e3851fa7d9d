// Turns a handoff into objects of the project's git: the holder's commits up to it, and what was not committed.

import type { CodeLocation, FileChange } from "../../../core/measurement/kept-content.ts";
import { isCredentialFile } from "../../../core/secrets/credential-files.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { type GitCall, git } from "../../../system/git/git.ts";
import { someOf } from "../../../util/text/text.ts";
import { filesOfCommit } from "../../base/checked-out.ts";
import type { Branches } from "../../base/integration.ts";
import { SameContent } from "../../base/same-content.ts";
import { BigFile } from "../../content/big-file.ts";
import { type ContentFile, changedPathsOrModes, type FileTree } from "../../content/content.ts";
import { ContentStore } from "../../content/content-store.ts";
import { GitObjects, SUBMODULE_MODE } from "../../content/git-files.ts";
import { StoreFolder } from "../../content/store-folder.ts";
import type { Repository } from "../../repository/repository.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { committedId, holdsChange, landableChanges } from "../../task-commits/locate.ts";
import { loggedCommits } from "../../task-commits/trailers.ts";
import { type Patch, treeOf, withFiles } from "./merges.ts";

export interface HandoffCommits {
  head: string;
  /** The task's own edits that `head` lacks. */
  uncommitted: Patch | null;
  /** The uncommitted files that it started on, each by its path and id. Nobody has reviewed those as its change. */
  inherited: Map<string, string>;
  /** The uncommitted files that do not land with it. */
  leftOut: string[];
}

/** Why a handoff cannot be turned into commits here. It completes a sentence that begins with the task. */
export interface Unlandable {
  problem: string;
}

export interface Clone {
  repository: Repository;
  call: GitCall;
  branches: Branches;
}

/** How many of the commits after a handoff are searched for the one that committed it. */
const LATER_COMMITS = 20;

const committed = (head: string): HandoffCommits => ({ head, uncommitted: null, inherited: new Map(), leftOut: [] });

export async function handoffCommits(clone: Clone, subject: LandingSubject): Promise<HandoffCommits | Unlandable> {
  const { repository, call } = clone;
  const { code } = subject;
  if (code.base === null) return { problem: "was handed off before the repository's first commit" };
  const objects = new GitObjects(call);
  const files = await filesOfCommit(code.base, objects);
  if (!files) return { problem: `is on ${code.branch ?? code.base.slice(0, 7)}, which this clone has not fetched` };
  if (code.omitted.length === 0 && (await treeOf(code.base, call)) === code.tree) return committed(code.base);
  if (code.changes.length < code.changes_total) return { problem: "changes too many files to land uncommitted" };

  const later = await laterCommit(clone, code, files, objects);
  if (later) return committed(later);
  const kept = await new ContentStore(repository, call.env).filesOf(code);
  if (kept) return withUncommitted(clone, subject, { head: code.base, files, kept, objects });
  return landableChanges(code).every((change) => holdsChange(files, change))
    ? committed(code.base)
    : { problem: `was not committed, and its content is kept on ${code.machine}, in ${code.worktree}` };
}

/** Holders often commit just after the handoff. That commit lands, if it has the handoff's content and nothing else. */
async function laterCommit({ call, branches }: Clone, code: CodeLocation, before: FileTree, objects: GitObjects) {
  const tips = branches.named(code.branch ?? "").flatMap(({ commit }) => (commit === code.base ? [] : commit));
  if (tips.length === 0) return undefined;
  const later = await loggedCommits(["--reverse", "--topo-order", "--ancestry-path", ...tips, `^${code.base}`], call);
  const exact = code.omitted.length === 0 && later.find(({ tree }) => tree === code.tree);
  if (exact) return exact.commit;

  const own = new Set(code.changes.map(({ path }) => path));
  const holdsAll = (files: FileTree) => landableChanges(code).every((change) => holdsChange(files, change));
  for (const { commit } of holdsAll(before) ? [] : later.slice(0, LATER_COMMITS)) {
    const files = await filesOfCommit(commit, objects);
    if (files && holdsAll(files) && changedPathsOrModes(before, files).every((path) => own.has(path))) return commit;
  }
  return undefined;
}

interface Contents {
  head: string;
  /** Those of `head`, and those of the handoff. */
  files: FileTree;
  kept: FileTree;
  objects: GitObjects;
}

type Entry = Pick<ContentFile, "id" | "mode"> | undefined;

async function withUncommitted(clone: Clone, { code, baseline }: LandingSubject, contents: Contents) {
  const { repository, call } = clone;
  const { head, files, kept, objects } = contents;
  const atStart = (baseline?.base && (await filesOfCommit(baseline.base, objects))) || files;
  const submodules = [...((await objects.tree(head)) ?? [])].filter(([, { mode }]) => mode === SUBMODULE_MODE);
  const blobs = new BlobWriter(clone, code, objects);
  const [from, to, inherited] = [new Map<string, Entry>(), new Map<string, Entry>(), new Map<string, string>()];

  for (const change of landableChanges(code)) {
    const { path, before, modes } = change;
    const file = files.get(path);
    if (!holdsChange(files, change)) {
      const [submodule] = submodules.find(([folder]) => path.startsWith(`${folder}/`)) ?? [];
      if (submodule) return { problem: `changes the submodule ${submodule}, which no commit here records` };
      const mode = modes?.after ?? file?.mode ?? kept.get(path)?.mode ?? FILE_MODES.plain;
      const id = change.after === null ? null : await blobs.writeAfter(change, mode);
      if (id === undefined) return { problem: whyNotKept(change) };
      to.set(path, id === null ? undefined : { id, mode });
    }
    // Edits that the file had before the task started are not the task's, unless they have been committed since.
    if (file?.id !== atStart.get(path)?.id || before === (file?.id ?? null)) continue;
    const mode = modes?.before ?? file?.mode ?? kept.get(path)?.mode ?? FILE_MODES.plain;
    const id = before === null ? null : await blobs.writeKept(before, path, mode);
    if (id === undefined || id === file?.id) continue;
    from.set(path, id === null ? undefined : { id, mode });
    if (before !== null) inherited.set(path, before);
  }

  const leftOut = await otherUncommitted(clone, code, contents);
  for (const path of leftOut) inherited.set(path, kept.get(path)?.id ?? "");
  if (from.size + to.size === 0) return { ...committed(head), inherited, leftOut };
  const treeWith = (entries: Map<string, Entry>) =>
    entries.size === 0 ? treeOf(head, call) : withFiles(repository, head, entries, call);
  return { head, uncommitted: { from: await treeWith(from), to: await treeWith(to) }, inherited, leftOut };
}

const whyNotKept = ({ path, too_big }: FileChange) =>
  `has not committed ${someOf([path])}, which ${too_big ? "was too big to keep" : "holds a secret or has been erased"}. Commit it as it was handed off, if it belongs in the history`;

async function otherUncommitted({ repository, call }: Clone, code: CodeLocation, { files, kept }: Contents) {
  const own = new Set(landableChanges(code).map(({ path }) => path));
  const others = [...kept].flatMap(([path, { id }]) => (own.has(path) || files.get(path)?.id === id ? [] : path));
  const compared = others.filter((path) => !isCredentialFile(path));
  const areSame = await new SameContent(repository, call, true).among(
    compared.map((path) => [path, files.get(path), kept.get(path)]),
  );
  const same = new Set(compared.filter((_, index) => areSame[index]));
  return others.filter((path) => !same.has(path));
}

/** Copies kept files into the project's git, converted as `git add` would. One that was kept only masked is not copied. */
class BlobWriter {
  readonly #clone: Clone;
  readonly #code: CodeLocation;
  readonly #inProject: Promise<Set<string>>;
  readonly #withheld: Promise<Set<string>>;

  constructor(clone: Clone, code: CodeLocation, objects: GitObjects) {
    this.#clone = clone;
    this.#code = code;
    this.#inProject = objects.atHand(code.changes.flatMap((change) => committedId(change) ?? []));
    this.#withheld = new StoreFolder(clone.repository, clone.call.env).lacking(
      code.changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
    );
  }

  async writeAfter(change: FileChange, mode: string): Promise<string | undefined> {
    const id = committedId(change) as string;
    if ((await this.#inProject).has(id)) return id;
    const omitted = this.#code.omitted_files?.find(({ path }) => path === change.path);
    if (!omitted) return this.writeKept(change.after as string, change.path, mode);
    const big = new BigFile(this.#code.worktree, omitted);
    return big.isOnDisk() ? this.#write(await big.read(), change.path, mode) : undefined;
  }

  async writeKept(id: string, path: string, mode: string): Promise<string | undefined> {
    if ((await this.#withheld).has(id)) return undefined;
    const { repository, call } = this.#clone;
    const { state, bytes } = await (await new ContentStore(repository, call.env).blobs([id])).find(id, path);
    return state === "exact" ? this.#write(bytes, path, mode) : undefined;
  }

  async #write(bytes: Buffer, path: string, mode: string): Promise<string> {
    const conversion = mode === FILE_MODES.link ? "--no-filters" : `--path=${path}`;
    const id = await git(["hash-object", "-w", "--stdin", conversion], { ...this.#clone.call, input: [bytes] });
    return id.toString().trimEnd();
  }
}
