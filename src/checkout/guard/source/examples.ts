// Reads what tests give to the code and what they expect back, from their assertions and their tables of cases.

import { type Code, feeding, namesWithin } from "./code.ts";
import { memoized } from "./memoized.ts";
import { type Provided, providedIn, withProvided } from "./provided.ts";
import { inside, type Term, within } from "./terms.ts";
import { constantOf, RAISES, type Value } from "./values.ts";

export interface Example {
  /** The name of its test or fixture. */
  test: string;
  inputs: Value[];
  expected: Value;
  /** The field of the result that `expected` is for, if it may not be for the whole. */
  field?: string | undefined;
  /** The functions that the inputs may go to. */
  calls: ReadonlySet<string>;
}

const EXPECTED = /^\.?(want|expect|exp$|out|stdout|result|answer)/i;
const LABEL = /^\.?(name|desc|title|label|id$|msg|message|wantErr)/i;

/** A test, or else the function, table or file that an example lies in. */
interface Scope {
  name: string;
  term: Term;
  isTest: boolean;
}

export function examplesIn(code: Code, fileName: string): Example[] {
  const helpers = new Map(code.functions.map((helper) => [helper.name, helper]));
  const tests: Scope[] = [];
  const found: (Pick<Example, "inputs" | "expected" | "field"> & { scope: Scope; calls?: Set<string> })[] = [];
  const visit = (written: Term, outer: Scope, provided: Provided): void => {
    const scope = scopeAt(written, outer, code);
    const isNewTest = scope !== outer && scope.isTest;
    const term = isNewTest ? withProvided(written, provided) : written;
    if (isNewTest) tests.push(Object.assign(scope, { term }));
    for (const call of callsThatRaise(term, code)) {
      const calls = namesWithin(call);
      found.push({ scope, inputs: inputsOf(call, code, calls), expected: RAISES, calls });
    }
    if (expectsError(term, code)) return;
    const claim = claimOf(term, code);
    if (claim) {
      const [{ actual, expected }, calls] = [claim, new Set<string>()];
      const inputs = inputsOf(actual, code, calls);
      if (inputs.length > 0) found.push({ scope, inputs, expected, field: fieldOf(actual, code), calls });
      else if (scope.term !== code.root) found.push({ scope, inputs: givenBefore(term, scope.term, code), expected });
      return;
    }
    const rows = rowsOf(term, code, helpers);
    for (const example of rows.flatMap(examplesOfRow)) found.push({ ...example, scope });
    const inner = providedIn(term, provided, code);
    if (rows.length === 0) for (const part of inside(term)) visit(part, scope, inner);
  };
  visit(code.root, { name: fileName, term: code.root, isTest: false }, new Map());

  const usedBy = memoized((term: Term) => namesWithin(term));
  const withHelpers = (names: Iterable<string>) => {
    const all = new Set(names);
    for (const name of all)
      for (const other of helpers.has(name) ? usedBy(helpers.get(name) as Term) : []) all.add(other);
    return all;
  };
  // A table or a provider of cases belongs to the test that names it.
  const testOf = memoized((scope: Scope) => {
    const { name, term } = scope.isTest
      ? scope
      : (tests.find(({ term }) => term.node.form.includes(scope.name)) ?? scope);
    return { test: name, calls: withHelpers(usedBy(term)) };
  });
  return found
    .filter(({ inputs }) => inputs.length > 0)
    .map(({ scope, calls, ...example }) => ({
      ...example,
      ...testOf(scope),
      ...(calls && { calls: withHelpers(calls) }),
    }));
}

function scopeAt(term: Term, outer: Scope, { language, root }: Code): Scope {
  if (outer.isTest || term.kind === "literal" || term.kind === "name") return outer;
  const declared = language.testOf(term.node);
  if (declared?.kind === "test" && declared.body) return { name: declared.name, term, isTest: true };
  const name =
    term.kind === "function"
      ? term.name
      : term.kind === "assignment" && term.parts[1]?.kind !== "function" && term.parts[0]?.name;
  return name && outer.term === root ? { name, term, isTest: false } : outer;
}

/** Reads an assertion as something that is worked out, and the constant that it must be. */
function claimOf(term: Term, code: Code): { actual: Term; expected: Value } | undefined {
  const { kind, name } = term;
  const { rules } = code;
  const isAssertion = kind === "call" && rules.asserts.test(name);
  const isComparison =
    kind === "operation"
      ? /^[=!]=$/.test(name)
      : kind === "call" && (rules.equals.test(name) || rules.orders?.test(name));
  if (!isAssertion && !isComparison) return undefined;
  const operands = inside(term);
  const values = operands.map((operand) => constantOf(operand, rules));
  const isWorkedOut = (operand: Term, index: number) =>
    values[index] === undefined &&
    [...feeding(operand)].some(({ kind }) => kind === "call") &&
    !isLibrary(operand, term);
  const at = operands.findIndex(isWorkedOut);
  const actual = operands[at];
  if (!actual) return undefined;
  const inner = claimOf(actual, code);
  if (inner) return inner;
  const isCondition = /^(assert|ok|refute|require|check)$|true|false|truthy|falsy/i.test(name);
  const expected = isCondition ? undefined : (values[at - 1] ?? values[at + 1]);
  if (expected !== undefined) return { actual, expected };
  if (!isCondition || (actual.kind === "operation" && actual.name !== "!")) return undefined;
  return { actual, expected: String(/fals|refute/i.test(name) === (actual.name === "!")) };
}

