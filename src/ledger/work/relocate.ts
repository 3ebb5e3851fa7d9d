import { isIndex, stepInto, stepsOf, toPointer } from "../../core/json/pointer.ts";
import { isContainer, isEqual, isObject, type Json, keyOf, memberOf } from "../../core/json/value.ts";
import { grouped } from "../../core/text.ts";
import type { Work } from "./document.ts";

// Rules address rows by their index. When rows move, each rule goes with its row or is flagged; it never checks another.

/** Where a path is after an edit. Null where its row is gone, or cannot be told. */
export type Move = (path: string) => string | null;

export function afterRemoval(array: string, removed: number): Move {
  return (path) => {
    const [, step = "", rest = ""] =
      (path.startsWith(`${array}/`) && /^\/([^/]*)(.*)$/s.exec(path.slice(array.length))) || [];
    if (!isIndex(step) || Number(step) < removed) return path;
    return Number(step) === removed ? null : `${array}/${Number(step) - 1}${rest}`;
  };
}

/** For a deliverable that was rewritten, where nothing says which row became which. */
export function afterRewrite(before: Json | undefined, after: Json | undefined): Move {
  const alignments = new Map<Json[], (number | null)[]>();
  return (path) => {
    let [was, is] = [before, after];
    const steps: string[] = [];
    for (const step of stepsOf(path)) {
      let moved = step;
      if (was !== is && Array.isArray(was) && Array.isArray(is) && stepInto(was, step) !== undefined) {
        alignments.set(was, alignments.get(was) ?? align(was, is));
        const index = alignments.get(was)?.[Number(step)] ?? null;
        if (index === null) return null;
        moved = String(index);
      }
      [was, is] = [stepInto(was, step), stepInto(is, moved)];
      steps.push(moved);
    }
    return toPointer(steps);
  };
}

const IDENTITY_KEYS = ["id", "key", "name"];

/** For each old row, its new index. Rows are told by their id; else by being unchanged; else by being the one edited in place. */
function align(before: readonly Json[], after: readonly Json[]): (number | null)[] {
  const idsOf = (rows: readonly Json[], key: string) =>
    rows.map((row) => (isObject(row) ? memberOf(row, key) : undefined));
  const areNames = (ids: (Json | undefined)[]) =>
    ids.every((id) => id !== undefined && !isContainer(id)) && new Set(ids).size === ids.length;
  const key = IDENTITY_KEYS.find((key) => areNames(idsOf(before, key)) && areNames(idsOf(after, key)));
  if (key !== undefined) {
    const indexes = new Map(idsOf(after, key).map((id, index) => [id, index]));
    return idsOf(before, key).map((id) => indexes.get(id) ?? null);
  }

  const placesIn = (rows: readonly Json[]) => grouped([...rows.keys()], (index) => keyOf(rows[index]));
  const [oldPlaces, newPlaces] = [placesIn(before), placesIn(after)];
  const isSameLength = before.length === after.length;
  const kept = before.map((row, index) => {
    const [olds, news] = [oldPlaces(keyOf(row)), newPlaces(keyOf(row))];
    if (isEqual(row, after[index]) && (isSameLength || olds.length === news.length)) return index;
    return olds.length === 1 && news.length === 1 ? (news[0] ?? null) : null;
  });
  const hasNoRowMoved = kept.every((now, index) => now === null || now === index);
  return kept.map((now, index) => now ?? (isSameLength && hasNoRowMoved ? index : null));
}

/** The work with all that points into its deliverable moved. */
export function relocated(work: Work, move: Move): Work {
  /** `rebuild` gets the function that moves one path. */
  function follow<Item extends { orphaned?: true }>(
    item: Item,
    rebuild: (moved: (path: string) => string) => Item,
  ): Item {
    if (item.orphaned) return item;
    let isLost = false;
    const moved = rebuild((path) => {
      const now = move(path);
      isLost ||= now === null;
      return now ?? path;
    });
    return isLost ? { ...item, orphaned: true } : moved;
  }
  const { plan: bound } = work;
  return {
    ...work,
    rules: work.rules.map((rule) =>
      follow(rule, (to) => ({
        ...rule,
        path: to(rule.path),
        ...(rule.when && { when: { ...rule.when, path: to(rule.when.path) } }),
        ...(rule.scopePath !== undefined && { scopePath: to(rule.scopePath) }),
      })),
    ),
    // A projection is part of what its row says, so it goes when the row does. Old revisions keep its batches.
    projections: work.projections.flatMap((projection) => {
      const [path, scopePath] = [move(projection.path), move(projection.scopePath)];
      return path === null || scopePath === null ? [] : { ...projection, path, scopePath };
    }),
    plan:
      bound &&
      follow(bound, (to) => {
        const { targets, context } = bound.plan;
        return {
          ...bound,
          plan: {
            ...bound.plan,
            targets: { ...targets, path: to(targets.path) },
            context: context && { ...context, target: to(context.target) },
          },
        };
      }),
  };
}
