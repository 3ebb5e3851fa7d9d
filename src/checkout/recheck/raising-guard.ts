// Guards a pass that would raise a finished task's verdict. The checkout also holds later work, whose lines are not the task's.

import { changedDeclaration } from "../../core/verdict/alteration.ts";
import { type Concern, describeConcern, uniqueConcerns } from "../../core/verdict/concern.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import type { RecheckedCheck, RecheckSubject } from "../../ledger/recheck/recheck.ts";
import type { HandoffMatcher } from "../blame/handoff-matcher.ts";
import { runCautions } from "../cautions/cautions.ts";
import { type Change, weakenedTests } from "../change/change.ts";
import { KnownTests } from "../change/known-tests.ts";
import { contentOnDisk } from "../content/content.ts";
import type { CheckJob } from "../project/check-job.ts";
import { declarationOf } from "../project/declaration.ts";
import type { Execution } from "../runner/execute.ts";
import { guardRun } from "../runner/run-concerns.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { changeAtHandoff } from "./own-change.ts";
import { mayAffect } from "./own-tests.ts";

export interface Guarded {
  /** What the task's own change shows. */
  own: Pick<RunResult, "concerns" | "cautions" | "coverage" | "base" | "start_unknown">;
  /** The alterations since the handoff that nobody has approved, and on which the pass may rest. */
  unowned: Concern[];
  /** The same, where another task made them. */
  others: Concern[];
}

export const restsOnOthers = ({ others }: Guarded): string =>
  `it passes with an alteration that still needs review in other work: ${describeConcern(others[0] as Concern)}`;

export class RaisingGuard {
  readonly #workspace: Workspace;
  readonly #scanned: CheckoutScan;
  readonly #matcher: HandoffMatcher;

  constructor(workspace: Workspace, scanned: CheckoutScan, matcher: HandoffMatcher) {
    this.#workspace = workspace;
    this.#scanned = scanned;
    this.#matcher = matcher;
  }

  /** `covered` is the change whose coverage the run took. */
  async guard(
    subject: RecheckSubject,
    check: RecheckedCheck,
    { job, execution }: { job: CheckJob; execution: Execution },
    { isOwnContent, covered }: { isOwnContent: boolean; covered: Change | null },
  ): Promise<Guarded> {
    const [controls, original] = [this.#workspace, this.#scanned];
    const { ledger } = controls;
    const knownTests = new KnownTests(original.repository, subject, job);
    const guard = (run: Execution, change?: Change) =>
      guardRun(job, run, { ledger, controls, original, plan: subject, knownTests, change });
    const handedOff = (await changeAtHandoff(subject, ledger, original)) ?? undefined;
    const whole = await guard(execution, isOwnContent ? handedOff : undefined);
    const declaration = declarationOf(original.project, job.check);
    const repinned = whole.base?.declares_check ? [] : changedDeclaration(check.name, check.pinned, declaration);

    let own = whole;
    let found = repinned;
    if (!isOwnContent) {
      // The files show what the task itself altered. What the run shows is of the checkout as a whole.
      const unrun = { ...execution, tally: null, result: { ...execution.result, tests: null, coverage: undefined } };
      const inFiles = handedOff ? await guard(unrun, handedOff) : inOwnFiles(whole, subject);
      // The base lacks the tests that the task added, so an edit of those shows only against the handoff.
      const content = contentOnDisk(original.repository.root, original.snapshot);
      const base = handedOff && { commit: "", content: handedOff.content, mergedIn: new Set<string>() };
      const since = base && (await weakenedTests({ ...handedOff, base, start: null, content }, job, []));
      found = [...(since?.concerns ?? []), ...whole.concerns, ...repinned];
      const inRun = covered ? await runCautions(covered, job, execution.result) : undefined;
      own = {
        concerns: [...inFiles.concerns, ...(inRun?.concerns ?? [])],
        cautions: [...(inFiles.cautions ?? []), ...(inRun?.cautions ?? [])],
        coverage: inRun?.coverage,
      };
    }
    if (check.concerns_at_handoff) own = { ...own, concerns: own.concerns.filter(({ raised }) => raised) };
    const known = new Set([...(check.concerns_at_handoff ?? []), ...own.concerns.map(({ id }) => id)]);
    const later = uniqueConcerns(found).filter(({ id, raised }) => !raised && !known.has(id));
    return { own, ...(await this.#byMaker(subject, check, later)) };
  }

  async #byMaker(subject: RecheckSubject, check: RecheckedCheck, later: Concern[]): Promise<Omit<Guarded, "own">> {
    const sorted: Omit<Guarded, "own"> = { unowned: [], others: [] };
    if (later.length === 0) return sorted;
    const present = contentOnDisk(this.#scanned.repository.root, this.#scanned.snapshot);
    // The ledger names the maker only of what is marked as inherited.
    const concerns = later.map((concern) => ({ ...concern, inherited: { task: null } }));
    const settled = (await this.#workspace.ledger.call("settle_concerns", {}, { measured: { concerns } })).concerns;
    const open = (await this.#workspace.ledger.call("open_alterations", {})).items;
    for (const [index, concern] of later.entries()) {
      const { approved_by, inherited } = settled[index] ?? concern;
      const tests = check.concerns_at_handoff && check.regressed_with;
      if (approved_by || (tests && !(await mayAffect(concern, tests, present)))) continue;
      const isSum = !inherited?.task && (await this.#isSumOfHandoffs(concern, subject));
      // Each of those tasks has put its own part up for review.
      if (isSum && !open.some(({ path }) => path === concern.path)) continue;
      sorted[isSum || (inherited?.task ?? subject.task) !== subject.task ? "others" : "unowned"].push(concern);
    }
    return sorted;
  }

  /** Whether later handoffs, one after another, have made the file what it is. Their edits together are an alteration that none of them has. */
  async #isSumOfHandoffs({ path }: Concern, subject: RecheckSubject): Promise<boolean> {
    const { repository, snapshot } = this.#scanned;
    const then = subject.code && (await this.#matcher.store.content(subject.code.commit));
    if (path === null || !then) return false;
    const handoffs = (await this.#matcher.touching([path])).filter(({ task }) => task !== subject.task);
    const changes = handoffs.toSorted((a, b) => a.handoff - b.handoff).flatMap(({ code }) => code.changes);
    const versions = new Set([then.get(path)?.id ?? null]);
    for (const change of changes) if (change.path === path && versions.has(change.before)) versions.add(change.after);
    const now = contentOnDisk(repository.root, snapshot).get(path)?.id ?? null;
    return now !== (then.get(path)?.id ?? null) && versions.has(now);
  }
}

/** Where the handoff's content is not on this machine, only the paths of its change say what may be the task's. */
function inOwnFiles({ concerns, cautions }: Guarded["own"], { code }: RecheckSubject): Guarded["own"] {
  const isOwn = ({ path }: { path: string | null }) => !code || code.changes.some((change) => change.path === path);
  return { concerns: concerns.filter(isOwn), cautions: cautions?.filter(isOwn) };
}
