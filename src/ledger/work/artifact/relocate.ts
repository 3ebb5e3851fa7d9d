import type { Json } from "../../../util/json/json.ts";
import {
  isIndex,
  isWithinPointer,
  parentOf,
  stepInto,
  stepsOf,
  toPointer,
  valueAt,
} from "../../../util/json/pointer.ts";
import type { Rule, Work } from "../document/document.ts";
import { align } from "./align-rows.ts";

// Rules address rows by their index. When rows move, each rule goes with its row or is flagged; it never checks another.

/** Where a path is after an edit. Null where its row is gone, or cannot be told. */
export type Move = (path: string) => string | null;

/** `length` is the array's length before the removal. A rule on an index that never held a row stays at that index. */
export function afterRemoval(array: string, removed: number, length: number): Move {
  return (path) => {
    const [, step = "", rest = ""] =
      (path.startsWith(`${array}/`) && /^\/([^/]*)(.*)$/s.exec(path.slice(array.length))) || [];
    if (!isIndex(step) || Number(step) < removed || Number(step) >= length) return path;
    return Number(step) === removed ? null : `${array}/${Number(step) - 1}${rest}`;
  };
}

/** A row that is given another id is another row. */
export function afterRenaming(id: string): Move {
  return (path) => (path !== id && isWithinPointer(path, parentOf(id)) ? null : path);
}

/** Finds the moves in a deliverable that was rewritten whole, where nothing says which row became which. */
export function afterRewrite(before: Json | undefined, after: Json | undefined): Move {
  const alignments = new Map<Json[], (number | null)[]>();
  return (path) => {
    let [was, is] = [before, after];
    const steps: string[] = [];
    for (const step of stepsOf(path)) {
      let moved = step;
      if (was !== is && Array.isArray(was) && stepInto(was, step) !== undefined) {
        if (!Array.isArray(is)) return null;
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

const REMEMBERED_ROW_LENGTH = 2000;

/** The row that a path led through, if its whole array has gone. */
function vanishedRow(path: string, before: Json | undefined, after: Json | undefined): Rule["lastRow"] {
  const steps = stepsOf(path);
  const depth = steps.findIndex((_, at) => Array.isArray(valueAt(before, toPointer(steps.slice(0, at)))));
  const place = toPointer(steps.slice(0, depth + 1));
  const row = valueAt(before, place);
  const isGone = depth >= 0 && row !== undefined && !Array.isArray(valueAt(after, parentOf(place)));
  return isGone && JSON.stringify(row).length <= REMEMBERED_ROW_LENGTH ? { path: place, row } : undefined;
}

/** When an array is removed and later put back, the rows of its orphaned rules are looked for again. */
function recovered(rule: Rule, artifact: Json | undefined): Rule {
  const { orphaned, lastRow, ...whole } = rule;
  const rows = lastRow && valueAt(artifact, parentOf(lastRow.path));
  if (!lastRow || !Array.isArray(rows)) return rule;
  const [index = null] = align([lastRow.row], rows);
  const rest = rule.path.slice(lastRow.path.length);
  const inner = index === null ? null : afterRewrite(lastRow.row, rows[index])(rest);
  return inner === null ? rule : { ...whole, path: `${parentOf(lastRow.path)}/${index}${inner}` };
}

/** Updates every path that points into the deliverable. `before` is the deliverable that they pointed into. */
export function relocated(work: Work, before: Json | undefined, move: Move): Work {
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
    rules: work.rules.map((rule) => {
      if (rule.orphaned) return recovered(rule, work.artifact);
      const moved = follow(rule, (to) => ({
        ...rule,
        path: to(rule.path),
        ...(rule.when && { when: { ...rule.when, path: to(rule.when.path) } }),
        ...(rule.scopePath !== undefined && { scopePath: to(rule.scopePath) }),
      }));
      const hasOneRow = ![rule.when?.path, rule.scopePath].some((path) => stepsOf(path ?? "").some(isIndex));
      return moved.orphaned && hasOneRow ? { ...moved, lastRow: vanishedRow(rule.path, before, work.artifact) } : moved;
    }),
    // A projection is part of its row, so it is removed with the row. Old revisions keep its batches.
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
