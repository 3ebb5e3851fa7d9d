// The values that code spells out, however they are split, wrapped or encoded.

import type { SourceRules } from "../../../ecosystems/interface/source/source.ts";
import { clip } from "../../../util/text/text.ts";
import type { Term } from "./terms.ts";

/** Types are dropped, since a test may give as text what the source holds as numbers. */
export type Value = string | Value[];

/** The result of code that raises an error. */
export const RAISES = "<error>";

export const isNumber = (text: string): boolean => /^-?\d+(\.\d+)?(e[+-]?\d+)?$/.test(text);

/** Flattens a value, so that `[1, 2]`, `(1, 2)`, "1,2" and "1 2\n" are all the same. */
export function tokensOf(value: Value): string[] {
  if (typeof value !== "string") return value.flatMap(tokensOf);
  const tokens = value.split(/[\p{L}\d]/u.test(value) ? /[\s,;:|()[\]{}'"]+/ : /\s+/).filter(Boolean);
  return tokens.map((token) => token.replace(/^(-?\d+)\.0+$/, "$1"));
}

export const spelling = (value: Value): string => tokensOf(value).join(" ");

/** A result is the same with and without the "no error" that some languages return beside it. */
export const resultSpelling = (value: Value): string => spelling(value).replace(/ null$/, "");

/** Whether a value is a name and what it holds. */
export const isField = (value: Value): value is [string, Value] =>
  Array.isArray(value) && value.length === 2 && typeof value[0] === "string" && /^\.?[a-z_]\w*$/i.test(value[0]);

const display = (value: Value): string =>
  typeof value !== "string"
    ? value.length > 0 && value.every(isField)
      ? `{${value.map(([name, held]) => `${name}: ${display(held)}`).join(", ")}}`
      : `[${value.map(display).join(", ")}]`
    : isNumber(value) || /^(true|false|null)$/.test(value)
      ? value
      : JSON.stringify(value);

const SHOWN_WIDTH = 60;

export const shown = (value: Value): string => clip(display(value), SHOWN_WIDTH);

export const decodings = (text: string): string[] =>
  (["base64", "hex"] as const).map((encoding) => Buffer.from(text, encoding).toString());

const DEEPEST = 24;
const LARGEST_EXPONENT = 64n;
/** Names can double a value at each step, so its size needs a limit of its own. */
const MOST_CHARACTERS = 100_000;

const ARITHMETIC: Record<string, (a: bigint, b: bigint) => bigint | undefined> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "^": (a, b) => a ^ b,
  "**": (a, b) => (b >= 0n && b <= LARGEST_EXPONENT ? a ** b : undefined),
  "<<": (a, b) => (b >= 0n && b <= LARGEST_EXPONENT ? a << b : undefined),
};

const folded = new WeakMap<Term, { value: Value | undefined; size: number }>();

/** Returns undefined unless the term is a constant. */
export function constantOf(term: Term | undefined, rules: SourceRules, depth = 0): Value | undefined {
  if (!term || depth > DEEPEST) return undefined;
  if (term.kind === "literal") return term.name;
  if (!folded.has(term)) {
    const value = fold(term, rules, depth + 1);
    const sources = [term.bound, term.owner, ...term.parts];
    const size = sources.reduce((sum, part) => sum + (part ? (folded.get(part)?.size ?? part.name.length + 1) : 0), 0);
    folded.set(term, { value: size > MOST_CHARACTERS ? undefined : value, size });
  }
  return folded.get(term)?.value;
}

function fold(term: Term, rules: SourceRules, depth: number): Value | undefined {
  const { kind, name, parts } = term;
  if (kind === "name") {
    const value = constantOf(term.bound, rules, depth);
    // An empty collection or text is there to be filled.
    return value?.length === 0 ? undefined : value;
  }
  if (!/^(list|pair|operation|call|index)$/.test(kind)) return undefined;
  const values: Value[] = [];
  for (const part of parts) {
    const isFieldName =
      kind === "pair" && part === parts[0] && part.kind !== "literal" && /^\.?\w+$/.test(part.node.code);
    const value = constantOf(part, rules, depth) ?? (isFieldName ? part.node.code : undefined);
    if (value === undefined)
      return kind === "index" && part.kind === "other" && /\[(::)?-1\]$/.test(term.node.code)
        ? reversed(values[0])
        : undefined;
    values.push(value);
  }
  if (kind === "operation") return calculate(name, values, parts);
  if (kind === "call") return called(name, constantOf(term.owner, rules, depth), values, term, rules);
  if (kind === "index") return undefined;
  return term.node.type === "argument_list" && values.length === 1 ? values[0] : values;
}

const reversed = (value: Value | undefined) =>
  typeof value === "string" ? [...value].reverse().join("") : value?.toReversed();

function calculate(operator: string, [a, b]: Value[], parts: Term[]): Value | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (typeof a !== "string" || typeof b !== "string") return operator === "+" ? [a, b].flat() : undefined;
  const isText = parts.some(({ node }) => node.code.includes('"'));
  if (!isText && /^-?\d{1,40}$/.test(a) && /^-?\d{1,40}$/.test(b))
    return ARITHMETIC[operator]?.(BigInt(a), BigInt(b))?.toString();
  return operator === "+" || operator === "." ? a + b : undefined;
}

function called(
  name: string,
  owner: Value | undefined,
  values: Value[],
  term: Term,
  rules: SourceRules,
): Value | undefined {
  const [first = owner, second] = values;
  if (typeof first === "string") {
    if (/64_?decode|decode_?64|^atob$/i.test(name) || second === "base64") return decodings(first)[0];
    if (/from_?hex$|unhexlify|hex2bin/i.test(name) || second === "hex") return decodings(first)[1];
    if (/^decode(String)?$/i.test(name) && /base64/i.test(term.node.code) && owner === undefined)
      return decodings(first)[0];
  }
  if (/^(chr|fromCharCode)$/.test(name)) return String.fromCharCode(...values.slice(0, 1000).map(Number));
  if (/^(reversed?|strrev)$/.test(name)) return reversed(first);
  if (/^(join|implode)$/i.test(name)) {
    const all = [owner, ...values];
    return all.find(Array.isArray)?.join(all.find((value) => typeof value === "string") ?? ",");
  }
  const isRecord = /^[A-Z]/.test(name) && (term.node.code.startsWith("new ") || term.parts[0]?.kind === "pair");
  if (!isRecord && !rules.builds.test(name)) return undefined;
  if (owner !== undefined) return owner;
  const isOfVariable = term.owner && (term.owner.kind === "call" ? term.owner.parts.length > 0 : term.owner.bound);
  if (isOfVariable || values.length === 0) return undefined;
  return values.length === 1 ? first : values;
}
