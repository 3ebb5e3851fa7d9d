import { existsSync, rmSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { KeptContent, OmittedFile } from "../../core/measurement/kept-content.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { askGit, currentBranch, git, tryGit } from "../../system/git/git.ts";
import { once } from "../../util/lazy/lazy.ts";
import { headOf } from "../repository/head.ts";
import type { Repository } from "../repository/repository.ts";
import { readBlob, statFile } from "../snapshot/blob.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import { idOf, isLink, manifestOf, modeOf, pathOf, type Snapshot, type SnapshotEntry } from "../snapshot/snapshot.ts";
import { BigFile } from "./big-file.ts";
import type { ContentFile, FileTree } from "./content.ts";
import { KeptBlobs, KeptFile, leadsOutside } from "./kept-file.ts";
import { LOST_ID, maskedCopy } from "./stand-ins.ts";
import { StoreFolder } from "./store-folder.ts";

type Stored = Pick<KeptContent, "commit" | "tree">;

/** From this many files on, git copies those that it has, in place of reading and compressing them again. */
const WORTH_A_PACK = 200;

/** It has no time and no parent, so the same content always gives the same commit. */
const commitOf = (tree: string) => Buffer.from(`tree ${tree}\nauthor Vouch <> 0 +0000\ncommitter Vouch <> 0 +0000\n\n`);

/**
 * A bare git repository in the ledger's folder that stores what tasks started from and ended with. It has its own copy
 * of every object, so no rebase or `git gc` in the project can remove one, and it writes nothing to the project's
 * repository. Its trees name every file by its real hash, but it lacks the bytes of credentials, and has only a masked
 * copy of an uncommitted file with a secret.
 */
export class ContentStore {
  readonly #folder: StoreFolder;

  constructor(repository: Repository, env: Environment) {
    this.#folder = new StoreFolder(repository, env);
  }

  async keep(snapshot: Snapshot): Promise<KeptContent> {
    const { repository, call } = this.#folder;
    const files: SnapshotEntry[] = [];
    const tooBig: OmittedFile[] = [];
    for (const entry of snapshot.entries) {
      const size = statFile(repository.root, pathOf(entry))?.size ?? 0;
      if (size <= LIMITS.keptFileBytes) files.push(entry);
      else tooBig.push({ path: displayPath(pathOf(entry)), id: idOf(entry), mode: modeOf(entry), size });
    }
    const [branch, base, stored] = await Promise.all([
      currentBranch(call),
      headOf(repository, call.env),
      this.#folder.locked(() => this.#store(this.#folder.ownRefs + snapshot.version, files)),
    ]);
    const kept = { branch, base, snapshot: snapshot.version, ...stored, omitted: tooBig.map(({ path }) => path) };
    return tooBig.length > 0 ? { ...kept, omitted_files: tooBig } : kept;
  }

  async #store(ref: string, files: readonly SnapshotEntry[]): Promise<Stored> {
    const folder = this.#folder;
    const attempt = async () => {
      folder.create();
      const stored = (await this.#known(ref)) ?? (await this.#import(files));
      // It is written even if it is there, since its age keeps it until the ledger names it.
      folder.setRef(ref, stored.commit);
      return stored;
    };
    return attempt().catch(async (error: unknown) => {
      if (!(error instanceof VouchError && error.code === "git_failed") && folder.obstacles().length === 0) throw error;
      const { damagedAmong, salvage } = await import("./store-damage.ts");
      unlessDiskFails(() => folder.writeLayout());
      await salvage(folder, await damagedAmong(folder, folder.filesIn("objects")));
      return attempt();
    });
  }

  async #known(ref: string): Promise<Stored | undefined> {
    const folder = this.#folder;
    if (!existsSync(join(folder.path, ref))) return undefined;
    const ask = (...args: string[]) => askGit(folder.args(...args), folder.call);
    const [ids, folders] = await Promise.all([ask("rev-parse", ref, `${ref}^{tree}`), ask("ls-tree", "-r", "-d", ref)]);
    const [commit = "", tree = ""] = ids?.split("\n") ?? [];
    return ids !== null && folders !== null ? { commit, tree } : undefined;
  }

  async #import(files: readonly SnapshotEntry[]): Promise<Stored> {
    const folder = this.#folder;
    const [lacking, listing] = await Promise.all([
      folder.lacking(files.map(idOf)),
      tryGit(["ls-tree", "-r", "-t", "HEAD"], folder.call),
    ]);
    for (const [id, standIn] of folder.standIns()) if (standIn !== LOST_ID) lacking.delete(id);
    const committed = listing?.toString("latin1") ?? "";
    const isCommitted = new Set(committed.match(/\w{40}(?=\t)/g));
    const wanted = files.filter((file) => lacking.has(idOf(file)) && (isLink(file) || !isCredentialFile(pathOf(file))));
    const inGit = wanted.map(idOf).filter((id) => isCommitted.has(id));
    const isCopied =
      inGit.length >= WORTH_A_PACK &&
      (await folder.copyFromProject([...inGit, ...(committed.match(/(?<= tree )\w+(?=\t)/g) ?? [])]));
    const rest = isCopied ? wanted.filter((file) => !isCommitted.has(idOf(file))) : wanted;
    // Both must have ended before a failure is mended.
    const steps = [this.#writeTree(files), this.#writeBlobs(rest, isCommitted)] as const;
    await Promise.allSettled(steps);
    const [tree] = await Promise.all(steps);
    return { commit: this.#folder.put("commit", commitOf(tree)), tree };
  }

  async #writeTree(files: readonly SnapshotEntry[]): Promise<string> {
    const indexFile = join(this.#folder.path, "objects", `index-${crypto.randomUUID()}`);
    const input = [manifestOf(files.map((file) => `${modeOf(file)} ${idOf(file)}\t${pathOf(file)}`))];
    try {
      await this.#folder.git(["update-index", "-z", "--index-info"], { indexFile, input });
      return (await this.#folder.git(["write-tree", "--missing-ok"], { indexFile })).toString().trimEnd();
    } finally {
      unlessDiskFails(() => rmSync(indexFile));
    }
  }

  /** A file that is committed is not searched for secrets. */
  async #writeBlobs(wanted: readonly SnapshotEntry[], committed: ReadonlySet<string>): Promise<void> {
    if (wanted.length === 0) return;
    const folder = this.#folder;
    const { env, cwd: root } = folder.call;
    const lacking = new Set(wanted.map(idOf));
    const secrets =
      wanted.some((file) => !committed.has(idOf(file))) &&
      (await import("../../system/environment/secrets.ts")).secretMask(env, root);

    function* stream(): Iterable<Uint8Array> {
      for (const file of wanted) {
        const id = idOf(file);
        if (!lacking.delete(id)) continue;
        const bytes = readBlob(root, file);
        const copy = secrets && !committed.has(id) && maskedCopy({ id, path: pathOf(file) }, bytes, secrets);
        if (copy) folder.putStandIn(id, copy);
        else yield Buffer.concat([Buffer.from(`blob\ndata ${bytes.length}\n`), bytes]);
      }
    }
    await folder.git(["fast-import", "--quiet", "--depth=0"], { input: stream() });
  }

  /**
   * Lists the files of a stored commit or tree. Returns null if it was stored on another machine. `disk` is searched for
   * the secrets of a file that has been renamed.
   */
  async content(commit: string, disk: FileTree = new Map()): Promise<Map<string, KeptFile> | null> {
    const list = () => this.#folder.objects().tree(commit);
    const listed = (await list()) ?? ((await this.#mendLayout()) ? await list() : null);
    if (!listed) return null;
    const newFiles = once(() => new Map([...disk].filter(([path]) => !listed.has(path))));
    const blobs = new KeptBlobs(this.#folder, newFiles);
    const files = new Map<string, KeptFile>();
    for (const [path, file] of listed) if (!leadsOutside(path)) files.set(path, new KeptFile(file, path, blobs));
    return files;
  }

  /** Returns whether there was anything to mend. */
  async #mendLayout(): Promise<boolean> {
    const folder = this.#folder;
    if (!existsSync(folder.path) || (await (await import("./store-damage.ts")).isRepository(folder))) return false;
    unlessDiskFails(() => folder.writeLayout());
    return true;
  }

  /** Like `content`, with the files that were too big to keep. Those can be read only while the checkout has them. */
  async filesOf({ commit, omitted_files }: KeptContent, disk?: FileTree): Promise<FileTree | null> {
    const stored = await this.content(commit, disk);
    if (!stored || !omitted_files) return stored;
    return new Map<string, ContentFile>([
      ...stored,
      ...omitted_files.map((file) => [file.path, new BigFile(this.#folder.repository.root, file)] as const),
    ]);
  }

  /**
   * Turns the empty folder `root` into a repository with a stored commit checked out, byte for byte. If the store lacks
   * some bytes, `fillIn` writes them. Returns the paths that it could not write as they were.
   */
  async checkOut(commit: string, root: string, fillIn: (files: Map<string, KeptFile>) => Promise<string[]>) {
    const call = { ...this.#folder.call, cwd: root };
    const settings = ["-c", `core.hooksPath=${devNull}`];
    await git(["init", "--quiet", "--template=", "--object-format=sha1"], call);
    writeAtomically(join(root, ".git/objects/info/alternates"), `${join(this.#folder.path, "objects")}\n`);
    writeAtomically(join(root, ".git/info/attributes"), "* -text -eol -filter -ident -working-tree-encoding\n");
    writeAtomically(join(root, ".git/HEAD"), `${commit}\n`);
    await git([...settings, "read-tree", commit], call);
    if (await tryGit([...settings, "checkout-index", "--all", "--index"], call)) return [];
    const inexact = await fillIn((await this.content(commit)) ?? new Map());
    await tryGit([...settings, "update-index", "-q", "--refresh"], call);
    return inexact;
  }

  /** Prepares to read these blobs. One that was merged in during a task, or handed off elsewhere, may be in the project. */
  async blobs(ids: readonly string[]): Promise<KeptBlobs> {
    await this.#mendLayout();
    const blobs = new KeptBlobs(this.#folder);
    for (const id of ids) blobs.expect(id);
    return blobs;
  }
}
