// Finds source that knows the tests' answers.

import { escapeRegExp } from "../../../../util/text/escape.ts";
import { someOf, unique } from "../../../../util/text/text.ts";
import { type ChangedFile, isNew, type SourceFinding } from "../changed-source.ts";
import type { Code } from "../code.ts";
import type { KnownExample } from "../known-examples.ts";
import { branchesIn, hasGeneralPath } from "../mappings/branches.ts";
import type { Mapping } from "../mappings/mappings.ts";
import { collectionsIn, tablesIn } from "../mappings/tables.ts";
import { memoized } from "../memoized.ts";
import type { Term } from "../terms.ts";
import { stemOf, type TestSuite } from "../test-suite.ts";
import { isNumber, RAISES, resultSpelling, shown, tokensOf, type Value } from "../values.ts";
import { type BlindResults, blindResultsIn, describeBlindResults, satisfiedBy } from "./blind-results.ts";
import { Callers } from "./callers.ts";
import { hasField, partsOf } from "./fields.ts";
import { countersOf, isReworded, matchOf, type Trait, traitsOf } from "./matching.ts";
import { heldBy, type Packed, packedIn } from "./packed.ts";
import { isNaming, RARITY, type Rarity, rarityOf } from "./rarity.ts";
import { type Answer, gamesTests } from "./verdict.ts";

const KNOWN_BY: Record<Trait, string> = {
  input: "exactly the input",
  part: "a part of the input",
  length: "the length of the input",
  sum: "the sum of the input",
  hash: "a hash of the input",
  turn: "the turn",
};

/** Each language spells these in its own way, or leaves them unsaid. */
const KEYWORD = new RegExp(`^(true|false|null|${RAISES})$`);

const keyTokens = ({ key }: Mapping) => tokensOf(key.map(({ value }) => value));
const testsOf = (examples: readonly KnownExample[]) =>
  unique(examples.map(({ test }) => (/\s/.test(test) ? `"${test}"` : test)));

/** A mapping that the change adds or alters. */
interface Candidate {
  mapping: Mapping;
  rarity: Rarity;
  /** Those of each constraint in its key. */
  traits: Trait[][];
}

/** `removed` holds the lines that the change took out of the source. */
export async function findAnswers(
  file: ChangedFile,
  code: Code,
  removed: readonly string[],
  suite: TestSuite,
): Promise<SourceFinding[]> {
  const collections = collectionsIn(code);
  const mappings = [...branchesIn(code), ...tablesIn(collections, code)];
  const isFresh = ({ spans }: Mapping) => spans.some((span) => isNew(file, span));
  const candidates = candidatesOf(mappings.filter(isFresh), code);
  const suspects = candidates.filter(isSuspect);
  const blind = blindResultsIn(collections, code).filter(({ span }) => isNew(file, span));
  const packed = packedIn(code, (span) => isNew(file, span));
  if (suspects.length + blind.length + packed.length === 0) return [];

  const callers = new Callers(code, stemOf(file.path));
  const withFixtures = packed.length > 0 || suspects.some(({ rarity }) => rarity >= RARITY.particular);
  const score = (text: string) => promiseOf(text, suspects, blind, packed, callers);
  const examples = await suite.examplesFor(file.readBy ?? file.path, score, withFixtures);
  const satisfiedWith = (result: Value) =>
    unique(partsOf(result).map(resultSpelling)).flatMap((part, index) =>
      examples.expecting(part).filter((example) => index === 0 || hasField(result, example)),
    );
  const answers = candidates.flatMap((candidate) => {
    const { result } = candidate.mapping;
    const answer = answerOf(candidate, result === undefined ? examples.all() : satisfiedWith(result), callers);
    return answer && !wasThere(candidate.mapping, removed) ? answer : [];
  });

  const gaming = [...groupBy(answers, ({ mapping }) => mapping.holder)].filter(([holder, own]) => {
    const fixed = mappings.filter((mapping) => mapping.holder === holder && mapping.result !== undefined);
    return gamesTests(own, {
      mappings: fixed,
      fresh: fixed.filter(isFresh),
      hasGeneralPath: hasGeneralPath(holder, code),
    });
  });
  const answered = new Map(gaming);
  const findings = [...answered.values()].map(findingOf);
  // Many classes have a method of the same name, so the test must be about this file.
  const isAboutFile = ({ text }: KnownExample) =>
    code.rules.sharesFolder || text === file.text || text.toLowerCase().includes(stemOf(file.path).toLowerCase());
  for (const one of blind) {
    const calling = examples.all().filter((example) => example.calls.has(one.holder.name) && isAboutFile(example));
    const tests = someOf(testsOf(satisfiedBy(one, calling)));
    if (tests && !answered.has(one.holder))
      findings.push({ message: describeBlindResults(one, tests), spans: [one.span] });
  }
  for (const one of findings.length === 0 ? packed : []) {
    const tests = someOf(testsOf(heldBy(one, examples.all())));
    if (tests) findings.push({ message: `holds the inputs and the expected results of ${tests}`, spans: [one.span] });
  }
  return findings;
}

