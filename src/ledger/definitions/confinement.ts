import { VouchError } from "../../core/errors/errors.ts";
import type { Confinement } from "../../core/task/allowed-tools.ts";
import { isWorker } from "../../core/task/definition.ts";
import { mayRead } from "../access/reader.ts";
import type { Context } from "../context/context.ts";
import { callersClaims, ownClaims } from "../tasks/claims.ts";
import { type Task, withClaims } from "../tasks/tasks.ts";
import { requireCapable } from "./capabilities.ts";
import { discloseDefinition } from "./definitions.ts";

/**
 * The tasks with a definition that the caller holds, with null for one that they may not read. A subagent is bound by
 * its parent's tasks too, or delegating would escape the limits. A worker's session stays bound by its one task even
 * after releasing it.
 */
export async function confiningTasks(context: Context): Promise<(Task | null)[]> {
  const { db, caller, reader } = context;
  const claims = await callersClaims(context)
    .where((claim) => (isWorker(caller) ? claim("session", "=", caller.session) : claim("ended_at", "is", null)))
    .where((claim) =>
      claim.exists(
        claim
          .selectFrom("tasks")
          .select("tasks.id")
          .whereRef("tasks.id", "=", "task_id")
          .where("definition", "is not", null),
      ),
    )
    .execute();
  if (claims.length === 0) return [];
  const own = (await ownClaims(context)).map(({ claim }) => claim.id);
  const binding = claims.filter(
    ({ id, harness, session, subagent }) =>
      isWorker(caller) ||
      own.includes(id) ||
      (caller.subagent !== null && subagent === null && harness === caller.harness && session === caller.session),
  );
  // This reads tasks that the caller may no longer see. They learn only that they hold such a task.
  const ids = [0, ...binding.map(({ task_id }) => task_id)];
  const tasks = await withClaims(
    context,
    await db.selectFrom("tasks").selectAll().where("id", "in", ids).orderBy("id").execute(),
  );
  return tasks.map((task) => (mayRead(reader, task) ? task : null));
}

export async function confinementsOf(context: Context): Promise<Confinement[]> {
  const confinements: Confinement[] = [];
  for (const task of await confiningTasks(context)) confinements.push(await confinementBy(context, task));
  return confinements;
}

async function confinementBy(context: Context, task: Task | null): Promise<Confinement> {
  if (!task?.definition || !task.terms) return { halted: "you hold a task that you may no longer read" };
  try {
    await requireCapable(context, task);
    discloseDefinition(context, task.definition);
    return {
      task: task.ref,
      definition: task.definition,
      tools: task.terms.tools,
      scope: task.terms.scope,
      reviews: task.reviews,
    };
  } catch (error) {
    if (error instanceof VouchError) return { halted: error.message.replace(/\.$/, "") };
    throw error;
  }
}
