import { briefJson, isContainer, isEqual, type Json, typeOf } from "../../../util/json/json.ts";
import { isWithinPointer, parentOf, pointerLabel, stepsOf, valueAt } from "../../../util/json/pointer.ts";
import { includesEntry } from "../checks/rule-engine.ts";
import { type Evidence, picked, requireReadable } from "../document/cited-sources.ts";
import { IDENTITY_KEYS } from "./align-rows.ts";
import { type Batch, badEdit } from "./batch.ts";
import type { Edit } from "./edit-schema.ts";
import { followScopes, project } from "./projections.ts";
import { afterRemoval, afterRenaming, afterRewrite, type Move, relocated } from "./relocate.ts";

const STAY: Move = (path) => path;

/** Applies one edit, with all that follows from it for rules and projections. */
export function applyEdit(batch: Batch, edit: Edit, evidence: Evidence): void {
  const before = batch.work;
  const move = change(batch, edit, evidence);
  if (move !== STAY || batch.work.rules.some(({ lastRow }) => lastRow))
    batch.work = relocated(batch.work, before.artifact, move);
  followScopes(
    batch,
    { ...before, projections: before.projections.filter(({ path }) => !isProjecting(edit) || path !== edit.path) },
    move,
    (path) => isWithinPointer(path, edit.path),
  );
}

const isProjecting = (edit: Edit) => edit.op === "project" || (edit.op === "replace" && edit.scopePath !== undefined);

function change(batch: Batch, edit: Edit, evidence: Evidence): Move {
  const { path } = edit;
  const { artifact } = batch.work;
  switch (edit.op) {
    case "set":
      set(batch, path, edit.value);
      return isRenaming(artifact, path, edit.value) ? afterRenaming(path) : STAY;
    case "append":
      append(batch, path, edit.value, (rows) => rows.some((row) => isEqual(row, edit.value)));
      return STAY;
    case "source": {
      const selected = picked(requireReadable(evidence, edit.ref), edit.pick);
      if (batch.at(path) === undefined && artifact !== undefined) set(batch, path, []);
      append(batch, path, selected, (rows) => includesEntry(rows, selected));
      return STAY;
    }
    case "remove":
      return remove(batch, path);
    case "project":
      project(batch, edit);
      return within(path, artifact, batch.work.artifact);
    case "replace":
      if (edit.scopePath === undefined) replace(batch, path, edit.value);
      else if (Array.isArray(edit.value))
        project(batch, { path, scopePath: edit.scopePath, entries: edit.value, followScope: true });
      else
        throw badEdit(`Only a list can follow a scope, and this is ${briefJson(edit.value)}.`, "Leave scopePath out.");
      if (isRenaming(artifact, path, edit.value)) return afterRenaming(path);
      // Replacing a whole row may put a different row in its place, so its rules are relocated.
      return within(
        Array.isArray(valueAt(artifact, parentOf(path))) ? parentOf(path) : path,
        artifact,
        batch.work.artifact,
      );
  }
}

function isRenaming(artifact: Json | undefined, path: string, value: Json): boolean {
  const [old, isOfRow] = [
    valueAt(artifact, path),
    stepsOf(path).length > 1 && Array.isArray(valueAt(artifact, parentOf(parentOf(path)))),
  ];
  return (
    isOfRow &&
    IDENTITY_KEYS.includes(stepsOf(path).at(-1) ?? "") &&
    old !== undefined &&
    old !== null &&
    !isEqual(old, value)
  );
}

function set(batch: Batch, path: string, value: Json): void {
  batch.depend(path);
  batch.requireWritable(path);
  const old = batch.at(path);
  if (!isContainer(old)) batch.put(path, value);
  else if (!isEqual(old, value))
    throw badEdit(
      `${pointerLabel(path)} is an ${typeOf(old)}, which set does not overwrite.`,
      'Set what is in it; or use "op":"replace" with a reason.',
    );
}

function append(batch: Batch, path: string, value: Json, isPresent: (rows: Json[]) => boolean): void {
  batch.dependOnArray(path);
  const rows = batch.at(path);
  if (!Array.isArray(rows))
    throw badEdit(
      `${pointerLabel(path)} is ${briefJson(rows)}, and only an array can be added to.`,
      `Make it one with {"op":"set","path":"${path}","value":[]}.`,
    );
  if (!isPresent(rows)) batch.put(`${path}/${rows.length}`, value);
}

function requirePresent(batch: Batch, path: string): void {
  batch.depend(path);
  if (batch.at(path) === undefined)
    throw badEdit(
      `The deliverable has nothing at ${pointerLabel(path)}.`,
      'Add a member with "op":"set", and a row with "op":"append".',
    );
}

function replace(batch: Batch, path: string, value: Json): void {
  if (path === "") batch.depend(path);
  else requirePresent(batch, path);
  batch.put(path, value);
}

function remove(batch: Batch, path: string): Move {
  if (path === "") throw badEdit("The deliverable as a whole cannot be removed.", "Replace it with {}.");
  requirePresent(batch, path);
  const [before, parent] = [batch.work.artifact, parentOf(path)];
  const rows = batch.at(parent);
  batch.put(path, undefined, [Array.isArray(rows) ? { path: parent, shift: true } : { path }]);
  if (Array.isArray(rows)) return afterRemoval(parent, Number(stepsOf(path).at(-1)), rows.length);
  return within(path, before, batch.work.artifact);
}

/**
 * An edit of one place relocates only what is inside it. The rows that contain it keep their identity, however much it
 * changes.
 */
function within(place: string, before: Json | undefined, after: Json | undefined): Move {
  const inner = afterRewrite(valueAt(before, place), valueAt(after, place));
  return (path) => {
    const moved = isWithinPointer(path, place) ? inner(path.slice(place.length)) : undefined;
    return moved === undefined ? path : moved === null ? null : place + moved;
  };
}
