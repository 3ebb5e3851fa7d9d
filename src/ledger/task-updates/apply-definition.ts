import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import { unique } from "../../util/text/text.ts";
import { requirePerson } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { bound } from "../definitions/binding.ts";
import { type Definition, definitionsInForce, nameIn } from "../definitions/definitions.ts";
import type { Entry } from "../entries/entries.ts";
import { recordEvent } from "../events/events.ts";
import { closing } from "../notifications/items.ts";
import type { Notification } from "../notifications/notifications.ts";
import { ask, holdersOf, notify } from "../notifications/notifications.ts";
import { verdictBeforeProof } from "../requirements/index.ts";
import { withPins } from "../tasks/pinned-checks.ts";
import { type Task, withClaims } from "../tasks/tasks.ts";
import { detachOutsiders } from "./linked-readers.ts";
import { indexTask, saveTask } from "./task-updates.ts";

// What follows for tasks when a version of a definition comes into force or leaves it.

/** A task that has been handed off keeps the version under which that happened. */
export const UNFINISHED: readonly TaskStatus[] = ["triage", "todo", "doing", "blocked"];

/** Includes tasks that the caller cannot read, which must be updated too. No reply may name them. */
export async function unfinishedUnder(context: Context, name: string): Promise<Task[]> {
  const all = context.db.selectFrom("tasks").where("definition", "is not", null);
  const refs = (await all.select("definition").distinct().execute()).flatMap(({ definition }) =>
    definition && nameIn(definition) === name ? definition : [],
  );
  const rows = all
    .selectAll()
    .where("definition", "in", ["", ...refs])
    .where("status", "in", UNFINISHED);
  return withClaims(context, await rows.orderBy("id").execute());
}

/** Puts a task under a version, or under none, in place of any that it had. */
export async function applyDefinition(
  context: Context,
  task: Task,
  definition: Definition | null,
  project?: ProjectChecks,
): Promise<Task> {
  const changes = definition ? bound(task, definition) : { ...requirementsOf(task), definition: null, terms: null };
  if (changes.level !== task.level || changes.audience !== task.audience) await detachOutsiders(context, task, changes);
  const event = await recordEvent(context, task.id, { type: "defined", from: task.definition, to: changes.definition });
  const pins = withPins(task, changes.checks, project);
  const saved = await saveTask(context, task, { ...changes, pins, report: null, verdict: verdictBeforeProof(changes) });
  await closeOutOfForceItems(context, task);
  await indexTask(context, saved);
  const message = `${task.ref} is now under ${changes.definition ?? "no definition"}.`;
  await notify(context, { event, about: saved }, { to: holdersOf(task.holders), code: "DEFINED", message });
  return saved;
}

const requirementsOf = ({ checks, reviews, criteria, regression, mutation, audience, level }: Task) => ({
  checks,
  reviews,
  criteria,
  regression,
  mutation,
  audience,
  level,
});

const closeOutOfForceItems = ({ db, now }: Context, { id }: Task) =>
  closing(db, now).where("task_id", "=", id).where("code", "=", "OUT_OF_FORCE").execute();

/**
 * Tells the task's holders and creator that its definition is out of force. The owner is asked to act, even if they
 * caused it.
 */
export async function notifyOutOfForce(context: Context, task: Task, event: number): Promise<void> {
  const { owner } = context.settings;
  const name = nameIn(task.definition ?? "");
  const notification: Omit<Notification, "to"> = {
    code: "OUT_OF_FORCE",
    message: `${task.ref} cannot go on: ${task.definition} has left force.`,
  };
  const hasSuccessor = (await definitionsInForce(context, name)).length > 0;
  const closer = hasSuccessor ? `vouch definition move ${name}` : `vouch edit ${task.ref} --definition NAME`;
  await closeOutOfForceItems(context, task);
  await ask(context, { event, about: task }, owner, { ...notification, closer });
  const others = [...holdersOf(task.holders), { name: actorName(task.creator) }].filter(
    (other) => other.name !== owner,
  );
  await notify(context, { event, about: task }, { ...notification, to: others });
}

/**
 * Makes a change to a note, then updates the tasks of any definition that this moved into or out of force. `change`
 * returns its event.
 */
export async function applyingDefinitions(
  context: Context,
  note: Entry,
  change: () => Promise<number>,
): Promise<number> {
  const blocks = await context.db.selectFrom("definitions").select("name").where("entry_id", "=", note.id).execute();
  const before = blocks.length > 0 ? await definitionsInForce(context) : [];
  const event = await change();
  for (const name of unique(blocks.map((block) => block.name))) {
    const [was, [is]] = [
      before.find((definition) => definition.name === name),
      await definitionsInForce(context, name),
    ];
    if (was?.ref === is?.ref) continue;
    // By retiring or editing its own note, an agent could otherwise bring back an older and looser version.
    if (is) requirePerson(context, "do what puts another version of a definition in force");
    for (const task of await unfinishedUnder(context, name)) {
      // A version that returns to force may have been edited meanwhile, so it is applied anew.
      if (is && task.definition === is.ref) await applyDefinition(context, task, is);
      else await notifyOutOfForce(context, task, event);
    }
  }
  return event;
}
