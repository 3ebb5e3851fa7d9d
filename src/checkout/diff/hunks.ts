import { diffArrays } from "diff";

const CONTEXT = 3;

/** Beyond this many moved lines, a minimal diff takes seconds. */
const LONGEST_EDIT = 5000;

/** The places of one line in the old text and in the new, counted from 0. */
type Pair = readonly [old: number, now: number];

/** The lines of a hunk are those from `from` up to, but not including, `to`. `kept` are the unchanged among them. */
export interface Hunk {
  from: Pair;
  to: Pair;
  kept: Pair[];
}

/** Each line keeps its ending, so that a last line without one differs from the same with one. */
export const splitLines = (text: string): string[] => (text === "" ? [] : text.split(/(?<=\n)/));

/** The lines that two texts begin and end with. */
function commonEnds(old: readonly string[], now: readonly string[]): Pair[] {
  const [head, tail]: [Pair[], Pair[]] = [[], []];
  const room = () => head.length + tail.length < Math.min(old.length, now.length);
  for (let at = 0; room() && old[at] === now[at]; at++) head.push([at, at]);
  for (let back = 1; room() && old.at(-back) === now.at(-back); back++)
    tail.push([old.length - back, now.length - back]);
  return [...head, ...tail.reverse()];
}

/** A line that only one side has is certainly changed. Leaving those out makes the search quick even for a rewrite. */
function unchangedLines(old: readonly string[], now: readonly string[]): Pair[] {
  const sharedWith = (lines: readonly string[], other: ReadonlySet<string>) =>
    lines.flatMap((text, at) => (other.has(text) ? { text, at } : []));
  const [was, is] = [sharedWith(old, new Set(now)), sharedWith(now, new Set(old))];
  const textsOf = (lines: typeof was) => lines.map(({ text }) => text);
  const changes = diffArrays(textsOf(was), textsOf(is), { maxEditLength: LONGEST_EDIT });
  if (!changes) return commonEnds(old, now);
  let [oldAt, nowAt] = [0, 0];
  return changes.flatMap(({ added, removed, value }) => {
    const pairs = added || removed ? [] : value.map((_, at) => [was[oldAt + at]?.at, is[nowAt + at]?.at] as Pair);
    if (!added) oldAt += value.length;
    if (!removed) nowAt += value.length;
    return pairs;
  });
}

/** Groups what changed into hunks, each with a few unchanged lines around it. */
export function hunksBetween(old: readonly string[], now: readonly string[]): Hunk[] {
  const kept = unchangedLines(old, now);
  const end: Pair = [old.length, now.length];
  const past = (index: number): Pair => [(kept[index]?.[0] ?? -1) + 1, (kept[index]?.[1] ?? -1) + 1];
  // Each span runs from its first change to its last, and a change is known by the index of the kept line after it.
  const spans: [first: number, last: number][] = [];
  for (const [index, pair] of [...kept, end].entries()) {
    const expected = past(index - 1);
    if (pair[0] === expected[0] && pair[1] === expected[1]) continue;
    const open = spans.at(-1);
    if (open && index - open[1] <= 2 * CONTEXT) open[1] = index;
    else spans.push([index, index]);
  }
  return spans.map(([first, last]) => {
    const [from, to] = [Math.max(0, first - CONTEXT), last + CONTEXT];
    return { from: past(from - 1), to: kept[to] ?? end, kept: kept.slice(from, to) };
  });
}

/** Writes hunks in the unified format. `old` and `now` may be masked copies of the lines that were compared. */
export function unified(hunks: readonly Hunk[], old: readonly string[], now: readonly string[]): string[] {
  const lines: string[] = [];
  const write = (sign: string, texts: readonly string[]) => {
    for (const text of texts)
      if (text.endsWith("\n")) lines.push(sign + text.slice(0, -1));
      else lines.push(sign + text, "\\ No newline at end of file");
  };
  const range = (from: number, to: number) => `${to === from ? from : from + 1},${to - from}`;
  for (const { from, to, kept } of hunks) {
    lines.push(`@@ -${range(from[0], to[0])} +${range(from[1], to[1])} @@`);
    let [oldAt, nowAt] = from;
    for (const pair of [...kept, to]) {
      write("-", old.slice(oldAt, pair[0]));
      write("+", now.slice(nowAt, pair[1]));
      [oldAt, nowAt] = [pair[0] + 1, pair[1] + 1];
      if (pair !== to) write(" ", now.slice(pair[1], nowAt));
    }
  }
  return lines;
}
