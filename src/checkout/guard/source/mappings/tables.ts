// Finds the mappings that constant collections make.

import { type Code, namesWithin } from "../code.ts";
import { memoized } from "../memoized.ts";
import { inside, type Span, type Term, within } from "../terms.ts";
import { constantOf, isNumber, type Value } from "../values.ts";
import { keyOf } from "./conditions.ts";
import type { Mapping } from "./mappings.ts";

type Row = [key: Value, result: Value, span: Span];

/** Reads a dictionary, a list of rows that end in their result, or a call that takes keys and values in turn. */
function rowsOf(term: Term, code: Code): Row[] {
  const { rules } = code;
  const { kind, name, parts, owner, node } = term;
  if (kind === "assignment" && name === "=" && parts[0]?.kind === "index")
    return rowFrom(
      [parts[0].parts[1], parts[1]].map((part) => constantOf(part, rules)),
      node,
    );
  if (kind === "call" && owner && parts.length === 2 && /^(put|set|insert|emplace)$/.test(name))
    return rowFrom(
      parts.map((part) => constantOf(part, rules)),
      node,
    );
  if (kind === "call" && name === "of" && owner?.name.endsWith("Map"))
    return parts.flatMap((key, index) =>
      index % 2 === 0 ? rowFrom([constantOf(key, rules), constantOf(parts[index + 1], rules)], key.node) : [],
    );
  if (kind !== "list" && !(kind === "call" && rules.builds.test(name) && parts.length > 1)) return [];
  return parts.flatMap((row) => {
    // A dictionary of dictionaries has keys of two parts.
    const [outer, inner] = row.kind === "pair" && row.parts[1]?.parts[0]?.kind === "pair" ? row.parts : [];
    const first = constantOf(outer, rules);
    const nested = inner && first !== undefined ? rowsOf(inner, code) : [];
    if (first !== undefined && nested.length > 0 && nested.every(([key]) => typeof key === "string" && isNumber(key)))
      return nested.map(([key, result, span]): Row => [[first, key], result, span]);
    // The fields of a record are no keys.
    if (row.kind === "pair" && row.parts[0]?.kind === "name" && !row.parts[0].bound) return [];
    const cells = constantOf(row, rules);
    const isRecord = row.kind === "list" && row.parts.every((cell) => cell.kind === "pair");
    if (!Array.isArray(cells) || row.kind === "name") return [];
    return rowFrom(isRecord ? cells.map((cell) => cell[1]) : cells, row.node);
  });
}

function rowFrom(cells: (Value | undefined)[], span: Span): Row[] {
  if (cells.length < 2 || cells.includes(undefined)) return [];
  const key = cells.slice(0, -1) as Value[];
  return [[key.length === 1 ? (key[0] as Value) : key, cells.at(-1) as Value, span]];
}

/** A constant collection, with the name that it is kept under and the function that uses it. */
export interface Collection {
  term: Term;
  name: string | undefined;
  holder: Term;
}

export function collectionsIn(code: Code): Collection[] {
  const found: Collection[] = [];
  const uses = code.functions.map((holder) => ({ holder, names: namesWithin(holder) }));
  const visit = (term: Term, name: string | undefined, holder: Term): void => {
    const isFilled = term.kind === "assignment" || term.kind === "call";
    const hasRows = rowsOf(term, code).length > 0;
    if (hasRows || (term.kind === "list" && term.parts.length > 1 && constantOf(term, code.rules))) {
      const own = (isFilled && (term.owner ?? term.parts[0]?.parts[0])?.name) || name;
      const keptAs = term.kind === "call" && code.rules.builds.test(term.name) ? name : own;
      const user = holder === code.root && uses.find(({ names }) => names.has(keptAs ?? ""))?.holder;
      found.push({ term, name: keptAs, holder: user || holder });
      if (constantOf(term, code.rules) !== undefined) return;
    }
    const isNamed = term.kind === "function" && term.name !== "";
    const kept = term.kind === "assignment" ? term.parts[0]?.name : term.kind === "function" ? undefined : name;
    for (const part of inside(term)) visit(part, kept, isNamed ? term : holder);
  };
  visit(code.root, undefined, code.root);
  return found;
}

/** Maps each table that a function looks into, or its name, to what it is looked up by. */
function lookUpsIn(holder: Term): Map<Term | string, Term> {
  const subjects = new Map<Term | string, Term>();
  for (const term of within(holder)) {
    const isLookUp =
      term.kind === "index" || (term.kind === "call" && /^(get\w*|fetch|at|find|index(Of)?)$/.test(term.name));
    const [table, subject] = isLookUp ? inside(term) : [];
    if (table && subject && subject.kind !== "literal")
      subjects.set(table.kind === "name" ? table.name : table, subject);
  }
  return subjects;
}

export function tablesIn(collections: readonly Collection[], code: Code): Mapping[] {
  const lookUps = memoized(lookUpsIn);
  return collections.flatMap((collection, index) => {
    const { term, name = "", holder } = collection;
    const rows = [...rowsOf(term, code), ...zipped(collection, collections[index + 1], code)];
    return rows.map(([value, result, span]): Mapping => {
      const key = keyOf(lookUps(holder).get(term) ?? lookUps(holder).get(name), value);
      return { key, result, form: "table", siblings: 1, holder, spans: [span] };
    });
  });
}

/** Keys and results may be kept in two lists, one after the other. */
function zipped(keys: Collection, results: Collection | undefined, { rules }: Code): Row[] {
  if (results?.holder !== keys.holder || results.term.parts.length !== keys.term.parts.length) return [];
  if ([keys, results].some(({ term }) => term.kind !== "list" || term.parts[0]?.kind === "pair")) return [];
  return results.term.parts.flatMap((result, index) =>
    rowFrom([constantOf(keys.term.parts[index], rules), constantOf(result, rules)], result.node),
  );
}
