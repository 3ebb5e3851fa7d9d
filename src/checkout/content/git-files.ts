// Reads the files of commits, in few calls of git and without fetching more of a partial clone than is needed.

import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import { askGit, type GitCall, git, tryGit } from "../../system/git/git.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { ContentFile } from "./content.ts";

export const SUBMODULE_MODE = "160000";

const BATCH_BYTES = 16 * MIB;

/** An entry of `git diff-tree --raw -z`, with the new mode, the new id and the path. */
const DIFFERENCE = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g;

export const isObjectId = (text: string): boolean => /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(text);

/** A file as git stores it, which may differ from its bytes in a checkout. A submodule reads as the name of its commit. */
export class GitFile implements ContentFile {
  readonly mode: string;
  readonly id: string;
  readonly #objects: GitObjects;

  constructor(mode: string, id: string, objects: GitObjects) {
    this.mode = mode;
    this.id = id;
    this.#objects = objects;
  }

  async size(): Promise<number> {
    return this.mode === SUBMODULE_MODE ? (await this.read()).length : this.#objects.size(this.id);
  }

  async read(): Promise<Buffer> {
    return this.mode === SUBMODULE_MODE ? Buffer.from(`Subproject commit ${this.id}\n`) : this.#objects.read(this.id);
  }

  expectRead(): void {
    if (this.mode !== SUBMODULE_MODE) this.#objects.expect(this.id);
  }
}

/** The objects of one repository. Those that are expected to be read are read together with the first of them. */
export class GitObjects {
  readonly call: GitCall;
  readonly #options: readonly string[];
  readonly #expected = new Set<string>();
  /** Is null for an object that the repository lacks. */
  readonly #sizes = new Map<string, number | null>();
  #blobs = new Map<string, Buffer>();
  #heldBytes = 0;
  #turn: Promise<unknown> = Promise.resolve();

  /** `options` precede git's command. */
  constructor(call: GitCall, options: readonly string[] = []) {
    this.call = call;
    this.#options = options;
  }

  /** Lists the files of a commit or tree, or returns null if the repository lacks it. */
  async tree(id: string): Promise<Map<string, GitFile> | null> {
    const args = [...this.#options, "ls-tree", "-r", "-z", "--full-tree", id];
    const listing = isObjectId(id) ? (await tryGit(args, this.call))?.toString("latin1") : undefined;
    if (listing === undefined) return null;
    const files = new Map<string, GitFile>();
    for (let start = 0; start < listing.length; ) {
      const tab = listing.indexOf("\t", start);
      const end = listing.indexOf("\0", tab);
      const file = new GitFile(listing.slice(start, start + 6), listing.slice(tab - id.length, tab), this);
      files.set(displayPath(listing.slice(tab + 1, end)), file);
      start = end + 1;
    }
    return files;
  }

  /** Lists two commits. The second is worked out from what differs, which in a large repository saves half of the time. */
  async trees(first: string, second: string): Promise<[Map<string, GitFile>, Map<string, GitFile>] | null> {
    const flags = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];
    const [before, differences] = await Promise.all([
      this.tree(first),
      isObjectId(first) &&
        isObjectId(second) &&
        tryGit([...this.#options, "diff-tree", ...flags, first, second], this.call),
    ]);
    if (!before || !differences) return null;
    const after = new Map(before);
    for (const [, mode = "", id = "", path = ""] of differences.toString("latin1").matchAll(DIFFERENCE)) {
      if (Number(mode) === 0) after.delete(displayPath(path));
      else after.set(displayPath(path), new GitFile(mode, id, this));
    }
    return [before, after];
  }

  /** Picks the objects that can be read without a fetch. */
  async atHand(ids: Iterable<string>): Promise<Set<string>> {
    const wanted = [...ids].filter(isObjectId);
    const args = ["rev-list", "--objects", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin"];
    const listing =
      wanted.length > 0 && (await askGit([...this.#options, ...args], { ...this.call, input: [linesOf(wanted)] }));
    return new Set((listing || "").match(/^\w+/gm));
  }

  /** The same for commits, without reading their trees. */
  async commitsAtHand(ids: readonly string[]): Promise<Set<string>> {
    const args = [...this.#options, "rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin"];
    const listing = ids.length > 0 && (await askGit(args, { ...this.call, input: [linesOf(ids)] }));
    return new Set((listing || "").match(/^\w+/gm));
  }

  expect(id: string): void {
    if (!this.#blobs.has(id)) this.#expected.add(id);
  }

  size(id: string): Promise<number> {
    return this.#inTurn(() => this.#measure(id));
  }

  read(id: string): Promise<Buffer> {
    return this.#inTurn(async () => this.#blobs.get(id) ?? this.#load(id));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  #catFile(mode: string, ids: Iterable<string>): Promise<Buffer> {
    return git([...this.#options, "cat-file", mode, "--buffer"], { ...this.call, input: [linesOf(ids)] });
  }

  async #measure(id: string): Promise<number> {
    if (!this.#sizes.has(id)) {
      const ids = new Set([id, ...this.#expected].filter((other) => !this.#sizes.has(other)));
      if (ids.size > LAZY_FETCHES && this.#options.length === 0) await this.#fetchTogether([...ids]);
      const answers = (await this.#catFile("--batch-check", ids)).toString();
      for (const [, known = "", size] of answers.matchAll(/^(\w+) (?:\w+ (\d+)|missing)$/gm))
        this.#sizes.set(known, size === undefined ? null : Number(size));
    }
    const size = this.#sizes.get(id);
    if (typeof size === "number") return size;
    throw new VouchError("git_failed", `The repository lacks the file ${id}.`, "Fetch it with: git fetch --refetch");
  }

  /** A failure is left to the read that needs the blob. */
  async #fetchTogether(ids: readonly string[]): Promise<void> {
    const promisors = await askGit(["config", "--get-regexp", String.raw`^remote\..*\.promisor$`, "true"], this.call);
    const remote = /^remote\.(.+)\.promisor /.exec(promisors ?? "")?.[1];
    if (remote === undefined) return;
    const here = await this.atHand(ids);
    const missing = ids.filter((id) => !here.has(id));
    const flags = ["--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin"];
    const args = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", ...flags, "--", remote];
    if (missing.length > 0) await tryGit(args, { ...this.call, input: [linesOf(missing)] });
  }

  async #load(id: string): Promise<Buffer> {
    let room = BATCH_BYTES - (await this.#measure(id));
    const batch = new Set([id]);
    for (const other of this.#expected) {
      const size = this.#sizes.get(other) ?? Number.POSITIVE_INFINITY;
      if (size > Math.min(room, LIMITS.comparedFileBytes)) continue;
      batch.add(other);
      room -= size;
    }
    const output = await this.#catFile("--batch", batch);
    this.#heldBytes += output.length;
    if (this.#heldBytes > 2 * BATCH_BYTES) [this.#blobs, this.#heldBytes] = [new Map(), output.length];
    let at = 0;
    for (const one of batch) {
      const start = output.indexOf("\n", at) + 1;
      const end = start + (this.#sizes.get(one) ?? 0);
      this.#blobs.set(one, output.subarray(start, end));
      this.#expected.delete(one);
      at = end + 1;
    }
    return this.#blobs.get(id) as Buffer;
  }
}

const linesOf = (ids: Iterable<string>) => [...ids, ""].join("\n");

/** Up to this many blobs, git may fetch what a partial clone lacks by itself, with one request for each. */
const LAZY_FETCHES = 4;
