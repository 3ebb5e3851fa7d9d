import { chmodSync, existsSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { applyDelta, type Delta, deltaBetween } from "../../core/delta.ts";
import { messageOf, VouchError } from "../../core/errors.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import { readBytes, unlessDiskFails, writeAtomically } from "../files.ts";
import { digest, readRecord, recordsOf, writeRecord } from "../harness/records.ts";
import type { Checkout } from "../locate.ts";
import { type Format, formatOf, isTable, type Path, valueAt } from "./formats.ts";

/** How to get from what `setup` wrote back to the very text that it found. Null where there was no file. */
interface Undo {
  written: string;
  back: Delta | null;
}

const BOM = "\ufeff";

/** One of a harness's settings files. Nothing is written before `save`. */
export class SettingsFile {
  /** Relative to the project. */
  readonly name: string;
  readonly #path: string;
  readonly #undoFile: string;
  readonly #format: Format;
  readonly #found: string | null;
  #text: string | null;

  constructor(checkout: Checkout, name: string) {
    this.name = name;
    this.#path = join(checkout.root, name);
    this.#undoFile = join(recordsOf(checkout), `setup-${digest(this.#path)}`);
    this.#format = formatOf(name);
    this.#found = existsSync(this.#path) ? this.#attempt(() => this.#read()) : null;
    this.#text = this.#found;
    if (!isTable(this.get([]))) throw this.#unusable("it does not hold a table of settings");
  }

  #read(): string {
    const bytes = readBytes(this.#path, LIMITS.inputFileBytes);
    // No harness reads another encoding, and writing it back as UTF-8 would alter the user's text.
    if (Buffer.from(bytes.toString()).equals(bytes) && !bytes.includes(0)) return bytes.toString();
    throw new Error("it is not UTF-8");
  }

  #unusable(why: string): VouchError {
    const hint = "Mend that file, then try again. Nothing was changed.";
    return new VouchError("invalid_config", `${this.name} cannot be used: ${why}.`, hint);
  }

  #attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw error instanceof VouchError ? error : this.#unusable(messageOf(error).split("\n")[0] ?? "");
    }
  }

  get #body(): string {
    return (this.#text ?? "").replace(/^\ufeff/, "");
  }

  get(path: Path): unknown {
    return valueAt(
      this.#attempt(() => this.#format.parse(this.#body)),
      path,
    );
  }

  list(path: Path): unknown[] {
    const value = this.get(path) ?? [];
    if (Array.isArray(value)) return value;
    throw this.#unusable(`${path.join(".")} is not a list`);
  }

  set(path: Path, value: unknown): void {
    const blocked = path.findIndex(
      (key, depth) => typeof key === "string" && !isTable(this.get(path.slice(0, depth)) ?? {}),
    );
    if (blocked >= 0) throw this.#unusable(`${path.slice(0, blocked).join(".")} is not a table`);
    const mark = this.#text?.startsWith(BOM) ? BOM : "";
    this.#text = mark + this.#attempt(() => this.#format.set(this.#body, path, value));
  }

  /** Takes a value out, with whatever held nothing else. */
  remove(path: Path): void {
    let depth = path.length;
    while (depth > 1 && Object.keys(this.get(path.slice(0, depth - 1)) ?? {}).length === 1) depth--;
    this.set(path.slice(0, depth), undefined);
  }

  /** The text before `setup`, where nobody has touched the file since. */
  #original(): string | null | undefined {
    const undo = readRecord<Undo>(this.#undoFile);
    if (!undo || this.#found === null || undo.written !== sha256(this.#found)) return undefined;
    return undo.back && applyDelta(this.#found, undo.back);
  }

  get change(): "created" | "changed" | "deleted" | "unchanged" {
    if (this.#text === this.#found) return "unchanged";
    return this.#found === null ? "created" : this.#text === null ? "deleted" : "changed";
  }

  saveAdditions(): void {
    if (this.#text === this.#found || this.#text === null) return;
    const earlier = this.#original();
    const original = earlier === undefined ? this.#found : earlier;
    this.#write();
    const back = original === null ? null : deltaBetween(this.#text, original);
    writeRecord(this.#undoFile, { written: sha256(this.#text), back } satisfies Undo);
  }

  saveRemovals(): void {
    if (this.#text === this.#found) return;
    const original = this.#original();
    const wasCreated = readRecord<Undo>(this.#undoFile)?.back == null;
    if (original !== undefined) this.#text = original;
    else if (wasCreated && /^[\s{}]*$/.test(this.#body)) this.#text = null;
    this.#write();
    rmSync(this.#undoFile, { force: true });
  }

  /** A link stays a link, and a private file private. */
  #write(): void {
    if (this.#text === null) {
      rmSync(this.#path);
      if (this.name.includes("/")) unlessDiskFails(() => rmdirSync(dirname(this.#path)));
      return;
    }
    const target = this.#found === null ? this.#path : realpathSync(this.#path);
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    writeAtomically(target, this.#text);
    if (mode !== undefined) chmodSync(target, mode);
  }
}
