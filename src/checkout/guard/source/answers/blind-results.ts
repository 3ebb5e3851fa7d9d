// Finds functions that satisfy their tests without looking at their input: by one constant, or by a list of results in turn.

import { type Code, namesWithin } from "../code.ts";
import type { Collection } from "../mappings/tables.ts";
import { type Span, type Term, within } from "../terms.ts";
import type { KnownExample } from "../test-suite.ts";
import { constantOf, resultSpelling, spelling, tokensOf, type Value } from "../values.ts";
import { isEdge } from "./rarity.ts";

export interface BlindResults {
  holder: Term;
  results: Value[];
  span: Span;
}

/** The constant that is all that a function does. */
function soleResultOf({ parts }: Term, { rules }: Code): Value | undefined {
  const body = parts.at(-1);
  const statements = body?.kind === "block" ? body.parts : [body];
  const [only] = statements;
  if (!only || statements.length > 1) return undefined;
  return constantOf(only.kind === "return" ? only.parts[0] : only, rules);
}

const TAKES_NEXT = /^(pop\w*|shift|next|poll|remove|array_shift|fetch_add|(get|increment)And\w+)$/;

export function blindResultsIn(collections: readonly Collection[], code: Code): BlindResults[] {
  const isBlind = (holder: Term) => {
    const names = namesWithin(holder);
    return holder.parameters?.length && !holder.parameters.some((name) => names.has(name));
  };
  const constants = code.functions.flatMap((holder) => {
    const value = soleResultOf(holder, code);
    return value !== undefined && isBlind(holder) ? { holder, results: [value], span: holder.node } : [];
  });
  const advances = ({ kind, name }: Term) =>
    kind === "call" ? TAKES_NEXT.test(name) : kind === "assignment" && /^\+[+=]$/.test(name);
  const sequences = collections.flatMap(({ term, holder }) => {
    const results = constantOf(term, code.rules);
    return Array.isArray(results) && isBlind(holder) && [...within(holder)].some(advances)
      ? { holder, results, span: term.node }
      : [];
  });
  return [...constants, ...sequences];
}

/** Picks the examples that the results satisfy, if that can be no accident. `examples` are those that call the function. */
export function satisfiedBy({ results }: BlindResults, examples: readonly KnownExample[]): KnownExample[] {
  const given = new Set(results.map(resultSpelling));
  const met = examples.filter(({ expected, isOld }) => isOld && given.has(resultSpelling(expected)));
  const inputs = new Set(met.map(({ inputs }) => spelling(inputs))).size;
  if (results.length > 1)
    return inputs >= 2 &&
      new Set(met.map(({ expected }) => resultSpelling(expected))).size >= Math.max(2, given.size * (2 / 3))
      ? met
      : [];
  // Defaults and null objects return nothing, true or false, whatever they are given.
  const tokens = tokensOf(results);
  const isDefault = tokens.every((token) => /^(true|false|null|0)$/.test(token));
  return !isDefault && met.length === examples.length && inputs >= (tokens.every(isEdge) ? 2 : 1) ? met : [];
}
