// What is known of a task's files and interfaces, and of those of the other work that has not landed.

import { sql } from "kysely";
import * as z from "zod/mini";
import { name } from "../../core/input/input-fields.ts";
import type { Baseline } from "../../core/measurement/kept-content.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { grouped } from "../../util/text/text.ts";
import { visibleEntries, visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import type { ContractItem } from "../tasks/contract-items.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { loadTask, type Task, withClaims } from "../tasks/tasks.ts";

export interface Footprint {
  task: string;
  state: "under-way" | "handed-off" | "sent-back";
  /** Words that may name its files. A handoff's files are known, so it has none. */
  texts: string[];
  scope: string[] | null;
  /** Its outputs, and the files of its latest handoff. */
  paths: string[];
  interfaces: Pick<ContractItem, "name" | "side">[];
  /** Where it is being done, and from what. */
  place: { machine: string | null; worktree: string; baseline: Baseline } | null;
}

/** So that a start costs the same in a ledger of any size, only the latest handoffs and claims are looked at. */
const [HANDOFFS, CLAIMS, FILES_OF_A_HANDOFF] = [500, 200, 1000];

export const ownFootprint = defineOperation({
  summary: "Say what is known of a task's files and interfaces",
  effect: "read",
  input: () => z.strictObject({ task: name() }),
  async handler(context, input) {
    return { items: await footprintsOf(context, [await loadTask(context, input.task)]) };
  },
});

export const unlandedWork = defineOperation({
  summary: "List the work that a task could clash with, the latest first",
  effect: "read",
  input: () => z.strictObject({ task: name() }),
  async handler(context, input) {
    const { db } = context;
    const task = await loadTask(context, input.task);
    const handedOff = db.selectFrom("handoffs").select("task_id").orderBy("id", "desc").limit(HANDOFFS);
    const claimed = db.selectFrom("claims").select("task_id").orderBy("id", "desc").limit(CLAIMS);
    const doing = db
      .selectFrom("tasks")
      .select("id as task_id")
      .where("space", "=", task.space)
      .where("status", "=", "doing");
    const [after, ...found] = await Promise.all([
      db.selectFrom("dependencies").select("after_id as task_id").where("task_id", "=", task.id).execute(),
      handedOff.execute(),
      claimed.execute(),
      doing.limit(CLAIMS).execute(),
    ]);
    const rows = await visibleTasks(context)
      .selectAll()
      .where("id", "in", [0, ...new Set(found.flat().map(({ task_id }) => task_id))])
      .where("id", "!=", task.id)
      .where("status", "not in", ["failed", "cancelled"])
      .where("archived_at", "is", null)
      .where((other) => other.or([other("landings", "is", null), other("status", "not in", ["done", "review"])]))
      .orderBy("updated_at", "desc")
      .orderBy("id", "desc")
      .execute();
    // Whether a finished dependency is in the checkout has a notice of its own.
    const isTold = ({ id, status }: Task) => status === "done" && after.some(({ task_id }) => task_id === id);
    const isBegun = (other: Task) =>
      other.holders.length > 0 || isHandedOff(other.status) || other.landing_refusal !== null;
    const others = (await withClaims(context, rows)).filter((other) => isBegun(other) && !isTold(other));
    return { items: await footprintsOf(context, others) };
  },
});

async function footprintsOf(context: Context, tasks: readonly Task[]): Promise<Footprint[]> {
  const { db } = context;
  const idsOf = (some: readonly Task[]) => [0, ...some.map(({ id }) => id)];
  const byTask = <Row extends { task_id: number | null }>(rows: Row[]) => grouped(rows, ({ task_id }) => task_id);
  const latest = db
    .selectFrom("handoffs")
    .select(sql<number>`max(id)`.as("id"))
    .where("task_id", "in", idsOf(tasks.filter(({ finished_by }) => finished_by !== null)))
    .groupBy("task_id");
  const [interfaces, handoffs, refs] = await Promise.all([
    db.selectFrom("contracts").selectAll().where("task_id", "in", idsOf(tasks)).execute().then(byTask),
    db.selectFrom("handoffs").select(["task_id", "body"]).where("id", "in", latest).execute().then(byTask),
    // To tell of a classified note's refs would be to disclose that note.
    visibleEntries(context)
      .innerJoin("links", "links.entry_id", "entries.id")
      .select(["task_id", "target"])
      .where("task_id", "in", idsOf(tasks.filter(({ status }) => !isHandedOff(status))))
      .where("role", "=", "ref")
      .where((entry) => entry.or([entry("type", "=", "task"), entry("level", "<=", context.session.level)]))
      .execute()
      .then(byTask),
  ]);
  return tasks.flatMap((task): Footprint[] => {
    const { id, ref, title, description, criteria, terms, baseline, holders } = task;
    const [code, isOver] = [handoffs(id).map((row) => handoffBody(row).code)[0], isHandedOff(task.status)];
    const changed = code?.changes.slice(0, FILES_OF_A_HANDOFF).map(({ path }) => path) ?? [];
    if (isOver && changed.length === 0) return [];
    const { machine = null, worktree } = holders[0] ?? {};
    return [
      {
        task: ref,
        state: isOver ? "handed-off" : holders.length > 0 ? "under-way" : "sent-back",
        texts: isOver ? [] : [title, description, ...criteria, ...refs(id).map(({ target }) => target)],
        scope: isOver ? null : (terms?.scope ?? null),
        paths: [...changed, ...(isOver ? [] : (terms?.outputs ?? []))],
        interfaces: interfaces(id).map(({ name, side }) => ({ name, side })),
        place: worktree && baseline ? { machine, worktree, baseline } : null,
      },
    ];
  });
}
