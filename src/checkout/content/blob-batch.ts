import { LIMITS } from "../../core/input/limits.ts";
import { askGit, type GitCall, git } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { isObjectId } from "./content.ts";

/** Gives null for a blob that is not on this machine. */
export type ReadBlob = (id: string) => Promise<Buffer | "too-big" | null>;

const BATCH_BYTES = 32 << 20;

const asLines = (ids: readonly string[]) => [ids.map((id) => `${id}\n`).join("")];

/** Reads many blobs with few calls of git, and in bounded memory if they are asked for in order. It fetches none. */
export class BlobBatch {
  readonly #sizes: ReadonlyMap<string, number>;
  readonly #call: GitCall;
  readonly #options: readonly string[];
  #loaded = new Map<string, Buffer>();

  private constructor(sizes: ReadonlyMap<string, number>, call: GitCall, options: readonly string[]) {
    this.#sizes = sizes;
    this.#call = call;
    this.#options = options;
  }

  /** `options` precede git's command. */
  static async open(ids: readonly string[], call: GitCall, options: readonly string[] = []): Promise<BlobBatch> {
    const ask = async (args: string[], about: readonly string[]) =>
      (about.length > 0 && (await askGit([...options, ...args], { ...call, input: asLines(about) }))) || "";
    const wanted = unique(ids.filter(isObjectId));
    // In a partial clone, `cat-file` would fetch each missing blob by itself.
    const listing = ["rev-list", "--objects", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin"];
    const present = new Set((await ask(listing, wanted)).match(/^\w+/gm));
    const kinds = await ask(
      ["cat-file", "--batch-check", "--buffer"],
      wanted.filter((id) => present.has(id)),
    );
    const sizes = [...kinds.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = "", size]) => [id, Number(size)] as const);
    return new BlobBatch(new Map(sizes), call, options);
  }

  has(id: string): boolean {
    return this.#sizes.has(id);
  }

  async read(id: string): ReturnType<ReadBlob> {
    const size = this.#sizes.get(id);
    if (size === undefined) return null;
    if (size > LIMITS.comparedFileBytes) return "too-big";
    if (!this.#loaded.has(id)) await this.#loadFrom(id);
    return this.#loaded.get(id) ?? null;
  }

  async #loadFrom(first: string): Promise<void> {
    const batch = new Map<string, number>();
    let bytes = 0;
    for (const [id, size] of this.#sizes) {
      if ((batch.size === 0 && id !== first) || size > LIMITS.comparedFileBytes) continue;
      bytes += size;
      if (bytes > BATCH_BYTES) break;
      batch.set(id, size);
    }
    const input = asLines([...batch.keys()]);
    const output = await git([...this.#options, "cat-file", "--batch", "--buffer"], { ...this.#call, input });
    this.#loaded = new Map();
    let at = 0;
    for (const [id, size] of batch) {
      // Each blob has a line of its own before it, and a newline after it.
      const start = output.indexOf("\n", at) + 1;
      this.#loaded.set(id, output.subarray(start, start + size));
      at = start + size + 1;
    }
  }
}
