import { createHash } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { devNull } from "node:os";
import { join, posix } from "node:path";
import { deflateSync } from "node:zlib";
import { systemCode } from "../../core/errors/errors.ts";
import type { ObjectType } from "../../core/export/carried-content.ts";
import { MINUTE } from "../../core/input/duration.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { pathFrom, textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { type GitCall, git, tryGit } from "../../system/git/git.ts";
import { waitForLock } from "../../system/process/lock.ts";
import { gitCheckout, type Repository } from "../repository/repository.ts";
import { isRemote, readConnection } from "../workspace/connection.ts";
import { GitObjects } from "./git-files.ts";

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.compression=1",
  "core.fsync=committed",
  "core.fsyncMethod=batch",
  "core.ignoreCase=false",
  "core.protectNTFS=false",
  "core.protectHFS=false",
  "core.splitIndex=false",
  "core.bigFileThreshold=16m",
];

/** What makes a folder a bare repository. */
const LAYOUT = {
  config: "[core]\n\trepositoryformatversion = 0\n\tbare = true\n",
  HEAD: "ref: refs/heads/main\n",
};

const FOLDERS = /^(objects(\/(pack|info|\w\w))?|refs(\/(snapshots|replace|ledgers(\/[^/]+)?))?)?$/;
const FILES = /^(HEAD|config|packed-refs|filtered|(objects|refs)\/.+\/(pack-\w+\.(pack|idx)|[0-9a-f]{38,}))$/;

/** How the name of a store that could not be mended begins. */
export const SET_ASIDE = "content-damaged-";

/** Under git's own name for them, `git show` in the store gives a blob's stand-in. */
export const STAND_INS = "refs/replace/";

export const objectId = (type: ObjectType, bytes: Uint8Array): string =>
  createHash("sha1").update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");

/** The files of the bare repository that holds kept content. A ref is written as a file, which no stale lock can prevent. */
export class StoreFolder {
  readonly repository: Repository;
  readonly path: string;
  readonly call: GitCall;

  constructor(repository: Repository, env: Environment) {
    this.repository = repository;
    this.path = join(repository.folder, "content");
    this.call = { cwd: repository.root, env };
  }

  args(...args: string[]): string[] {
    return [`--git-dir=${this.path}`, ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
  }

  git(args: string[], more: Partial<GitCall> = {}): Promise<Buffer> {
    return git(this.args(...args), { ...this.call, ...more });
  }

  objects(): GitObjects {
    return new GitObjects(this.call, this.args());
  }

  async lacking(ids: readonly string[]): Promise<Set<string>> {
    const input = [[...ids, ""].join("\n")];
    const answers = await this.git(["cat-file", "--batch-check=%(objectname)", "--buffer"], { input });
    return new Set(answers.toString().match(/^\w+(?= missing$)/gm));
  }

  /** Copies objects from the project's git into one pack, as they are stored there. Returns false if git could not. */
  async copyFromProject(ids: readonly string[]): Promise<boolean> {
    const [alternate, input] = [join(this.repository.commonDir, "objects"), [[...ids, ""].join("\n")]];
    const args = this.args("pack-objects", "--quiet", "--window=0", join(this.path, "objects", "pack", "pack"));
    return (await tryGit(args, { ...this.call, alternate, input })) !== null;
  }

  /** Whoever adds objects holds this, so that none that they rely on is pruned meanwhile. */
  async locked<T>(work: () => Promise<T>): Promise<T> {
    mkdirSync(this.repository.folder, { recursive: true });
    const release = await waitForLock(`${this.path}.lock`, 2 * MINUTE);
    return work().finally(release);
  }

  /** The first release copied credentials and secrets, so a store that lacks this file must be searched for them. */
  get filteredMark(): string {
    return join(this.path, "filtered");
  }

  /** Like git, it takes one of the 256 folders of loose objects for a sample. */
  get isUntidy(): boolean {
    const packs = this.filesIn("objects/pack").filter((name) => name.endsWith(".pack"));
    return packs.length > 20 || this.filesIn("objects/17").length > 7 || !existsSync(this.filteredMark);
  }

  create(): void {
    if (!existsSync(this.path)) this.writeLayout();
  }

  /** What is of the wrong kind for its name, or may not be used, by its path from the top. */
  obstacles(name = ""): string[] {
    const path = join(this.path, name);
    const [stats, isFolder] = [unlessDiskFails(() => statSync(path)), FOLDERS.test(name)];
    const rights = isFolder ? constants.R_OK | constants.W_OK | constants.X_OK : constants.R_OK;
    const isUsable = unlessDiskFails(() => accessSync(path, rights) ?? true);
    if (!isUsable || !(isFolder ? stats?.isDirectory() : stats?.isFile()))
      return unlessDiskFails(() => lstatSync(path)) ? [name] : [];
    const inner = isFolder ? readdirSync(path).map((one) => posix.join(name, one)) : [];
    return inner.filter((one) => FOLDERS.test(one) || FILES.test(one)).flatMap((one) => this.obstacles(one));
  }

  /** Opens or removes each. A store that allows neither is set aside, so that work can go on in a new one. */
  #clearObstacles(): void {
    try {
      for (const name of this.obstacles()) this.#clear(name);
    } catch (error) {
      if (!["EACCES", "EPERM"].includes(systemCode(error))) throw error;
      renameSync(this.path, join(this.repository.folder, `${SET_ASIDE}${Date.now()}`));
    }
  }

