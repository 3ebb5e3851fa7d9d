/** Matches what a spreadsheet may take for a formula, also after apostrophes, or an import would strip one of those. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@])/;

/** Adds the apostrophe that keeps a spreadsheet from running a cell as a formula. */
export const escapeFormula = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

export const unescapeFormula = (cell: string): string =>
  cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
