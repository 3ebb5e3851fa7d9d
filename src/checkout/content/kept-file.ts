// Reads kept files. The store may lack one's bytes: they were withheld, left out of an export, erased or damaged.

import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { mayHoldCredentials } from "../../core/secrets/credential-files.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { once } from "../../util/lazy/lazy.ts";
import { blobId, statFile } from "../snapshot/blob.ts";
import { bytePath, diskPath } from "../snapshot/byte-paths.ts";
import type { ContentFile, FileTree } from "./content.ts";
import { GitObjects } from "./git-files.ts";
import { ERASED_ID, LOST_ID, withSecretsOf } from "./stand-ins.ts";
import type { StoreFolder } from "./store-folder.ts";

/** A file's own bytes, a copy in which secrets are masked, or no bytes. */
export interface Found {
  state: "exact" | "masked" | "erased" | "lost";
  bytes: Buffer;
}

/** How many new files are searched for the secrets of one that may have been renamed. */
const RENAME_CANDIDATES = 20;

/** Others write to the ledger and make exports, so a path from those must not lead out of a checkout. */
export const leadsOutside = (path: string): boolean => /^\/|(^|[\\/])(\.\.|\.git)($|[\\/])/i.test(path);

/** A damaged object is as good as none. */
const unlessFails = <T>(reading: Promise<T>) =>
  reading.catch((error: unknown) => (error instanceof VouchError ? undefined : Promise.reject(error)));

/** Finds blobs in the store, the checkout or the project's git. Those that are expected are looked for together. */
export class KeptBlobs {
  readonly #folder: StoreFolder;
  readonly #stored: GitObjects;
  readonly #project: GitObjects;
  readonly #newFiles: () => FileTree;
  readonly #unasked = new Set<string>();
  readonly #inProject = new Map<string, Promise<Set<string>>>();
  readonly #standIns = once(() => this.#folder.standIns());
  readonly #secrets = once(async () =>
    (await import("../../system/environment/secrets.ts")).secretMask(this.#folder.call.env, this.#folder.call.cwd),
  );

  constructor(folder: StoreFolder, newFiles: () => FileTree = () => new Map()) {
    this.#folder = folder;
    this.#stored = folder.objects();
    this.#project = new GitObjects(folder.call);
    this.#newFiles = newFiles;
  }

  expect(id: string): void {
    this.#stored.expect(id);
    if (!this.#inProject.has(id)) this.#unasked.add(id);
  }

  isErased(id: string): boolean {
    return this.#standIns().get(id) === ERASED_ID;
  }

  /** Nothing is fetched, since that would tell a remote the hash of a withheld file. */
  async #isInProject(id: string): Promise<boolean> {
    if (!this.#inProject.has(id)) {
      const ids = [id, ...this.#unasked];
      this.#unasked.clear();
      const atHand = this.#project.atHand(ids).then((found) => {
        for (const one of found) this.#project.expect(one);
        return found;
      });
      for (const one of ids) this.#inProject.set(one, atHand);
    }
    return (await this.#inProject.get(id))?.has(id) === true;
  }

  async size(id: string, path: string): Promise<number> {
    const stored = await unlessFails(this.#stored.size(id));
    return (
      stored ?? ((await this.#isInProject(id)) ? this.#project.size(id) : (await this.find(id, path)).bytes.length)
    );
  }

  async #fromStore(id: string): Promise<Buffer | undefined> {
    const bytes = await unlessFails(this.#stored.read(id));
    return bytes && blobId(bytes) === id ? bytes : undefined;
  }

  /** What the checkout has at this path now. */
  presentAt(path: string): Buffer | undefined {
    const [{ root }, name] = [this.#folder.repository, bytePath(path)];
    const stats = leadsOutside(path) ? undefined : statFile(root, name);
    const isKeepable = stats?.isFile() && stats.size <= LIMITS.keptFileBytes;
    return isKeepable ? unlessDiskFails(() => readFileSync(diskPath(root, name))) : undefined;
  }

  async find(id: string, path: string): Promise<Found> {
    const own = (await this.#fromStore(id)) ?? ((await this.#isInProject(id)) && (await this.#project.read(id)));
    if (own) return { state: "exact", bytes: own };
    const present = this.presentAt(path);
    if (present && blobId(present) === id) return { state: "exact", bytes: present };

    const standIn = this.#standIns().get(id) ?? LOST_ID;
    const copy = standIn !== LOST_ID && standIn !== ERASED_ID && (await this.#fromStore(standIn));
    if (!copy) return { state: standIn === ERASED_ID ? "erased" : "lost", bytes: Buffer.alloc(0) };
    const bytes = withSecretsOf(
      present ? [present] : await this.#renamed(path),
      { id, path },
      copy,
      await this.#secrets(),
    );
    return { state: blobId(bytes) === id ? "exact" : "masked", bytes };
  }

  async #renamed(path: string): Promise<Buffer[]> {
    const alike = [...this.#newFiles().keys()].filter((other) => extname(other) === extname(path));
    return alike.slice(0, RENAME_CANDIDATES).flatMap((other) => this.presentAt(other) ?? []);
  }
}

/** It reads as empty if its bytes are nowhere. */
export class KeptFile implements ContentFile {
  readonly id: string;
  readonly mode: string;
  readonly #path: string;
  readonly #blobs: KeptBlobs;

  constructor({ id, mode }: Pick<ContentFile, "id" | "mode">, path: string, blobs: KeptBlobs) {
    this.id = id;
    this.mode = mode;
    this.#path = path;
    this.#blobs = blobs;
  }

  size(): Promise<number> {
    return this.#blobs.size(this.id, this.#path);
  }

  find(): Promise<Found> {
    return this.#blobs.find(this.id, this.#path);
  }

  async read(): Promise<Buffer> {
    return (await this.find()).bytes;
  }

  expectRead(): void {
    this.#blobs.expect(this.id);
  }

  /** The bytes to run a check with. Credentials that have been changed since are taken as they are now. */
  async forRun(): Promise<Buffer | undefined> {
    const { state, bytes } = await this.find();
    const present = state !== "exact" && mayHoldCredentials(this.#path) && this.#blobs.presentAt(this.#path);
    return present || (state === "exact" || state === "masked" ? bytes : undefined);
  }
}

/** Whether a kept file has neither its own bytes nor a masked copy. */
export async function isGone(file: ContentFile | undefined): Promise<boolean> {
  return file instanceof KeptFile && ["erased", "lost"].includes((await file.find()).state);
}
