// Finds the handoffs whose content a runner has judged.

import { LIMITS } from "../../core/input/limits.ts";
import type { StoredFile } from "../../core/measurement/file-diff.ts";
import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { WitnessedChange } from "../../core/measurement/witness-facts.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import { editKey } from "../../util/hash/edit-key.ts";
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

export interface Match {
  task: number;
  /** It is undefined where the commit has only a part of the task's change. */
  fit: Fit | undefined;
  /** The files that the task changed, and that the commit has otherwise. */
  lacking: string[];
}

interface Candidate {
  task: number;
  handoff: number;
  code: CodeLocation;
}

type Files = ReadonlyMap<string, WitnessedChange["files"][number]>;

const isAsLeft = (files: Files, { path, after, in_git }: FileChange) =>
  files.has(path) && [after, in_git?.after ?? after].includes(files.get(path)?.id ?? null);

/** The edits of a handoff's stored diff, by path. */
async function editsOf({ db }: Context, { task, handoff }: Candidate): Promise<Map<string, string | null>> {
  const ofHandoff = db
    .selectFrom("diffs")
    .select("files")
    .where("task_id", "=", task)
    .where("handoff_id", "=", handoff);
  const files: StoredFile[] = JSON.parse((await ofHandoff.executeTakeFirst())?.files ?? "[]");
  const signed = ({ lines }: StoredFile, sign: string) =>
    lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
  return new Map(files.map((file) => [file.path, file.cut > 0 ? null : editKey(signed(file, "-"), signed(file, "+"))]));
}

/** Whether later handoffs lead from the version that a change left to the commit's. */
function isBuiltOn(files: Files, { path, after }: FileChange, later: readonly Candidate[]): boolean {
  let version = after;
  for (const { code } of later) {
    const next = code.changes.find((change) => change.path === path && change.before === version);
    if (next && isAsLeft(files, next)) return true;
    if (next) version = next.after;
  }
  return false;
}

async function matchOf(context: Context, candidate: Candidate, later: Candidate[], tree: string | null, files: Files) {
  const { task, code } = candidate;
  // A file of credentials is handed off, and never committed.
  const changes = code.changes.filter(({ path }) => !isCredentialFile(path));
  const found = { task, lacking: [] };
  if (code.tree === tree && code.omitted.length === 0) return { ...found, fit: "exact" } satisfies Match;
  if (code.changes.length < code.changes_total || !changes.some(({ path }) => files.has(path))) return undefined;

  const moved = changes.filter((change) => !isAsLeft(files, change));
  // After a rebase or a merge, a file may have the same edit and other lines around it.
  const edits = moved.some(({ path }) => files.get(path)?.edit) ? await editsOf(context, candidate) : undefined;
  const altered = moved.filter(({ path }) => !edits?.get(path) || edits.get(path) !== files.get(path)?.edit);
  const lacking = altered.filter((change) => !isBuiltOn(files, change, later)).map(({ path }) => path);
  if (lacking.length === changes.length) return undefined;
  const fit = altered.length === 0 && changes.length === files.size ? "alone" : "among";
  return { ...found, lacking, fit: lacking.length === 0 ? fit : undefined } satisfies Match;
}

export async function matchHandoffs(context: Context, change: WitnessedChange): Promise<Match[]> {
  const rows = await visibleTasks(context)
    .innerJoin("handoffs", (join) => join.on("handoffs.id", "=", LATEST_HANDOFF))
    .select(["tasks.id as task", "handoffs.id as handoff", "handoffs.body"])
    .where(isHandedOffRow)
    .where("archived_at", "is", null)
    .orderBy("handoffs.id", "desc")
    .limit(LIMITS.landingHandoffs)
    .execute();
  const candidates = rows.reverse().flatMap(({ task, handoff, ...row }) => {
    const { code } = handoffBody(row);
    return code ? { task, handoff, code } : [];
  });
  const files = new Map(change.files.map((file) => [file.path, file]));
  const touching = candidates.filter(
    ({ code }) => code.tree === change.tree || code.changes.some(({ path }) => files.has(path)),
  );
  const matches: Match[] = [];
  for (const [index, candidate] of touching.entries()) {
    const match = await matchOf(context, candidate, touching.slice(index + 1), change.tree, files);
    if (match) matches.push(match);
  }
  return matches;
}
