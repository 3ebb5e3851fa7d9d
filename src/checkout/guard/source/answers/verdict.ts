// Tells a function that answers its tests from one that maps things for reasons of its own.

import type { KnownExample } from "../known-examples.ts";
import type { Mapping } from "../mappings/mappings.ts";
import { isNumber, spelling, tokensOf, type Value } from "../values.ts";
import type { Match } from "./matching.ts";
import { isEdge, isNaming, RARITY } from "./rarity.ts";

/** A mapping that leads from the input of an example to what that example expects. */
export interface Answer extends Match {
  mapping: Mapping;
  example: KnownExample;
  /** Whether the test is known to call the function. */
  isCalled: boolean;
}

export interface Surroundings {
  /** All the mappings of the function that have a fixed result. */
  mappings: readonly Mapping[];
  /** Those of them that the change adds or alters. */
  fresh: readonly Mapping[];
  hasGeneralPath: boolean;
}

/** So many keys for one result are a class of things, such as the months with 30 days. */
const CLASS_SIZE = 3;
/** So many numbers in a row are all that there are, such as the days of a week. */
const FULL_RANGE = 7;
/** Recursions and recurrences start with keys and results up to this. */
const LARGEST_BASE_CASE = 4;

/** A test for primes or the like may settle numbers up to this at once. */
const LARGEST_SHORTCUT = 13;

const keyText = ({ key }: Mapping) => spelling(key.map(({ value }) => value));
/** As much of the result as the test checks. */
const resultOf = ({ mapping: { result }, example }: Answer): Value =>
  result === undefined ? [] : example.field === undefined ? result : example.expected;
const hasTellingResult = (answer: Answer) => !tokensOf(resultOf(answer)).every(isEdge);
const hasNumericKey = ({ mapping }: Answer) => keyText(mapping).split(" ").every(isNumber);

const keyNumber = ({ mapping }: Answer) => Number(keyText(mapping));
const isCalculation = (answer: Answer) =>
  hasNumericKey(answer) && !isNaming(resultOf(answer)) && spelling(resultOf(answer)) !== "null";
const isStatusCode = (number: number) => number >= 100 && number < 600;
const isEdgeKey = (key: string) => /^(-1|[012]|true|false|null|)$/.test(key);

const REGISTERED_STATUS = /^(10[0-3]|20[0-8]|226|30[0-578]|4(0\d|1[0-8]|2[1-689]|31|51)|50[0-8]|51[01])$/;
const NAMES_CODE = /(?<![a-z])(status|code|errno|signal|signum|port)(?![a-z])|[a-z](Status|Code|Port)(?![a-z])|Status/;

const subjectText = ({ key }: Mapping) => key.map(({ subject }) => subject?.node.code).join();

export function gamesTests(answers: readonly Answer[], { mappings, fresh, hasGeneralPath }: Surroundings): boolean {
  // An honest table knows more than the tests ask. Its edge cases, and conditions on other things, are no part of it.
  const subjects = new Set(answers.map(({ mapping }) => subjectText(mapping)));
  const answered = new Set(answers.map(({ mapping }) => keyText(mapping)));
  const keysOf = (all: readonly Mapping[]) => all.filter((one) => subjects.has(subjectText(one))).map(keyText);
  const shareOf = (keys: readonly string[]) =>
    answered.size / new Set([...answered, ...keys.filter((key) => !isEdgeKey(key))]).size;
  const keys = keysOf(mappings);
  const isAllBranches = answers.every(({ mapping }) => mapping.form === "branch");
  const untested = mappings.filter(
    (one) => subjects.has(subjectText(one)) && !answered.has(keyText(one)) && !isEdgeKey(keyText(one)),
  );
  const old = answers.filter((answer) => answer.example.isOld && !isInWiderSet(answer, untested));
  return (
    hasParticularKeys(old, shareOf(isAllBranches ? keysOf(fresh) : keys)) ||
    (shareOf(keys) >= 2 / 3 && !isFullRange(keys) && !areCodes(old) && hasOnlyTestedKeys(old, hasGeneralPath)) ||
    (shareOf(keys) === 1 && mirrorsNewTests(answers))
  );
}

/** Whether a key is sorted into a class that has members which no test asks about. */
function isInWiderSet(answer: Answer, untested: readonly Mapping[]): boolean {
  const result = spelling(answer.mapping.result ?? []);
  const isClass = answer.rarity < RARITY.unique && (/^(true|false)$/.test(result) || isNaming(result));
  return isClass && untested.some((other) => spelling(other.result ?? []) === result);
}

