// A sweep reviews every pair that has no fresh result.

import { VouchError } from "../../core/errors/errors.ts";
import { NO_SPEND } from "../../core/model-call/spend.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Profile } from "../../models/profile-schema.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import type { Unjudged } from "../criteria/selection.ts";
import type { SweepRequest } from "../doc-review.ts";
import { FileCache, type SkippedFile } from "../documents/file-cache.ts";
import { type Judged, type Judging, judge } from "../gate-jobs/gate-jobs.ts";
import { recordObjections } from "../gate-jobs/objections.ts";
import type { Outcome } from "../model-answers/model-answers.ts";
import { worstFinding } from "../model-answers/review-findings.ts";
import { movedTo } from "../results/freshness.ts";
import type { Results } from "../results/results.ts";
import { KEY_LENGTH } from "../review-runs/amend-run.ts";
import { Launches } from "../review-runs/launches.ts";
import { lockRun } from "../review-runs/lock-run.ts";
import { describeProfile, type Unanswered } from "../review-runs/recorded-calls.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { isUnchanged } from "../review-runs/review-context.ts";
import { reviewProfile } from "../review-runs/review-profile.ts";
import { type ReviewRun, type ReviewRunReport, withReviewRun } from "../review-runs/review-runs.ts";
import { commandFor, newRunFolder, type RunFolder, runFolderNamed, writeInRun } from "../review-runs/run-folder.ts";
import { keyOf, planSweep, type SweepPlan, type SweepRecord } from "./sweep-plan.ts";

export interface SweptPair {
  note: string;
  criterion: string;
  state: "fresh" | "reviewed" | Unanswered["state"];
  outcome: Outcome | null;
  /** The most severe one, shortened. */
  finding: string | null;
  /** Its result file. */
  result: string | null;
  job: string | null;
  /** The key of the call that answered it. */
  key: string | null;
  reason: string | null;
}

export interface SweepReport extends Omit<ReviewRunReport, "run"> {
  /** Whether every pair has a current result, whatever its outcome, and the guard saw no change. */
  complete: boolean;
  /** Null where there was nothing to ask, or only a count was wanted. */
  run: string | null;
  dry_run: boolean;
  profile: string | null;
  /** How many calls the pairs without a fresh result take, before retries and requests for sources. */
  calls: number;
  counts: Record<SweptPair["state"], number>;
  pairs: SweptPair[];
  unjudged: Unjudged[];
  /** Files that were left out. */
  flaws: SkippedFile[];
  /** The command that goes on, where something is left to ask. */
  next: string | null;
}

/** Has a model judge each of the pairs that have no fresh result. */
export async function sweep(context: ReviewContext, request: SweepRequest): Promise<Reply<SweepReport>> {
  const { layout } = context;
  const fileCache = new FileCache(layout);
  const resumed = request.resume === undefined ? undefined : runFolderNamed(layout, request.resume);
  let release = resumed && lockRun(resumed.absolute);
  try {
    const plan = planSweep(fileCache, request, resumed);
    const pairs = plannedPairs(plan, !request.dry_run);
    let asked: Partial<SweepReport> = { run: resumed?.path ?? null };
    let folder = resumed;
    // A dry run also refuses a misspelt profile.
    if (request.dry_run && request.profile !== undefined) reviewProfile(fileCache, context, request.profile);
    if (!request.dry_run && plan.jobs.length > 0) {
      const profile = reviewProfile(fileCache, context, plan.record.profile);
      if (resumed) requireSameJudge(resumed, plan.record, profile);
      folder ??= newRunFolder(layout);
      release ??= lockRun(folder.absolute);
      writeInRun(folder, "run.json", { ...plan.record, profile: profile.name, judge: describeProfile(profile) });
      const runOptions = {
        layout,
        folder,
        purpose: "gates",
        budget: plan.record.budget,
        timeout: plan.record.timeout,
        workers: request.max_workers,
        total: plan.jobs.length,
      };
      const ran = await withReviewRun(context, runOptions, (reviewRun) =>
        askAll(reviewRun, { fileCache, profile, env: context.env }, plan, pairs),
      );
      asked = { ...ran.report, profile: profile.name };
      plan.notices.push(...ran.notices);
    }
    const counts = { fresh: 0, reviewed: 0, problem: 0, "out-of-attempts": 0, "not-run": 0 };
    for (const { state } of pairs.values()) counts[state]++;
    const isJudged = counts.fresh + counts.reviewed === pairs.size;
    const report: SweepReport = {
      complete: isJudged && !plan.isIncomplete && isUnchanged(asked.guard ?? null),
      run: null,
      dry_run: request.dry_run ?? false,
      profile: null,
      calls: plan.jobs.length,
      replayed: 0,
      spend: NO_SPEND,
      counts,
      pairs: [...pairs.values()],
      unjudged: plan.unjudged,
      stopped: null,
      guard: null,
      ...asked,
      flaws: fileCache.flaws,
      next: folder && !isJudged ? commandFor(layout, folder) : null,
    };
    if (folder && !request.dry_run) writeInRun(folder, "report.json", report);
    return { ...report, notices: plan.notices };
  } finally {
    release?.();
  }
}

