// Decides which tasks a failure regresses: the one that caused it, and those whose own tests broke.

import type { RecheckSubject } from "../../ledger/recheck/recheck.ts";
import type { Edit } from "../base/upstream.ts";
import { allMarksOf, editsOfHandoff, isDistinctive, isRemoval, type Mark, pathOfMark } from "../blame/edits.ts";
import type { ContentStore } from "../content/content-store.ts";
import { contentAtHandoff } from "./own-change.ts";
import { isFolderIn, writesTest } from "./own-tests.ts";
import { OutOfRuns, type Point, type Probes } from "./probes.ts";
import type { Traced } from "./trace.ts";

export interface Candidate {
  subject: RecheckSubject;
  /** Whether the check passed at its handoff. */
  hadPassed: boolean;
  /** Whether some of its change has been taken back. */
  isUndone: boolean;
}

/** How many tasks may have the check run on what they started from, for one failure. */
const STARTS_RUN = 3;

export async function regressedBy(
  failure: Traced,
  candidates: readonly Candidate[],
  { probes, store }: { probes: Probes; store: ContentStore },
): Promise<string[]> {
  const { cause, task, commit, lost, edits } = failure;
  // The content passes, so no task's work is at fault.
  if (cause === "flaky" || cause === "checkout") return [];
  const present = await probes.present.content();
  // A package is nobody's own. The tests that were lost with it are.
  const tests = failure.tests.filter(({ name }) => !isFolderIn(present, name));
  const removed = [...(await allMarksOf(edits ?? []))].filter((mark) => isRemoval(mark) && isDistinctive(mark));
  const changed = new Set(edits?.map(({ path }) => path));
  let starts = STARTS_RUN;

  /** A test is also the task's own if the task made it pass. */
  async function hasFixed({ subject, isUndone }: Candidate, own: readonly Edit[]): Promise<boolean> {
    const touched = own.filter(({ path }) => changed.has(path));
    const kept = (touched.length > 0 || (isUndone && !edits)) && (await contentAtHandoff(subject, store));
    if (!kept) return false;
    const start: Point = { commit: null, content: async () => kept.before, source: probes.sourceOf(kept.before) };
    const mayRun = !edits || overwrites(removed, await allMarksOf(touched));
    if (mayRun && !(await probes.known(start, null)) && starts-- > 0)
      await probes.run(start).catch((error: unknown) => (error instanceof OutOfRuns ? null : Promise.reject(error)));
    for (const test of tests.length > 0 ? tests : [null])
      if ((await probes.known(start, test)) === "fails") return true;
    return false;
  }

  async function isRegressed(candidate: Candidate): Promise<boolean> {
    const { subject, hadPassed } = candidate;
    // Nothing shows that a task without a pass ever worked, unless the failure is known to come from elsewhere.
    if (subject.task === task || (!hadPassed && !edits)) return true;
    const own = await editsOfHandoff(subject.code?.changes ?? [], store);
    for (const test of [...tests, ...lost]) if (await writesTest(own, test, present)) return true;
    // With no test and no task to go by, the files that the change broke are the best evidence.
    const isUnnamed = tests.length + lost.length === 0 && task === null;
    if (isUnnamed && own.some(({ path }) => changed.has(path))) return true;
    return hadPassed && tests.length > 0 && hasFixed(candidate, own);
  }

  const regressed: string[] = [];
  for (const candidate of candidates.toSorted((a, b) => b.subject.handoff - a.subject.handoff))
    if (await isRegressed(candidate)) regressed.push(candidate.subject.task);
  // With neither a commit, a task nor a test, only its files can show that a task has no part in the failure.
  const isUnplaced = regressed.length === 0 && tests.length + lost.length === 0 && commit === null && task === null;
  const isCleared = ({ code }: RecheckSubject) => edits !== null && Boolean(code?.changes.length);
  return candidates.flatMap(({ subject }) =>
    regressed.includes(subject.task) || (isUnplaced && !isCleared(subject)) ? subject.task : [],
  );
}

/** Whether a change removed a line that the task had added. */
function overwrites(removed: readonly Mark[], own: ReadonlySet<Mark>): boolean {
  return removed.some((mark) => own.has(`${pathOfMark(mark)}\0+${mark.slice(pathOfMark(mark).length + 2)}`));
}
