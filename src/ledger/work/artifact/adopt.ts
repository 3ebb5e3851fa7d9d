import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { filled, taskId } from "../../../core/input/input-fields.ts";
import { faultOf } from "../../../core/input/json-limits.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import { parseJson } from "../../../core/input/parse-json.ts";
import type { FileCopy } from "../../../core/measurement/work-facts.ts";
import { revisionNumber } from "../../../core/work/work-fields.ts";
import { isEqual, isIdentical, isObject, type Json, memberOf } from "../../../util/json/json.ts";
import { toPointer, valueAt } from "../../../util/json/pointer.ts";
import { unique } from "../../../util/text/text.ts";
import { requireWritable } from "../../access/write-access.ts";
import { defineOperation } from "../../context/context.ts";
import { loadTask } from "../../tasks/tasks.ts";
import { rewound, stampsSince } from "../document/history.ts";
import type { WorkContext } from "../work-context/work-context.ts";
import type { Batch } from "./batch.ts";
import { followScopes } from "./projections.ts";
import { afterRewrite, relocated } from "./relocate.ts";

/** Where two values differ: member by member, and in arrays row by row unless the number of rows changed. */
function differences(before: Json | undefined, after: Json | undefined, steps: string[] = []): string[] {
  if (isEqual(before, after)) return [];
  if (isObject(before) && isObject(after))
    return unique([...Object.keys(before), ...Object.keys(after)]).flatMap((key) =>
      differences(memberOf(before, key), memberOf(after, key), [...steps, key]),
    );
  if (!Array.isArray(before) || !Array.isArray(after) || before.length !== after.length) return [toPointer(steps)];
  return after.flatMap((row, index) => (isEqual(before[index], row) ? [] : toPointer([...steps, index])));
}

/**
 * The revision that the file was last written from. Comparing with the newest instead would undo what others did since.
 */
async function baseOf({ context, task }: WorkContext, { key, revision }: FileCopy, read: number): Promise<number> {
  const written = context.db
    .selectFrom("work_files")
    .select("revision")
    .where("task_id", "=", task.id)
    .where("file", "=", key);
  return revision ?? (await written.executeTakeFirst())?.revision ?? read;
}

/** The rows that were added at the end of an array, if that is all that happened to it. */
function appendedRows(before: Json | undefined, after: Json | undefined): Json[] | undefined {
  return Array.isArray(before) && Array.isArray(after) && isEqual(before, after.slice(0, before.length))
    ? after.slice(before.length)
    : undefined;
}

function merge(batch: Batch, base: Json | undefined, value: Json, paths: readonly string[]): void {
  for (const path of paths) {
    const appended = appendedRows(valueAt(base, path), valueAt(value, path));
    if (!appended) {
      batch.depend(path);
      batch.put(path, valueAt(value, path));
      continue;
    }
    batch.dependOnArray(path);
    const [rows, old] = [batch.at(path) as Json[], valueAt(base, path) as Json[]];
    const byOthers = rows.filter((row) => !old.some((known) => isEqual(known, row)));
    for (const [index, row] of appended.filter((row) => !byOthers.some((other) => isEqual(other, row))).entries())
      batch.put(`${path}/${rows.length + index}`, row);
  }
}

/** Takes the ordinary edits that were made to the file into the batch, and returns whether there were any. */
export async function adopt(workContext: WorkContext, batch: Batch, file: FileCopy, read: number): Promise<boolean> {
  const { context, task, work } = workContext;
  if (file.text === null) {
    if (work.artifact === undefined) return false;
    throw new VouchError(
      "file_unreadable",
      `${file.name} does not exist, and is not restored unasked.`,
      `Restore it with: vouch work ${task.ref} render > FILE, then repeat this with --file-revision ${workContext.revision}`,
    );
  }
  const value = parseJson(file.text, file.name, "Correct the file. It has been left as it is.");
  const fault = faultOf(value);
  if (fault) throw new VouchError("invalid_input", `${file.name} ${fault}.`, "Correct the file.");
  const base = await rewound(context, workContext, await baseOf(workContext, file, read));
  // Where the deliverable already agrees with the file, there is nothing to adopt and no conflict.
  const paths = differences(base.work.artifact, value).filter((path) => !isEqual(batch.at(path), valueAt(value, path)));
  batch.unseen = await stampsSince(context, task, base.revision);
  try {
    merge(batch, base.work.artifact, value, paths);
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    const hint = `Merge what \`vouch work ${task.ref} render\` prints into the file, then repeat this with --file-revision ${workContext.revision}.`;
    throw new VouchError(error.code, `${file.name} was written from revision ${base.revision}. ${error.message}`, hint);
  }
  // Where only the file has changed, the order of its keys is adopted too.
  if (isIdentical(base.work.artifact, work.artifact)) batch.put("", value, []);
  const merged = batch.work.artifact;
  if (isIdentical(merged, work.artifact)) return false;
  const move = afterRewrite(work.artifact, merged);
  batch.work = relocated(batch.work, work.artifact, move);
  followScopes(batch, work, move, () => true);
  return true;
}

export const recordPublication = defineOperation({
  summary: "Note the revision that a file has just been written from",
  effect: "write",
  input: () =>
    z.strictObject({
      task: taskId(),
      file: z.string(),
      revision: revisionNumber(),
      path: z.optional(filled(LIMITS.pathLength)),
    }),
  async handler(context, { task: ref, file, revision, path }) {
    const task = await loadTask(context, ref);
    requireWritable(context, task.space);
    await context.db
      .insertInto("work_files")
      .values({ task_id: task.id, file, revision, path })
      .onConflict((conflict) => conflict.columns(["task_id", "file"]).doUpdateSet({ revision, path }))
      .execute();
    return {};
  },
});
