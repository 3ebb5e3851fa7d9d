import { sql } from "kysely";
import * as z from "zod/mini";
import { toVouchError } from "../../core/errors/errors.ts";
import { listOf, name, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseTaskId, taskRef } from "../../core/input/refs.ts";
import { WORKER_SESSION } from "../../core/task/definition.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { requireCapable, workableDefinitions } from "../definitions/capabilities.ts";
import { discloseDefinition } from "../definitions/definitions.ts";
import { selectReady, tasksIn, withLabels } from "../task-views/list.ts";
import { SESSION_SILENCE } from "../tasks/claim-relation.ts";
import { endClaims, ownClaims } from "../tasks/claims.ts";
import { isReady } from "../tasks/dependencies.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { loadTask, withClaims } from "../tasks/tasks.ts";
import { firstReady, startTask } from "./start.ts";
import { releaseTask } from "./stop.ts";

/** The claims of workers that are still alive. */
const workersClaims = ({ db, now }: Context) =>
  db
    .selectFrom("claims")
    .where("ended_at", "is", null)
    .where("session", "like", `${WORKER_SESSION}%`)
    .where("renewed_at", ">", now - SESSION_SILENCE)
    .where("task_id", "in", db.selectFrom("tasks").select("id").where("status", "=", "doing"));

export const claimForWorker = defineOperation({
  summary: "Claim the next task for a worker, or say whether another worker's task could make one ready",
  effect: "write",
  input: () =>
    z.strictObject({
      labels: z.optional(listOf(name())),
      space: spaceField(),
      except: listOf(name(), LIMITS.pageItems),
      only: z.optional(listOf(name(), LIMITS.pageItems)),
      /** Tasks that are about to land. What comes after them, and their parents, are to start from the result. */
      landing: z.optional(listOf(name(), LIMITS.pageItems)),
    }),
  async handler(context, input): Promise<{ task: string | null; may_come: boolean }> {
    const { machine, worktree } = context.caller;
    const idsOf = (refs: readonly string[] = []) => [0, ...refs.map(parseTaskId)];
    let ready = (await selectReady(context, input)).where("id", "not in", idsOf(input.except));
    if (input.only) ready = ready.where("id", "in", idsOf(input.only));
    if (input.landing?.length) {
      const [{ db }, ids] = [context, idsOf(input.landing)];
      const parents = db.selectFrom("tasks").select("parent_id").where("parent_id", "is not", null);
      ready = ready
        .where("id", "not in", db.selectFrom("dependencies").select("task_id").where("after_id", "in", ids))
        .where("id", "not in", parents.where("id", "in", ids).$castTo<{ parent_id: number }>());
    }
    const next = await firstReady(context, ready);
    if (!next) {
      const awaited = await visibleTasks(context)
        .innerJoin("dependencies", "dependencies.task_id", "tasks.id")
        .select("id")
        .where("status", "=", "todo")
        .where("after_id", "in", workersClaims(context).select("task_id"))
        .executeTakeFirst();
      if (!awaited) await tellWhatIsLacking(context, input.space);
      return { task: null, may_come: awaited !== undefined };
    }
    // Two agents in one worktree would each be judged on the other's edits.
    const neighbour = workersClaims(context)
      .select("id")
      .where("machine", "=", machine)
      .where("worktree", "=", worktree);
    if (await neighbour.executeTakeFirst()) return { task: null, may_come: true };
    return { task: (await startTask(context, next, undefined)).ref, may_come: false };
  },
});

/** Says why the first ready task with a definition is not for this worker. */
async function tellWhatIsLacking(context: Context, space: string | undefined): Promise<void> {
  const workable = await workableDefinitions(context);
  const beyond = await (await tasksIn(context, space))
    .select("id")
    .where((task) => isReady(context, task))
    .where("definition", "not in", ["", ...workable])
    .orderBy("id")
    .executeTakeFirst();
  if (!beyond) return;
  const task = await loadTask(context, beyond.id);
  await requireCapable(context, task).catch((error: unknown) => {
    const { code, message, hint } = toVouchError(error);
    if (code === "not_in_force") discloseDefinition(context, task.definition);
    context.tell("NOT_CAPABLE", `${message} ${hint}`);
  });
}

export const workerHandoffs = defineOperation({
  summary: "List the tasks that a worker of the caller's name has handed off, and that have not landed",
  effect: "read",
  input: () => z.strictObject({ labels: z.optional(listOf(name())), space: spaceField() }),
  async handler(context, { labels, space }) {
    const { db, caller } = context;
    const latest = (table: "handoffs" | "claims") =>
      sql<number>`(select max(id) from ${sql.table(table)} later where later.task_id = tasks.id)`;
    const tasks = withLabels(context, await tasksIn(context, space), labels)
      .select(["id", "status", "verdict", latest("handoffs").as("handoff"), latest("claims").as("claim")])
      .where("status", "in", ["done", "review"])
      .where("finished_by", "=", caller.name)
      .where("landings", "is", null)
      .where("archived_at", "is", null);
    const rows = await db
      .selectFrom(tasks.as("own"))
      .innerJoin("handoffs", "handoffs.id", "own.handoff")
      .innerJoin("claims", "claims.id", "own.claim")
      .select(["own.id", "status", "verdict", "handoff", "body"])
      .where("claims.session", "like", `${WORKER_SESSION}%`)
      .orderBy("handoff", "desc")
      .limit(LIMITS.landingHandoffs)
      .execute();
    const items = rows.flatMap(({ id, body, ...standing }) => {
      const { code } = handoffBody({ body });
      return code ? { task: taskRef(id), ...standing, branch: code.branch, worktree: code.worktree } : [];
    });
    return { items };
  },
});

export const releaseWorkerClaims = defineOperation({
  summary: "Release whatever a worker's session still holds, also a task that it may no longer read",
  effect: "write",
  input: () => z.strictObject({}),
  async handler(context) {
    const own = (await ownClaims(context)).filter(({ claim }) => claim.session === context.caller.session);
    const ids = [0, ...own.map(({ claim }) => claim.task_id)];
    const readable = await withClaims(
      context,
      await visibleTasks(context).selectAll().where("id", "in", ids).execute(),
    );
    for (const task of readable) await releaseTask(context, task, {});
    await endClaims(
      context,
      own.map(({ claim }) => claim),
    );
    return {};
  },
});
