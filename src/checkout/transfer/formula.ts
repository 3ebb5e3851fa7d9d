/** What a spreadsheet may take for a formula. Apostrophes of the text's own count too, or an import would take one off. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@])/;

/** With the apostrophe that keeps a spreadsheet from running it. */
export const guarded = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

export const unguarded = (cell: string): string => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
