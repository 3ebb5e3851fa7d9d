import { sql } from "kysely";
import * as z from "zod/mini";
import { fileEraser, TABLES_WITH_LINES } from "../../core/export/file-erasure.ts";
import { listOf } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { pathText } from "../../core/input/measured-fields.ts";
import { objectId } from "../../core/measurement/kept-content.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { pagesOf } from "../../store/bulk.ts";
import { plural } from "../../util/text/text.ts";
import { isOwner, requirePerson } from "../access/permissions.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import { isWritable } from "../access/write-access.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";
import { isAmong, Rewriter } from "./rewriter.ts";

/** The paths at which a handoff has one of these versions. */
async function pathsOf({ db }: Context, handoff: number | null, versions: ReadonlySet<string | null>) {
  if (versions.size === 0) return [];
  const row = await db
    .selectFrom("handoffs")
    .select("body")
    .where("id", "=", handoff ?? 0)
    .executeTakeFirst();
  const changes = (row && handoffBody(row).code?.changes) ?? [];
  return changes.filter(({ before, after }) => versions.has(before) || versions.has(after)).map(({ path }) => path);
}

/** The diffs that hold lines of these files or versions, each with the paths to erase from it. */
async function diffsWith(context: Context, given: string[], versions: ReadonlySet<string>, isAll: boolean) {
  const where = isAll ? undefined : isOnVisibleTask(context, "diffs.task_id");
  const found = [];
  for await (const rows of pagesOf(context.db, "diffs", { where }))
    for (const { files, ...diff } of rows) {
      const paths = [...given, ...(await pathsOf(context, diff.handoff_id, versions))];
      if ("files" in fileEraser(paths)("diffs", { files })) found.push({ ...diff, paths });
    }
  return found;
}

export const eraseFileLines = defineOperation({
  summary: "Remove the lines of some files from the diffs of handoffs, and from the remarks that quote them",
  effect: "write",
  scrubs: true,
  input: () =>
    z.strictObject({
      paths: listOf(pathText, LIMITS.pageItems),
      versions: z.optional(z.array(objectId)),
      dry_run: z.boolean(),
    }),
  isDryRun: ({ dry_run }) => dry_run,
  async handler(context, { paths, versions }) {
    // After a restore, whoever calls first repeats the erasures that the clone has on record.
    const isRepeat = paths.length === 0 && context.token === null;
    if (!isRepeat) requirePerson(context, "erase");
    const isAll = isRepeat || isOwner(context);
    const found = await diffsWith(context, paths, new Set(versions), isAll);
    const own = [];
    for (const diff of found) {
      const isMine = async () =>
        diff.actor === actorKey(context.caller) && isWritable(context, (await loadTask(context, diff.task_id)).space);
      if (isAll || (await isMine())) own.push(diff);
    }
    if (own.length < found.length)
      context.tell(
        "NOT_SCRUBBED",
        `The ledger still has its lines in ${plural(found.length - own.length, "handoff")} of others. Ask ${context.settings.owner} to erase it too.`,
      );

    const rewriter = new Rewriter(context.db);
    for (const { id, task_id, handoff_id, paths } of own) {
      const erase = fileEraser(paths);
      const rows = {
        diffs: isAmong("id", [id]),
        reviews: isAmong("handoff_id", [handoff_id ?? 0]),
        inbox: sql<boolean>`task_id = ${task_id} and code = 'REJECTED'`,
      };
      for (const table of TABLES_WITH_LINES) await rewriter.change(table, rows[table], (row) => erase(table, row));
    }
    for (const task of new Set(isRepeat ? [] : own.map(({ task_id }) => task_id)))
      await recordEvent(context, task, { type: "erased", subject: `file:${paths[0]}` });
    return { rows: rewriter.counts };
  },
});
