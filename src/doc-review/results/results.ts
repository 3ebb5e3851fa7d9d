// Stores the results of reviews, and says whether each still holds.

import { readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { isMarkdown } from "../documents/documents.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { stateFolder } from "../documents/layout.ts";
import { parseMarkdown, withFrontMatter } from "../documents/note-parts.ts";
import { type Objection, Result, type ResultHead } from "./result-file.ts";

/** The result files: one for each pair, in a folder named as its note. */
export class Results {
  readonly #fileCache: FileCache;
  readonly #folder: string;
  readonly #read = new Map<string, Map<string, Result>>();

  constructor(fileCache: FileCache) {
    this.#fileCache = fileCache;
    this.#folder = `${fileCache.layout.state}/results`;
  }

  #entriesOf(path: string) {
    return (
      unlessDiskFails(() =>
        readdirSync(`${this.#fileCache.layout.root}/${this.#folder}/${path}`, { withFileTypes: true }),
      ) ?? []
    );
  }

  /** The paths of the notes that have results. */
  notes(folder = ""): string[] {
    return this.#entriesOf(folder).flatMap((entry) => {
      const path = folder + entry.name;
      return entry.isDirectory() ? (isMarkdown(path) ? path : this.notes(`${path}/`)) : [];
    });
  }

  /** A note's results by their criteria's ids. A file that is no result is reported, and counts as missing. */
  of(note: string): Map<string, Result> {
    const known = this.#read.get(note);
    if (known) return known;
    const results = new Map<string, Result>();
    const walk = (prefix: string) => {
      for (const entry of this.#entriesOf(`${note}/${prefix}`)) {
        if (entry.isDirectory()) walk(`${prefix}${entry.name}/`);
        const result =
          entry.isFile() && entry.name.endsWith(".md") && this.#load(note, prefix + entry.name.slice(0, -3));
        if (result) results.set(result.id, result);
      }
    };
    walk("");
    this.#read.set(note, results);
    return results;
  }

  fileOf = (note: string, id: string) => `${this.#folder}/${note}/${id}.md`;

  #load(note: string, id: string): Result | undefined {
    const file = this.fileOf(note, id);
    const result = Result.read(this.#fileCache.layout.root, { file, note, id });
    if (!result) this.#fileCache.report(file, "This is no result that can be read, so its pair counts as missing.");
    return result;
  }

  save(id: string, head: ResultHead, review: string): string {
    const { layout } = this.#fileCache;
    const file = this.fileOf(head.note, id);
    stateFolder(layout, "results");
    writeAtomically(join(layout.root, file), withFrontMatter(head, review));
    return file;
  }

  /** The stored result, if it is of the same texts as `head` and later. An answer that is replayed must not replace it. */
  laterThan(id: string, head: ResultHead): Result | undefined {
    const { note, "completed-at": completed = "" } = head;
    const stored = Result.read(this.#fileCache.layout.root, { file: this.fileOf(note, id), note, id });
    const isOfSameTexts =
      stored?.basis["note-sha256"] === head["note-sha256"] &&
      stored.basis["criterion-sha256"] === head["criterion-sha256"] &&
      Object.entries(stored.basis.sources ?? {}).every(
        ([path, version]) => this.#fileCache.versionOf(path) === version,
      );
    return isOfSameTexts && stored.isLaterThan(completed) ? stored : undefined;
  }

  /** Writes a whole result file, unless the stored one is of the same answer or a later one. Says whether it did. */
  saveIfNewer(file: string, text: string): boolean {
    const { meta, content } = parseMarkdown(text);
    const head = meta as unknown as ResultHead;
    const id = file.slice(`${this.#folder}/${head.note}/`.length, -".md".length);
    const stored = this.of(head.note).get(id)?.head;
    const isStored = stored?.launch === head.launch && stored?.["completed-at"] === head["completed-at"];
    if (isStored || this.laterThan(id, head)) return false;
    this.save(id, head, content.trim());
    return true;
  }

  dispute({ id, head, review }: Result, objection: Objection): void {
    this.save(id, { ...head, "disputed-by": objection }, review);
  }

  remove({ file }: Result): void {
    const { root } = this.#fileCache.layout;
    rmSync(join(root, file), { force: true });
    // Empty folders are removed, up to the first one that is not empty.
    unlessDiskFails(() => {
      for (let folder = dirname(file); folder !== this.#folder; folder = dirname(folder)) rmdirSync(join(root, folder));
    });
  }
}
