import { LIMITS } from "../../core/input/limits.ts";
import type { Baseline, CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { Place } from "../../core/measurement/measurement.ts";
import { startingContent } from "../base/base.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { changedPathsOrModes, contentOnDisk } from "./content.ts";
import { ContentStore } from "./content-store.ts";

/** Stores the content that a task ends with, and works out the task's own change. */
export async function keepHandoff(
  scanned: CheckoutScan,
  baseline: Baseline | null,
): Promise<Omit<CodeLocation, keyof Place>> {
  const kept = await new ContentStore(scanned.repository, scanned.env).keep(scanned.snapshot);
  const after = contentOnDisk(scanned.repository.root, scanned.snapshot);
  const before = (await startingContent(scanned, baseline)) ?? after;
  const changed = changedPathsOrModes(before, after).filter((path) => !kept.omitted.includes(path));
  const changes = changed.slice(0, LIMITS.changedFilesNamed).map((path): FileChange => {
    const [old, now] = [before.get(path), after.get(path)];
    const modes = old && now && old.mode !== now.mode && { modes: { before: old.mode, after: now.mode } };
    return { path, before: old?.id ?? null, after: now?.id ?? null, ...modes };
  });
  return { ...kept, changes, changes_total: changed.length };
}
