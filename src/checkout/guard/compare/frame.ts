import type { Language } from "../../../ecosystems/interface/language.ts";
import { namesIn, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import type { CaseTables } from "./case-tables.ts";

/** Two versions of one block, whose statements are still to be compared. */
export interface BlockPair {
  before: Syntax;
  after: Syntax;
  /** Whether a function lies between the statement and this block. */
  inFunction: boolean;
}

/**
 * Compares the frames of two versions of a statement: all but the insides of their blocks. Returns the blocks that
 * differ, or undefined if the frame changed in any way other than by gaining test cases or parameters. `siblings` are
 * the old statements of its block.
 */
export function blocksInSameFrame(
  old: Syntax,
  now: Syntax,
  language: Language,
  tables: CaseTables,
  siblings: readonly Syntax[],
): BlockPair[] | undefined {
  const { blocks } = language.grammar;
  const pairs: BlockPair[] = [];

  function isSame(a: Syntax, b: Syntax, parents: readonly Syntax[]): boolean {
    if (a.form === b.form) return true;
    if (a.type !== b.type) return false;
    if (blocks.includes(a.type)) {
      pairs.push({ before: a, after: b, inFunction: parents.some(({ type }) => language.functions.includes(type)) });
      return true;
    }
    if (tables.onlyGainsCases([...parents, a], b, siblings)) return true;
    if (/parameters$/.test(a.type) && language.testOf(old)) {
      // A test may take one more fixture, unless that shadows a name which it already used.
      const used = namesIn(parents.at(-1));
      return added(b, a).length === 0 && !added(a, b).some(({ text }) => used.includes(text));
    }
    const inside = [...parents, a];
    return (
      a.children.length > 0 &&
      a.children.length === b.children.length &&
      a.children.every((part, index) => isSame(part, b.children[index] as Syntax, inside))
    );
  }

  return isSame(old, now, []) ? pairs : undefined;
}

/** The children of `after` that `before` lacks. */
function added(before: Syntax, after: Syntax): Syntax[] {
  const forms = new Set(before.children.map(({ form }) => form));
  return after.children.filter(({ form }) => !forms.has(form));
}
