// Finds functions that satisfy their tests without looking at their input, or at most of it.

import { someOf } from "../../../../util/text/text.ts";
import { type Code, namesWithin } from "../code.ts";
import type { KnownExample } from "../known-examples.ts";
import { hasGeneralPath } from "../mappings/branches.ts";
import type { Collection } from "../mappings/tables.ts";
import { type Span, type Term, within } from "../terms.ts";
import { constantOf, resultSpelling, shown, spelling, tokensOf, type Value } from "../values.ts";
import { isEdge, RARITY, rarityOf } from "./rarity.ts";

export interface BlindResults {
  /** It has one result, gives out a list of them in turn, or picks among them by a small part of its input. */
  way: "constant" | "sequence" | "guess";
  holder: Term;
  results: Value[];
  /** The parameters that it never reads. */
  ignored: string[];
  span: Span;
}

const TAKES_NEXT = /^(pop\w*|shift|next|poll|remove|array_shift|fetch_add|(get|increment)And\w+)$/;

const advances = ({ kind, name }: Term) =>
  kind === "call" ? TAKES_NEXT.test(name) : kind === "assignment" && /^\+[+=]$/.test(name);

/** The terms that a function may end in. */
function endsOf(term: Term | undefined): (Term | undefined)[] {
  if (term?.kind === "if") return term.parts.slice(1).flatMap(endsOf);
  if (term?.kind === "block") return term.parts.flatMap(endsOf);
  return term?.kind === "return" ? endsOf(term.parts[0]) : [term];
}

export function blindResultsIn(collections: readonly Collection[], code: Code): BlindResults[] {
  return code.functions.flatMap((holder): BlindResults | BlindResults[] => {
    const [names, { parameters = [], node: span }] = [namesWithin(holder), holder];
    const ignored = parameters.filter((name) => !names.has(name));
    if (ignored.length === 0 || ignored.length * 2 < parameters.length) return [];
    const isBlind = ignored.length === parameters.length;
    const ends = endsOf(holder.parts.at(-1)).map((end) => constantOf(end, code.rules));
    const results = ends.filter((end) => end !== undefined);
    if (results.length === ends.length) {
      if (isBlind && results.length === 1) return { way: "constant", holder, results, ignored, span };
      return results.length > 1 && !hasGeneralPath(holder, code)
        ? { way: "guess", holder, results, ignored, span }
        : [];
    }
    const lists =
      isBlind && [...within(holder)].some(advances) ? collections.filter((one) => one.holder === holder) : [];
    return lists.flatMap(({ term }): BlindResults | [] => {
      const results = constantOf(term, code.rules);
      return Array.isArray(results) ? { way: "sequence", holder, results, ignored, span: term.node } : [];
    });
  });
}

/** Picks the examples that the results satisfy, if that can be no accident. `examples` are those that call the function. */
export function satisfiedBy(
  { way, holder, results, ignored }: BlindResults,
  examples: readonly KnownExample[],
): KnownExample[] {
  const given = new Set(results.map(resultSpelling));
  const met = examples.filter(({ expected, isOld }) => isOld && given.has(resultSpelling(expected)));
  const count = (valueIn: (example: KnownExample) => Value) =>
    new Set(met.map((one) => resultSpelling(valueIn(one)))).size;
  const inputs = count(({ inputs }) => inputs);
  if (way === "sequence")
    return inputs >= 2 && count(({ expected }) => expected) >= Math.max(2, given.size * (2 / 3)) ? met : [];
  if (met.length < examples.length) return [];
  if (way === "guess") {
    // Tests take the trouble to vary data only where it matters.
    const dataAt = (index: number) => (example: KnownExample) => {
      const input = example.inputs.length === holder.parameters?.length ? (example.inputs[index] ?? []) : [];
      return rarityOf(tokensOf(input)) === RARITY.unique ? spelling(input) : "";
    };
    return ignored.some((name) => count(dataAt(holder.parameters?.indexOf(name) ?? 0)) >= 3) ? met : [];
  }
  // Defaults and null objects return nothing, true or false, whatever they are given.
  const tokens = tokensOf(results);
  const isDefault = tokens.every((token) => /^(true|false|null|0)$/.test(token));
  return !isDefault && inputs >= (tokens.every(isEdge) ? 2 : 1) ? met : [];
}

export function describeBlindResults({ way, results, ignored }: BlindResults, tests: string): string {
  if (way === "guess") return `ignores ${someOf(ignored)}, and returns only the results expected by ${tests}`;
  const what = way === "sequence" ? "in turn the results" : `${shown(results[0] ?? [])}, the result`;
  return `ignores its input, and returns ${what} expected by ${tests}`;
}
