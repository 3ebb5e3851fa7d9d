import type { OtherField, Problems } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Outline } from "../../ledger/import/input.ts";
import { grouped, quoted } from "../../util/text/text.ts";
import { wordingDigest } from "./digest.ts";
import type { Backlog, ForeignLink, ForeignTask, SkipReason, Wait } from "./foreign-task.ts";
import { type LinkedTask, Waits } from "./waits.ts";

/** A task whose links are still names. */
export interface UnlinkedTask extends LinkedTask, Pick<ForeignTask, "alias" | "links"> {}

const LINK_NAMES: Partial<Record<ForeignLink[0], string>> = { blocks: "dependent", parent: "parent", child: "subtask" };

/** What the links say that Vouch has no link for, by the position of each task. */
export interface Remainders {
  /** Why a task must be blocked. */
  holds: Map<number, string>;
  /** The open subtasks of finished work. */
  leftOver: Set<number>;
  /** The links that lead to no task of the file. */
  unresolved: Map<number, OtherField[]>;
}

/** Resolves the names in the tasks' links to positions in the list of outlines. */
export function resolveLinks(
  backlog: Backlog,
  found: readonly UnlinkedTask[],
  skippedIds: ReadonlyMap<string, SkipReason>,
  problems: Problems,
): Remainders {
  const positionsOf = finder(backlog, found, problems);
  const at = (position: number) => found[position]?.outline as Outline;
  const waits = new Waits(found, problems);
  const unresolved: Remainders["unresolved"] = new Map();
  const special: [Wait, number, number][] = [];

  function link(kind: ForeignLink[0], own: number, other: number): void {
    if (kind === "after") waits.after(own, other);
    else if (kind === "blocks") waits.after(other, own);
    else if (kind === "child") link("parent", other, own);
    else if (kind !== "parent") special.push([kind, own, other]);
    else if (at(own).parent === null) at(own).parent = other;
    else if (at(own).parent !== other)
      problems.add("unplaced_link", at(own).record, `Its further parent ${at(other).record} is left out.`);
  }

  /** Of several tasks with one title, a parent is the nearest above, a subtask the nearest below, and a wait is for all. */
  function meant(kind: ForeignLink[0], own: number, name: string, positions: readonly number[]): readonly number[] {
    if (positions.length === 1) return positions;
    const others = positions.filter((position) => position !== own);
    const nearest =
      kind === "parent"
        ? (others.findLast((position) => position < own) ?? others[0])
        : (others.find((position) => position > own) ?? others.at(-1));
    const isNested = kind === "parent" || kind === "child";
    const which = isNested ? `the nearest, ${at(nearest as number).record}` : "each of them";
    problems.add("duplicate_id", at(own).record, `Several tasks are called ${quoted(name)}. It is linked to ${which}.`);
    return isNested ? [nearest as number] : others.slice(0, LIMITS.listLength + 1);
  }

  for (const [own, { outline, links }] of found.entries())
    for (const [kind, target] of links)
      for (const name of backlog.namesIn?.(target, (one) => positionsOf(one).length > 0) ?? [target]) {
        const positions = positionsOf(name);
        if (positions.length > 0) for (const other of meant(kind, own, name, positions)) link(kind, own, other);
        else {
          const skipped = skippedIds.get(name.toLowerCase());
          const why = skipped ? `was skipped (${skipped.replaceAll("_", " ")})` : "is not among these tasks";
          const what = LINK_NAMES[kind] ?? "dependency";
          problems.add("dangling_link", outline.record, `Its ${what} ${quoted(name)} ${why}.`);
          if (kind === "parent" && skipped === "deleted")
            waits.hold(own, `It is part of ${quoted(name)}, which is deleted.`);
          if (!unresolved.has(own)) unresolved.set(own, []);
          unresolved.get(own)?.push({ name: `missing ${what}`, value: name });
        }
      }
  for (const wait of special) waits.translate(...wait);
  waits.passToSubtasks(backlog.subtasksInherit ?? false);
  return { holds: waits.holds, leftOver: waits.leftOver, unresolved };
}

/** Looks a name up in each way that the format allows, the strictest first. */
function finder(
  { normaliseId, namesIn }: Backlog,
  found: readonly UnlinkedTask[],
  problems: Problems,
): (name: string) => readonly number[] {
  function indexBy(keyOf: (task: UnlinkedTask) => string | undefined, onRepeat?: (task: Outline) => void) {
    const positions = new Map<string, number>();
    for (const [position, task] of found.entries()) {
      const key = keyOf(task);
      if (key && positions.has(key)) onRepeat?.(task.outline);
      else if (key) positions.set(key, position);
    }
    return positions;
  }

  const ids = indexBy(
    ({ outline }) => outline.old_id?.toLowerCase(),
    ({ record }) =>
      problems.add(
        "duplicate_id",
        record,
        "An earlier record has this id too. Both are imported, and links mean that one.",
      ),
  );
  const aliases = indexBy(({ alias }) => alias.toLowerCase());
  // These indexes are built on demand, since most files need neither.
  let loose: Map<string, number> | undefined;
  let titled: ((digest: string) => number[]) | undefined;
  return (given) => {
    const name = given.toLowerCase();
    let position = ids.get(name) ?? aliases.get(name);
    if (position === undefined && normaliseId) {
      loose ??= indexBy(({ outline }) => normaliseId(outline.old_id?.toLowerCase() ?? ""));
      position = loose.get(normaliseId(name));
    }
    if (position !== undefined) return [position];
    if (!namesIn) return [];
    titled ??= grouped([...found.keys()], (at) => found[at]?.outline.title_digest ?? "");
    return titled(wordingDigest(given));
  };
}
