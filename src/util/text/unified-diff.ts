export interface NumberedLine {
  /** `@` begins a hunk, and `\` says that the line before it has no ending. */
  sign: "+" | "-" | " " | "@" | "\\";
  text: string;
  /** Its numbers in the two versions. One is null where that version lacks it. */
  old: number | null;
  new: number | null;
}

/** Numbers the lines of hunks in the unified format. */
export function numberLines(lines: readonly string[]): NumberedLine[] {
  let [oldAt, newAt] = [0, 0];
  return lines.map((line): NumberedLine => {
    const sign = line.charAt(0);
    if (sign === "+" || sign === "-" || sign === " ")
      return { sign, text: line.slice(1), old: sign === "+" ? null : oldAt++, new: sign === "-" ? null : newAt++ };
    const starts = /^@@ -(\d+),\d+ \+(\d+),/.exec(line);
    if (starts) [oldAt, newAt] = [Number(starts[1]), Number(starts[2])];
    return { sign: starts ? "@" : "\\", text: line, old: null, new: null };
  });
}
