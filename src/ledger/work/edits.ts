import { isWithin, nameOf, parentOf, stepsOf } from "../../core/json/pointer.ts";
import { brief, isContainer, isEqual, type Json, typeOf } from "../../core/json/value.ts";
import { type Batch, badEdit } from "./batch.ts";
import type { Edit } from "./edit-schema.ts";
import { includesEntry } from "./engine.ts";
import { type Evidence, picked, requireReadable } from "./evidence.ts";
import { followScopes, project } from "./projections.ts";
import { afterRemoval, afterRewrite, type Move, relocated } from "./relocate.ts";

const STAY: Move = (path) => path;

/** Applies one edit, with all that follows from it for rules and projections. */
export function applyEdit(batch: Batch, edit: Edit, evidence: Evidence): void {
  const before = batch.work;
  const move = change(batch, edit, evidence);
  if (move !== STAY) batch.work = relocated(batch.work, move);
  followScopes(
    batch,
    { ...before, projections: before.projections.filter(({ path }) => !isProjecting(edit) || path !== edit.path) },
    move,
    (path) => isWithin(path, edit.path),
  );
}

const isProjecting = (edit: Edit) => edit.op === "project" || (edit.op === "replace" && edit.scopePath !== undefined);

function change(batch: Batch, edit: Edit, evidence: Evidence): Move {
  const { path } = edit;
  const { artifact } = batch.work;
  switch (edit.op) {
    case "set":
      set(batch, path, edit.value);
      return STAY;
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
      return afterRewrite(artifact, batch.work.artifact);
    case "replace":
      if (edit.scopePath === undefined) replace(batch, path, edit.value);
      else if (Array.isArray(edit.value))
        project(batch, { path, scopePath: edit.scopePath, entries: edit.value, followScope: true });
      else throw badEdit(`Only a list can follow a scope, and this is ${brief(edit.value)}.`, "Leave scopePath out.");
      return afterRewrite(artifact, batch.work.artifact);
  }
}

function set(batch: Batch, path: string, value: Json): void {
  batch.depend(path);
  batch.requireWritable(path);
  const old = batch.at(path);
  if (!isContainer(old)) batch.put(path, value);
  else if (!isEqual(old, value))
    throw badEdit(
      `${nameOf(path)} is an ${typeOf(old)}, which set does not overwrite.`,
      'Set what is in it; or use "op":"replace" with a reason.',
    );
}

function append(batch: Batch, path: string, value: Json, isPresent: (rows: Json[]) => boolean): void {
  batch.dependOnArray(path);
  const rows = batch.at(path);
  if (!Array.isArray(rows))
    throw badEdit(
      `${nameOf(path)} is ${brief(rows)}, and only an array can be added to.`,
      `Make it one with {"op":"set","path":"${path}","value":[]}.`,
    );
  if (!isPresent(rows)) batch.put(`${path}/${rows.length}`, value);
}

function requirePresent(batch: Batch, path: string): void {
  batch.depend(path);
  if (batch.at(path) === undefined)
    throw badEdit(
      `The deliverable has nothing at ${nameOf(path)}.`,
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
  const parent = parentOf(path);
  const isRow = Array.isArray(batch.at(parent));
  batch.put(path, undefined, [isRow ? { path: parent, shift: true } : { path }]);
  return isRow ? afterRemoval(parent, Number(stepsOf(path).at(-1))) : STAY;
}
