// Works out what a landing takes and in which order, what has landed already, and what must wait.

import type { Notice } from "../../core/errors/notices.ts";
import type { Arrival, LandingFacts } from "../../core/measurement/landing-facts.ts";
import type { LandingPlan, LandingSubject } from "../../ledger/landing/landing-plan.ts";
import { git, gitLines } from "../../system/git/git.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { isAncestor, mergeBase } from "../base/integration.ts";
import { GitObjects } from "../content/git-files.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import { committedId, landableChanges, locate } from "../task-commits/locate.ts";
import type { Assembly } from "./assembly/assembly.ts";
import type { Candidate, Waiting } from "./assembly/candidate.ts";
import { type Clone, type HandoffCommits, handoffCommits } from "./assembly/handoff-commits.ts";

/** A branch that was named, as `vouch check` has judged it. */
export type NamedBranch = Pick<Candidate, "id" | "head" | "verdict" | "requirements" | "isWaived" | "accepted">;

interface Setting {
  clone: Clone;
  assembly: Assembly;
  branch: string;
  tip: string;
  /** Whether a person has waived what the named work lacks. */
  isWaived: boolean;
}

/** A task is null if nothing of it is left to land. */
type Standing = Candidate | Waiting | null;

const isCandidate = (standing: Standing): standing is Candidate => standing !== null && "head" in standing;

export class Queue {
  /** Each comes after those that it needs. */
  readonly candidates: Candidate[] = [];
  /** What the branch turned out to have already, or to have lost. */
  readonly arrivals: LandingFacts["arrivals"] = [];
  readonly #setting: Setting;
  readonly #plan: LandingPlan;
  readonly #standings = new Map<string, Standing>();
  readonly #located = new Map<string, Arrival | null>();
  readonly #notices: Notice[] = [];

  private constructor(setting: Setting, plan: LandingPlan) {
    this.#setting = setting;
    this.#plan = plan;
  }

  static async of(setting: Setting, plan: LandingPlan, branches: readonly NamedBranch[]): Promise<Queue> {
    const queue = new Queue(setting, plan);
    for (const subject of plan.subjects.filter(({ is_wanted }) => is_wanted)) await queue.#standingOf(subject);
    for (const branch of branches) await queue.#addBranch(branch);
    await queue.#noteLeftOut();
    return queue;
  }

  /** Only what was verified or named counts as waiting. */
  get waiting(): Waiting[] {
    const unverified = this.#plan.subjects.flatMap(({ task, may_land }) => (may_land ? [] : task));
    return [...this.#standings.values()].filter(
      (one): one is Waiting => one !== null && !isCandidate(one) && !unverified.includes(one.task),
    );
  }

  get notices(): Notice[] {
    const unverified = this.#plan.subjects
      .filter(({ task, may_land, is_wanted }) => is_wanted && !may_land && this.#standings.get(task))
      .map(({ task }) => task);
    const message = `Not taken, since not verified: ${someOf(unverified)}.`;
    return unverified.length > 0 ? [...this.#notices, { code: "NOT_VERIFIED", message }] : this.#notices;
  }

  /** The tasks that were looked for on the branch, and are there. */
  get found(): { task: string; commit: string }[] {
    return [...this.#located].flatMap(([task, arrival]) => (arrival ? { task, commit: arrival.commit } : []));
  }

  /** Which tasks have landed in which commits. */
  get landed(): (Arrival & { task: string })[] {
    const found = [...this.#located].flatMap(([task, arrival]) => (arrival ? { ...arrival, task } : []));
    return [...this.#plan.landed, ...found];
  }

  async #hasLanded(subject: LandingSubject): Promise<boolean> {
    const { clone, branch, tip } = this.#setting;
    const { task, handoff, landings } = subject;
    if (!this.#located.has(task)) {
      const recorded = landings.find((landing) => landing.branch === branch);
      const holds = recorded && (await isAncestor(recorded.commit, tip, clone.call));
      const arrival = holds ? recorded : await locate({ ...clone, env: clone.call.env }, subject, tip);
      this.#located.set(task, arrival);
      if (!holds && (arrival || recorded)) this.arrivals.push({ task, handoff, arrival });
    }
    return this.#located.get(task) !== null;
  }

  async #standingOf(subject: LandingSubject): Promise<Standing> {
    const { task } = subject;
    if (!this.#standings.has(task))
      this.#standings.set(task, (await this.#hasLanded(subject)) ? null : await this.#admit(subject));
    return this.#standings.get(task) as Standing;
  }

  async #admit(subject: LandingSubject): Promise<Standing> {
    const { clone, tip, isWaived } = this.#setting;
    const { task, code, verdict, status, requirements, may_land, is_wanted } = subject;
    const waits = (reason: string, on: string[] = []): Waiting => ({ task, reason, on });
    const hasChange = code.changes_total > 0 || (code.base !== null && !(await isAncestor(code.base, tip, clone.call)));
    if (!may_land) return hasChange ? waits(`is ${status === "done" ? verdict : status}`) : null;
    const commits = await handoffCommits(clone, subject);
    if ("problem" in commits) return hasChange ? waits(commits.problem) : null;

    const isForced = isWaived && is_wanted;
    const candidate = await this.#candidateOf(commits, {
      id: task,
      subject,
      verdict,
      requirements,
      isWaived: isForced && (verdict !== "verified" || status !== "done"),
      accepted: requirements.flatMap(({ concerns }) => concerns),
    });
    if (!isCandidate(candidate)) return candidate;
    if (candidate.commits.length === 0 && !candidate.uncommitted) return this.#withoutChange(candidate);
    const unfinished = isForced ? [] : subject.waits_on;
    return unfinished.length > 0 ? waitingOn(task, unfinished) : this.#enqueue(candidate, isForced);
  }

  async #addBranch(named: NamedBranch): Promise<void> {
    const commits = { head: named.head, uncommitted: null, inherited: new Map(), leftOut: [] };
    const candidate = await this.#candidateOf(commits, { ...named, subject: null });
    const isEmpty = isCandidate(candidate) && candidate.commits.length === 0;
    const standing = !isCandidate(candidate)
      ? candidate
      : isEmpty
        ? null
        : await this.#enqueue(candidate, this.#setting.isWaived);
    this.#standings.set(named.id, standing);
  }

