// A change is some content against its base. Tasks, contracts and branches all get their concerns from here.

import { isDeepStrictEqual } from "node:util";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import type { OpenAlteration } from "../../core/verdict/alteration.ts";
import { type Concern, plainConcern, uniqueConcerns } from "../../core/verdict/concern.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import { cacheFolder, type Environment } from "../../system/environment/environment.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import type { Base } from "../base/base.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import { isGone } from "../content/kept-file.ts";
import { lostTestSteps } from "../guard/ci/ci.ts";
import { forDisplay, withinConcernLimit } from "../guard/compare/finding.ts";
import { findWeakenedTests } from "../guard/guard.ts";
import type { CheckJob } from "../project/check-job.ts";
import { isTestPath, mayHoldInlineTests } from "../project/test-paths.ts";
import type { Repository } from "../repository/repository.ts";
import { carriedAlterations } from "./carried-alterations.ts";
import { type RunComparer, runRecordOf } from "./run-record.ts";

export interface Change {
  /** The user's clone, which has the history and the caches. */
  repository: Repository;
  env: Environment;
  /** Is null where there is no ledger. */
  ledger: LedgerClient | null;
  /** Is null before a repository's first commit. */
  base: Pick<Base, "commit" | "content" | "mergedIn" | "shared" | "overridden"> | null;
  /** What a task started from, where that is not its base. */
  start: FileTree | null;
  content: FileTree;
  /** Gives a commit's files in the form that `content` has. */
  filesAt(commit: string): Promise<FileTree | null>;
}

/** A passing run whose tests could be read. */
export interface PassingRun extends RunComparer {
  tally: Tally;
}

export interface WeakenedTests {
  concerns: Concern[];
  /** Whether tests could have stopped unnoticed, since it is not known which ran without the change. */
  isEarlierRunUnknown: boolean;
}

/** Finds how a change weakens the tests of one check. Without `run`, it gives all that can be told from the files. */
export async function weakenedTests(
  change: Change,
  job: CheckJob,
  open: readonly OpenAlteration[],
  run?: PassingRun,
): Promise<WeakenedTests> {
  const { base, start, content } = change;
  let isEarlierRunUnknown = false;
  const onUnknown = () => {
    isEarlierRunUnknown = true;
  };
  const compare = async (before: FileTree, after: FileTree, ran?: PassingRun) => [
    ...(await findWeakenedTests({
      before,
      after,
      argv: job.command.argv,
      runsTests: job.runsTests,
      globs: job.check.guard,
      cache: cacheFolder(change.env),
      run: ran && (await runRecordOf(change, job, before, ran, onUnknown)),
    })),
    ...(job.runsTests ? await lostTestSteps(before, after, job.command.argv) : []),
  ];

  const sinceBase = base ? await compare(base.content, content, run) : [];
  const inherited = base && start ? await compare(base.content, start) : [];
  // Tests that were added before the start are not in the base, and the task must not weaken those either.
  const addsTests = run && (!base || (start && changedPaths(base.content, start).some(mayHoldTests)));
  const sinceStart = start ? await compare(start, content, addsTests ? run : undefined) : [];
  const own = await withoutRepairs(change, sinceStart, inherited);
  // The holder's own tests are accepted too, once the integration branch has them.
  const hasMoreTests = base?.shared && changedPaths(base.content, base.shared).some(mayHoldTests);
  const sinceShared = hasMoreTests && base.shared ? await compare(base.shared, content, run) : [];
  const carried = await carriedAlterations(change, job, open, run?.tally, compare);

  const concerns = uniqueConcerns([
    ...sinceBase.map((concern) => (inherited.some(({ id }) => id === concern.id) ? asInherited(concern) : concern)),
    ...own.filter((concern) => !sinceBase.some((other) => isSamePlace(concern, other))),
    ...sinceShared,
    ...carried.map(asInherited),
    ...(job.runsTests ? await uncomparedTests(change) : []),
  ]);
  return {
    concerns: withinConcernLimit(concerns).map((concern) => forDisplay(concern, job.secrets)),
    isEarlierRunUnknown,
  };
}

export const asInherited = (concern: Concern): Concern => ({ ...concern, inherited: { task: null } });

const mayHoldTests = (path: string) => isTestPath(path) || mayHoldInlineTests(path);

/** A test whose earlier version is gone from the kept content would pass for a new one. */
async function uncomparedTests(change: Change): Promise<Concern[]> {
  const [before, { content }] = [contentBefore(change), change];
  const concerns: Concern[] = [];
  for (const path of changedPaths(before, content).filter((path) => mayHoldTests(path) && !isCredentialFile(path))) {
    if (!(await isGone(before.get(path)))) continue;
    const id = fingerprint(["no earlier version", path, content.get(path)?.id]);
    concerns.push({ ...plainConcern("tests", id, "its version at the start is gone, so it cannot be compared"), path });
  }
  return concerns;
}

const textsOf = (lines: Concern["added"]) => lines.map(({ text }) => text.trim());

const isSamePlace = (a: Concern, b: Concern) =>
  a.path === b.path && a.message === b.message && a.added.length > 0 && isDeepStrictEqual(a.added, b.added);

/** To undo an alteration from before the start weakens nothing, unless somebody has approved that alteration. */
async function withoutRepairs({ ledger }: Change, found: Concern[], inherited: Concern[]): Promise<Concern[]> {
  if (found.length === 0 || inherited.length === 0) return found;
  // Only their ids matter to the ledger, and their lines are not masked yet.
  const concerns = inherited.map((concern) => ({ ...concern, message: "", removed: [], added: [] }));
  const settled = ledger ? (await ledger.call("settle_concerns", {}, { measured: { concerns } })).concerns : [];
  const unapproved = inherited.filter((_, index) => !settled[index]?.approved_by);
  const undoes = (concern: Concern, earlier: Concern) =>
    earlier.path === concern.path &&
    concern.added.length + concern.removed.length > 0 &&
    isDeepStrictEqual([concern.added, concern.removed].map(textsOf), [earlier.removed, earlier.added].map(textsOf));
  return found.filter((concern) => !unapproved.some((earlier) => undoes(concern, earlier)));
}

export async function openAlterations({ ledger }: Change): Promise<OpenAlteration[]> {
  return ledger ? (await ledger.call("open_alterations", {})).items : [];
}

/** What the change is compared with. A task is not cautioned for what was there before its start. */
export const contentBefore = ({ start, base, content }: Change): FileTree => start ?? base?.content ?? content;
