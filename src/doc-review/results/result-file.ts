import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { posix } from "node:path";
import { decodeLoosely } from "../../core/input/decode.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { parseMarkdown, textsIn } from "../documents/note-parts.ts";
import { isOutcome, type Outcome } from "../model-answers/model-answers.ts";

// One result file. Those that Vouch wrote are read without a parser of YAML.

/** A warning or failure in an answer that could not be used. */
export interface Objection {
  outcome: "warn" | "fail";
  /** The file that holds the answer. */
  answer: string;
  at: string;
}

/** What a result rests on, and what it says. */
export interface Basis {
  "note-sha256": string;
  criterion: string;
  "criterion-sha256": string;
  /** The other files that the model was given, each with its version. */
  sources?: Record<string, string> | undefined;
  outcome: Outcome;
}

export interface ResultHead extends Basis {
  note: string;
  profile?: object;
  model?: unknown;
  run?: string;
  launch?: number;
  "completed-at"?: string;
  /** Set where a later answer about the same texts was graver. */
  "disputed-by"?: Objection;
}

/** A path relative to the note, as a link in it would give it. */
export const linkFromNote = (note: string, path: string): string =>
  posix.relative(posix.dirname(`/root/${note}`), `/root/${path}`);

/** The hash of what a result says and rests on. Moving its note does not change it. */
export function resultHash(head: ResultHead, review: string): string {
  const sources = Object.entries(head.sources ?? {}).map(([path, version]) => [linkFromNote(head.note, path), version]);
  return fingerprint([
    head["note-sha256"],
    head["criterion-sha256"],
    sources,
    head.outcome,
    head.model ?? null,
    review,
  ]);
}

const OWN_BASIS =
  /^---\nnote: .*\nnote-sha256: "(\w+)"\ncriterion: "([^"\\]+)"\ncriterion-sha256: "(\w+)"\nsources: (\{.*\})\noutcome: "(\w+)"\n/;

export class Result {
  /** From the root. */
  readonly file: string;
  /** The path of the note that it is filed under. */
  readonly note: string;
  /** The criterion's id. */
  readonly id: string;
  readonly basis: Basis;
  readonly #root: string;
  readonly #start: string;

  private constructor(
    root: string,
    { file, note, id }: Pick<Result, "file" | "note" | "id">,
    basis: Basis,
    start: string,
  ) {
    this.file = file;
    this.note = note;
    this.id = id;
    this.basis = basis;
    this.#root = root;
    this.#start = start;
  }

  /** Undefined for a file that is no result. Status reads thousands, so this reads no more than it must. */
  static read(root: string, place: Pick<Result, "file" | "note" | "id">): Result | undefined {
    const file = `${root}/${place.file}`;
    const start = unlessDiskFails(() => startOf(file)) ?? "";
    const own = OWN_BASIS.exec(start);
    const basis = own
      ? {
          "note-sha256": own[1],
          criterion: own[2],
          "criterion-sha256": own[3],
          sources: own[4] === "{}" ? undefined : jsonOf(own[4]),
          outcome: own[5],
        }
      : markdownAt(file).meta;
    return isBasis(basis) ? new Result(root, place, basis, own ? start : "") : undefined;
  }

  get head(): ResultHead {
    const own =
      this.#start &&
      jsonOf(
        `{${this.#start
          .slice("---".length)
          .replace(/\n([\w-]+):/g, ',"$1":')
          .slice(1)}}`,
      );
    return { ...((own || markdownAt(`${this.#root}/${this.file}`).meta) as ResultHead), note: this.note };
  }

  get isDisputed(): boolean {
    return this.#start ? this.#start.includes("\ndisputed-by: ") : this.head["disputed-by"] !== undefined;
  }

  /** Whether it was made or disputed after this time. A date in the future is a clock's fault, and would outrank every new review. */
  isLaterThan(time: string): boolean {
    const { "disputed-by": objection, "completed-at": completed = "" } = this.head;
    const own = Date.parse(objection?.at ?? completed);
    return own > Date.parse(time) && own <= Date.now();
  }

  get review(): string {
    return markdownAt(`${this.#root}/${this.file}`).content.trim();
  }

  /** The model that gave the review. Some harnesses do not say, and then it is what was asked for. */
  get model(): string | null {
    const plain = /\nmodel: "([^"\\]+)"\n/.exec(this.#start)?.[1];
    if (plain) return plain;
    const { model, profile } = this.head;
    return textsIn(model ?? Object(profile)["launch-model"]).join(", ") || null;
  }
}

const markdownAt = (file: string) => parseMarkdown(unlessDiskFails(() => decodeLoosely(readFileSync(file))) ?? "");

/** Null for what is not JSON. */
function jsonOf(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

let buffer: Buffer | undefined;

/** The start of a file, up to the end of its front matter. It is empty if the front matter is long. */
function startOf(file: string): string {
  buffer ??= Buffer.allocUnsafe(8192);
  const fd = openSync(file, "r");
  try {
    const length = readSync(fd, buffer, 0, buffer.length, 0);
    const end = buffer.indexOf("\n---\n");
    return end < 0 || end >= length ? "" : buffer.toString("utf8", 0, end);
  } finally {
    closeSync(fd);
  }
}

const isText = (value: unknown) => typeof value === "string";

function isBasis(value: Partial<Record<keyof Basis, unknown>>): value is Basis {
  const { sources } = value;
  const hasSources =
    sources === undefined || (typeof sources === "object" && sources !== null && Object.values(sources).every(isText));
  return (
    hasSources &&
    isOutcome(value.outcome) &&
    isText(value["note-sha256"]) &&
    isText(value.criterion) &&
    isText(value["criterion-sha256"])
  );
}
