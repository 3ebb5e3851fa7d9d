// Finds whose work it is that a candidate started on.

import type { FileChange } from "../../../core/measurement/kept-content.ts";
import type { LandingPlan, LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import type { LedgerClient } from "../../../ledger/ledger.ts";
import { gitLines } from "../../../system/git/git.ts";
import { once } from "../../../util/lazy/lazy.ts";
import { grouped } from "../../../util/text/text.ts";
import type { FileTree } from "../../content/content.ts";
import { ContentStore } from "../../content/content-store.ts";
import { committedId, hasChange, idAt, landableChanges } from "../../task-commits/changes.ts";
import type { Candidate } from "../assembly/candidate.ts";
import type { Clone } from "../assembly/clone.ts";
import type { Inherited } from "../assembly/inherited.ts";
import type { Arrivals } from "./arrivals.ts";

export interface Owned extends Inherited {
  /** The tasks whose change it has. There are none if it is nobody's. */
  owners: LandingSubject[];
  /** Whether it is just what one of them handed off. */
  isExact: boolean;
}

interface Known extends Pick<LandingPlan, "subjects" | "under_way"> {
  clone: Clone;
  ledger: LedgerClient;
  arrivals: Arrivals;
  tip: string;
}

export class OthersWork {
  readonly #known: Known;
  readonly #blobs;
  readonly #landed = new Map<string, LandingSubject | null>();

  constructor(known: Known) {
    this.#known = known;
    this.#blobs = once(() => new ContentStore(known.clone.repository, known.clone.call.env).blobs([]));
  }

  /** It goes by the files, and failing that by their lines, since those survive a rebase and a commit of another's edits. */
  async ownersOf({ id, head }: Pick<Candidate, "id" | "head">, inherited: readonly Inherited[]): Promise<Owned[]> {
    if (inherited.length === 0) return [];
    const { clone, arrivals, tip } = this.#known;
    const unseen = new Set(await gitLines(["rev-list", tip, `^${head}`], clone.call));
    const others = [...this.#known.subjects, ...(await this.#landedIn(unseen))].filter(({ task }) => task !== id);
    const changesTo = grouped(
      others.flatMap((subject) =>
        [subject.code, ...subject.earlier_code].flatMap(landableChanges).map((change) => ({ subject, change })),
      ),
      ({ change }) => change.path,
    );
    const blobs = await this.#blobs();
    const owned: Owned[] = [];
    for (const one of inherited) {
      const found: { subject: LandingSubject; change: FileChange }[] = [];
      for (const { subject, change } of changesTo(one.path)) {
        if (!(await hasChange(blobs, one.id, change)) || (await hasChange(blobs, one.under, change))) continue;
        // To put back what a task once did, and the candidate's history has changed since, is not that task's work.
        const arrival = await arrivals.of(subject);
        if (!arrival || unseen.has(arrival.commit)) found.push({ subject, change });
      }
      const isExact = found.some(({ change }) => one.id === change.after || one.id === committedId(change));
      owned.push({ ...one, owners: found.map(({ subject }) => subject), isExact });
    }
    return owned;
  }

  async #landedIn(commits: ReadonlySet<string>): Promise<LandingSubject[]> {
    const { ledger, arrivals, subjects } = this.#known;
    const tasks = arrivals.all.flatMap(({ task, commit }) =>
      commits.has(commit) && !subjects.some((one) => one.task === task) ? task : [],
    );
    for (const task of tasks.filter((task) => !this.#landed.has(task)))
      this.#landed.set(task, (await ledger.call("landing_subject", { task })).subject);
    return tasks.flatMap((task) => this.#landed.get(task) ?? []);
  }

  /** The tasks whose commits it has merged in, or that a named branch has built on, and whose work is still there. */
  async mergedInto({ id, commits, subject }: Candidate, files: FileTree, base: FileTree): Promise<LandingSubject[]> {
    const blobs = await this.#blobs();
    const isThere = async (change: FileChange) =>
      idAt(files, change.path) !== idAt(base, change.path) &&
      (!subject || hasChange(blobs, idAt(files, change.path), change));
    const merged: LandingSubject[] = [];
    for (const other of this.#known.subjects) {
      const { task, code, baseline } = other;
      if (task === id || code.base === baseline?.base || !commits.includes(code.base ?? "")) continue;
      if ((await Promise.all(landableChanges(code).map(isThere))).includes(true)) merged.push(other);
    }
    return merged;
  }

  /** The tasks that were never handed off, and on whose branch some of what it started on was made since they began. */
  async underWayIn({ head, subject }: Candidate, takesUncommitted: boolean): Promise<string[]> {
    const { clone, under_way, tip } = this.#known;
    const start = subject?.baseline?.base ?? head;
    const tasks: string[] = [];
    for (const { task, branch, base } of under_way) {
      const [tipOfTask] = clone.branches.named(branch).map(({ commit }) => commit);
      if (tipOfTask === undefined || branch === clone.branches.integration) continue;
      const [theirs, inherited] = await Promise.all(
        [tipOfTask, start].map((one) => gitLines(["rev-list", one, `^${tip}`, `^${base}`], clone.call)),
      );
      const sharesCommits = theirs?.some((commit) => inherited?.includes(commit));
      if (sharesCommits || (takesUncommitted && branch === subject?.code.branch)) tasks.push(task);
    }
    return tasks;
  }
}
