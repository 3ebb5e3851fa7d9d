// A run records its calls to a model in a folder, so that a resumed run pays for none of them twice.

import pLimit from "p-limit";
import type { Notice } from "../../core/errors/notices.ts";
import { parseBudget, type Spend } from "../../core/model-call/spend.ts";
import type { Layout } from "../documents/layout.ts";
import { RecordedCalls, type Stop } from "./recorded-calls.ts";
import type { CheckoutChanges, ReviewContext } from "./review-context.ts";
import { markLast, type RunFolder } from "./run-folder.ts";
import { parseTimeout } from "./timeout.ts";

const DEFAULT_WORKERS = 4;

/** A run that this process has locked and is working on. */
export interface ReviewRun {
  calls: RecordedCalls;
  /** Bounds how many calls run at once. */
  limit<Args extends unknown[], T>(job: (...args: Args) => Promise<T>, ...args: Args): Promise<T>;
  /** Counts one more of the planned calls as done. */
  advance(): void;
}

export interface ReviewRunReport {
  run: string;
  replayed: number;
  spend: Spend;
  stopped: Stop | null;
  guard: CheckoutChanges | null;
}

interface RunOptions {
  layout: Layout;
  folder: RunFolder;
  /** What the ledger records its calls as. */
  purpose: string;
  budget: string | undefined;
  timeout: string | undefined;
  workers: number | undefined;
  /** How many calls it plans, where that is known. */
  total?: number;
}

/** Runs `work` under the run's budgets and the checkout's guard, showing its progress. */
export async function withReviewRun<Result>(
  context: ReviewContext,
  { layout, folder, purpose, budget, timeout, workers = DEFAULT_WORKERS, total }: RunOptions,
  work: (reviewRun: ReviewRun) => Promise<Result>,
): Promise<{ result: Result; report: ReviewRunReport; notices: Notice[] }> {
  const { env, signal, onProgress } = context;
  const monthly = context.budget(purpose);
  let done = 0;
  const show = () =>
    onProgress?.({
      type: "reviewing",
      done: total === undefined ? calls.spend.calls : done,
      total,
      spend: calls.spend,
    });
  const limits = { budget: parseBudget(budget ?? ""), timeout_ms: parseTimeout(timeout ?? "") };
  const calls: RecordedCalls = new RecordedCalls(folder, {
    env,
    signal,
    ...limits,
    meter: monthly?.meter,
    onLaunch: show,
  });
  markLast(layout, folder);
  const changes = await context.watchCheckout();
  const advance = () => {
    done++;
    show();
  };
  const result = await work({ calls, limit: pLimit(workers), advance }).finally(() =>
    onProgress?.({ type: "reviewed" }),
  );
  const notices = (await monthly?.notices()) ?? [];
  const report = {
    run: folder.path,
    replayed: calls.replayed,
    spend: calls.spend,
    stopped: calls.stop,
    guard: await changes(),
  };
  return { result, report, notices };
}
