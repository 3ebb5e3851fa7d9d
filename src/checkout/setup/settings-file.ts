import { isUtf8 } from "node:buffer";
import { existsSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyPatch, type StructuredPatch, structuredPatch } from "diff";
import { messageOf, VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { SettingPath } from "../../harnesses/interface/setup.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { readBytes, unlessDiskFails } from "../../system/files/files.ts";
import { sha256 } from "../../util/hash/hash.ts";
import type { Checkout } from "../repository/repository.ts";
import { digest, readRecordFile, recordsFolder, writeRecordFile } from "../sessions/record-files.ts";
import { type Format, formatOf, isSettingsTable, settingAt } from "./settings-formats.ts";

/** The record of what `setup` did to a file, by which `--remove` undoes it. */
interface Undo {
  written: string;
  /** The patch from the text that it wrote back to the text that it found. It is null if there was no file. */
  back: StructuredPatch | null;
  /** `made` has the paths, as JSON, of the tables and lists that it created. `listed` has the items that it added. */
  made: string[];
  listed: string[];
}

const BOM = "\ufeff";

/** One of a harness's settings files. Nothing is written before `save`. */
export class SettingsFile {
  /** Its path, relative to the project. */
  readonly name: string;
  readonly #root: string;
  readonly #path: string;
  readonly #undoFile: string;
  readonly #format: Format;
  readonly #found: string | null;
  /** Is undefined if `setup` has not run on this file in this clone. */
  readonly #undo: Undo | undefined;
  readonly #made: string[];
  readonly #listed: string[];
  #text: string | null;

  constructor(checkout: Checkout, name: string) {
    this.name = name;
    this.#root = checkout.root;
    this.#path = join(checkout.root, name);
    this.#undoFile = join(recordsFolder(checkout), `setup-${digest(this.#path)}`);
    this.#undo = readRecordFile<Undo>(this.#undoFile);
    this.#made = [...(this.#undo?.made ?? [])];
    this.#listed = [...(this.#undo?.listed ?? [])];
    this.#format = formatOf(name);
    this.#found = existsSync(this.#path) ? this.#attempt(() => this.#read()) : null;
    this.#text = this.#found;
    if (!isSettingsTable(this.get([]))) throw this.#unusable("it does not hold a table of settings");
  }

  #read(): string {
    const bytes = readBytes(this.#path, LIMITS.inputFileBytes);
    // No harness reads another encoding, and writing it back as UTF-8 would alter the user's text.
    if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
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

  /** The whole of a file that holds text, and no settings. One that is left empty is deleted, if `setup` made it. */
  get text(): string {
    return this.#text ?? "";
  }

  set text(text: string) {
    this.#text = text;
  }

  get(path: SettingPath): unknown {
    return settingAt(
      this.#attempt(() => this.#format.parse(this.#body)),
      path,
    );
  }

  list(path: SettingPath): unknown[] {
    const value = this.get(path) ?? [];
    if (Array.isArray(value)) return value;
    throw this.#unusable(`${path.join(".")} is not a list`);
  }

  set(path: SettingPath, value: unknown): void {
    const blocked = path.findIndex(
      (key, depth) => typeof key === "string" && !isSettingsTable(this.get(path.slice(0, depth)) ?? {}),
    );
    if (blocked >= 0) throw this.#unusable(`${path.slice(0, blocked).join(".")} is not a table`);
    const parents = path.slice(1).map((_, depth) => path.slice(0, depth + 1));
    this.#made.push(
      ...parents.filter((parent) => this.get(parent) === undefined).map((parent) => JSON.stringify(parent)),
    );
    const mark = this.#text?.startsWith(BOM) ? BOM : "";
    this.#text = mark + this.#attempt(() => this.#format.set(this.#body, path, value));
  }

  /** Sets a value, and remembers that it was not the user's. */
  addValue(path: SettingPath, value: unknown): void {
    this.set(path, value);
    this.#made.push(JSON.stringify(path));
  }

  /** Whether `setup` made this value. Where it has left no record in this clone, it is taken to have. */
  hasAddedValue(path: SettingPath): boolean {
    return !this.#undo || this.#made.includes(JSON.stringify(path));
  }

  /** Adds an item to a list, and remembers that it was not the user's. */
  addItem(path: SettingPath, item: string): void {
    this.set([...path, this.list(path).length], item);
    this.#listed.push(item);
  }

  /** Whether `setup` added this item. Returns undefined if it has left no record in this clone. */
  hasAddedItem(item: unknown): boolean | undefined {
    return this.#undo && this.#listed.some((listed) => listed === item);
  }

  /** Removes a value, along with the tables and lists that `setup` made for it if they hold nothing else. */
  remove(path: SettingPath): void {
    const goesToo = (parent: SettingPath) =>
      Object.keys(this.get(parent) ?? {}).length === 1 && this.hasAddedValue(parent);
    let depth = path.length;
    while (depth > 1 && goesToo(path.slice(0, depth - 1))) depth--;
    this.set(path.slice(0, depth), undefined);
  }

  /** Reverts the lines that `setup` changed. Returns undefined if they have been edited since. */
  #unpatched(): string | undefined {
    const back = this.#undo?.back;
    const text = back && this.#found !== null && applyPatch(this.#found, back, { autoConvertLineEndings: false });
    return typeof text === "string" ? text : undefined;
  }

  #meansTheSame(text: string): boolean {
    try {
      return isDeepStrictEqual(this.#format.parse(text.replace(BOM, "")), this.get([]));
    } catch {
      return false;
    }
  }

  get change(): "created" | "changed" | "deleted" | "unchanged" {
    if (this.#text === this.#found) return "unchanged";
    return this.#found === null ? "created" : this.#text === null ? "deleted" : "changed";
  }

  save(isRemoval: boolean): void {
    if (isRemoval) this.#saveRemovals();
    else this.#saveAdditions();
  }

  #saveAdditions(): void {
    if (this.#text === this.#found || this.#text === null) return;
    const isUntouched = this.#found !== null && this.#undo?.written === sha256(this.#found);
    const original = isUntouched ? (this.#unpatched() ?? null) : this.#found;
    this.#write();
    const back = original === null ? null : structuredPatch("", "", this.#text, original, "", "", { context: 0 });
    writeRecordFile(this.#undoFile, {
      written: sha256(this.#text),
      back,
      made: this.#made,
      listed: this.#listed,
    } satisfies Undo);
  }

  /** Reverting the lines is preferred, since removing values may lose the user's comments and layout. */
  #saveRemovals(): void {
    if (this.#text === this.#found) return;
    const unpatched = this.#unpatched();
    if (unpatched !== undefined && this.#meansTheSame(unpatched)) this.#text = unpatched;
    else if (!this.#undo?.back && /^[\s{}]*$/.test(this.#body)) this.#text = null;
    this.#write();
    rmSync(this.#undoFile, { force: true });
  }

  /** Writes through a symbolic link, and keeps the file's permissions. */
  #write(): void {
    if (this.#text === null) {
      rmSync(this.#path);
      for (let folder = dirname(this.name); folder !== "."; folder = dirname(folder))
        unlessDiskFails(() => rmdirSync(join(this.#root, folder)));
      return;
    }
    const target = this.#found === null ? this.#path : realpathSync(this.#path);
    writeAtomically(target, this.#text, { like: statSync(target, { throwIfNoEntry: false }) });
  }
}

export type OpenFile = (name: string) => SettingsFile;

/** Opens each file once, since several parts of a set-up may edit the same one. */
export function settingsFilesOf(checkout: Checkout): OpenFile {
  const opened = new Map<string, SettingsFile>();
  return (name) => {
    const file = opened.get(name) ?? new SettingsFile(checkout, name);
    opened.set(name, file);
    return file;
  };
}
