import * as z from "zod/mini";
import { VouchError } from "../../core/errors.ts";
import { taskId } from "../../core/fields.ts";
import { sha256 } from "../../core/hash.ts";
import { parseJson } from "../../core/json/parse.ts";
import { toPointer, valueAt, withValue } from "../../core/json/pointer.ts";
import { faultOf, isEqual, isObject, type Json, memberOf, pretty } from "../../core/json/value.ts";
import { unique } from "../../core/text.ts";
import { defineOperation } from "../context.ts";
import { loadTask } from "../tasks/task.ts";
import type { Batch, UnseenStamp } from "./batch.ts";
import type { Desk } from "./desk.ts";
import { revisionNumber } from "./fields.ts";
import { revisionsOf, rewound } from "./history.ts";
import { followScopes } from "./projections.ts";
import { afterRewrite, relocated } from "./relocate.ts";

/** A file that holds a copy of the deliverable, as checkout code has just read it. */
export interface FileCopy {
  name: string;
  /** Tells it from every other file, on any machine. */
  key: string;
  /** Null where there is no such file. */
  text: string | null;
}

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

/** The revision that the file was last written from. Going by the newest instead would undo what others did since. */
async function baseOf({ context, task }: Desk, { key }: FileCopy, value: Json, read: number): Promise<number> {
  const written = await context.db
    .selectFrom("work_files")
    .select("revision")
    .where("task_id", "=", task.id)
    .where("file", "=", key)
    .executeTakeFirst();
  const copies = revisionsOf(context, task)
    .select("revision")
    .where("sha256", "=", sha256(pretty(value)))
    .where("revision", ">=", written?.revision ?? 0);
  return (await copies.orderBy("revision", "desc").limit(1).executeTakeFirst())?.revision ?? written?.revision ?? read;
}

/** Takes the ordinary edits that were made to the file into the batch, and returns whether there were any. */
export async function adopt(
  desk: Desk,
  batch: Batch,
  file: FileCopy,
  read: number,
  stampsSince: (revision: number) => Promise<UnseenStamp[]>,
): Promise<boolean> {
  const { context, task, work } = desk;
  if (file.text === null) {
    if (work.artifact === undefined) return false;
    throw new VouchError(
      "file_unreadable",
      `${file.name} does not exist, and is not restored unasked.`,
      `Restore it with: vouch work ${task.ref} render > FILE`,
    );
  }
  const value = parseJson(file.text, file.name);
  const fault = faultOf(value);
  if (fault) throw new VouchError("invalid_input", `${file.name} ${fault}.`, "Correct the file.");
  const base = await rewound(context, desk, await baseOf(desk, file, value, read));
  // Where the deliverable already says what the file says, there is nothing to take, or to clash with.
  const paths = differences(base.work.artifact, value).filter((path) => !isEqual(batch.at(path), valueAt(value, path)));
  if (paths.length === 0) return false;

  batch.unseen = await stampsSince(base.revision);
  for (const path of paths) batch.depend(path);
  const isOnlyChange = isEqual(base.work.artifact, work.artifact);
  const merged = isOnlyChange
    ? value
    : paths.reduce((root, path) => withValue(root, path, valueAt(value, path)), work.artifact);
  batch.put(
    "",
    merged,
    paths.map((path) => ({ path })),
  );
  const move = afterRewrite(work.artifact, merged);
  batch.work = relocated(batch.work, move);
  followScopes(batch, work, move, () => true);
  return true;
}

export const recordPublication = defineOperation({
  summary: "Note the revision that a file has just been written from",
  effect: "write",
  input: () => z.strictObject({ task: taskId(), file: z.string(), revision: revisionNumber() }),
  async handler(context, { task, file, revision }) {
    await context.db
      .insertInto("work_files")
      .values({ task_id: (await loadTask(context, task)).id, file, revision })
      .onConflict((conflict) => conflict.columns(["task_id", "file"]).doUpdateSet({ revision }))
      .execute();
    return {};
  },
});
