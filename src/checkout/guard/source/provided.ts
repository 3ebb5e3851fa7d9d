// Gives a test the values that its runner hands it by name, such as pytest's fixtures and RSpec's `let`.

import type { Code } from "./code.ts";
import { type Term, within } from "./terms.ts";

export type Provided = ReadonlyMap<string, Term>;

function resultOf(term: Term | undefined): Term | undefined {
  const isOpen = term && (/^(function|block|return)$/.test(term.kind) || term.node.type === "yield");
  return isOpen ? resultOf(term.parts.at(-1)) : term;
}

/** Adds what the statements of a block provide to what the blocks around it do. */
export function providedIn(block: Term, outer: Provided, { rules }: Code): Provided {
  const own = (block.kind === "block" ? block.parts : []).flatMap((statement) =>
    (rules.provides?.(statement.node) ?? []).flatMap((name): [string, Term][] => {
      const value = resultOf([...within(statement)].find(({ kind }) => kind === "function"));
      return value ? [[name, value]] : [];
    }),
  );
  return own.length > 0 ? new Map([...outer, ...own]) : outer;
}

/** Copies a test with those names bound. One value may use another, which differs from test to test. */
export function withProvided(test: Term, provided: Provided): Term {
  const [copies, open] = [new Map<Term, Term>(), new Set<Term>()];
  const copy = (term: Term): Term => {
    const known = copies.get(term);
    if (known) return known;
    open.add(term);
    const value = term.bound ?? (term.kind === "name" ? provided.get(term.name) : undefined);
    const bound = value && !open.has(value) ? copy(value) : undefined;
    const made = { ...term, bound, owner: term.owner && copy(term.owner), parts: term.parts.map(copy) };
    open.delete(term);
    copies.set(term, made);
    return made;
  };
  return provided.size > 0 ? copy(test) : test;
}
