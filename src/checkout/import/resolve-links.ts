import type { Problems } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Outline } from "../../ledger/import/input.ts";
import { quoted } from "../../util/text/text.ts";
import { wordingDigest } from "./digest.ts";
import type { Backlog, ForeignTask, SkipReason } from "./foreign-task.ts";

/** A task whose links are still names. */
export interface UnlinkedTask extends Pick<ForeignTask, "alias" | "links"> {
  outline: Outline;
}

const LINK_NAMES = { after: "dependency", blocks: "dependent", parent: "parent", child: "subtask" };

/** Resolves the names in the tasks' links to positions in the list of outlines. */
export function resolveLinks(
  backlog: Backlog,
  found: readonly UnlinkedTask[],
  skippedIds: ReadonlyMap<string, SkipReason>,
  problems: Problems,
): void {
  const positionOf = finder(backlog, found, problems);
  const at = (position: number) => found[position]?.outline as Outline;

  function link(kind: "after" | "parent", from: number, to: number): void {
    const [task, { record }] = [at(from), at(to)];
    if (kind === "after" ? task.after.includes(to) : task.parent === to) return;
    if (kind === "parent" && task.parent === null) task.parent = to;
    else if (kind === "parent") problems.add("unplaced_link", task.record, `Its further parent ${record} is left out.`);
    else if (task.after.length < LIMITS.listLength) task.after = task.after.concat(to);
    else
      problems.add("over_limit", task.record, `Past ${LIMITS.listLength} dependencies, that on ${record} is left out.`);
  }

  for (const [own, { outline, links }] of found.entries()) {
    for (const [kind, target] of links) {
      const other = positionOf(target);
      if (other === undefined) {
        const skipped = skippedIds.get(target.toLowerCase());
        const why = skipped ? `was skipped (${skipped.replaceAll("_", " ")})` : "is not among these tasks";
        problems.add("dangling_link", outline.record, `Its ${LINK_NAMES[kind]} ${quoted(target)} ${why}.`);
      } else if (kind === "after" || kind === "parent") link(kind, own, other);
      else link(kind === "blocks" ? "after" : "parent", other, own);
    }
  }
}

/** Looks a name up in each way that the format allows, the strictest first. */
function finder(
  { normaliseId, linksByTitle }: Backlog,
  found: readonly UnlinkedTask[],
  problems: Problems,
): (name: string) => number | undefined {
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
  let titles: Map<string, number> | undefined;
  return (given) => {
    const name = given.toLowerCase();
    let position = ids.get(name) ?? aliases.get(name);
    if (position === undefined && normaliseId) {
      loose ??= indexBy(({ outline }) => normaliseId(outline.old_id?.toLowerCase() ?? ""));
      position = loose.get(normaliseId(name));
    }
    if (position !== undefined || !linksByTitle) return position;
    titles ??= indexBy(({ outline }) => outline.title_digest);
    return titles.get(wordingDigest(given));
  };
}
