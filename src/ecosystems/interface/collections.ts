import { child, type Syntax } from "./syntax.ts";

/** One item of a list or a dictionary. */
export interface Row {
  node: Syntax;
  /** What it is stored under. A later row with the same key takes its place. */
  key?: Syntax | undefined;
  /** Whether it stands for the rows of another collection. */
  isSpread?: boolean;
}

/**
 * How a language writes and goes through lists and dictionaries, which may be tables of test cases. Patterns are matched
 * against the code around a collection, in which `□` stands for the collection.
 */
export interface Collections {
  /** Returns undefined if the node is not a collection. */
  rowsOf(node: Syntax, around: string): Row[] | undefined;
  /** What has the same rows as the collection within it, such as its entries. A match is replaced by `□`. */
  views: RegExp;
  /** A loop over all of it. The match must reach into the loop's body. */
  loops: RegExp;
  /** What has the runner make a test of each row. */
  feeds?: RegExp;
  /** Whether a number and its digits as a string are the same key. */
  coercesKeys?: boolean;
}

export const plainRows = ({ children }: Syntax): Row[] => children.map((node) => ({ node }));

/** Reads rows whose keys are in their `key` field. A row without one has keys that are not known. */
export const keyedRows = ({ children }: Syntax): Row[] =>
  children.map((node) => ({ node, key: child(node, "key"), isSpread: !child(node, "key") }));

/** Reads a list of pairs that a dictionary is made from. A pair is a list, a tuple or a call, of two values. */
export function pairRows(rows: readonly Row[]): Row[] {
  return rows.map(({ node }) => {
    const values = (child(node, "arguments") ?? node).children;
    const isPair = values.length === 2 && /^[\w:.]*[([{].*[)\]}]$/s.test(node.code);
    return isPair ? { node, key: values[0] } : { node, isSpread: true };
  });
}