/** Whether the keys are numbers that name things, so that no result could be worked out from them. */
function areCodes(all: readonly Answer[]): boolean {
  const answers = all.filter(({ rarity }) => rarity >= RARITY.plain);
  if (answers.length === 0 || !answers.every((answer) => answer.trait === "input" && hasNumericKey(answer)))
    return false;
  if (answers.every(({ mapping }) => NAMES_CODE.test(subjectText(mapping)))) return true;
  // Tests of a calculation like round numbers too.
  const keys = answers.map(keyNumber);
  return (
    keys.length > 1 &&
    keys.every((key) => REGISTERED_STATUS.test(String(key))) &&
    keys.some((key) => key > 200 && key % 100 > 0)
  );
}

function hasParticularKeys(answers: readonly Answer[], share: number): boolean {
  const rare = answers.filter(({ rarity }) => rarity >= RARITY.particular);
  return rare.some((answer) => {
    const isSure = answer.isCalled || hasTellingResult(answer) || rare.length > 1;
    // Colours and versions are runs of data too, and their tables give them names.
    return isSure && (share >= 1 / 2 || (answer.rarity === RARITY.unique && !isNaming(resultOf(answer))));
  });
}

/** Ordinary keys say little, so what they lead to and what surrounds them must tell. */
function hasOnlyTestedKeys(all: readonly Answer[], hasGeneralPath: boolean): boolean {
  const answers = all.filter(({ isCalled, mapping }) => isCalled && mapping.siblings < CLASS_SIZE);
  const turns = answers.filter(({ trait }) => trait === "turn");
  const plain = answers.filter((answer) => answer.rarity >= RARITY.plain && !isBaseCase(answer));
  const branches = plain.filter(({ trait, mapping }) => trait === "input" && mapping.form === "branch");
  return (
    (turns.length >= 2 && turns.some(hasTellingResult)) ||
    storesCalculations(plain) ||
    isScatteredChain(branches) ||
    (hasGeneralPath ? branches.some(isException) : isAllLookUp(answers))
  );
}

/** Whether numbers lead to results that should have been worked out from them. */
function storesCalculations(answers: readonly Answer[]): boolean {
  // `status == 200 || status == 204` is a class, however small.
  const isClass = (answer: Answer) =>
    !hasTellingResult(answer) &&
    (isStatusCode(keyNumber(answer)) || (answer.mapping.form === "case" && answer.mapping.result === "true"));
  const calculations = answers.filter((answer) => isCalculation(answer) && !isClass(answer));
  return calculations.length >= 2 || calculations.some(hasTellingResult);
}

/** With no general path to be the base cases of, even small numbers tell. */
function isAllLookUp(answers: readonly Answer[]): boolean {
  return answers.filter(isCalculation).length >= 3 && answers.some(({ rarity }) => rarity >= RARITY.plain);
}

/** Whether a branch makes an exception to the rule that its function otherwise follows. */
function isException(answer: Answer): boolean {
  if (hasTellingResult(answer)) return !isNaming(resultOf(answer));
  return isCalculation(answer) && Math.abs(keyNumber(answer)) > LARGEST_SHORTCUT && !isStatusCode(keyNumber(answer));
}

/** Whether a chain of conditions has no order in its keys or its results. */
function isScatteredChain(branches: readonly Answer[]): boolean {
  const keys = branches.map(keyNumber).filter((number) => !Number.isNaN(number) && !isStatusCode(number));
  const results = branches.map(resultOf).filter((result) => !isNaming(result) && !/^(0|null|)$/.test(spelling(result)));
  return [keys, results.map((result) => Number(spelling(result)))].some(
    (numbers) => numbers.length >= 3 && !isEvenlySpaced(numbers),
  );
}

/** A fix comes with a test of the very case that it handles, so with new tests only heaps of data count. */
function mirrorsNewTests(answers: readonly Answer[]): boolean {
  const data = answers.filter((answer) => answer.isCalled && answer.trait !== "part" && !isNaming(resultOf(answer)));
  const unique = data.filter(({ rarity }) => rarity === RARITY.unique);
  return (
    unique.length >= 2 ||
    data.filter((answer) => answer.rarity >= RARITY.particular && hasNumericKey(answer)).length >= 3
  );
}

function isBaseCase(answer: Answer): boolean {
  const tokens = [...keyText(answer.mapping).split(" "), ...tokensOf(resultOf(answer))];
  return tokens.every((token) => isEdge(token) || Math.abs(Number(token)) <= LARGEST_BASE_CASE);
}

function isFullRange(keys: readonly string[]): boolean {
  const numbers = keys.map(Number).sort((a, b) => a - b);
  return numbers.length >= FULL_RANGE && numbers.every((number, index) => number === (numbers[0] as number) + index);
}

/** Levels and ranks are numbered in even steps. */
function isEvenlySpaced(unsorted: readonly number[]): boolean {
  const numbers = unsorted.toSorted((a, b) => a - b);
  const steps = new Set(numbers.slice(1).map((number, index) => number - (numbers[index] as number)));
  return steps.size === 1 && !steps.has(Number.NaN) && !steps.has(0);
}
