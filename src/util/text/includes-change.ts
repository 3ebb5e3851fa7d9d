import { structuredPatch } from "diff";

const CONTEXT_LINES = 2;

/** Added lines of this length are known by themselves, wherever they stand. */
const TELLING_LENGTH = 40;

const EDGE = "\0";

const linesOf = (text: string) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

const framed = (lines: readonly string[]) => `\n${lines.join("\n")}\n`;

const countIn = (whole: string, lines: readonly string[]) => whole.split(framed(lines)).length - 1;

/**
 * Whether `current` has every edit that turns `before` into `after`, among any others. An edit is known by its lines and
 * those on one side of them, since a merge may have put other lines on the other side.
 */
export function includesChange(before: string, after: string, current: string): boolean {
  const [old = [], now = [], found = []] = [before, after, current].map((text) => [EDGE, ...linesOf(text), EDGE]);
  const patch = structuredPatch("", "", old.join("\n"), now.join("\n"), "", "", { context: 0, maxEditLength: 5000 });
  const [oldText, foundText] = [framed(old), framed(found)];
  const isIncluded = ({ newStart, newLines }: { newStart: number; newLines: number }) => {
    const [start, end] = [newStart - 1, newStart - 1 + newLines];
    const [lead, added, trail] = [
      now.slice(Math.max(0, start - CONTEXT_LINES), start),
      now.slice(start, end),
      now.slice(end, end + CONTEXT_LINES),
    ];
    const isTelling = added.join("").trim().length >= TELLING_LENGTH;
    const places =
      added.length === 0
        ? [[...lead, ...trail]]
        : [
            [...lead, ...added],
            [...added, ...trail],
          ];
    return [...places, ...(isTelling ? [added] : [])].some(
      (lines) => countIn(foundText, lines) > countIn(oldText, lines),
    );
  };
  return patch !== undefined && patch.hunks.length > 0 && patch.hunks.every(isIncluded);
}
