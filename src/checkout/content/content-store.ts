import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import type { KeptContent, OmittedFile } from "../../core/measurement/kept-content.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { askGit, currentBranch, type GitCall, git, headCommit } from "../../system/git/git.ts";
import type { Repository } from "../repository/repository.ts";
import { readBlob, statFile } from "../snapshot/blob.ts";
import { displayPath, quotedForGit } from "../snapshot/byte-paths.ts";
import { idOf, modeOf, pathOf, type Snapshot, type SnapshotEntry } from "../snapshot/snapshot.ts";
import { BigFile } from "./big-file.ts";
import { contentInGit, type FileTree } from "./content.ts";
import { GitObjects } from "./git-files.ts";

/** Gives null for a blob that is not on this machine. */
export type ReadBlob = (id: string) => Promise<Buffer | "too-big" | null>;

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.compression=1",
  "core.fsync=committed",
  "core.filesRefLockTimeout=2000",
  "core.ignoreCase=false",
];

/**
 * A bare git repository in the ledger's folder that stores what tasks started from and ended with. It has its own copy
 * of every object, so no rebase or `git gc` in the project can remove one, and it writes nothing to the project's
 * repository.
 */
export class ContentStore {
  readonly #repository: Repository;
  readonly #path: string;
  readonly #call: GitCall;

  constructor(repository: Repository, env: Environment) {
    this.#repository = repository;
    this.#path = join(repository.folder, "content");
    this.#call = { cwd: repository.root, env };
  }

  #args(...args: string[]): string[] {
    return [`--git-dir=${this.#path}`, ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
  }

  async keep(snapshot: Snapshot): Promise<KeptContent> {
    const files: SnapshotEntry[] = [];
    const tooBig: OmittedFile[] = [];
    for (const entry of snapshot.entries) {
      const size = statFile(this.#repository.root, pathOf(entry))?.size ?? 0;
      if (size <= LIMITS.keptFileBytes) files.push(entry);
      else tooBig.push({ path: displayPath(pathOf(entry)), id: idOf(entry), mode: modeOf(entry), size });
    }
    const ref = `refs/snapshots/${snapshot.version}`;
    const resolve = this.#args("rev-parse", ref, `${ref}^{tree}`);
    await this.create();
    const [branch, base, known] = await Promise.all([
      currentBranch(this.#call),
      headCommit(this.#call),
      askGit(resolve, this.#call),
    ]);
    if (known === null) {
      await this.#import(ref, files).catch(async (error: unknown) => {
        // If several processes store the same content at once, only one can create the ref.
        if ((await askGit(resolve, this.#call)) !== null) return;
        // A lock that outlasts git's wait was left by a killed process, which could only have written the same commit.
        const lock = join(this.#path, `${ref}.lock`);
        if (!existsSync(lock)) throw error;
        rmSync(lock, { force: true });
        await this.#import(ref, files);
      });
    }
    const [commit = "", tree = ""] = (known ?? (await git(resolve, this.#call)).toString()).split("\n");
    const kept = { branch, base, snapshot: snapshot.version, commit, tree, omitted: tooBig.map(({ path }) => path) };
    return tooBig.length > 0 ? { ...kept, omitted_files: tooBig } : kept;
  }

  /** The repository is made under another name and then renamed, so that no process sees it half made. */
  async create(): Promise<void> {
    if (existsSync(this.#path)) return;
    mkdirSync(this.#repository.folder, { recursive: true });
    const staging = mkdtempSync(`${this.#path}-`);
    try {
      const made = join(staging, "git");
      await git(["init", "--quiet", "--bare", "--template=", "--object-format=sha1", made], this.#call);
      renameSync(made, this.#path);
    } catch (error) {
      if (!existsSync(this.#path)) throw error;
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }

  async #import(ref: string, files: readonly SnapshotEntry[]): Promise<void> {
    const input = [files.map((file) => `${idOf(file)}\n`).join("")];
    const answers = await git(this.#args("cat-file", "--batch-check=%(objectname)", "--buffer"), {
      ...this.#call,
      input,
    });
    const missing = new Set(answers.toString().match(/^\w+(?= missing$)/gm));
    const { root } = this.#repository;
    function* stream(): Iterable<string | Uint8Array> {
      for (const file of files) {
        if (!missing.delete(idOf(file))) continue;
        const bytes = readBlob(root, file);
        yield Buffer.concat([Buffer.from(`blob\ndata ${bytes.length}\n`), bytes]);
      }
      // The commit has no time and no parent, so the same content always gives the same commit.
      yield `commit ${ref}\ncommitter Vouch <> 0 +0000\ndata 0\n`;
      yield files.map((file) => `M ${modeOf(file)} ${idOf(file)} ${quotedForGit(pathOf(file))}\n`).join("");
    }
    await git(this.#args("fast-import", "--quiet", "--force", "--depth=0"), { ...this.#call, input: stream() });
  }

  /** Lists the files of a stored commit. Returns null if it was stored on another machine. */
  content(commit: string): Promise<FileTree | null> {
    return contentInGit(commit, this.#call, this.#args());
  }

  /** Like `content`, with the files that were too big to keep. Those can be read only while the checkout has them. */
  async filesOf({ commit, omitted_files }: KeptContent): Promise<FileTree | null> {
    const stored = await this.content(commit);
    if (!stored || !omitted_files) return stored;
    return new Map([
      ...stored,
      ...omitted_files.map((file) => [file.path, new BigFile(this.#repository.root, file)] as const),
    ]);
  }

  /** Turns the empty folder `root` into a repository with a stored commit checked out, byte for byte. */
  async checkOut(commit: string, root: string): Promise<void> {
    const call = { ...this.#call, cwd: root };
    await git(["init", "--quiet", "--template=", "--object-format=sha1"], call);
    writeAtomically(join(root, ".git/objects/info/alternates"), `${join(this.#path, "objects")}\n`);
    writeAtomically(join(root, ".git/info/attributes"), "* -text -eol -filter -ident -working-tree-encoding\n");
    await git(["-c", `core.hooksPath=${devNull}`, "checkout", "--quiet", "--detach", commit], call);
  }

  /** Prepares to read these blobs, from the store or else from the project's history. */
  async blobs(ids: readonly string[]): Promise<ReadBlob> {
    // A blob that was merged in during a task, or handed off on another machine, may be in the project.
    const [stored, project] = [new GitObjects(this.#call, this.#args()), new GitObjects(this.#call)];
    const inStore = await stored.atHand(existsSync(this.#path) ? ids : []);
    const inProject = await project.atHand(ids.filter((id) => !inStore.has(id)));
    const holderOf = (id: string) => (inStore.has(id) ? stored : inProject.has(id) ? project : null);
    for (const id of ids) holderOf(id)?.expect(id);
    return async (id) => {
      const objects = holderOf(id);
      return objects && ((await objects.size(id)) > LIMITS.comparedFileBytes ? "too-big" : objects.read(id));
    };
  }
}
