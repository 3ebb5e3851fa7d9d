// Finds what a change is compared with: its base, which people have accepted, and the content that its task started from.

import type { Baseline } from "../../core/measurement/kept-content.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { type ContentFile, contentOnDisk, type FileTree } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { GitFile, GitObjects } from "../content/git-files.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { asCheckedOut, type CheckedOut, filesOfCommit } from "./checked-out.ts";
import { baseOfCheckout, isAncestor } from "./integration.ts";
import { SameContent } from "./same-content.ts";
import { type Upstream, upstreamSince, withUpstream } from "./upstream.ts";

export interface Base extends CheckedOut {
  /** A commit that has none of the change. The content also has what others have added beside the holder's commits. */
  commit: string;
  /** The files that others have changed since the task started. */
  mergedIn: ReadonlySet<string>;
  /** The integration branch as a task's own branch has it, where the holder's commits keep that from being the base. */
  shared?: FileTree | undefined;
  /** See `History.overridden`. */
  overridden?: string | undefined;
}

/** The earlier versions of one checkout's content. */
export class History {
  readonly disk: FileTree;
  readonly objects: GitObjects;
  readonly #original: Pick<CheckoutScan, "repository" | "env">;
  readonly #same: SameContent;
  #upstream: Promise<Upstream | null> | undefined;

  /** `scanned` may be a scratch copy, for which `original` has the history. */
  constructor(
    scanned: CheckoutScan,
    original: Pick<CheckoutScan, "repository" | "env"> = scanned,
    { runsFilters = true } = {},
  ) {
    const call = { cwd: original.repository.root, env: original.env };
    this.disk = contentOnDisk(scanned.repository.root, scanned.snapshot);
    this.objects = new GitObjects(call);
    this.#original = original;
    this.#same = new SameContent(original.repository, call, runsFilters);
  }

  /** Returns null if this clone lacks the commit. */
  async at(commit: string): Promise<Base | null> {
    const files = await filesOfCommit(commit, this.objects);
    return files && { ...(await this.#checkedOut(files)), commit, mergedIn: new Set() };
  }

  /** The base that `vouch check` gives the checkout as it is now, less an agent's `own` commits. Returns null before the first commit. */
  async presentBase(own?: readonly string[]): Promise<Base | null> {
    const commit = await baseOfCheckout(this.objects.call, own);
    return commit === null ? null : this.at(commit);
  }

  /** The checkout's side of a change from this base. */
  against({ changedUnseen }: Pick<Base, "changedUnseen"> = { changedUnseen: new Map() }) {
    return {
      content: changedUnseen.size > 0 ? new Map([...this.disk, ...changedUnseen]) : this.disk,
      filesAt: async (commit: string) => (await this.at(commit))?.content ?? null,
    };
  }

  /** The task's base. Where there is no integration branch, that is the commit that it started on. */
  async baseOf(baseline: Baseline, start: FileTree): Promise<Base | null> {
    const first = baseline.integration?.base ?? baseline.base;
    if (first === null) return null;
    const upstream = await this.#upstreamOf(baseline);
    const commit = upstream && !upstream.hasOwn ? upstream.tip : first;
    const about = {
      commit,
      mergedIn: new Set(upstream?.edits.map(({ path }) => path)),
      shared: upstream?.hasOwn && !upstream.isCheckedOut ? (await this.at(upstream.tip))?.content : undefined,
      overridden: await this.overridden(baseline),
    };
    if (baseline.is_base) return { content: start, changedUnseen: new Map(), isSparse: false, ...about };
    const files = await filesOfCommit(commit, this.objects);
    if (!files) return null;
    const merged = upstream?.hasOwn ? await withUpstream(files, upstream, this.#same) : files;
    return { ...(await this.#checkedOut(merged)), ...about };
  }

  /**
   * A version of what others have merged in and the checkout does not have as they left it. Undoing their change gives
   * the content of an earlier pass again, which the guard has never compared with that change.
   */
  async overridden(baseline: Baseline): Promise<string | undefined> {
    const upstream = await this.#upstreamOf(baseline);
    const edits = upstream?.edits.filter(({ path, to }) => this.disk.get(path)?.id !== to?.id) ?? [];
    if (!upstream || edits.length === 0) return undefined;
    const wasAtStart = baseline.base !== null && (await isAncestor(upstream.tip, baseline.base, this.objects.call));
    return wasAtStart ? undefined : fingerprint(edits.map(({ path, to }) => [path, to?.id]));
  }

  /** The task's starting content with what has been merged in since, or null if it is not on this machine. */
  async startOf(baseline: Baseline): Promise<FileTree | null> {
    const { repository, env } = this.#original;
    const [kept, upstream] = await Promise.all([
      new ContentStore(repository, env).filesOf(baseline, this.disk),
      this.#upstreamOf(baseline),
    ]);
    // A task that was started on another machine from a clean checkout has its tree in the project's own history.
    const start = kept ?? (await this.objects.tree(baseline.tree));
    if (!start || !upstream) return start;
    return (await this.#checkedOut(await withUpstream(asBytes(start), upstream, this.#same))).content;
  }

  #upstreamOf(baseline: Baseline): Promise<Upstream | null> {
    this.#upstream ??= upstreamSince(baseline, this.objects);
    return this.#upstream;
  }

  #checkedOut(files: FileTree): Promise<CheckedOut> {
    return asCheckedOut(files, this.disk, { objects: this.objects, same: this.#same });
  }
}

/** What Vouch keeps is the bytes of a checkout already, so it must not be taken for what git would convert. */
function asBytes(kept: FileTree): FileTree {
  const plain = (file: GitFile): ContentFile => ({
    id: file.id,
    mode: file.mode,
    size: () => file.size(),
    read: () => file.read(),
    expectRead: () => file.expectRead(),
  });
  return new Map([...kept].map(([path, file]) => [path, file instanceof GitFile ? plain(file) : file]));
}

export async function startingContent(scanned: CheckoutScan, baseline: Baseline | null): Promise<FileTree | null> {
  return baseline && new History(scanned).startOf(baseline);
}
