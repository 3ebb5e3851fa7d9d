import { join } from "node:path";
import { fingerprint } from "../../util/hash/hash.ts";
import type { Criterion } from "../criteria/criteria.ts";
import type { Note } from "../documents/reviewed-note.ts";
import type { Editor } from "../editing/editor.ts";
import { runsBeside } from "../editing/subject.ts";
import type { Job, Judged } from "../gate-jobs/gate-jobs.ts";
import { readLaunch } from "../review-runs/launches.ts";
import { describeProfile } from "../review-runs/recorded-calls.ts";
import { type RunFolder, readJsonInRun } from "../review-runs/run-folder.ts";

const FILE = "reviews.json";

interface Kept extends Omit<Judged, "criterion"> {
  /** Set where its call left other gates without a review. */
  isPartial: boolean;
}

/** The reviews that the full passes of a note have paid for, by all that each rests on. */
export class EarlierReviews {
  readonly #editor: Editor;
  readonly #own: Record<string, Kept>;
  readonly #others: Record<string, Kept>[];
  #hasNew = false;

  constructor(editor: Editor) {
    const read = (folder: RunFolder) => readJsonInRun<Record<string, Kept>>(folder, FILE) ?? {};
    this.#editor = editor;
    this.#own = read(editor.subject.folder);
    this.#others = runsBeside(editor.fileCache.layout, "full-pass", editor.subject).map(read);
  }

  /** Those reviews of a job that need no call. */
  of({ note, criteria }: Job): Judged[] {
    const { record, subject, reviewRun } = this.#editor;
    const found = (record.reuses_reviews ? criteria : []).flatMap((criterion) => {
      const key = this.#keyOf(note, criterion);
      const kept = [this.#own, ...this.#others].map((run) => run[key]).find((one) => one && this.#holds(one));
      return kept ? { ...kept, criterion } : [];
    });
    const isOwn = ({ head }: Kept) => head.run === subject.folder.path;
    // A call that is unfinished is made as it was, so that it replays with the attempts that it has spent.
    const reused = found.filter((kept) => found.length === criteria.length || !(kept.isPartial && isOwn(kept)));
    for (const { head, key } of reused.filter(isOwn)) reviewRun.calls.countReplay({ id: Number(head.launch), key });
    return reused;
  }

  add(note: Note, reviews: readonly Judged[], isPartial: boolean): void {
    for (const { criterion, ...review } of reviews) this.#own[this.#keyOf(note, criterion)] = { ...review, isPartial };
    this.#hasNew ||= reviews.length > 0;
  }

  save(): void {
    if (this.#hasNew) this.#editor.keep(FILE, this.#own);
  }

  #keyOf = (note: Note, { id, text, watches }: Criterion) =>
    fingerprint([id, text, note.versionFor(watches), describeProfile(this.#editor.profile())]);

  /** Whether its sources are as they were, and nobody has dismissed its answer. */
  #holds({ head, key }: Kept): boolean {
    const { fileCache } = this.#editor;
    const launch = readLaunch(join(fileCache.layout.root, String(head.run)), Number(head.launch));
    const sources = Object.entries(head.sources ?? {});
    return (
      launch?.key === key &&
      !launch.dismissed &&
      sources.every(([path, version]) => fileCache.versionOf(path) === version)
    );
  }
}