  async #candidateOf(
    commits: HandoffCommits,
    about: Omit<NamedBranch, "head"> & Pick<Candidate, "subject">,
  ): Promise<Candidate | Waiting> {
    const { clone, branch, tip } = this.#setting;
    const base = await mergeBase(commits.head, [{ commit: tip }], clone.call);
    if (base === null)
      return { task: about.id, reason: `shares no history with ${branch} in this clone, which may be shallow`, on: [] };
    const own = await gitLines(["rev-list", commits.head, `^${tip}`], clone.call);
    return { ...about, ...commits, base, commits: own, squashed: [], needs: [], follows: [] };
  }

  /** Finds what the candidate needs, and queues that first. With `isForced`, a need that cannot land is ignored. */
  async #enqueue(candidate: Candidate, isForced: boolean): Promise<Standing> {
    // Two tasks on one branch can each carry commits of the other.
    this.#standings.set(candidate.id, candidate);
    const carried = await this.#carriedBy(candidate);
    const blocking: string[] = [];
    for (const other of this.#plan.subjects.filter(({ task }) => task !== candidate.id)) {
      const startsOn = other.code.changes.some(({ path, after }) => candidate.inherited.get(path) === after);
      if (startsOn && !(await this.#hasLanded(other))) candidate.follows.push(other.task);
      if (!carried(other) && !candidate.subject?.after.includes(other.task)) continue;
      const standing = await this.#standingOf(other);
      if (isCandidate(standing)) candidate.needs.push(standing);
      else if (standing && !isForced) blocking.push(other.task);
    }
    if (blocking.length > 0) return waitingOn(candidate.id, blocking);

    const heads = this.landed.flatMap(({ head }) => (head !== null && candidate.commits.includes(head) ? head : []));
    candidate.squashed = unique(heads);
    if (await this.#isCovered(candidate)) return null;
    this.candidates.push(candidate);
    return candidate;
  }

  /** Whether merging it would change nothing: the branch has it, or else it is a branch that holds just some tasks. */
  async #isCovered(candidate: Candidate): Promise<boolean> {
    const { assembly, tip } = this.#setting;
    const { subject, needs, head, follows } = candidate;
    if (!subject && needs.some((task) => task.head === head)) return true;
    if (needs.length + follows.length > 0) return false;
    const { stages, merged } = await assembly.of(tip, [candidate]);
    const changesNothing = merged.length > 0 && stages.every(({ tree }) => tree === stages[0]?.tree);
    if (changesNothing && subject) {
      const arrival = { commit: tip, by_hand: true, head };
      this.#located.set(subject.task, arrival);
      this.arrivals.push({ task: subject.task, handoff: subject.handoff, arrival });
    }
    return changesNothing;
  }

  /** Tells the tasks whose work is in the candidate's commits. They are known by their files, which survive a rebase. */
  async #carriedBy({ head, commits, subject }: Candidate): Promise<(other: LandingSubject) => boolean> {
    if (commits.length === 0) return () => false;
    const { clone, tip } = this.#setting;
    const flags = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-show-signature", "--format="];
    const log = (await git(["log", ...flags, head, `^${tip}`], clone.call)).toString("latin1");
    const versionOf = (path: string, id: string | null) => `${id === null || /^0+$/.test(id) ? "" : id} ${path}`;
    const versions = new Set(
      [...log.matchAll(/:\d+ \d+ \w+ (\w+) \w+\0([^\0]+)\0/g)].map(([, id = "", path = ""]) =>
        versionOf(displayPath(path), id),
      ),
    );
    for (const change of subject?.code.changes ?? []) versions.delete(versionOf(change.path, committedId(change)));
    return ({ code }) =>
      landableChanges(code).some((change) => versions.has(versionOf(change.path, committedId(change))));
  }

  readonly #empty: Candidate[] = [];

  #withoutChange(candidate: Candidate): null {
    this.#empty.push(candidate);
    return null;
  }

  /** Says which uncommitted files stay behind, unless they are another task's or have landed meanwhile. */
  async #noteLeftOut(): Promise<void> {
    const some = [...this.candidates, ...this.#empty].filter(({ leftOut }) => leftOut.length > 0);
    const files = some.length > 0 ? await new GitObjects(this.#setting.clone.call).tree(this.#setting.tip) : null;
    const changes = this.#plan.subjects.flatMap(({ code }) => landableChanges(code));
    const paths = some.flatMap(({ leftOut, inherited }) =>
      leftOut.filter(
        (path) =>
          files?.get(path)?.id !== inherited.get(path) &&
          !changes.some((change) => change.path === path && change.after === inherited.get(path)),
      ),
    );
    if (paths.length === 0) return;
    const message = `Left out: ${someOf(unique(paths))}. Credentials, and what was uncommitted before a task started, land only once they are committed.`;
    this.#notices.push({ code: "LEFT_OUT", message });
  }
}

export const waitingOn = (task: string, on: string[]): Waiting => ({ task, reason: `waits for ${someOf(on)}`, on });
