// Keeps the queue and the stored verdict of a finished task in step with its work and the sources of that.

import { taskRef, tryRef } from "../../core/input/refs.ts";
import { describeOutdated, type Outdated } from "../../core/work/work-summary.ts";
import { someOf } from "../../util/text/text.ts";
import { withoutDisclosing } from "../access/label.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { refKey } from "../entries/links.ts";
import { recordEvent } from "../events/events.ts";
import { settleItems } from "../notifications/settle.ts";
import { judge } from "../proof/judge.ts";
import { isHandedOffRow } from "../queue/conditions.ts";
import { requireFiles } from "../sources/sources.ts";
import { undismiss } from "../tasks/handoff-marks.ts";
import { type Task, withClaims } from "../tasks/tasks.ts";
import { compareWithHandoff } from "../work/checks/since-handoff.ts";
import { refsOf } from "../work/document/document.ts";
import { headOf } from "../work/document/history.ts";

/** Stores how a handed-off task's work now stands. It needs no right to write the task, since it only follows from the facts. */
async function followWork(context: Context, task: Task, hasChange = false) {
  const { db } = context;
  const { handoff, outdated, stored, toStore } = await compareWithHandoff(context, task, hasChange);
  if (stored === toStore) return { task, outdated, isNews: false };
  await db.updateTable("handoffs").set({ outdated: toStore }).where("id", "=", handoff).execute();
  await undismiss(context, handoff, "OUTDATED");
  const { verdict } = await judge({ ...withoutDisclosing(context), files: undefined }, task, undefined);
  const changes = { verdict, revision: task.revision + 1 };
  await db.updateTable("tasks").set(changes).where("id", "=", task.id).execute();
  await settleItems(context, { ...task, ...changes });
  return { task: { ...task, ...changes }, outdated, isNews: true };
}

/** Asks for the files that these tasks cite in one go, since each request starts the call again. */
export async function requireCitedFiles(context: Context, tasks: readonly Task[]): Promise<void> {
  const heads = await Promise.all(tasks.map((task) => headOf(context, task)));
  requireFiles(
    context,
    heads.flatMap(({ work }) => refsOf(work)).flatMap((ref) => tryRef(ref) ?? []),
  );
}

/** Compares a done task's work with its sources, the caller's files among them. `reason` is null if it holds. */
export async function recheckWork(context: Context, before: Task, hasChange: boolean) {
  const { task, outdated, isNews } = await followWork(context, before, hasChange);
  const reason = outdated && `work: ${describeOutdated(outdated)}`;
  const outcome = outdated ? "regressed" : "holds";
  if (isNews)
    await recordEvent(context, task.id, { type: "rechecked", outcome, reason, clean: false, verdict: task.verdict });
  return { task, reason };
}

/** Follows each finished task that is among `refs`, or whose work cites one. The caller is told only of those that they can see. */
export async function followChanges(context: Context, refs: readonly string[]): Promise<void> {
  const citing = context.db.selectFrom("links").select("entry_id").where("role", "=", "work");
  const affected = context.db
    .selectFrom("entries")
    .select("number")
    .where("type", "=", "task")
    .where("id", "in", citing.where("target", "in", refs.map(refKey)));
  const own = refs.flatMap((ref) => {
    const { type, id } = tryRef(ref) ?? {};
    return type === "task" && id ? id : [];
  });
  const ids = [...own, ...(await affected.execute()).map(({ number }) => number)];
  const found = new Map<number, Outdated>();
  for (const id of new Set(ids)) {
    const finished = context.db.selectFrom("tasks").selectAll().where("id", "=", id).where(isHandedOffRow);
    for (const task of await withClaims(context, await finished.where("has_work", "=", 1).execute())) {
      const { outdated, isNews } = await followWork({ ...context, files: undefined }, task);
      const isVisible = isNews && (await visibleTasks(context).select("id").where("id", "=", id).executeTakeFirst());
      if (outdated && isVisible) found.set(id, outdated);
    }
  }
  const [first] = found;
  if (!first) return;
  const message =
    found.size === 1
      ? `${taskRef(first[0])} is now out of date: ${describeOutdated(first[1])}.`
      : `Finished work is now out of date: ${someOf([...found.keys()].map(taskRef))}.`;
  context.tell("OUTDATED", message, `vouch show ${taskRef(first[0])}`);
}