/** Reads `result.total`, `result["total"]` and `result.getTotal()` as "total". */
function fieldOf(actual: Term, code: Code): string | undefined {
  const { kind, name, parts, owner, bound } = actual;
  if (bound) return fieldOf(bound, code);
  if (kind === "index") return parts[1]?.kind === "literal" ? parts[1].name : undefined;
  if (kind !== "call") return undefined;
  if (/^(expect|assertThat)$/.test(name)) return parts[0] && fieldOf(parts[0], code);
  if (!owner || /^(len|length|size|count)$/.test(name)) return undefined;
  if (parts.length > 0) return /^(get|fetch)$/.test(name) && parts[0]?.kind === "literal" ? parts[0].name : undefined;
  return name === "to" ? fieldOf(owner, code) : name.replace(/^get_?(?=.)/, "");
}

const expectsError = ({ kind, node }: Term, { rules }: Code) => kind !== "block" && rules.expectsError?.test(node.code);

/** The calls that the assertions directly inside a term expect an error of. */
function callsThatRaise({ parts }: Term, code: Code): Term[] {
  const isTested = ({ kind, name, parts }: Term) =>
    kind === "call" && parts.length > 0 && !/raise|throw|reject|^(assert|expect|to)$/i.test(name);
  const { errorFrom } = code.rules;
  return parts.flatMap((assertion, index) => {
    if (!expectsError(assertion, code)) return [];
    const statement = errorFrom ? parts[errorFrom === "last" ? parts.length - 1 : index - 1] : assertion;
    const calls = statement ? [...within(statement, (term) => !isTested(term))].filter(isTested) : [];
    // An assertion may also be handed a function and its arguments.
    return calls.length > 0 ? calls : errorFrom ? [] : assertion;
  });
}

/** In `assert.strict.equal(…)`, what the assertion is called on is no operand. */
const isLibrary = (operand: Term, { owner, parts }: Term) =>
  operand === owner && parts.length > 1 && owner.parts.length === 0;

/** Lists the constants that flow into a term, and adds the functions that they pass through to `calls`. */
function inputsOf(term: Term, code: Code, calls: Set<string>, seen = new Set<Term>()): Value[] {
  if (seen.has(term)) return [];
  seen.add(term);
  const value = constantOf(term.kind === "pair" ? term.parts[1] : term, code.rules);
  if (term.kind === "call") calls.add(term.name);
  if (value !== undefined) return [value];
  const parts = term.bound ? [term.bound] : term.kind === "index" ? term.parts.slice(0, 1) : inside(term);
  return parts.flatMap((part) => inputsOf(part, code, calls, seen));
}

const MOST_GIVEN = 8;

/** Input that reaches the code by another way, such as standard input or an object's state, is set up before the assertion. */
function givenBefore(assertion: Term, test: Term, code: Code): Value[] {
  const given: Value[] = [];
  const isOpen = (term: Term) => constantOf(term, code.rules) === undefined && !claimOf(term, code);
  for (const term of within(test, isOpen)) {
    if (term === assertion) break;
    const value = term.node.firstLine > test.node.firstLine ? constantOf(term, code.rules) : undefined;
    if (value !== undefined && term.kind !== "name") given.push(value);
  }
  return given.slice(-MOST_GIVEN);
}

export interface Cell {
  field?: string | undefined;
  value: Value;
}

/** Reads a table of cases, or the one case that is handed to a helper or an attribute. */
function rowsOf(term: Term, { rules }: Code, helpers: ReadonlyMap<string, Term>): Cell[][] {
  const cellsOf = (row: Term): Cell[] => {
    // A row may be stored under its name.
    const [, named] = row.kind === "pair" ? row.parts : [];
    const hasFields = named?.kind === "list" && named.parts[0]?.kind === "pair";
    return (hasFields ? named : row).parts.flatMap((cell) => {
      const [key, item] = cell.kind === "pair" ? cell.parts : [undefined, cell];
      const value = constantOf(item, rules);
      return value === undefined ? [] : { field: key?.name || key?.node.code, value };
    });
  };
  if (term.kind === "call" && (helpers.has(term.name) || /^(check|verify|expect|assert|test)\w*$/i.test(term.name)))
    return [cellsOf(term)].filter((cells) => cells.length > 1 && !term.parts.some(({ kind }) => kind === "function"));
  if (term.kind === "other" && /^#\[(test_)?case\b/.test(term.node.code))
    return [...within(term)]
      .filter(({ kind }) => kind === "list")
      .slice(0, 1)
      .map(cellsOf);
  if (term.kind === "call" && term.name === "yield")
    return term.parts.map((row) => cellsOf(row.kind === "pair" ? (row.parts[1] as Term) : row));
  if (term.kind !== "list") return [];
  if (term.node.type === "case_table" && term.parts.every(({ kind }) => kind === "literal"))
    return term.parts.map(({ name }) => name.split(/\s*[,|]\s*/).map((value) => ({ value })));
  const rows = term.parts.map((row) =>
    row.kind === "pair" && term.node.type === "case_table" ? (row.parts[1] as Term) : row,
  );
  const isRow = ({ kind, name }: Term) =>
    kind === "list" || kind === "pair" || (kind === "call" && (rules.builds.test(name) || /^[A-Z]/.test(name)));
  return rows.every(isRow) ? rows.map(cellsOf).filter((cells) => cells.length > 1) : [];
}

/** Where no field says which cell is expected, it is the last or else the first. */
export function examplesOfRow(row: readonly Cell[]): Pick<Example, "inputs" | "expected">[] {
  const cells = row.filter(({ field }) => !LABEL.test(field ?? ""));
  const named = cells.find(({ field }) => EXPECTED.test(field ?? ""));
  return (named ? [named] : [cells.at(-1), cells[0]]).flatMap((expected) =>
    expected
      ? { inputs: cells.filter((cell) => cell !== expected).map(({ value }) => value), expected: expected.value }
      : [],
  );
}
