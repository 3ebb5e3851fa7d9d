// What each step hands to the next.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Output } from "../app/operations.ts";

export interface Approval {
  by: string;
  /** Whether the reviewed commit has the head's tree. */
  isOfSameTree: boolean;
  /** The reviewed commit's merge base. */
  base: string;
  /** The ids of the concerns that the reviewed commit's files show. */
  concerns: string[];
}

export interface Plan {
  head: string;
  headName: string;
  base: string;
  baseName: string;
  noRun: boolean;
  approvals: Approval[];
  /** Why other approving reviews do not count. */
  remarks: string[];
  /** The names of the job's variables that hold the token. */
  hidden: string[];
}

/** Returns the path of its file, in a new folder under `temporary`. */
export function savePlan(plan: Plan, temporary: string): string {
  const path = join(mkdtempSync(join(temporary, "vouch-")), "plan.json");
  writeFileSync(path, JSON.stringify(plan));
  return path;
}

/** Also gives the folder, for the reports. */
export function takePlan(path: string): { plan: Plan; folder: string } {
  const plan = JSON.parse(readFileSync(path, "utf8")) as Plan;
  rmSync(path);
  return { plan, folder: dirname(path) };
}

export interface Result {
  plan: Plan;
  report: Output<"check_change">;
}

export function saveResult(result: Result, folder: string): string {
  const path = join(folder, "result.json");
  writeFileSync(path, JSON.stringify(result));
  return path;
}

export const takeResult = (path: string): Result & { folder: string } => ({
  ...(JSON.parse(readFileSync(path, "utf8")) as Result),
  folder: dirname(path),
});
