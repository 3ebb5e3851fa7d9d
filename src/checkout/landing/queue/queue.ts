// Works out what a landing takes and in which order, and what must wait.

import type { Notice } from "../../../core/errors/notices.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { someOf, unique } from "../../../util/text/text.ts";
import { filesOfCommit } from "../../base/checked-out.ts";
import { isAncestor } from "../../base/integration.ts";
import type { FileTree } from "../../content/content.ts";
import { GitObjects } from "../../content/git-files.ts";
import type { Assembly } from "../assembly/assembly.ts";
import { type Candidate, type Waiting, waitingOn } from "../assembly/candidate.ts";
import { handoffContent } from "../assembly/handoff-content.ts";
import { inheritanceNotices, type Prepared, type Preparing, prepare } from "./prepare.ts";

/** A branch that was named, as `vouch check` has judged it. */
export type NamedBranch = Pick<Candidate, "id" | "head" | "verdict" | "requirements" | "isWaived" | "accepted">;

export interface Queue {
  /** Each comes after those that it needs. */
  candidates: Candidate[];
  waiting: Waiting[];
  notices: Notice[];
}

interface Queueing extends Preparing {
  assembly: Assembly;
  subjects: readonly LandingSubject[];
  /** Whether a person has waived what the named work lacks. */
  isWaived: boolean;
}

/** It is null where nothing is left to land. */
type Standing = Candidate | Waiting | null;

const isCandidate = (standing: Standing | undefined): standing is Candidate => Boolean(standing && "head" in standing);

export async function queueOf(queueing: Queueing, branches: readonly NamedBranch[]): Promise<Queue> {
  const { subjects } = queueing;
  const builder = new QueueBuilder(queueing);
  const wanted = subjects.filter(({ is_wanted }) => is_wanted);
  for (const subject of wanted) await builder.addTask(subject);
  for (const branch of branches) await builder.addBranch(branch);
  builder.closeCycles();

  const { candidates, standings, unchanged } = builder;
  const notices = inheritanceNotices([...candidates, ...unchanged]);
  const isUnverified = (task: string) => subjects.some((subject) => subject.task === task && !subject.may_land);
  const unverified = wanted.flatMap(({ task }) => (isUnverified(task) && standings.get(task) ? task : []));
  if (unverified.length > 0)
    notices.push({ code: "NOT_VERIFIED", message: `Not taken, since not verified: ${someOf(unverified)}.` });
  const waiting = [...standings.values()].flatMap((one) =>
    one && !isCandidate(one) && !isUnverified(one.task) ? one : [],
  );
  return { candidates, waiting, notices };
}

class QueueBuilder {
  candidates: Candidate[] = [];
  /** The tasks that may land and have changed nothing. */
  readonly unchanged: Candidate[] = [];
  readonly standings = new Map<string, Standing>();
  readonly #queueing: Queueing;

  constructor(queueing: Queueing) {
    this.#queueing = queueing;
  }

  async addTask(subject: LandingSubject): Promise<Standing> {
    const { task, code, baseline } = subject;
    if (!this.standings.has(task)) {
      // A ledger may have thousands that changed no file, so git is not asked about those.
      const isBare = code.changes_total === 0 && baseline?.is_base && code.base === baseline.base;
      this.standings.set(
        task,
        isBare || (await this.#queueing.arrivals.of(subject)) ? null : await this.#admit(subject),
      );
    }
    return this.standings.get(task) as Standing;
  }

  async addBranch(named: NamedBranch): Promise<void> {
    const { clone, isWaived } = this.#queueing;
    const files = (await filesOfCommit(named.head, new GitObjects(clone.call))) as FileTree;
    const prepared = await prepare(
      this.#queueing,
      { ...named, subject: null },
      { head: named.head, files, kept: null },
    );
    this.standings.set(named.id, await this.#enqueue(prepared, isWaived));
  }

  /** Two tasks on one branch can each carry commits of the other. The first is then queued before the second is decided. */
  closeCycles(): void {
    for (const candidate of this.candidates) {
      candidate.needs = candidate.needs.filter(({ id }) => this.standings.get(id) !== null);
      const blocking = candidate.needs.flatMap(({ id }) => (isCandidate(this.standings.get(id)) ? [] : id));
      if (blocking.length > 0) this.standings.set(candidate.id, waitingOn(candidate.id, blocking));
    }
    const count = this.candidates.length;
    this.candidates = this.candidates.filter(({ id }) => isCandidate(this.standings.get(id)));
    if (this.candidates.length < count) this.closeCycles();
  }

  async #admit(subject: LandingSubject): Promise<Standing> {
    const { clone, tip, isWaived } = this.#queueing;
    const { task, code, verdict, status, requirements, may_land, is_wanted } = subject;
    const content = may_land ? await handoffContent(clone, subject) : { problem: "is not verified" };
    if ("problem" in content) {
      const hasChange =
        code.changes_total > 0 || (code.base !== null && !(await isAncestor(code.base, tip, clone.call)));
      return hasChange ? { task, reason: content.problem, on: [] } : null;
    }
    const isForced = isWaived && is_wanted;
    const about = {
      id: task,
      subject,
      verdict,
      requirements,
      isWaived: isForced && (verdict !== "verified" || status !== "done"),
      accepted: requirements.flatMap(({ concerns }) => concerns),
    };
    return this.#enqueue(await prepare(this.#queueing, about, content), isForced);
  }

  /** Queues what the candidate needs, and then the candidate. With `isForced`, a need that cannot land is ignored. */
  async #enqueue(prepared: Prepared | Waiting, isForced: boolean): Promise<Standing> {
    if (!("candidate" in prepared)) return prepared;
    const { arrivals, subjects } = this.#queueing;
    const { candidate, holds, underWay } = prepared;
    const { id, subject, commits, uncommitted, baseVersions } = candidate;
    if (commits.length + baseVersions.size === 0 && !uncommitted) {
      this.unchanged.push(candidate);
      return null;
    }

    this.standings.set(id, candidate);
    const blocking = [...(subject?.waits_on ?? []), ...underWay];
    for (const other of subjects.filter(({ task }) => holds.includes(task) || subject?.after.includes(task))) {
      const standing = await this.addTask(other);
      if (isCandidate(standing)) candidate.needs.push(standing);
      else if (standing) blocking.push(other.task);
    }
    if (blocking.length > 0 && !isForced)
      return waitingOn(
        id,
        unique(blocking),
        blocking.every((task) => !subject?.after.includes(task)),
      );

    candidate.squashed = unique(
      arrivals.all.flatMap(({ head, reverted }) => (head && !reverted && commits.includes(head) ? head : [])),
    );
    if (await this.#addsNothing(candidate)) return null;
    this.candidates.push(candidate);
    return candidate;
  }

  /** Whether the branch has all of it already, or it is a branch that holds just some tasks. */
  async #addsNothing(candidate: Candidate): Promise<boolean> {
    const { assembly, arrivals, tip } = this.#queueing;
    const { subject, needs, head, follows } = candidate;
    if (!subject && needs.some((task) => task.head === head)) return true;
    const isAhead = candidate.base === tip && candidate.baseVersions.size === 0 && subject?.code.changes_total;
    if (isAhead || needs.length + follows.length > 0) return false;
    const [before, after] = (await assembly.of(tip, [candidate])).stages;
    if (before?.tree !== after?.tree) return false;
    // A task that has taken its change back has nothing that could have arrived.
    if (subject?.code.changes_total) arrivals.add(subject, { commit: tip, by_hand: true, head, reverted: false });
    return true;
  }
}
