import { globSync } from "tinyglobby";
import { LIMITS } from "../../core/input/limits.ts";
import type { Measurement } from "../../core/measurement/measurement.ts";
import type { ProofPlan } from "../../ledger/proof/plan.ts";
import { startingContent } from "../content/baseline.ts";
import { alteredPaths, contentOnDisk } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { scopeMatcher } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { measurePaths } from "../snapshot/path-states.ts";

/** What a task's definition asks of its files. An output may be a file that git ignores. */
export async function measureTerms(
  seen: CheckoutScan,
  plan: ProofPlan,
): Promise<Pick<Measurement, "outside_scope" | "outputs">> {
  const { root } = seen.repository;
  const exists = (output: string) =>
    measurePaths(root, [output])[0]?.state === "present" || globSync(output, { cwd: root, dot: true }).length > 0;
  return {
    outputs: plan.outputs.filter(exists),
    ...(plan.scope && { outside_scope: await changedOutside(seen, plan, plan.scope) }),
  };
}

async function changedOutside(seen: CheckoutScan, { baseline, changed_by_others }: ProofPlan, scope: string[]) {
  const before = await startingContent(seen, baseline);
  if (!before) return null;
  const after = contentOnDisk(seen.repository.root, seen.snapshot);
  const isInScope = scopeMatcher(scope);
  // A file that was too big to keep is not known to have changed.
  const paths = alteredPaths(before, after).filter((path) => !isInScope(path) && !baseline?.omitted.includes(path));
  let own = paths;
  for (const code of changed_by_others) {
    if (own.length === 0) break;
    const left = await leftBy(seen, code);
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
  return (path: string) =>
    content ? (content.get(path)?.id ?? null) : changes.find((change) => change.path === path)?.after;
}
