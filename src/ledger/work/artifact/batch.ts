import { VouchError } from "../../../core/errors/errors.ts";
import { isReservedKey } from "../../../core/input/json-limits.ts";
import { isContainer, isIdentical, type Json } from "../../../util/json/json.ts";
import {
  isWithinPointer,
  overlaps,
  parentOf,
  pointerLabel,
  stepsOf,
  valueAt,
  withValue,
} from "../../../util/json/pointer.ts";
import type { Work } from "../document/document.ts";
import type { Stamp, UnseenStamp } from "../document/history.ts";

export const badEdit = (message: string, hint: string) => new VouchError("invalid_input", message, hint);

/**
 * A batch of edits under way. Each place that an edit depends on is checked against the revisions that its writer has
 * not seen.
 */
export class Batch {
  work: Work;
  readonly stamps: Stamp[] = [];
  unseen: readonly UnseenStamp[] = [];
  readonly #task: string;

  constructor(task: string, work: Work) {
    this.#task = task;
    this.work = work;
  }

  at(path: string): Json | undefined {
    return valueAt(this.work.artifact, path);
  }

  /**
   * This compares the places that revisions changed and not their values, so a change that was undone still conflicts.
   */
  depend(path: string): void {
    this.#refuse(path, (stamp) => overlaps(stamp.path, path));
  }

  /** Appending a row does not conflict with changes to the array's other rows. */
  dependOnArray(path: string): void {
    this.#refuse(path, (stamp) => isWithinPointer(path, stamp.path) && !(stamp.shift && stamp.path === path));
  }

  #refuse(path: string, clashes: (stamp: UnseenStamp) => boolean): void {
    const clash = this.unseen.find(clashes);
    if (!clash) return;
    const change = clash.shift ? `removed a row of ${pointerLabel(clash.path)}` : `changed ${pointerLabel(clash.path)}`;
    const message = `The edit of ${pointerLabel(path)} overlaps revision ${clash.revision}, in which ${clash.by} ${change}.`;
    throw new VouchError(
      "conflict",
      message,
      `Read it again, then edit from the newest revision: vouch work ${this.#task}`,
    );
  }

  /** Refuses a place that cannot be written. Missing parents are not created, and a row is added with `append`. */
  requireWritable(path: string): void {
    const reserved = stepsOf(path).find(isReservedKey);
    if (reserved) throw badEdit(`The key "${reserved}" is not allowed.`, "Choose another name.");
    if (path === "" || this.at(path) !== undefined) return;
    const parent = this.at(parentOf(path));
    if (Array.isArray(parent))
      throw badEdit(
        `${pointerLabel(parentOf(path))} has no row ${stepsOf(path).at(-1)}.`,
        `Add a row with {"op":"append","path":"${parentOf(path)}","value":…}.`,
      );
    if (isContainer(parent)) return;
    const lack =
      this.work.artifact === undefined
        ? "There is no deliverable yet"
        : `${pointerLabel(parentOf(path))} is ${parent === undefined ? "absent" : "no object"}`;
    throw badEdit(
      `${lack}, so ${path} cannot be written.`,
      `Parents are not made for you. Start with {"op":"set","path":"${this.work.artifact === undefined ? "" : parentOf(path)}","value":{}}.`,
    );
  }

  /** Writes a value, or with undefined removes it. */
  put(path: string, value: Json | undefined, stamps: Stamp[] = [{ path }]): void {
    if (isIdentical(this.at(path), value)) return;
    this.work = { ...this.work, artifact: withValue(this.work.artifact, path, value) };
    this.stamps.push(...stamps);
  }
}
