// Finds the handoffs whose content a runner has judged.

import { LIMITS } from "../../core/input/limits.ts";
import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import type { WitnessedChange } from "../../core/measurement/witness-facts.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { isHandedOffRow, LATEST_HANDOFF } from "../queue/conditions.ts";
import { handoffBody } from "../tasks/handoff-record.ts";

/**
 * - `exact`: the commit has just the files that were handed off.
 * - `alone`: its change is the task's, on another base.
 * - `among`: it has the task's change, and more.
 */
export type Fit = "exact" | "alone" | "among";

function fitOf(
  code: CodeLocation,
  { tree }: WitnessedChange,
  files: ReadonlyMap<string, string | null>,
): Fit | undefined {
  if (code.tree === tree && code.omitted.length === 0) return "exact";
  // A file of credentials is handed off, and never committed.
  const changes = code.changes.filter(({ path }) => !isCredentialFile(path));
  const isThere = changes.every(({ path, after, in_git }) =>
    [after, in_git?.after ?? after].includes(files.get(path) as string | null),
  );
  if (changes.length === 0 || code.changes.length < code.changes_total || !isThere) return undefined;
  return changes.length === files.size ? "alone" : "among";
}

export interface Match {
  task: number;
  fit: Fit;
  /** The files that the task changed. */
  paths: string[];
}

export async function matchHandoffs(context: Context, change: WitnessedChange): Promise<Match[]> {
  const rows = await visibleTasks(context)
    .innerJoin("handoffs", (join) => join.on("handoffs.id", "=", LATEST_HANDOFF))
    .select(["tasks.id", "handoffs.body"])
    .where(isHandedOffRow)
    .where("archived_at", "is", null)
    .orderBy("handoffs.id", "desc")
    .limit(LIMITS.landingHandoffs)
    .execute();
  const files = new Map(change.files.map(({ path, id }) => [path, id]));
  return rows.reverse().flatMap((row) => {
    const { code } = handoffBody(row);
    const fit = code && fitOf(code, change, files);
    return code && fit ? { task: row.id, fit, paths: code.changes.map(({ path }) => path) } : [];
  });
}
