import type { Baseline } from "../../core/measurement/kept-content.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import { type Base, History } from "../base/base.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import type { Change } from "./change.ts";

/** A task or a contract, with what it started from. */
export interface TaskStart {
  task: string;
  baseline: Baseline | null;
  wants_source?: boolean;
  contract?: { is_implied: boolean } | null;
  own_commits?: readonly string[];
}

/**
 * The change that a task has in `scanned`, which may be a scratch copy of the checkout `original`. Returns null if what
 * the task started from is not on this machine.
 */
export async function changeOfTask(
  { baseline, contract, own_commits }: TaskStart,
  ledger: LedgerClient,
  scanned: CheckoutScan,
  original: CheckoutScan = scanned,
): Promise<Change | null> {
  const history = new History(scanned, original);
  const changeFrom = (base: Base | null, start: FileTree | null): Change => ({
    repository: original.repository,
    env: original.env,
    ledger,
    base,
    start,
    ...history.against(base ?? undefined),
  });
  if (contract?.is_implied) {
    const base = await history.presentBase(own_commits);
    return changeFrom(base, base ? null : new Map());
  }
  const start = baseline && (await history.startOf(baseline));
  if (!start) return null;
  const base = await history.baseOf(baseline, start);
  const isAtBase = base !== null && (base.content === start || changedPaths(base.content, start).length === 0);
  return changeFrom(base, isAtBase ? null : start);
}
