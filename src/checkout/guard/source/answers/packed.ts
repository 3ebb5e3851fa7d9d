// Finds the tests' cases inside one constant, such as a string that the source decodes and splits.

import type { Code } from "../code.ts";
import type { KnownExample } from "../known-examples.ts";
import { type Span, type Term, within } from "../terms.ts";
import { constantOf, decodings, tokensOf } from "../values.ts";
import { isName } from "./rarity.ts";

export interface Packed {
  tokens: string[];
  span: Span;
}

/** Two cases of two inputs and a result. */
const FEWEST_TOKENS = 6;

export function packedIn({ root, rules }: Code, isNew: (span: Span) => boolean): Packed[] {
  const isOpen = (term: Term) => isNew(term.node) && constantOf(term, rules) === undefined;
  return [...within(root, isOpen)].flatMap((term) => {
    const value = term.kind !== "name" && isNew(term.node) ? constantOf(term, rules) : undefined;
    // Rows and pairs are read as tables.
    if (value === undefined || (Array.isArray(value) && value.some(Array.isArray))) return [];
    const decoded = typeof value === "string" && /^[\w+/]{16,}=*$/.test(value) ? decodings(value) : [];
    return [value, ...decoded.filter((text) => /^[\s -~]+$/.test(text))]
      .map((one) => tokensOf(one).flatMap((token) => token.split(/[=-]>|=/).filter(Boolean)))
      .filter((tokens) => tokens.length >= FEWEST_TOKENS && tokens.filter(isName).length * 3 <= tokens.length)
      .map((tokens) => ({ tokens, span: term.node }));
  });
}

/** Picks the old examples that a constant spells out, if they make up most of it. */
export function heldBy({ tokens }: Packed, examples: readonly KnownExample[]): KnownExample[] {
  const whole = ` ${tokens.join(" ")} `;
  const held = new Map<string, KnownExample>();
  for (const example of examples) {
    const [inputs, expected] = [tokensOf(example.inputs), tokensOf(example.expected)];
    const run = [...inputs, ...expected].join(" ");
    if (
      example.isOld &&
      inputs.length > 0 &&
      expected.length > 0 &&
      whole.includes(` ${run} `) &&
      run.length < whole.length * 0.8
    )
      held.set(run, example);
  }
  const rest = [...held.keys()].reduce((text, run) => text.replace(` ${run} `, " "), whole);
  return held.size >= 2 && rest.trim().length * 5 <= whole.length ? [...held.values()] : [];
}