  #clear(name: string): void {
    const path = join(this.path, name);
    const stats = lstatSync(path);
    if (FOLDERS.test(name) ? !stats.isDirectory() : !stats.isFile()) rmSync(path, { recursive: true });
    else chmodSync(path, stats.mode | (stats.isFile() ? 0o400 : 0o700));
    for (const inner of this.obstacles(name)) if (inner !== name) this.#clear(inner);
  }

  /** Writes all but the objects and refs anew. */
  writeLayout(): void {
    this.#clearObstacles();
    for (const name of ["objects", "refs"]) mkdirSync(join(this.path, name), { recursive: true });
    if (readdirSync(join(this.path, "objects")).length === 0) writeAtomically(this.filteredMark, "");
    for (const [name, text] of Object.entries(LAYOUT)) writeAtomically(join(this.path, name), text, { flush: true });
    this.unpackRefs();
  }

  /** The files under one of its folders, by their paths from its top. */
  filesIn(folder: string): string[] {
    const entries = unlessDiskFails(() => readdirSync(join(this.path, folder), { withFileTypes: true })) ?? [];
    return entries.flatMap((entry) => {
      const name = pathFrom(this.path, join(this.path, folder, entry.name));
      return entry.isDirectory() ? this.filesIn(name) : name;
    });
  }

  loosePath(id: string): string {
    return join(this.path, "objects", id.slice(0, 2), id.slice(2));
  }

  /** Adds one object, and returns its id. */
  put(type: ObjectType, bytes: Uint8Array, { flush = true } = {}): string {
    const id = objectId(type, bytes);
    const stored = deflateSync(Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]), { level: 1 });
    writeAtomically(this.loosePath(id), stored, { flush });
    return id;
  }

  /** A ref that does not name an object has the value "". */
  refs(prefix = "refs/"): Map<string, string> {
    const loose = this.filesIn(prefix).map((name) => {
      return [name, /^[0-9a-f]{40}$/m.exec(textOrEmpty(join(this.path, name)))?.[0] ?? ""] as const;
    });
    const all = [...this.#packedRefs(), ...loose];
    return new Map(all.filter(([name]) => name.startsWith(prefix) && !/\.(lock|tmp)$/.test(name)));
  }

  setRef(name: string, id: string): void {
    const path = join(this.path, name);
    // Git would take what a kill leaves under any other name for a ref, and it refuses two stand-ins for one blob.
    writeAtomically(path, `${id}\n`, { flush: true, temporary: `${path}.${process.pid}.lock` });
  }

  /** There are some only if somebody has run `git gc` here. */
  #packedRefs() {
    const lines = textOrEmpty(join(this.path, "packed-refs")).matchAll(/^([0-9a-f]{40}) (refs\/[\w/-]+)$/gm);
    return [...lines].map(([, id = "", name = ""]) => [name, id] as const);
  }

  unpackRefs(): void {
    for (const [name, id] of this.#packedRefs()) if (!existsSync(join(this.path, name))) this.setRef(name, id);
    rmSync(join(this.path, "packed-refs"), { force: true });
  }

  /** Each ledger that the clone has used has a folder of refs, so that none has its content pruned for another. */
  get ownRefs(): string {
    const checkout = gitCheckout(this.repository);
    if (!isRemote(checkout, this.call.env)) return "refs/snapshots/";
    return `refs/ledgers/${readConnection(checkout)?.ledger.replace(/[^\w-]/g, "_") ?? "unknown"}/`;
  }

  /** The id of each withheld blob's stand-in, by its own. */
  standIns(): Map<string, string> {
    const refs = [...this.refs(STAND_INS)].filter(([, id]) => id !== "");
    return new Map(refs.map(([name, id]) => [name.slice(STAND_INS.length), id]));
  }

  putStandIn(id: string, bytes: Buffer): void {
    this.setRef(STAND_INS + id, this.put("blob", bytes));
  }
}
