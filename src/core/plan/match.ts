// Tells which item of a plan is which of an earlier version. Numbers shift and titles repeat, so neither is enough.

import { distance } from "fastest-levenshtein";
import { grouped } from "../../util/text/text.ts";
import { wordsOf } from "../../util/text/words.ts";
import type { Passage } from "./passage.ts";
import { digestOf, type PlanItem, wordingOf } from "./plan.ts";

/** The share of their words that two titles need: under one parent, under different ones, and between the same neighbours. */
const ALIKE = { siblings: 0.6, anywhere: 0.8, inPlace: 0.25 };

const NO_TEXT = digestOf("");

const FILLERS = new Set("a an and the to for of in on with".split(" "));

const stemsOf = (title: string) =>
  new Set(wordsOf(title).flatMap((word) => (FILLERS.has(word) ? [] : word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, ""))));

/** Unrelated tasks share these. */
const VERBS = stemsOf("add build create fix implement improve make remove set up support update use write");

function likeness(one: Set<string>, other: Set<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  const [fewer, all] = [Math.min(one.size, other.size), one.size + other.size];
  // A title that was only added to is still that title.
  return Math.max((2 * shared) / (all || 1), shared === fewer && fewer > 1 ? ALIKE.siblings : 0);
}

/** A corrected spelling, or another form of the word. */
const isVariant = (one: string, other: string) =>
  Math.min(one.length, other.length) > 3 &&
  (one.startsWith(other) || other.startsWith(one) || (distance(one, other) <= 2 && one[0] === other[0]));

/** "Test the login page" and "Test the signup page" each have a word of their own, and so may well be different work. */
function swapsWord(one: Set<string>, other: Set<string>): boolean {
  const hasOwn = (words: Set<string>, rest: Set<string>) =>
    [...words].some((word) => !rest.has(word) && !VERBS.has(word) && ![...rest].some((its) => isVariant(word, its)));
  return hasOwn(one, other) && hasOwn(other, one);
}

