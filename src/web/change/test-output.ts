// Finds one test's part of a run's log. A runner prints each failure beside the test's name, so that is all it goes by.

const MOST_LINES = 60;

/** What runners put between a test's file, its suites and its own name. */
const SEPARATOR = / [>›] |::|#(?=\w)|(?<=^[\w./-]+)[ .](?=[\w/[\]-]+$)/;

/** After a name, these show a longer name, a quotation or a sentence. */
const GOES_ON = /^([\w'`/-]|\.\w|"[,)] | (?!stdout)[a-z]{2})/;

const STACK_FRAME = /^\s+at /;

/** A heading that comes after its test's output. */
const CLOSING = /^\(fail\) /;

function headingTest(name: string): (line: string) => boolean {
  const own = name.split(SEPARATOR).at(-1) || name;
  return (line) => {
    const at = line.lastIndexOf(own);
    return (
      at >= 0 &&
      !/\w/.test(line.charAt(at - 1)) &&
      !GOES_ON.test(line.slice(at + own.length)) &&
      !STACK_FRAME.test(line)
    );
  };
}

/** The fullest passage that lies between this test's name and another's, or null if the log does not name it. */
export function outputOf(log: readonly string[], test: string, all: readonly string[]): string | null {
  const isOwn = headingTest(test);
  const others = all.filter((other) => other !== test).map(headingTest);
  function upToAnother(lines: string[]): string[] {
    const end = lines.findIndex((line) => !isOwn(line) && others.some((isOther) => isOther(line)));
    return end < 0 && lines.length > MOST_LINES
      ? lines.with(MOST_LINES, "…")
      : lines.slice(0, end < 0 ? undefined : end);
  }
  const headings = log.flatMap((line, at) => (isOwn(line) ? at : [])).slice(0, MOST_LINES);
  const passages = headings.map((at) =>
    CLOSING.test(log[at] ?? "")
      ? upToAnother(log.slice(Math.max(0, at - MOST_LINES), at + 1).reverse()).reverse()
      : upToAnother(log.slice(at, at + MOST_LINES + 1)),
  );
  const weight = (lines: string[]) => lines.filter((line) => line.trim() !== "" && !isOwn(line)).length;
  return (
    passages
      .sort((a, b) => weight(b) - weight(a))[0]
      ?.join("\n")
      .trimEnd() ?? null
  );
}
