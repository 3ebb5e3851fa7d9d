// Reads the order that a code block draws with arrows and branches.

/** Nobody draws a larger one, and the work grows with its square. */
const LARGEST = { lines: 2000, columns: 500 };

const ARROW = /[─=-]*[→⟶➜►▶>]+|─[─┬]+/u;

const STROKES = /[\u2500-\u257f↓▼⬇↘↙|\\/+v]|\ufe0f|\s/gu;

const BRANCH = /^[\s│|]*[├└][─┬-]*[→►▶>]?\s*/u;

/** Splits a row at wide gaps, except for those that only line up its arrows or remarks. */
const cellsOf = (row: string): string[] =>
  row.split(/(?<![\s→►▶>])(?:\s{3,}|\s*[│|]\s*)(?![\s→►▶─(-])/u).filter(Boolean);

const linksOf = (cell: string): string[] => cell.split(ARROW).filter((link) => /[\p{L}\d]/u.test(link));

/**
 * Puts a diagram as statements such as "T001 → T002". Lines without strokes stay as they are, since they may be sentences.
 * Where several columns lead to several, it is not known which leads to which, and so nothing is stated.
 */
export function diagramStatements(lines: readonly string[]): string[] {
  const statements: string[] = [];
  /** The links that a branch may hang from, each with the column where it starts. */
  let stems: { column: number; link: string }[] = [];
  /** The ends that lead into the next arrow down, and those that led into the last. */
  let [ends, above]: [string[], string[]] = [[], []];
  for (const line of lines.slice(0, LARGEST.lines).map((one) => one.slice(0, LARGEST.columns))) {
    if (!line.trim()) [ends, above, stems] = [[], [], []];
    else if (/^[\s│|]*[↓▼⬇]/u.test(line) || line.replace(STROKES, "") === "") {
      if (/[↓▼⬇v]/u.test(line) && ends.length > 0) [ends, above] = [[], ends];
    } else {
      const [branch = ""] = BRANCH.exec(line) ?? [];
      const column = branch ? line.search(/[├└]/) : line.search(/[^\s│|]/);
      // An arrow to the left starts a remark.
      const text = line.slice(branch.length || column).replace(/\s*(?:←|<-).*/, "");
      const cells = branch ? [text] : cellsOf(text);
      const chains = cells.map(linksOf).filter((links) => links.length > 0);
      statements.push(...chains.map((links) => links.join(" → ")));

      stems = stems.filter((stem) => stem.column <= column);
      const stem = branch ? stems.at(-1)?.link : undefined;
      const sources = branch ? (stem ? [stem] : []) : above.length === 1 || chains.length === 1 ? above : [];
      for (const source of sources) statements.push(...chains.map(([first]) => `${source} → ${first}`));
      const lasts = chains.map((links) => links.at(-1) as string);
      ends = branch ? [...ends.filter((end) => end !== stem), ...lasts] : lasts;
      if (!branch) [above, stems] = [[], []];
      for (const link of chains.flat()) stems.push({ column: line.indexOf(link.trim()) - (branch ? 1 : 0), link });
      // A branch below a fork in this line hangs from what comes before the fork.
      const fork = text.indexOf("┬");
      const forking = fork < 0 ? undefined : linksOf(text.slice(0, fork + 1)).at(-1);
      if (forking) stems.push({ column: line.lastIndexOf("┬") - 1, link: forking });
    }
  }
  // A colon would make what is before it the topic of the whole chain.
  return statements.map((one) => (one.includes("→") ? one.replaceAll(":", " ") : one).replace(/\s+/g, " ").trim());
}