/** The earlier passage of each item that had one, by the item's position. */
export function matchPlan(passages: readonly Passage[], items: readonly PlanItem[]): Map<number, Passage> {
  const earlier = passages.toSorted((a, b) => Number(a.is_gone) - Number(b.is_gone) || a.lines[0] - b.lines[0]);
  const later = items.map((item, position) => ({
    ...item,
    position,
    digests: { title: digestOf(item.title), description: digestOf(item.description), wording: wordingOf(item) },
  }));
  type Later = (typeof later)[number];
  const [matched, taken] = [new Map<number, Passage>(), new Set<Passage>()];
  const pair = ({ position }: Later, passage: Passage | undefined) => {
    if (!passage || taken.has(passage) || matched.has(position)) return;
    matched.set(position, passage);
    taken.add(passage);
  };
  const left = () => later.filter(({ position }) => !matched.has(position));
  const isSibling = ({ parent }: Later, passage: Passage) =>
    passage.parent === (parent === null ? null : matched.get(parent)?.serial);
  const present = earlier.filter(({ is_gone }) => !is_gone);

  function pairUnique(digest: keyof Passage["digests"]): void {
    const keyOf = ({ digests }: Pick<Passage, "digests">) => digests[digest];
    const [before, after] = [grouped(present, keyOf), grouped(later, keyOf)];
    for (const item of left()) {
      const key = keyOf(item);
      if (key === NO_TEXT || before(key).length !== 1 || after(key).length !== 1) continue;
      // Different tasks may have one short description, such as a requirement's number.
      if (digest !== "description" || wordsOf(item.description).length >= 8) pair(item, before(key)[0]);
    }
  }

  const titled = grouped(earlier, ({ digests }) => digests.title);
  /** Parents come first, so that one which is paired here helps to pair its subtasks. */
  function pairSiblings(): void {
    const isSame = ({ digests }: Later, passage: Passage) => digests.wording === passage.digests.wording;
    const tests = [
      (item: Later, passage: Passage) => isSame(item, passage) && item.mark === passage.mark,
      isSame,
      () => true,
    ];
    for (const test of tests)
      for (const item of left()) {
        const fits = (passage: Passage) => !taken.has(passage) && isSibling(item, passage) && test(item, passage);
        pair(item, titled(item.digests.title).find(fits));
      }
  }

  /** A renamed heading is known by most of its subtasks, unless they have moved under a new one from others that stay. */
  function pairParents(): void {
    const [children, before] = [grouped(later, ({ parent }) => parent), grouped(present, ({ parent }) => parent)];
    const bySerial = new Map(present.map((passage) => [passage.serial, passage]));
    for (const item of left().reverse()) {
      const parents = children(item.position).flatMap(({ position }) => matched.get(position)?.parent ?? []);
      const votes = grouped(parents, (serial) => serial);
      const most = parents.find((serial) => 2 * votes(serial).length > Math.max(parents.length, before(serial).length));
      pair(item, bySerial.get(most ?? -1));
    }
  }

  const hadSubtasks = new Set(present.map(({ parent }) => parent));
  const hasSubtasks = new Set(later.map(({ parent }) => parent));

  function pairReworded(): void {
    const free = present.flatMap((passage, at) =>
      taken.has(passage) ? [] : { passage, at, stems: stemsOf(passage.title) },
    );
    const candidates = left().flatMap((item) => {
      const stems = stemsOf(item.title);
      const isNeighbour = (at: number, step: number) =>
        later[item.position + step]
          ? matched.get(item.position + step) === (present[at + step] ?? null)
          : !present[at + step];
      return free.flatMap(({ passage, at, stems: old }) => {
        const [score, isNear] = [likeness(stems, old), isSibling(item, passage)];
        const isInPlace = isNear && isNeighbour(at, -1) && isNeighbour(at, 1);
        const hasSameId = item.id !== null && item.id === passage.id;
        // Finished work is often cleared away to make room for new work.
        const isReplaced = passage.mark === "done" && item.mark !== "done";
        const isRepeated = titled(passage.digests.title).length > 1;
        const isOtherKind = hadSubtasks.has(passage.serial) !== hasSubtasks.has(item.position);
        const { description } = item.digests;
        // The place and the number alone do not tell a rewritten item from other work that took its line.
        const isRewritten =
          isInPlace &&
          ((description !== NO_TEXT && description === passage.digests.description) ||
            [...stems].some((stem) => old.has(stem) && !VERBS.has(stem)));
        const inPlace = hasSameId ? 0 : ALIKE.inPlace;
        const needed = !isNear || isReplaced || isOtherKind ? ALIKE.anywhere : isRewritten ? inPlace : ALIKE.siblings;
        if (score < needed || (isRepeated && !isNear)) return [];
        const isAnchored = isNear && !isReplaced && (hasSameId || isNeighbour(at, -1) || isNeighbour(at, 1));
        if (!isAnchored && swapsWord(stems, old)) return [];
        return {
          item,
          passage,
          score: score + 0.2 * Number(isNear) + 0.1 * Number(isInPlace) + 0.05 * Number(hasSameId),
        };
      });
    });
    for (const { item, passage } of candidates.sort((a, b) => b.score - a.score)) pair(item, passage);
  }

  /** One of several items with a title has moved, if both its old parent and its new one stay. */
  function pairMoved(): void {
    const staying = new Set([null, ...[...taken].map(({ serial }) => serial)]);
    for (const item of left()) {
      const alike = titled(item.digests.title);
      const free = alike.filter((passage) => !taken.has(passage));
      const isSettled = item.parent === null || matched.has(item.parent);
      pair(
        item,
        free.find(({ parent, is_gone }) => alike.length === 1 || (!is_gone && isSettled && staying.has(parent))),
      );
    }
  }

  pairUnique("wording");
  pairUnique("title");
  pairSiblings();
  pairUnique("description");
  for (let size = -1, round = 0; size < matched.size && round < 6; round++) {
    size = matched.size;
    pairParents();
    pairSiblings();
    pairReworded();
  }
  pairMoved();
  return matched;
}

/** Whether the item says something other than the passage did. Its number, tick and place do not count. */
export function hasChanged(passage: Passage, item: PlanItem, serialAt: (position: number) => number | undefined) {
  const stated = item.stated.map(serialAt);
  const isSameWait = stated.length === passage.stated.length && passage.stated.every((one) => stated.includes(one));
  return !isSameWait || wordingOf(item) !== passage.digests.wording;
}
