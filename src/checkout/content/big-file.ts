import { chmodSync, constants, copyFileSync } from "node:fs";
import type { OmittedFile } from "../../core/measurement/kept-content.ts";
import { hashFile, readBlob, statFile } from "../snapshot/blob.ts";
import { type BytePath, bytePath, diskPath } from "../snapshot/byte-paths.ts";
import { FILE_MODES, idOf } from "../snapshot/snapshot.ts";
import type { ContentFile } from "./content.ts";
import { leadsOutside } from "./kept-file.ts";

export const permissionsOf = ({ mode }: ContentFile): number => (mode === FILE_MODES.executable ? 0o755 : 0o644);

/** A file that was too big to keep. It counts by its hash, and its bytes are at hand only while the checkout has them. */
export class BigFile implements ContentFile {
  readonly id: string;
  readonly mode: string;
  readonly #root: string;
  readonly #path: BytePath;
  readonly #size: number;

  constructor(root: string, { path, id, mode, size }: OmittedFile) {
    this.id = id;
    this.mode = mode;
    this.#root = root;
    this.#path = bytePath(path);
    this.#size = size;
  }

  readonly size = (): number => this.#size;

  readonly read = async (): Promise<Buffer> => readBlob(this.#root, `${this.mode} ${this.id} ${this.#path}`);

  isOnDisk(): boolean {
    const stats = leadsOutside(this.#path) ? undefined : statFile(this.#root, this.#path);
    return stats?.size === this.#size && idOf(hashFile(this.#root, this.#path, stats) ?? "") === this.id;
  }

  /** A link would let a run in the copy write to the checkout's file. */
  copyTo(target: string | Buffer): void {
    copyFileSync(diskPath(this.#root, this.#path), target, constants.COPYFILE_FICLONE);
    chmodSync(target, permissionsOf(this));
  }
}
