import { readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessDiskFails, writeAtomically } from "../checkout/files.ts";
import { decodeText } from "../core/decode.ts";
import { fingerprint } from "../core/hash.ts";
import { isOutcome, type Outcome } from "./answer.ts";
import { stateFolder } from "./layout.ts";
import { parseMarkdown } from "./markdown.ts";
import { isMarkdown } from "./notes.ts";
import type { Shelf } from "./shelf.ts";

/** A result file's front matter. */
export interface ResultHead {
  note: string;
  "note-sha256": string;
  criterion: string;
  "criterion-sha256": string;
  /** The other files that the model was given, each with its version. */
  sources?: Record<string, string>;
  outcome: Outcome;
  profile?: object;
  model?: unknown;
  run?: string;
  launch?: number;
  "completed-at"?: string;
}

export interface Result {
  /** Its path from the root. */
  file: string;
  /** The criterion's id. */
  id: string;
  head: ResultHead;
  review(): string;
}

/** The result files: one for each pair, in a folder named as its note. */
export class Results {
  readonly #shelf: Shelf;
  readonly #folder: string;
  readonly #read = new Map<string, Map<string, Result>>();

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
    this.#folder = `${shelf.layout.state}/results`;
  }

  #entriesOf(path: string) {
    return (
      unlessDiskFails(() => readdirSync(join(this.#shelf.layout.root, this.#folder, path), { withFileTypes: true })) ??
      []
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

  #fileOf = (note: string, id: string) => `${this.#folder}/${note}/${id}.md`;

  #load(note: string, id: string): Result | undefined {
    const file = this.#fileOf(note, id);
    const absolute = `${this.#shelf.layout.root}/${file}`;
    const inFull = () => parseMarkdown(unlessDiskFails(() => decodeText(readFileSync(absolute))) ?? "");
    const head = ownHead(unlessDiskFails(() => readFileSync(absolute, "utf8")) ?? "") ?? inFull().meta;
    if (isHead(head)) return { file, id, head: { ...head, note }, review: () => inFull().content.trim() };
    this.#shelf.report(file, "This is no result that can be read, so its pair counts as missing.");
    return undefined;
  }

  save(id: string, head: ResultHead, review: string): string {
    const { layout } = this.#shelf;
    const lines = Object.entries(head).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}: ${JSON.stringify(value)}\n`,
    );
    const file = this.#fileOf(head.note, id);
    stateFolder(layout, "results");
    writeAtomically(join(layout.root, file), `---\n${lines.join("")}---\n\n${review}\n`);
    return file;
  }

  remove({ file }: Result): void {
    const { root } = this.#shelf.layout;
    rmSync(join(root, file), { force: true });
    // It ends at the first folder that is not empty.
    unlessDiskFails(() => {
      for (let folder = dirname(file); folder !== this.#folder; folder = dirname(folder)) rmdirSync(join(root, folder));
    });
  }
}

/** We write each value as JSON, which is YAML too and many times quicker to read. Undefined for any other file. */
function ownHead(text: string): unknown {
  if (!text.startsWith('---\nnote: "')) return undefined;
  try {
    return JSON.parse(
      `{${text
        .slice(3, text.indexOf("\n---\n"))
        .replace(/\n([\w-]+):/g, ',"$1":')
        .slice(1)}}`,
    );
  } catch {
    return undefined;
  }
}

function isHead(value: unknown): value is ResultHead {
  const head = value as Partial<Record<keyof ResultHead, unknown>>;
  const texts = [head["note-sha256"], head.criterion, head["criterion-sha256"], ...Object.values(head.sources ?? {})];
  return isOutcome(head.outcome) && texts.every((text) => typeof text === "string");
}

/** What served the review. Some harnesses do not say, and then it is what was asked for. */
export function modelOf({ head }: Result): string | null {
  const asked = (head.profile as Record<string, unknown> | undefined)?.["launch-model"];
  return [head.model ?? asked ?? []].flat().join(", ") || null;
}

/** Of what a result says and rests on. A move of its note leaves it as it is. */
export function sealOf(head: ResultHead, review: string): string {
  return fingerprint([
    head["note-sha256"],
    head["criterion-sha256"],
    head.sources ?? {},
    head.outcome,
    head.model ?? null,
    review,
  ]);
}
