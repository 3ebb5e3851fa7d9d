// Measures what a task has changed outside its scope.

import { LIMITS } from "../../core/input/limits.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { startingContent } from "../base/base.ts";
import { changedSince } from "../base/handoff-content.ts";
import { contentOnDisk } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { scopeMatcher } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import type { Measure } from "./interface.ts";

export const measure: Measure = async (scanned, plan) => ({ outside_scope: await changedOutside(scanned, plan) });

async function changedOutside(scanned: CheckoutScan, { scope, baseline, changed_by_others }: ProofPlan) {
  const before = await startingContent(scanned, baseline);
  if (!before) return null;
  const after = contentOnDisk(scanned.repository.root, scanned.snapshot);
  const isInScope = scopeMatcher(scope ?? []);
  const paths = changedSince(baseline, before, after).filter((path) => !isInScope(path));
  let own = paths;
  for (const code of changed_by_others) {
    if (own.length === 0) break;
    const left = await leftBy(scanned, code);
    own = own.filter((path) => left(path) !== (after.get(path)?.id ?? null));
  }
  return { paths: own.slice(0, LIMITS.changedFilesNamed), total: own.length };
}

/** The id that another task left a file with; null if it removed it, and undefined if it did not touch it. */
async function leftBy(
  { repository, env }: CheckoutScan,
  { changes, changes_total, commit }: ProofPlan["changed_by_others"][number],
) {
  // Where its handoff does not name all that it changed, its whole content stands for that.
  const content = changes_total > changes.length ? await new ContentStore(repository, env).content(commit) : null;
  const named = new Map(changes.map(({ path, after }) => [path, after]));
  return (path: string) => (content && !named.has(path) ? (content.get(path)?.id ?? null) : named.get(path));
}
