// Finds the most candidates that hold together, and for each of the others what it fails with.

import { VouchError } from "../../../core/errors/errors.ts";
import { firstBad } from "../../../util/bisect/bisect.ts";
import type { Assembly, Conflict } from "../assembly/assembly.ts";
import { type Candidate, withNeeds, without } from "../assembly/candidate.ts";
import type { Failure } from "./attempt.ts";
import type { Trial, Trials } from "./trials.ts";

export interface Culprit {
  candidate: Candidate;
  failures: Failure[];
  /** It is empty if the candidate fails on the branch as it is. */
  with: Candidate[];
  /** What was run to show that, and when. */
  members: Candidate[];
  time: number;
}

export interface Sorted {
  passing: Candidate[];
  /** That of the passing ones together. It is undefined if there was nothing to try. */
  trial: Trial | undefined;
  culprits: Culprit[];
  conflicts: Conflict[];
}

/** `broken` is the trial of a branch that fails by itself, and that no candidate mends. */
export type Found = Sorted | { broken: Trial };

export interface Searching {
  assembly: Assembly;
  trials: Trials;
  tip: string;
  /** The candidates that are likeliest to mend a broken branch. */
  likelyFixes(among: readonly Candidate[]): Promise<Candidate[]>;
}

/** How often a search may find that an earlier result no longer holds. */
const MOST_SURPRISES = 10;

/** Content that is all the evidence against a candidate must fail this often. */
const SOLE_STREAK = 3;

export async function search(searching: Searching, queue: readonly Candidate[]): Promise<Found> {
  const { trials } = searching;
  let [order, culprits]: [Candidate[], Culprit[]] = [[...queue], []];
  /** How many of the first candidates are known to hold together. */
  let good = 0;

  for (let surprises = 0; surprises < MOST_SURPRISES; ) {
    const blamed = culprits.map(({ candidate }) => candidate);
    const { merged, conflicts } = await mergeable(searching, without(blamed, order));
    const whole = merged.length > 0 || culprits.length > 0 ? await trials.of(merged) : undefined;
    if (!whole?.failures.length) {
      if (await blameHolds(trials, culprits, merged)) return { passing: merged, trial: whole, culprits, conflicts };
      [culprits, good] = [[], 0];
      surprises++;
    } else if (trials.newIn(whole).length === 0) {
      const fix = await findFix(searching, merged);
      if (!fix) return { broken: trials.ofBase as Trial };
      order = [...fix, ...order.filter((candidate) => !fix.includes(candidate))];
      [culprits, good, trials.ofBase] = [[], fix.length, undefined];
      surprises++;
    } else {
      const culprit = await findCulprit(searching, merged, good, culprits.at(-1));
      if (culprit) culprits.push(culprit);
      else surprises++;
      good = culprit ? merged.indexOf(culprit.candidate) : 0;
    }
  }
  const message = "The checks keep giving other results for the same content, so nothing has landed.";
  throw new VouchError("not_proof", message, "Mend the flaky tests, and try again.");
}

/** Runs again whatever could have failed, or could pass, only because of when it was run. */
async function blameHolds(trials: Trials, culprits: readonly Culprit[], passing: readonly Candidate[]) {
  for (const culprit of culprits.filter((one) => trials.isLeftOver(one))) {
    const { failures, time } = await trials.again(culprit.members);
    if (failures.length === 0) return false;
    culprit.time = time;
  }
  const isControlled = culprits.every((culprit) => trials.hasPassedSince(culprit));
  return isControlled || (await trials.again(passing)).failures.length === 0;
}

/** Passing over a candidate may leave one before it without what it needs, where two carry each other's commits. */
async function mergeable({ assembly, tip }: Searching, candidates: readonly Candidate[]) {
  const { merged, conflicts } = await assembly.of(tip, candidates);
  const passedOver = candidates.filter((candidate) => !merged.includes(candidate));
  return { merged: without(passedOver, merged), conflicts };
}

/** Finds the first candidate with which they fail. Returns undefined if it has learnt that the search must start again. */
async function findCulprit(
  searching: Searching,
  merged: readonly Candidate[],
  good: number,
  last: Culprit | undefined,
) {
  const { trials } = searching;
  const isBad = (trial: Trial) => trials.newIn(trial).length > 0;
  const count = await firstBad(good, merged.length, async (length) => isBad(await trials.of(merged.slice(0, length))));
  const [earlier, candidate] = [merged.slice(0, count - 1), merged[count - 1] as Candidate];

  const wasBroken = trials.ofBase !== undefined;
  let control = await trials.of(earlier);
  // If nothing has passed since the last one was blamed, all may be failing for a cause outside the content.
  if (!isBad(control) && last && !trials.hasPassedSince(last)) control = await trials.again(earlier);
  if (isBad(control) || wasBroken !== (trials.ofBase !== undefined)) return undefined;
  return partnersOf(searching, candidate, earlier, earlier.length + 1 === merged.length);
}

/** Narrows the earlier candidates down to those that it takes to make the culprit fail. */
async function partnersOf({ trials }: Searching, candidate: Candidate, earlier: Candidate[], isLast: boolean) {
  const failuresWithAll = async () => trials.newIn(await trials.of([...earlier, candidate]));
  const keys = new Set((await failuresWithAll()).map(({ key }) => key));
  const shownBy = ({ failures }: Trial) => failures.filter(({ key }) => keys.has(key));
  const together = (some: readonly Candidate[]) => [...withNeeds([...some, candidate], earlier), candidate];

  const partners: Candidate[] = [];
  for (let suspects = earlier; ; ) {
    const members = together(partners);
    const trial = await trials.confirm(members, isLast && members.length > earlier.length ? SOLE_STREAK : undefined);
    const failures = shownBy(trial);
    if (failures.length > 0) return { candidate, failures, with: partners, members, time: trial.time };
    if (suspects.length === 0 || !(await failuresWithAll()).some(({ key }) => keys.has(key))) return undefined;
    const all = suspects;
    const count = await firstBad(
      0,
      all.length,
      async (length) => shownBy(await trials.of(together([...all.slice(0, length), ...partners]))).length > 0,
    );
    partners.unshift(all[count - 1] as Candidate);
    suspects = all.slice(0, count - 1);
  }
}

/** Where the failures have no names, another candidate's can hide that the branch's own are mended. */
async function findFix({ trials, likelyFixes }: Searching, merged: readonly Candidate[]) {
  for (const candidate of await likelyFixes(merged)) {
    const fix = withNeeds([candidate], merged);
    if ((await trials.of(fix)).failures.length === 0) return fix;
  }
  return undefined;
}
