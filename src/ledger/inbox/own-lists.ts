// The plain lists of an inbox, which leave the review queue out.

import * as z from "zod/mini";
import { optional } from "../../core/input/input-fields.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { defineOperation } from "../context/context.ts";
import { type Page, resumePaging } from "../context/paging.ts";
import { tellOfBudget } from "../judging/budget.ts";
import { spacesOf } from "../membership/membership.ts";
import { deliverReminders } from "../notifications/deliver.ts";
import { type Item, inboxOf, stillOpen } from "../notifications/items.ts";
import { listFields, pageOfItems } from "./item-pages.ts";

export const workInbox = defineOperation({
  summary: "List what is new on the tasks that you filed, hold, held or are assigned",
  effect: "read",
  listsInbox: true,
  input: () => z.strictObject(listFields()),
  async handler(context, given): Promise<Page<Item>> {
    const { db, caller } = context;
    const own = db
      .selectFrom("tasks")
      .select("tasks.id")
      .where((task) =>
        task.or([
          task("creator", "=", actorKey(caller)),
          task("assignee", "=", caller.name),
          task("tasks.id", "in", db.selectFrom("claims").select("claims.task_id").where("name", "=", caller.name)),
        ]),
      );
    const onOwnTasks = stillOpen(context).where((item) =>
      item.or([
        item.and([item("is_mention", "=", 0), item("inbox.task_id", "is not", null)]),
        item.exists(own.where("tasks.id", "=", item.ref("inbox.task_id").$notNull())),
      ]),
    );
    return pageOfItems(context, resumePaging(context, workInbox, given), {
      inbox: onOwnTasks,
      command: "vouch inbox",
      withReminders: true,
    });
  },
});

export const checkMentions = defineOperation({
  summary: "List where you were mentioned and have not answered",
  effect: "read",
  listsInbox: true,
  input: () => z.strictObject({ all: optional(z.boolean(), "Include those that are closed"), ...listFields() }),
  async handler(context, given): Promise<Page<Item>> {
    const paging = resumePaging(context, checkMentions, given);
    const mentions = (paging.input.all ? inboxOf(context) : stillOpen(context)).where("is_mention", "=", 1);
    await deliverReminders(context);
    return pageOfItems(context, paging, { inbox: mentions, command: "vouch mentions" });
  },
});

/** A session's briefing has no use for the queue, and is spared the cost of counting it. */
export const firstWaiting = defineOperation({
  summary: "List the first of the items in your inbox",
  effect: "read",
  listsInbox: true,
  input: () => z.strictObject(listFields()),
  async handler(context, given): Promise<Page<Item>> {
    const listing = { inbox: stillOpen(context), command: "vouch catch-up", withReminders: true };
    const page = await pageOfItems(context, resumePaging(context, firstWaiting, given), listing);
    for (const space of await spacesOf(context, given.space)) await tellOfBudget(context, space);
    return page;
  },
});
