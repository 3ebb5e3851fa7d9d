// An approval of an alteration belongs to its lines, so it settles every task, contract and branch that carries them.

import * as z from "zod/mini";
import { taskRef } from "../../core/input/refs.ts";
import type { ConcernsOfContent } from "../../core/measurement/change-facts.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { alterationKey, isAlteration } from "../../core/verdict/alteration.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import { insert, type Row } from "../../store/store.ts";
import { isPerson, notAllowed } from "../access/permissions.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import { requireWritable, writesEverywhere } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";

/** A branch has no task to keep its other concerns' approvals, so those are bound to its whole content. */
function keyOf(concern: Concern, content: string | undefined): string[] {
  if (isAlteration(concern)) return [alterationKey(concern)];
  return content === undefined ? [] : [`${concern.id} ${content}`];
}

export const approverOf = ({ actor, own_work }: Pick<Row<"approvals">, "actor" | "own_work">): string =>
  `${actorName(actor)}${own_work ? ", own work" : ""}`;

interface Carrier {
  /** The task that is being judged. An alteration that another task made is marked as that one's. */
  task?: number | null;
  /** The default is the one that the caller works in. */
  space?: string | undefined;
  content?: string | undefined;
}

/** Fills in who has approved each of the concerns, and under which task it was made. */
export async function withSharedApprovals(
  context: Context,
  concerns: readonly Concern[],
  { task, content, space = context.session.home }: Carrier,
): Promise<Concern[]> {
  const { db } = context;
  const keys = concerns.flatMap((concern) => keyOf(concern, content));
  if (keys.length === 0) return [...concerns];
  const [approvals, origins] = await Promise.all([
    db
      .selectFrom("approvals")
      .selectAll()
      .where("key", "in", keys)
      .where("withdrawn_at", "is", null)
      .orderBy("id")
      .execute(),
    db
      .selectFrom("alterations")
      .select(["key", "task_id"])
      .where("key", "in", keys)
      .where(isOnVisibleTask(context, "alterations.task_id"))
      .execute(),
  ]);
  return concerns.map((concern) => {
    const [key] = keyOf(concern, content);
    const approval = approvals.findLast((row) => row.key === key && (row.space ?? space) === space);
    const maker = origins.find((row) => row.key === key)?.task_id;
    // Two tasks may make the same edit, so only a concern that the checkout could not place is given to the first.
    const isAnothers = maker && maker !== task && (concern.inherited || concern.stopped);
    return {
      ...concern,
      approved_by: concern.approved_by ?? (approval ? approverOf(approval) : null),
      ...(isAnothers && { inherited: { task: taskRef(maker) } }),
    };
  });
}

export const settleConcerns = defineOperation({
  summary: "Say which of a change's concerns have been approved",
  effect: "read",
  input: () => z.strictObject({}),
  async handler(context, _, measured: ConcernsOfContent | undefined) {
    const { concerns, content } = requireMeasured(measured);
    return { concerns: await withSharedApprovals(context, concerns, { content }) };
  },
});

interface Approval extends Carrier {
  own_work: boolean;
  message: string | null;
}

/** Returns whether any of the concerns had no approval before. */
export async function saveApprovals(
  context: Context,
  concerns: readonly Concern[],
  { task = null, space = context.session.home, content, own_work, message }: Approval,
): Promise<boolean> {
  const { db, caller, now } = context;
  const open = concerns.filter(({ approved_by }) => approved_by === null);
  const keys = new Set(open.flatMap((concern) => keyOf(concern, content)));
  if (keys.size > 0 && !isPerson(context)) await requireNotOwn(context, [...keys]);
  requireWritable(context, space);
  for (const key of keys) {
    const approval = { key, task_id: task, actor: actorKey(caller), note: message, at: now };
    await insert(db, "approvals", {
      ...approval,
      space: writesEverywhere(context) ? null : space,
      own_work: own_work ? 1 : 0,
    });
  }
  return keys.size > 0;
}

async function requireNotOwn({ db, caller }: Context, keys: readonly string[]): Promise<void> {
  const held = db.selectFrom("claims").select("task_id").where("name", "=", caller.name);
  const own = await db
    .selectFrom("alterations")
    .select("id")
    .where("key", "in", keys)
    .where((row) => row.or([row("actor", "=", actorKey(caller)), row("task_id", "in", held)]))
    .executeTakeFirst();
  if (own)
    throw notAllowed("An agent may not approve lines that it altered in other work.", "Ask a person to approve.");
}

/** Withdraws the approvals that were given on a task. Returns when the first of them was given, if there were any. */
export async function withdrawApprovals({ db, now }: Context, task: number): Promise<number | undefined> {
  const withdrawn = await db
    .updateTable("approvals")
    .set({ withdrawn_at: now })
    .where("task_id", "=", task)
    .where("withdrawn_at", "is", null)
    .returning("at")
    .execute();
  return withdrawn.length > 0 ? Math.min(...withdrawn.map(({ at }) => at)) : undefined;
}