/** A profile may be mended while no model has answered under it. After that, one run would have two judges. */
function requireSameJudge(run: RunFolder, { judge }: SweepRecord, profile: Profile): void {
  if (!judge || fingerprint(judge) === fingerprint(describeProfile(profile))) return;
  if (!new Launches(run.absolute).all.some(({ taken_as, results }) => taken_as || results)) return;
  throw new VouchError(
    "conflict",
    `That run keeps its profile, and ${profile.name} is no longer ${Object.values(judge).filter(Boolean).join(" ")}.`,
    "Change it back, or leave out --resume. Its results stay either way.",
  );
}

/** The state of each pair before any call. With `refiles`, a moved note's results are brought to its new path. */
function plannedPairs({ pairs, jobs, freshness: { results } }: SweepPlan, refiles: boolean): Map<string, SweptPair> {
  const jobOf = new Map(
    jobs.flatMap(({ name, note, criteria }) => criteria.map((criterion) => [keyOf({ note, criterion }), name])),
  );
  const moved = refiles
    ? pairs.flatMap((pair) =>
        pair.result && pair.result.note !== pair.note.path ? { ...pair, result: pair.result } : [],
      )
    : [];
  const refiled = new Map(
    moved.map((pair) => [
      keyOf(pair),
      results.save(pair.result.id, movedTo(pair.note.path, pair.result.head), pair.result.review),
    ]),
  );
  for (const { result } of moved) results.remove(result);
  return new Map(
    pairs.map((pair) => {
      const [key, job = null] = [keyOf(pair), jobOf.get(keyOf(pair))];
      const result = job === null ? pair.result : undefined;
      const found = {
        outcome: result?.basis.outcome ?? null,
        finding: result ? worstFinding(result.review) : null,
        result: refiled.get(key) ?? result?.file ?? null,
      };
      return [
        key,
        {
          note: pair.note.path,
          criterion: pair.criterion.id,
          state: result ? "fresh" : "not-run",
          ...found,
          job,
          key: null,
          reason: null,
        },
      ];
    }),
  );
}

/** Writes each result as its answer comes, and fills in `pairs`. */
async function askAll(
  { calls, limit, advance }: ReviewRun,
  judging: Omit<Judging, "calls">,
  { jobs, freshness, notices }: SweepPlan,
  pairs: Map<string, SweptPair>,
): Promise<void> {
  const pending = jobs.map((job) =>
    limit(async () => {
      const judgment = await judge(job, { ...judging, calls });
      const { reviews, unanswered } = judgment;
      for (const criterion of job.criteria) {
        const review = reviews.find((one) => one.criterion === criterion);
        const found = review ? saved(freshness.results, review) : unanswered;
        Object.assign(pairs.get(keyOf({ note: job.note, criterion })) ?? {}, found);
      }
      notices.push(...recordObjections(judging.fileCache, job.note, judgment));
      if (unanswered?.state !== "not-run") advance();
    }).catch((error: unknown) => calls.stopFor(error)),
  );
  await Promise.all(pending);
}

function saved(results: Results, { criterion, outcome, head, text, key }: Judged): Partial<SweptPair> {
  const later = results.laterThan(criterion.id, head);
  if (later?.isDisputed)
    return { state: "not-run", reason: "A later answer disputes the one of this run. Start a sweep without --resume." };
  if (later)
    return { state: "fresh", outcome: later.basis.outcome, finding: worstFinding(later.review), result: later.file };
  const result = results.save(criterion.id, head, text);
  return { state: "reviewed", outcome, finding: worstFinding(text), result, key: key.slice(0, KEY_LENGTH) };
}
