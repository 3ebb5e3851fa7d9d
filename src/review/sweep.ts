import pLimit from "p-limit";
import { hasLedger, type Workspace } from "../checkout/workspace.ts";
import type { Reply } from "../core/operation.ts";
import { NO_SPEND, parseBudget, type Spend } from "../core/spend.ts";
import { shellWord } from "../core/text.ts";
import type { Profile } from "../models/profile.ts";
import { spaceMeter } from "../models/space-meter.ts";
import type { Outcome } from "./answer.ts";
import { judge } from "./jobs.ts";
import { callersPath, layoutOf } from "./layout.ts";
import { reviewProfile } from "./profiles.ts";
import type { SweepRequest } from "./review-operations.ts";
import { KEY_LENGTH } from "./runs/amend.ts";
import { newRunFolder, type RunFolder, runFolderNamed, writeInRun } from "./runs/folder.ts";
import { type GuardFinding, guardCheckout } from "./runs/guard.ts";
import { hold } from "./runs/hold.ts";
import { Run, type Stop, type Unanswered } from "./runs/run.ts";
import { type Flaw, Shelf } from "./shelf.ts";
import { movedTo } from "./standing.ts";
import { keyOf, planSweep, type SweepPlan } from "./sweep-plan.ts";

const DEFAULT_WORKERS = 4;

export interface SweptPair {
  note: string;
  criterion: string;
  state: "fresh" | "reviewed" | Unanswered["state"];
  outcome: Outcome | null;
  /** Its result file. */
  result: string | null;
  job: string | null;
  /** Of the call that answered it. */
  key: string | null;
  why: string | null;
}

export interface SweepReport {
  /** Whether every pair has a current result, whatever its outcome, and the guard saw no change. */
  complete: boolean;
  /** Null where there was nothing to ask, or only a count was wanted. */
  run: string | null;
  dry_run: boolean;
  profile: string | null;
  /** How many calls the pairs without a fresh result take, before retries and requests for sources. */
  calls: number;
  replayed: number;
  spend: Spend;
  counts: Record<SweptPair["state"], number>;
  pairs: SweptPair[];
  stopped: Stop | null;
  guard: GuardFinding | null;
  /** Files that were left out. */
  flaws: Flaw[];
  /** The command that goes on, where something is left to ask. */
  resume: string | null;
}

/** Has a model judge each of the pairs that have no fresh result. */
export async function sweep(workspace: Workspace, request: SweepRequest): Promise<Reply<SweepReport>> {
  const layout = layoutOf(workspace);
  const shelf = new Shelf(layout);
  const resumed = request.resume === undefined ? undefined : runFolderNamed(layout, request.resume);
  let release = resumed && hold(resumed.absolute);
  try {
    const plan = planSweep(shelf, request, resumed);
    const pairs = plannedPairs(plan, !request.dry_run);
    let asked: Partial<SweepReport> = { run: resumed?.path ?? null };
    let folder = resumed;
    if (!request.dry_run && plan.jobs.length > 0) {
      const profile = reviewProfile(shelf, workspace.env, plan.record.profile);
      folder ??= newRunFolder(layout);
      release ??= hold(folder.absolute);
      writeInRun(folder, "run.json", { ...plan.record, profile: profile.name });
      asked = await askAll(workspace, {
        shelf,
        plan,
        pairs,
        profile,
        folder,
        workers: request.max_workers ?? DEFAULT_WORKERS,
      });
    }
    const counts = { fresh: 0, reviewed: 0, problem: 0, "out-of-attempts": 0, "not-run": 0 };
    for (const { state } of pairs.values()) counts[state]++;
    const isJudged = counts.fresh + counts.reviewed === pairs.size;
    const report: SweepReport = {
      complete: isJudged && !plan.isIncomplete && !asked.guard?.head_moved && !asked.guard?.changed.length,
      run: null,
      dry_run: request.dry_run ?? false,
      profile: null,
      calls: plan.jobs.length,
      replayed: 0,
      spend: NO_SPEND,
      counts,
      pairs: [...pairs.values()],
      stopped: null,
      guard: null,
      ...asked,
      flaws: shelf.flaws,
      resume:
        folder && !isJudged ? `vouch review run gates --resume ${shellWord(callersPath(layout, folder.path))}` : null,
    };
    if (folder && !request.dry_run) writeInRun(folder, "report.json", report);
    // It tells of a monthly budget that runs low. A ledger that is away has stopped the run, and the report says so.
    const spent =
      asked.profile && hasLedger(workspace)
        ? await workspace.ledger.call("review_spend", {}).catch(() => undefined)
        : undefined;
    return { ...report, notices: [...plan.notices, ...(spent?.notices ?? [])] };
  } finally {
    release?.();
  }
}

/** Each pair as it stands before any call. With `refiles`, a moved note's results are brought to its new path. */
function plannedPairs({ pairs, jobs, standings: { results } }: SweepPlan, refiles: boolean): Map<string, SweptPair> {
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
      const found = { outcome: result?.basis.outcome ?? null, result: refiled.get(key) ?? result?.file ?? null };
      return [
        key,
        {
          note: pair.note.path,
          criterion: pair.criterion.id,
          state: result ? "fresh" : "not-run",
          ...found,
          job,
          key: null,
          why: null,
        },
      ];
    }),
  );
}

interface Sitting {
  shelf: Shelf;
  plan: SweepPlan;
  pairs: Map<string, SweptPair>;
  profile: Profile;
  folder: RunFolder;
  workers: number;
}

async function askAll(
  workspace: Workspace,
  { shelf, plan, pairs, profile, folder, workers }: Sitting,
): Promise<Partial<SweepReport>> {
  const { env, signal, onProgress } = workspace;
  const { jobs, record, standings } = plan;
  let done = 0;
  const progress = () => onProgress?.({ type: "reviewing", done, total: jobs.length, spend: run.spend });
  const run: Run = new Run(folder, {
    env,
    signal,
    budget: parseBudget(record.budget ?? ""),
    meter: hasLedger(workspace) ? spaceMeter(workspace, "gates") : undefined,
    onSpend: progress,
  });
  const changes = await guardCheckout(workspace, shelf.layout);
  progress();
  const limit = pLimit(workers);
  const judging = jobs.map((job) =>
    limit(async () => {
      const asked = await judge(job, { run, shelf, profile, env });
      for (const criterion of job.criteria) {
        const review = asked.state === "answered" ? asked.value.find((one) => one.criterion === criterion) : undefined;
        const found: Partial<SweptPair> =
          asked.state === "answered" && review
            ? {
                state: "reviewed",
                outcome: review.outcome,
                result: standings.results.save(criterion.id, review.head, review.text),
                key: asked.launch.key.slice(0, KEY_LENGTH),
              }
            : (asked as Unanswered);
        Object.assign(pairs.get(keyOf({ note: job.note, criterion })) ?? {}, found);
      }
      if (asked.state !== "not-run") done++;
      progress();
    }).catch((error: unknown) => run.stopFor(error)),
  );
  await Promise.all(judging);
  onProgress?.({ type: "reviewed" });
  return {
    run: folder.path,
    profile: profile.name,
    replayed: run.replayed,
    spend: run.spend,
    stopped: run.stop,
    guard: await changes(),
  };
}