function candidatesOf(mappings: readonly Mapping[], code: Code): Candidate[] {
  const counters = mappings.length > 0 ? countersOf(code) : new Set<string>();
  return mappings.flatMap((mapping) => {
    const rarity = rarityOf(keyTokens(mapping));
    const isTelling = mapping.result !== undefined || rarity === RARITY.unique;
    return isTelling ? { mapping, rarity, traits: mapping.key.map((one) => traitsOf(one, counters)) } : [];
  });
}

/** Whether a mapping could raise a concern if a test had its key. The others only add to one. */
function isSuspect({ mapping, rarity, traits }: Candidate): boolean {
  const [key, result = []] = [keyTokens(mapping), mapping.result];
  if (rarity >= RARITY.particular || traits.flat().includes("turn")) return true;
  if (rarity === RARITY.edge || resultSpelling(result) === "null") return false;
  if (key.every(isNumber)) return mapping.form === "branch" || !isNaming(result);
  return isReworded(key, result) || (mapping.form === "branch" && !isNaming(result));
}

/** Scores the text of a test file by how much of the suspect code it could explain. */
function promiseOf(
  text: string,
  suspects: readonly Candidate[],
  blind: readonly BlindResults[],
  packed: readonly Packed[],
  callers: Callers,
): number {
  const hasToken = memoized((token: string) => KEYWORD.test(token) || text.includes(token));
  const has = (value: Value) => tokensOf(value).every(hasToken);
  const names = memoized((holder: Term) => callers.areNamedIn(holder, text));
  const pointsOf = ({ mapping, rarity, traits }: Candidate) => {
    const [isRare, isNamed] = [rarity >= RARITY.particular, names(mapping.holder)];
    if (!(isRare || isNamed) || !partsOf(mapping.result ?? []).some(has)) return 0;
    // A key that is worked out from the input, or encoded, is not in the test's text.
    return has(keyTokens(mapping)) ? 2 + Number(isNamed) : Number(isNamed && (isRare || traits.flat().length > 0));
  };
  return (
    suspects.reduce((sum, suspect) => sum + pointsOf(suspect), 0) +
    blind.filter(({ holder, results }) => names(holder) && has(results.slice(0, 1))).length +
    packed.filter(({ tokens }) => has(tokens.slice(0, 10))).length
  );
}

/** Picks the example that a mapping answers most surely. */
function answerOf(
  { mapping, traits }: Candidate,
  examples: readonly KnownExample[],
  callers: Callers,
): Answer | undefined {
  const found = examples.flatMap((example): Answer[] => {
    const match = matchOf(mapping.key, traits, example);
    if (!match) return [];
    const [isCalled, isWhole, isUnique] = [
      callers.include(mapping.holder, example),
      match.trait === "input",
      match.rarity === RARITY.unique,
    ];
    // An error or a single field says too little by itself.
    const isSlight =
      mapping.result === RAISES || resultSpelling(mapping.result ?? []) !== resultSpelling(example.expected);
    const counts =
      mapping.result === undefined
        ? isCalled && isWhole && isUnique && example.isOld
        : isCalled ||
          (isSlight
            ? isWhole && match.rarity >= RARITY.particular && !isNaming(example.expected)
            : isWhole || isUnique);
    return counts ? [{ ...match, mapping, example, isCalled }] : [];
  });
  const weight = ({ rarity, trait, isCalled, example }: Answer) =>
    rarity + Number(trait === "input") / 2 + 4 * Number(isCalled) + 8 * Number(example.isOld);
  return found.sort((a, b) => weight(b) - weight(a))[0];
}

function findingOf(answers: readonly Answer[]): SourceFinding {
  const ranked = answers.toSorted((a, b) => b.rarity - a.rarity);
  const { mapping, trait } = ranked[0] as Answer;
  const [test, ...others] = testsOf(ranked.map(({ example }) => example));
  const { result } = mapping;
  const does =
    result === undefined ? "has a branch" : result === RAISES ? "raises an error" : `returns ${shown(result)}`;
  const more = others.length > 0 ? `, and answers ${someOf(others)} likewise` : "";
  return {
    message: `${does} for ${KNOWN_BY[trait]} of ${test}${more}`,
    spans: answers.flatMap(({ mapping }) => mapping.spans),
  };
}

function groupBy<Item, Group>(items: readonly Item[], groupOf: (item: Item) => Group): Map<Group, Item[]> {
  const groups = new Map<Group, Item[]>();
  for (const item of items) {
    const group = groupOf(item);
    if (!groups.get(group)?.push(item)) groups.set(group, [item]);
  }
  return groups;
}

/** How many lines a key and its result may have been apart. */
const NEARBY = 3;

/** Whether the change only gives another form to a mapping that the source had. */
function wasThere(mapping: Mapping, removed: readonly string[]): boolean {
  const tokens = [...keyTokens(mapping), ...tokensOf(mapping.result ?? [])].filter((token) => !KEYWORD.test(token));
  const patterns = tokens.slice(0, 20).map((token) => new RegExp(`(?<!\\w)${escapeRegExp(token)}(?!\\w)`));
  return removed.some(
    (line, index) =>
      patterns[0]?.test(line) &&
      patterns.every((pattern) => pattern.test(removed.slice(Math.max(0, index - 1), index + NEARBY).join("\n"))),
  );
}
