// Decides whether a key picks out the input of an example: by the input itself, or by something that is worked out from it.

import { type Code, changingNames, feeding } from "../code.ts";
import type { Example } from "../examples.ts";
import type { Constraint, Key } from "../mappings/conditions.ts";
import { type Term, within } from "../terms.ts";
import { decodings, isNumber, spelling, tokensOf, type Value } from "../values.ts";
import { isEdge, isLongNumber, isName, RARITY, type Rarity, rarityOf } from "./rarity.ts";

export type Trait = "input" | "part" | "length" | "sum" | "hash" | "turn";

export interface Match {
  rarity: Rarity;
  /** What the key knows the input by. */
  trait: Trait;
}

const TRAIT_NAMES: [Trait, RegExp][] = [
  ["hash", /hash|md5|sha\d|crc|adler|digest|checksum|fingerprint/i],
  ["sum", /sum|total|reduce|accumulate|inject|fold/i],
  ["length", /^(str|mb_str)?(len|length|size|count|n)$/i],
];

/** The names that are counted up, and that keep their value from one call to the next. */
export function countersOf({ root, functions }: Code): Set<string> {
  const isStatic = ({ kind, node }: Term) => kind === "other" && node.code.startsWith("static ");
  const steps = functions.flatMap((one) => [...within(one, (term) => !isStatic(term))]);
  const locals = new Set(
    steps.flatMap(({ kind, name, parts }) => (kind === "assignment" && name === "=" ? (parts[0]?.name ?? []) : [])),
  );
  const parameters = new Set(functions.flatMap(({ parameters = [] }) => parameters));
  return new Set([...changingNames(root)].filter((name) => !locals.has(name) && !parameters.has(name)));
}

/** The traits that the code of a subject suggests. `counters` are the names that outlive a call and are counted up. */
export function traitsOf({ subject }: Constraint, counters: ReadonlySet<string>): Trait[] {
  const names = subject ? [...feeding(subject)].flatMap(({ kind, name }) => (kind === "literal" ? [] : name)) : [];
  const traits = TRAIT_NAMES.filter(([, pattern]) => names.some((name) => pattern.test(name))).map(([trait]) => trait);
  return names.some((name) => counters.has(name)) ? [...traits, "turn"] : traits;
}

interface Views {
  /** The spellings of each input, and of all together. */
  whole: Set<string>;
  sorted: Set<string>;
  all: string;
  lengths: Set<string>;
  sums: Set<string>;
}

const views = new WeakMap<Example, Views>();

const sorted = (value: Value) => tokensOf(value).sort().join(" ");

/** What a route takes out of the address that a test asks for. Its words name the route itself. */
const parametersIn = (input: Value): string[] =>
  typeof input === "string" && /^\/\S+$/.test(input)
    ? input.split(/[/?&=]/).filter((part) => part && !isName(part))
    : [];

function viewsOf(example: Example): Views {
  const inputs = [...example.inputs, example.inputs];
  const lengths = (input: Value) => [input.length, new Set<Value>(input).size, tokensOf(input).length];
  const sum = (input: Value) =>
    tokensOf(input).every(isNumber)
      ? tokensOf(input).reduce((total, token) => total + Number(token), 0)
      : Buffer.from(String(input)).reduce((total, byte) => total + byte, 0);
  const known = views.get(example) ?? {
    whole: new Set(
      inputs.flatMap((input) => [
        spelling(input),
        tokensOf(input).join(""),
        tokensOf(input).join("-"),
        tokensOf(input).join("_"),
        ...parametersIn(input),
      ]),
    ),
    sorted: new Set(inputs.map(sorted)),
    all: ` ${spelling(example.inputs)} `,
    lengths: new Set(example.inputs.flatMap(lengths).map(String)),
    sums: new Set(inputs.map(sum).map(String)),
  };
  views.set(example, known);
  return known;
}

function traitOf({ value, isPart }: Constraint, traits: readonly Trait[], example: Example): Trait | undefined {
  const { whole, all, lengths, sums, ...seen } = viewsOf(example);
  const text = spelling(value);
  if (whole.has(text) || whole.has(text.toUpperCase()) || (text.includes(" ") && seen.sorted.has(sorted(value))))
    return "input";
  if (text.length >= 8 && decodings(text).some((decoded) => decoded && whole.has(spelling(decoded)))) return "input";
  if (traits.includes("length") && lengths.has(text)) return "length";
  if (traits.includes("sum") && sums.has(text)) return "sum";
  if (traits.includes("turn") && /^\d\d?$/.test(text)) return "turn";
  if (traits.includes("hash") && /^-?[\da-f]{3,}$/i.test(text)) return "hash";
  if (text !== "" && all.toLowerCase().includes((isPart ? text : ` ${text} `).toLowerCase())) return "part";
  return undefined;
}

/** Whether a result is made of the letters of its input in another order or layout. No table needs to hold that. */
export function isReworded(input: Value, result: Value): boolean {
  const [from = "", to = ""] = [input, result].map((value) => spelling(value).toLowerCase());
  const letters = (text: string) => text.match(/\p{L}/gu) ?? [];
  const isRearranged = from.includes(" ") || letters(from).join() !== letters(to).join();
  return letters(from).length >= 4 && isRearranged && letters(from).sort().join() === letters(to).sort().join();
}

/** `traits` has those of each constraint in the key. */
export function matchOf(key: Key, traits: readonly Trait[][], example: Example): Match | undefined {
  const found = key.map((constraint, index) => traitOf(constraint, traits[index] ?? [], example));
  const tokensWith = (...wanted: Trait[]) =>
    key.flatMap(({ value }, index) => (wanted.includes(found[index] as Trait) ? tokensOf(value) : []));
  const exact = rarityOf(tokensWith("input"));
  // Beside a run of data, a further condition on something else changes nothing.
  if (exact === RARITY.unique) return { rarity: exact, trait: "input" };
  if (found.includes(undefined)) return undefined;
  const trait = found.find((one) => one !== "input") ?? "input";
  if (trait === "input")
    return {
      rarity: exact === RARITY.plain && isReworded(example.inputs, example.expected) ? RARITY.particular : exact,
      trait,
    };
  if (found.includes("hash"))
    return { rarity: tokensWith("hash").join("").length >= 6 ? RARITY.particular : RARITY.plain, trait: "hash" };
  if (trait === "turn") return { rarity: RARITY.edge, trait };

  // Parsers look for words and marks in their input all the time, so of a part only its data counts.
  const data = tokensWith("input", "part", "length", "sum").filter((token) => !isName(token));
  const telling = data.filter((token) => !isEdge(token));
  const rarity =
    telling.length === 0
      ? RARITY.edge
      : data.length === 1 && isNumber(data[0] ?? "") && !isLongNumber(data[0] ?? "")
        ? RARITY.plain
        : rarityOf(data);
  return { rarity: Math.max(exact, rarity) as Rarity, trait };
}
