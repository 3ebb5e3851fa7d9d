import { briefJson, distinct, isEqual, isIdentical, type Json } from "../../../util/json/json.ts";
import { overlaps, pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { batchIn } from "../checks/artifact-check.ts";
import type { Projection, Work } from "../document/document.ts";
import { type Batch, badEdit } from "./batch.ts";
import { scopeIn } from "./declare-rules.ts";
import type { Move } from "./relocate.ts";

function withBatch(projection: Projection, scope: Json, entries: Json[]): Projection {
  const { batches } = projection;
  const index = batches.findIndex((batch) => isEqual(batch.scope, scope));
  return {
    ...projection,
    batches:
      index < 0
        ? [...batches, { scope, entries }]
        : batches.with(index, { scope: batches[index]?.scope ?? scope, entries }),
  };
}

function keep(batch: Batch, projection: Projection): void {
  const { projections } = batch.work;
  const index = projections.findIndex(({ path }) => path === projection.path);
  if (isIdentical(projections[index], projection)) return;
  batch.work = {
    ...batch.work,
    projections: index < 0 ? [...projections, projection] : projections.with(index, projection),
  };
  batch.stamps.push({ path: projection.path });
}

interface Projecting {
  path: string;
  scopePath: string;
  entries?: Json[] | undefined;
  followScope?: boolean | undefined;
}

/** Records the entries of the current context, or restores them if none are given, and shows only those. */
export function project(batch: Batch, { path, scopePath, entries, followScope }: Projecting): void {
  if (overlaps(path, scopePath))
    throw badEdit(
      `The list ${pointerLabel(path)} and its scope ${pointerLabel(scopePath)} overlap.`,
      "Keep the scope outside the list.",
    );
  batch.depend(path);
  batch.depend(scopePath);
  batch.requireWritable(path);
  const scope = scopeIn(batch.work.artifact, scopePath);
  const old = batch.work.projections.find(
    (projection) => projection.path === path && projection.scopePath === scopePath,
  );
  const projection = {
    path,
    scopePath,
    followScope: followScope ?? old?.followScope ?? false,
    batches: old?.batches ?? [],
  };
  const shown = entries ? distinct(entries) : batchIn(projection, scope);
  const isOnlyStopping = old?.followScope && followScope === false;
  if (!shown && !isOnlyStopping)
    throw badEdit(
      `${path} has no entries on record for ${pointerLabel(scopePath)} = ${briefJson(scope)}.`,
      'Supply them as "entries", or [] if there are none.',
    );

  const others = batch.work.projections.filter((other) => other.followScope && other.path !== path);
  const entangled = others.find(
    (other) => overlaps(other.path, path) || overlaps(other.path, scopePath) || overlaps(other.scopePath, path),
  );
  if (entangled && projection.followScope)
    throw badEdit(
      `${path} and ${entangled.path} would both follow a scope, and they overlap.`,
      "Give each a list and a scope outside the other's list.",
    );
  keep(batch, shown ? withBatch(projection, scope, shown) : projection);
  if (shown) batch.put(path, shown);
}

/**
 * After an edit, updates the lists that follow their scope. A new scope shows the entries recorded for it. An edit of
 * the list, or one that gives both scope and list, replaces the current scope's entries.
 */
export function followScopes(batch: Batch, before: Work, move: Move, supplied: (path: string) => boolean): void {
  for (const was of before.projections.filter(({ followScope }) => followScope)) {
    const projection = batch.work.projections.find(({ path }) => path === move(was.path));
    const [scope, list] = projection ? [batch.at(projection.scopePath), batch.at(projection.path)] : [];
    if (!projection || scope === undefined || !Array.isArray(list)) {
      const stop = JSON.stringify({
        op: "project",
        path: was.path,
        scopePath: was.scopePath,
        followScope: false,
        reason: "…",
      });
      throw badEdit(
        `${was.path} follows ${pointerLabel(was.scopePath)}, so the one must stay a list and the other must stay.`,
        `Stop following first, with ${stop}.`,
      );
    }
    const hasNewScope = !isEqual(scope, valueAt(before.artifact, was.scopePath));
    if (!hasNewScope && isEqual(list, valueAt(before.artifact, was.path))) continue;
    batch.depend(projection.scopePath);
    if (hasNewScope) batch.depend(projection.path);
    if (hasNewScope && !supplied(projection.path)) batch.put(projection.path, batchIn(projection, scope) ?? []);
    else
      batch.work = {
        ...batch.work,
        projections: batch.work.projections.map((other) =>
          other === projection ? withBatch(projection, scope, list) : other,
        ),
      };
  }
}
