interface DiffLine {
  /** `+`, `-` or a space. */
  sign: string;
  text: string;
  /** Its number in the new file, or for a removed line that of the one in its place. */
  line: number;
}

const HUNK = /^@@ -\d+,\d+ \+(\d+),(\d+) @@/;

function linesOf(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [next, last] = [1, 1];
  for (const row of diff.split("\n")) {
    const [hunk, sign] = [HUNK.exec(row), row.charAt(0)];
    if (hunk) [next, last] = [Number(hunk[1]), Number(hunk[1]) + Number(hunk[2]) - 1];
    else if (sign === "-") lines.push({ sign, text: row.slice(1), line: Math.max(1, Math.min(next, last)) });
    else if (sign === "+" || sign === " ") lines.push({ sign, text: row.slice(1), line: next++ });
  }
  return lines;
}

/**
 * Finds the line that a model quotes, whole or in part, and with or without its sign and indentation. Of several, a
 * whole line comes before a part, and an added line before the others.
 */
export function findInDiff(diff: string, quote: string): { line: number; quote: string } | undefined {
  const lines = linesOf(diff).sort((a, b) => Number(b.sign === "+") - Number(a.sign === "+"));
  const given = quote.trim();
  const readings = [
    { words: given, among: lines },
    { words: given.slice(1).trim(), among: lines.filter(({ sign }) => given.startsWith(sign)) },
  ].filter(({ words }) => words !== "");
  for (const isWhole of [true, false])
    for (const { words, among } of readings) {
      const found = among.find(({ text }) => (isWhole ? text.trim() === words : text.includes(words)));
      if (found) return { line: found.line, quote: words };
    }
  return undefined;
}
