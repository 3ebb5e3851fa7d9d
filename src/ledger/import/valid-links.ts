import type { Problems } from "../../core/import/import-formats.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Earlier } from "./earlier.ts";
import type { Outline } from "./input.ts";

/** A link between two imported tasks, each given by its index in the import. */
export type Link = [from: number, to: number];

const KINDS = {
  after: { targetsOf: ({ after }: Outline) => after, name: "dependency on" },
  parent: { targetsOf: ({ parent }: Outline) => (parent === null ? [] : [parent]), name: "link to the parent" },
};

const [UNSEEN, OPEN, CLOSED] = [0, 1, 2];

/**
 * The links of this kind that can be made. Only new tasks get any, so no cycle can pass through an earlier task. The
 * link that would close a cycle is left out. The walk keeps its own stack, since a chain may be as long as the file.
 */
export function validLinks(
  kind: keyof typeof KINDS,
  outlines: readonly Outline[],
  earlier: ReadonlyMap<number, Pick<Earlier, "id" | "is_linkable">>,
  problems: Problems,
): Link[] {
  const { targetsOf, name } = KINDS[kind];
  const at = (position: number) => outlines[position] as Outline;
  const leaveOut = (code: "cycle" | "unplaced_link", [from, to]: Link, why: string) =>
    problems.add(code, at(from).record, `Its ${name} ${at(to).record} is left out: ${why}.`);

  const links: Link[] = [];
  const states = new Uint8Array(outlines.length);
  for (const [from, { id }] of earlier) {
    states[from] = CLOSED;
    for (const to of targetsOf(at(from)))
      if (!earlier.has(to)) leaveOut("unplaced_link", [from, to], `${taskRef(id)} came in before, and stays as it is`);
  }
  for (const root of outlines.keys()) {
    const path = states[root] === UNSEEN ? [{ from: root, next: 0 }] : [];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const [{ from }, to] = [step, targetsOf(at(step.from))[step.next++]];
      states[from] = to === undefined ? CLOSED : OPEN;
      if (to === undefined) path.pop();
      else if (states[to] === OPEN) leaveOut("cycle", [from, to], "it would make a cycle");
      else if (earlier.get(to)?.is_linkable === false) leaveOut("unplaced_link", [from, to], "that has fewer readers");
      else {
        links.push([from, to]);
        if (states[to] === UNSEEN) path.push({ from: to, next: 0 });
      }
    }
  }
  return links;
}
