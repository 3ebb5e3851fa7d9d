// One small tree for all languages, with only what it takes to see which values lead to which.

import type { Syntax } from "../../../ecosystems/interface/syntax.ts";

export interface Term {
  kind:
    | "literal"
    | "name"
    | "list"
    /** A key and its value. */
    | "pair"
    /** A member counts as a call without arguments. */
    | "call"
    | "index"
    | "operation"
    /** A condition, what follows if it holds, and perhaps what follows otherwise. */
    | "if"
    | "block"
    | "loop"
    | "return"
    /** A target, and its value if the name is `=`. */
    | "assignment"
    | "function"
    | "other";
  /** A literal's value, an operator, or the name of a variable or function. An arm of a switch is an `if` named "case". */
  name: string;
  parts: Term[];
  node: Syntax;
  /** What a method is called on. */
  owner?: Term | undefined;
  parameters?: string[];
  /** The value that a name is known to have here. */
  bound?: Term | undefined;
}

export type Span = Pick<Syntax, "firstLine" | "lastLine">;

/** The terms directly inside one. */
export const inside = ({ owner, parts }: Term): Term[] => (owner ? [owner, ...parts] : parts);

export function* within(root: Term, enter: (term: Term) => boolean = () => true): Generator<Term> {
  const pending = [root];
  for (let term = pending.pop(); term; term = pending.pop()) {
    yield term;
    if (term === root || enter(term)) for (const part of inside(term).toReversed()) pending.push(part);
  }
}
