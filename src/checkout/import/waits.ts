import type { Problems } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import type { Outline } from "../../ledger/import/input.ts";
import { grouped } from "../../util/text/text.ts";
import type { Wait } from "./foreign-task.ts";

/** A search among ancestors ends here, since they may form a cycle. */
const DEEPEST = 100;

const STOPPED: readonly TaskStatus[] = ["blocked", "cancelled", "failed"];

export interface LinkedTask {
  outline: Outline;
  status: TaskStatus;
  hasFailed: boolean;
}

/** Makes tasks wait: by a dependency where that means the same, and else by blocking them. Tasks are given by position. */
export class Waits {
  readonly holds = new Map<number, string>();
  /** The tasks that must wait in triage, since they are part of finished work. */
  readonly leftOver = new Set<number>();
  readonly #tasks: readonly LinkedTask[];
  readonly #problems: Problems;
  #subtasks: ((parent: number | null) => number[]) | undefined;

  constructor(tasks: readonly LinkedTask[], problems: Problems) {
    this.#tasks = tasks;
    this.#problems = problems;
  }

  after(own: number, other: number): void {
    const [{ outline }, { record, is_closed }] = [this.#at(own), this.#at(other).outline];
    if (outline.after.includes(other)) return;
    if (outline.after.length < LIMITS.listLength) outline.after = outline.after.concat(other);
    else {
      const message = `Past ${LIMITS.listLength} dependencies, that on ${record} is left out.`;
      this.#problems.add("over_limit", outline.record, message);
      if (!is_closed) this.hold(own, `It waits for more than ${LIMITS.listLength} tasks, such as ${record}.`);
    }
  }

  /** Call this once all parents are known. */
  translate(wait: Wait, own: number, other: number): void {
    const { outline, hasFailed } = this.#at(other);
    const subtasks = this.#subtasksOf(other).filter((position) => position !== own);
    if (wait === "failure") {
      if (!hasFailed) this.hold(own, `It is to be done only if ${outline.record} fails.`);
    } else if (subtasks.length === 0) this.after(own, other);
    else if (wait === "all_subtasks") for (const subtask of subtasks) this.after(own, subtask);
    else if (!subtasks.some((subtask) => this.#at(subtask).outline.is_closed))
      this.hold(own, `It waits until any subtask of ${outline.record} is finished.`);
  }

  /**
   * Keeps the subtasks of stopped or finished work from being ready. It walks down from the tasks without a parent, so
   * it never enters a cycle.
   */
  passToSubtasks(withDependencies: boolean): void {
    const parents = [...this.#subtasksOf(null)];
    const [stopped, finished] = [new Map<number, string>(), new Map<number, string>()];
    for (const parent of parents) {
      const { outline, status } = this.#at(parent);
      const subtasks = this.#subtasksOf(parent);
      if (subtasks.length === 0) continue;
      const word = this.holds.has(parent) ? "blocked" : status;
      const partOf = `It is part of ${outline.record}, which is ${word}.`;
      const stop = STOPPED.includes(word) ? partOf : stopped.get(parent);
      const finish = word === "done" ? partOf : finished.get(parent);
      // A parent that waits for its own subtasks does not make them wait for each other.
      const awaited =
        outline.is_closed || !withDependencies
          ? []
          : outline.after.filter((other) => !this.#at(other).outline.is_closed && !this.#isUnder(other, parent));
      for (const subtask of subtasks) {
        parents.push(subtask);
        if (!this.#at(subtask).outline.is_closed) for (const other of awaited) this.after(subtask, other);
        if (stop) {
          stopped.set(subtask, stop);
          this.hold(subtask, stop);
        } else if (finish) {
          finished.set(subtask, finish);
          this.#leaveOver(subtask, finish);
        }
      }
    }
  }

  #isUnder(position: number, top: number): boolean {
    let above: number | null = position;
    for (let depth = 0; above !== null && above !== top && depth < DEEPEST; depth++)
      above = this.#at(above).outline.parent;
    return above === top;
  }

  hold(position: number, why: string): void {
    if (!this.#isFree(position)) return;
    this.holds.set(position, why);
    this.#problems.add("not_ready", this.#at(position).outline.record, `${why} So it is blocked.`);
  }

  #leaveOver(position: number, why: string): void {
    if (!this.#isFree(position)) return;
    this.leftOver.add(position);
    this.#problems.add("not_ready", this.#at(position).outline.record, `${why} So it waits in triage.`);
  }

  #isFree(position: number): boolean {
    return this.#at(position).status === "todo" && !this.holds.has(position);
  }

  #subtasksOf(parent: number | null): number[] {
    this.#subtasks ??= grouped([...this.#tasks.keys()], (position) => this.#at(position).outline.parent);
    return this.#subtasks(parent);
  }

  #at(position: number): LinkedTask {
    return this.#tasks[position] as LinkedTask;
  }
}
