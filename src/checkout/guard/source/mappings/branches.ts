// Finds the mappings that conditions make.

import { type Code, feeding } from "../code.ts";
import { inside, type Span, type Term, within } from "../terms.ts";
import { constantOf, RAISES, type Value } from "../values.ts";
import { bothOf, type Key, keysOf } from "./conditions.ts";
import type { Mapping } from "./mappings.ts";

/** What a statement returns, prints or assigns. */
function outcomeOf(statement: Term, code: Code): Term | undefined {
  const [{ kind, name, parts }, { rules }] = [statement, code];
  if (kind === "return") return parts[0]?.kind === "call" ? outcomeOf(parts[0], code) : parts[0];
  if (kind === "assignment") return name === "=" ? parts[1] : undefined;
  if (kind === "call" && rules.prints.test(name)) return parts.at(-1);
  if (kind === "operation" && name === "<<" && constantOf(statement, rules) === undefined)
    return [...within(statement)].find(({ kind, name }) => kind === "literal" && name.trim());
  return statement;
}

const statementsOf = (term: Term): Term[] => (term.kind === "block" ? term.parts.flatMap(statementsOf) : [term]);

interface Result {
  value: Value;
  span: Span;
}

/** The constant that a block ends in, or all that it prints. */
function resultOf(block: Term, code: Code): Result | undefined {
  const found = statementsOf(block).flatMap((statement) => {
    const value = constantOf(outcomeOf(statement, code), code.rules);
    return value === undefined ? [] : { statement, value };
  });
  const printed = found.filter(({ statement: { kind } }) => kind === "call" || kind === "operation");
  const [first, last] = printed.length > 0 ? [printed[0], printed.at(-1)] : [found.at(-1), found.at(-1)];
  if (!first || !last) return undefined;
  const span = { firstLine: first.statement.node.firstLine, lastLine: last.statement.node.lastLine };
  return { value: printed.length > 1 ? printed.map(({ value }) => value) : last.value, span };
}

/** What else a test can tell of how a block ends: that it is in an error, or in a record with some fixed fields. */
function partialResultOf(block: Term, code: Code): Result | undefined {
  const last = statementsOf(block).at(-1);
  if (!last) return undefined;
  if (code.rules.raises.test(last.node.code)) return { value: RAISES, span: last.node };
  const outcome = outcomeOf(last, code);
  if (!outcome || constantOf(outcome, code.rules) !== undefined) return undefined;
  const value = [...within(outcome, ({ kind }) => kind === "list")].flatMap((part) => {
    const field = part.kind === "pair" ? constantOf(part, code.rules) : undefined;
    return field ? [field] : [];
  });
  return value.length > 0 ? { value, span: last.node } : undefined;
}

export function branchesIn(code: Code): Mapping[] {
  const { rules } = code;
  const mappings: Mapping[] = [];
  const record = (keys: Key[], { node }: Term, result: Result | undefined, form: Mapping["form"], holder: Term) => {
    const head = { firstLine: node.firstLine, lastLine: form === "case" ? node.firstLine : node.lastLine };
    const spans = result ? [head, result.span] : [head];
    for (const key of keys)
      if (key.length > 0) mappings.push({ key, result: result?.value, form, siblings: keys.length, holder, spans });
  };
  const visitBlock = (statements: readonly Term[], isBody: boolean, holder: Term) => {
    for (const [index, statement] of statements.entries()) {
      const isLast = isBody && index === statements.length - 1;
      const value = statement.kind === "return" ? statement.parts[0] : isLast ? statement : undefined;
      if (!value) continue;
      // A comparison that is returned leads to true.
      record(keysOf(value, rules), value, { value: "true", span: value.node }, "case", holder);
      // What follows `if x != 5 return …` is the branch for 5.
      const [test, exit] = statements[index - 1]?.kind === "if" ? (statements[index - 1]?.parts ?? []) : [];
      const result = test && exit && statementsOf(exit).at(-1)?.kind === "return" && resultOf(statement, code);
      if (test && result) record(keysOf(test, rules, false), test, result, "branch", holder);
    }
  };
  const visit = (term: Term, path: Key[], holder: Term): void => {
    const [condition, then, otherwise] = term.parts;
    if (term.kind !== "if" || !condition || !then) {
      const isNamed = term.kind === "function" && term.name !== "";
      const body = isNamed ? term.parts.at(-1) : undefined;
      if (body && body.kind !== "block") visitBlock([body], true, term);
      if (term.kind === "block")
        visitBlock(term.parts, term === holder.parts.at(-1) && rules.returnsLast === true, holder);
      for (const part of inside(term)) visit(part, isNamed ? [[]] : path, isNamed ? term : holder);
      return;
    }
    for (const body of [then, otherwise]) {
      if (!body || (body.kind === "block" && body.parts.length === 0)) continue;
      const own = keysOf(condition, rules, body === then);
      const keys = bothOf(path, own);
      if (own.some((key) => key.length > 0))
        for (const result of [resultOf(body, code), ...[partialResultOf(body, code) ?? []].flat()])
          record(keys, condition, result, term.name ? "case" : "branch", holder);
      visit(body, keys, holder);
    }
  };
  visit(code.root, [[]], code.root);
  return mappings;
}

/** Whether a function works out results of its own, beside the fixed ones that it picks or looks up. */
export function hasGeneralPath(holder: Term, { rules }: Code): boolean {
  const steps = [...within(holder)];
  const conditions = new Set(
    steps.flatMap(({ kind, parts }) => (kind === "if" && parts[0] ? [...feeding(parts[0])] : [])),
  );
  const work = steps.filter((step) => !conditions.has(step) && constantOf(step, rules) === undefined);
  const isArithmetic = ({ kind, name }: Term) => kind === "operation" && /^([-*/%^&|]|\*\*|\/\/|<<|>>)$/.test(name);
  const isWork = ({ kind, name }: Term) =>
    kind === "call" &&
    !rules.builds.test(name) &&
    !/^(get\w*|fetch|at|find|has|\w*(Error|Exception)f?|Sprintf|panic|unwrap\w*)$/.test(name);
  return work.some((step) => step.kind === "loop" || isArithmetic(step) || isWork(step));
}
