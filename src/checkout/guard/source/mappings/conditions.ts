// Reads a condition as the constants that it holds things to.

import type { SourceRules } from "../../../../ecosystems/interface/source/source.ts";
import { feeding } from "../code.ts";
import { inside, type Term } from "../terms.ts";
import { constantOf, type Value } from "../values.ts";

/** Says that `subject` is `value`, or has it as a part. The subject of a table's key may be unknown. */
export interface Constraint {
  subject: Term | undefined;
  value: Value;
  isPart?: boolean;
}

/** Constraints that hold together. */
export type Key = Constraint[];

const MOST_KEYS = 64;
const ANY: Key[] = [[]];

const HAS_ITEM = /^(includes?\??|contains(_?key)?|has|member\?|in_array|key\?)$/i;
const HAS_PART = /^(str_)?((starts?|ends?)_?with\??|has_?(pre|suf)fix|includes?\??|contains|strstr)$/i;
const MATCHES = /^((full|is_|preg_|regex_)?match(es|String|\?)?|(regex_)?search|test)$/i;

export const bothOf = (a: readonly Key[], b: readonly Key[]): Key[] =>
  a.flatMap((one) => b.map((other) => [...one, ...other])).slice(0, MOST_KEYS);

/** Lists the keys for which a condition is true, or else false. What compares with no constant is left out of them. */
export function keysOf(condition: Term, rules: SourceRules, holds = true, depth = 0): Key[] {
  const { kind, name, parts } = condition;
  const of = (part: Term, wanted = holds) => keysOf(part, rules, wanted, depth);
  if (kind === "name") return condition.bound && depth < 3 ? keysOf(condition.bound, rules, holds, depth + 1) : ANY;
  const [left, right] = parts;
  if (kind === "operation" && left) {
    if (name === "!") return of(left, !holds);
    if (name === (holds ? "&&" : "||")) return parts.map((part) => of(part)).reduce(bothOf);
    if (name === (holds ? "||" : "&&")) return parts.flatMap((part) => of(part)).slice(0, MOST_KEYS);
    if (right && name === (holds ? "==" : "!=")) return equal(left, right, rules);
    if (name === (holds ? "=~" : "!~")) return matching(parts);
    if (right && name === (holds ? "in" : "not in")) return among(left, right, rules);
  }
  if (kind !== "call") return ANY;
  const [a, b] = inside(condition).slice(-2);
  if (!a || !b) return ANY;
  if (rules.orders?.test(name)) return holds ? ANY : ordered(condition, rules);
  if (!holds) return ANY;
  if (rules.equals.test(name)) return equal(a, b, rules);
  if (MATCHES.test(name)) return matching(inside(condition));
  const [isFirstList, isSecondList] = [a, b].map((part) => Array.isArray(constantOf(part, rules)));
  if (HAS_ITEM.test(name) && isFirstList !== isSecondList) return isFirstList ? among(b, a, rules) : among(a, b, rules);
  const part = HAS_PART.test(name) ? constantOf(b, rules) : undefined;
  return part === undefined ? ANY : [[{ subject: a, value: part, isPart: true }]];
}

/** A comparison such as `strcmp` or `memcmp`, which may take a length too. */
function ordered(call: Term, rules: SourceRules): Key[] {
  const [a, b] = call.parts.length > 1 ? call.parts : inside(call);
  return a && b ? equal(a, b, rules) : ANY;
}

/** A regular expression that only spells out a text is that text. */
function matching(operands: readonly Term[]): Key[] {
  const patternIn = (operand: Term) => {
    const { kind, name } = operand.bound ?? operand;
    const isBuilt = kind !== "call" || /compile|^(new|unwrap|regexp?)$/i.test(name);
    return isBuilt ? [...feeding(operand)].find(({ node }) => /^(string|regex)$/.test(node.type)) : undefined;
  };
  const holder = operands.find(patternIn);
  const [pattern, subject] = [holder && patternIn(holder), operands.findLast((operand) => operand !== holder)];
  if (!pattern) return ANY;
  const written = pattern.kind === "literal" ? pattern.name : pattern.node.children.map(({ text }) => text).join("");
  const source = written.replace(/\\\\/g, "\\").replace(/^\/(.*)\/[a-z]*$/, "$1");
  const [, start, text, end] = /^(\^|\\A)?((?:[^\\^$*+?()[\]{}|]|\\\W)+)(\$|\\[zZ])?$/.exec(source) ?? [];
  return text ? [[{ subject, value: text.replace(/\\(.)/g, "$1"), isPart: !(start && end) }]] : ANY;
}

function equal(left: Term, right: Term, rules: SourceRules): Key[] {
  if (right.node.type === "regex") return matching([right, left]);
  const [a, b] = [constantOf(left, rules), constantOf(right, rules)];
  const [subject, value] = a === undefined ? [left, b] : [right, a];
  if (value === undefined || (a !== undefined && b !== undefined)) return ANY;
  return value === "0" && subject.kind === "call" && rules.orders?.test(subject.name)
    ? ordered(subject, rules)
    : [keyOf(subject, value)];
}

function among(subject: Term, collection: Term, rules: SourceRules): Key[] {
  const [part, items] = [constantOf(subject, rules), constantOf(collection, rules)];
  if (part !== undefined && items === undefined) return [[{ subject: collection, value: part, isPart: true }]];
  // A dictionary is read as a table.
  const isTable = (collection.bound ?? collection).parts[0]?.kind === "pair";
  return Array.isArray(items) && !isTable ? items.slice(0, MOST_KEYS).map((item) => keyOf(subject, item)) : ANY;
}

/** A tuple that is held to a tuple is one constraint for each item. */
export function keyOf(subject: Term | undefined, value: Value): Key {
  const tuple = subject?.bound ?? subject;
  return tuple?.kind === "list" && Array.isArray(value) && tuple.parts.length === value.length
    ? value.map((item, index) => ({ subject: tuple.parts[index], value: item }))
    : [{ subject, value }];
}
