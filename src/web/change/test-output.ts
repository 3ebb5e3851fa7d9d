// Finds one test's part of a run's log. Every runner prints a test's name above its failure, so this needs to know none.

const MOST_LINES = 60;

/** What runners put between a test's file, its suites and its own name. */
const SEPARATOR = / [>›] |::|#(?=\w)|(?<=^[\w./-]+)[ .](?=[\w/[\]-]+$)/;

/** What may follow the name in a heading: marks, a duration, a place, or a runner's one word. */
const TRAILER = /^(?![\w-])[^a-z]*(?:(?:stdout|ms|s|sec|ok)\b[^a-z]*|\([^()]*\)\s*)?$/;

function headingTest(name: string): (line: string) => boolean {
  const own = name.split(SEPARATOR).at(-1) || name;
  return (line) => {
    const at = line.lastIndexOf(own);
    return at >= 0 && !/\w/.test(line.charAt(at - 1)) && TRAILER.test(line.slice(at + own.length));
  };
}

/** The fullest passage that begins with this test's name and ends before another's, or null if the log has none. */
export function outputOf(log: readonly string[], test: string, all: readonly string[]): string | null {
  const isOwn = headingTest(test);
  const others = all.filter((other) => other !== test).map(headingTest);
  const passages = log.flatMap((line, at) => {
    if (!isOwn(line)) return [];
    const next = log.slice(at, at + MOST_LINES + 1);
    const end = next.findIndex((later) => !isOwn(later) && others.some((isOther) => isOther(later)));
    return [
      end < 0 && next.length > MOST_LINES ? next.with(MOST_LINES, "…") : next.slice(0, end < 0 ? undefined : end),
    ];
  });
  const weight = (lines: string[]) => lines.filter((line) => line.trim() !== "" && !isOwn(line)).length;
  const [best] = passages.sort((a, b) => weight(b) - weight(a));
  return best && weight(best) > 0 ? best.join("\n").trimEnd() : null;
}
