import { VouchError } from "../../../core/errors/errors.ts";
import { NOT_TEXT } from "../../../core/input/decode.ts";
import type { BindingStatus } from "../../../core/work/work-summary.ts";
import {
  briefJson,
  canonicalKey,
  distinct,
  isContainer,
  isEqual,
  isObject,
  type Json,
  type JsonObject,
  memberOf,
} from "../../../util/json/json.ts";
import { pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { someOf } from "../../../util/text/text.ts";
import { type Evidence, picked, type Readable, statusOfBinding } from "../document/cited-sources.ts";
import type { Operator, Rule } from "../document/document.ts";

// Evaluates every rule. A check on a field of the record is treated as a rule on a document made of the record's
// fields.

export type Status = "matches" | "discrepancy" | "unverified" | "inactive";

export interface RuleResult {
  id: string;
  path: string;
  op: Operator;
  status: Status;
  evidence: BindingStatus | "undeclared";
  message: string;
  actual?: Json | undefined;
  expected?: Json | undefined;
  /** Set where the rule was declared for another context. It is carried along until it is renewed or removed. */
  needsRenewal?: true;
  /** Edits that would mend it. Vouch suggests them and never applies them. */
  edits?: JsonObject[];
}

/** What is wrong with the value, or undefined where it is as expected. */
type Comparison = (actual: Json, expected: Json) => string | undefined;

/** Values are never coerced, but the message points out a number or boolean that is in quotes. */
function inQuotes(actual: Json, wanted: readonly Json[]): string {
  const meant =
    typeof actual === "string"
      ? wanted.find((value) => typeof value !== "string" && !isContainer(value) && String(value) === actual.trim())
      : undefined;
  return meant === undefined || meant === null ? "" : `: it is a string, not a ${typeof meant}`;
}

const bound =
  (holds: (actual: number, limit: number) => boolean, words: string): Comparison =>
  (actual, limit) => {
    if (typeof actual === "number")
      return holds(actual, limit as number) ? undefined : `is ${actual}, and should be ${words} ${limit}`;
    return `is ${briefJson(actual)}, and should be a number, ${words} ${limit}${actual === "" ? "" : inQuotes(actual, [Number(actual)].filter(Number.isFinite))}`;
  };

function repeatsIn(actual: Json): string | undefined {
  if (!Array.isArray(actual)) return `is ${briefJson(actual)}, and should be an array`;
  const seen = new Set<string>();
  const repeat = actual.findIndex((row) => seen.size === seen.add(canonicalKey(row)).size);
  return repeat < 0 ? undefined : `has ${briefJson(actual[repeat])} more than once`;
}

/** Compares without regard to order. */
export function setDifference(actual: Json, expected: Json): string | undefined {
  const repeats = repeatsIn(actual);
  if (repeats) return repeats;
  const without = (some: Json, others: Json) => {
    const known = new Set((others as Json[]).map(canonicalKey));
    return distinct(some as Json[])
      .filter((value) => !known.has(canonicalKey(value)))
      .map(briefJson);
  };
  const [lacking, extra] = [without(expected, actual), without(actual, expected)];
  const parts = [
    ...(lacking.length > 0 ? [`lacks ${someOf(lacking)}`] : []),
    ...(extra.length > 0 ? [`should not have ${someOf(extra)}`] : []),
  ];
  return parts.join(", and ") || undefined;
}

/** An entry may have more fields than were selected. */
export const includesEntry = (rows: readonly Json[], selected: JsonObject): boolean =>
  rows.some(
    (row) => isObject(row) && Object.entries(selected).every(([name, value]) => isEqual(memberOf(row, name), value)),
  );

const COMPARISONS: Record<Operator, Comparison> = {
  required: (actual) => (actual === null || actual === "" ? `is ${briefJson(actual)}, and is required` : undefined),
  eq: (actual, expected) =>
    isEqual(actual, expected)
      ? undefined
      : `is ${briefJson(actual)}, and should be ${briefJson(expected)}${inQuotes(actual, [expected])}`,
  oneOf: (actual, allowed) =>
    (allowed as Json[]).some((value) => isEqual(actual, value))
      ? undefined
      : `is ${briefJson(actual)}, and should be one of ${briefJson(allowed)}${inQuotes(actual, allowed as Json[])}`,
  lte: bound((actual, limit) => actual <= limit, "at most"),
  gte: bound((actual, limit) => actual >= limit, "at least"),
  unique: repeatsIn,
  setEquals: setDifference,
  // The message does not repeat the selection, since not all who see a finding may read its source.
  includesSource(actual, selected) {
    if (!Array.isArray(actual)) return `is ${briefJson(actual)}, and should be an array of citations`;
    return includesEntry(actual, selected as JsonObject) ? undefined : "lacks the declared selection";
  },
};

/** Refuses an expectation that its operator could never compare. */
export function requireExpected(id: string, op: Operator, expected: Json | undefined): void {
  const list = Array.isArray(expected) ? expected : undefined;
  const needs: Record<Operator, [isMet: boolean, what: string]> = {
    required: [expected === undefined, "left out"],
    unique: [expected === undefined, "left out"],
    includesSource: [expected === undefined, "left out"],
    eq: [expected !== undefined, "given"],
    lte: [typeof expected === "number", "a number"],
    gte: [typeof expected === "number", "a number"],
    oneOf: [list !== undefined && list.length > 0, "an array of the allowed values"],
    setEquals: [list !== undefined && distinct(list).length === list.length, "an array without repeats"],
  };
  const [isMet, what] = needs[op];
  if (!isMet)
    throw new VouchError(
      "invalid_input",
      `For ${id}, with ${op}, "expected" must be ${what}.`,
      `It is ${briefJson(expected)}.`,
    );
}

const WHY_NOT_CURRENT: Record<Exclude<BindingStatus, "current">, string> = {
  unavailable: "is unavailable",
  changed: "has changed since it was cited",
  superseded: "is superseded",
  disputed: "is disputed",
};

export const whyNotCurrent = (
  ref: string,
  sourceStatus: Exclude<BindingStatus, "current">,
  { notText }: Evidence,
): string => (notText?.has(ref) ? `${ref} is ${NOT_TEXT}` : `${ref} ${WHY_NOT_CURRENT[sourceStatus]}`);

/** `label` is what messages call the value. */
export function evaluate(
  rule: Rule,
  document: Json | undefined,
  evidence: Evidence,
  label = pointerLabel(rule.path),
): RuleResult {
  const { id, path, op, when, scopePath, selection } = rule;
  const binding = rule.source ?? selection;
  const sourceStatus = binding && statusOfBinding(binding, evidence);
  const actual = valueAt(document, path);
  const result = (status: Status, message: string, more?: Partial<RuleResult>): RuleResult => ({
    id,
    path,
    op,
    status,
    evidence: sourceStatus ?? "undeclared",
    message: rule.requirement && status !== "matches" ? `${message} (${rule.requirement})` : message,
    ...(rule.expected !== undefined && { actual, expected: rule.expected }),
    ...more,
  });

  // An orphaned rule is not evaluated on another row that has taken its row's place.
  if (rule.orphaned && actual !== undefined)
    return result("unverified", `The row that it was declared on, at ${label}, was removed or cannot be told apart`, {
      actual: undefined,
    });
  if (when && !rule.orphaned && !isEqual(valueAt(document, when.path), when.equals))
    return result("inactive", `It holds only while ${pointerLabel(when.path)} is ${briefJson(when.equals)}`);
  if (scopePath !== undefined && !isEqual(valueAt(document, scopePath), rule.scope))
    return result(
      "unverified",
      `${label} needs renewed evidence: ${id} was declared when ${pointerLabel(scopePath)} was ${briefJson(rule.scope)}. Declare it again or remove it`,
      { needsRenewal: true },
    );
  if (binding && sourceStatus && sourceStatus !== "current")
    return result("unverified", `${label} is unverified: ${whyNotCurrent(binding.ref, sourceStatus, evidence)}`);

  const expected = selection ? picked(evidence(selection.ref) as Readable, selection.pick) : (rule.expected ?? null);
  const complaint = actual === undefined ? "is absent" : COMPARISONS[op](actual, expected);
  if (complaint === undefined) return result("matches", `${label} matches`);
  if (!selection) return result("discrepancy", `${label} ${complaint}`);
  const canAppend = actual === undefined || Array.isArray(actual);
  return result(
    "discrepancy",
    `${label} ${complaint}${canAppend ? ` from ${selection.ref}` : ""}`,
    canAppend ? { edits: [{ op: "source", path, ref: selection.ref, pick: selection.pick }] } : {},
  );
}

/** A discrepancy outweighs what is merely unverified. With no active check, nothing is verified. */
export function outcomeOf<Match extends string>(
  statuses: readonly Status[],
  match: Match,
): "discrepancies" | "unverified" | Match {
  if (statuses.includes("discrepancy")) return "discrepancies";
  return statuses.includes("unverified") || !statuses.includes("matches") ? "unverified" : match;
}
