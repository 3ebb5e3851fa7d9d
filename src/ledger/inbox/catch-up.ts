import * as z from "zod/mini";
import { optional, spaceField } from "../../core/input/input-fields.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { compareText, plural } from "../../util/text/text.ts";
import { disclose, withoutDisclosing } from "../access/label.ts";
import { visibleSpaces } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { countOf, fitPage, type Page, type Paging, pagingFields, resumePaging } from "../context/paging.ts";
import { tellOfBudget } from "../judging/budget.ts";
import { spacesOf } from "../membership/membership.ts";
import { deliverReminders } from "../notifications/deliver.ts";
import {
  firstItems,
  type Inbox,
  type Item,
  type ItemRow,
  inboxOf,
  markTold,
  ownItems,
  stillOpen,
  viewItem,
} from "../notifications/items.ts";
import { dueReminders } from "../notifications/reminders.ts";
import { ownTasks } from "../task-views/own-tasks.ts";
import type { TaskSummary } from "../task-views/task-view.ts";

const listFields = () => ({ space: spaceField("Only this space (default: all that you are in)"), ...pagingFields() });

export interface CatchUp extends Page<Item> {
  /** The first of the open tasks that the caller holds or is assigned. Empty on later pages. */
  tasks: TaskSummary[];
}

export const catchUp = defineOperation({
  summary: "List all that waits for you, each with the command that closes it",
  effect: "read",
  listsInbox: true,
  input: () => z.strictObject(listFields()),
  async handler(context, given): Promise<CatchUp> {
    const paging = resumePaging(context, catchUp, given);
    const spaces = await spacesOf(context, paging.input.space);
    const page = await pageOfItems(context, paging, stillOpen(context), "vouch catch-up", true);
    if (paging.after) return { ...page, tasks: [] };
    if (paging.input.space === undefined) await tellOfOtherSpaces(context);
    for (const space of spaces) await tellOfBudget(context, space);
    return { ...page, tasks: await ownTasks(context, spaces) };
  },
});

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
    return pageOfItems(context, resumePaging(context, workInbox, given), onOwnTasks, "vouch inbox", true);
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
    return pageOfItems(context, paging, mentions, "vouch mentions", false);
  },
});

/**
 * Lists each space's reminders and then its items, oldest first. A position holds the space, which of the two lists,
 * and an id.
 */
async function pageOfItems(
  context: Context,
  paging: Paging<{ space?: string | undefined }>,
  inbox: Inbox,
  command: string,
  withReminders: boolean,
): Promise<Page<Item>> {
  const names = await spacesOf(context, paging.input.space);
  const spaces = await context.db
    .selectFrom("spaces")
    .select(["id", "name"])
    .where("name", "in", names)
    .orderBy("id")
    .execute();
  const items = await ownItems(context, inbox.where("inbox.space", "in", names));
  const reminders = withReminders ? (await dueReminders(context)).filter(({ space }) => names.includes(space)) : [];

  const found: { item: Item; position: number[]; row?: ItemRow }[] = [];
  const [lastSpace = 0, lastPart = 0, lastId = 0] = paging.after ?? [];
  for (const { id, name } of spaces.filter(({ id }) => id >= lastSpace)) {
    const isResumed = id === lastSpace;
    for (const { task_id, ...item } of reminders.filter(({ space }) => space === name)) {
      if (!isResumed || (lastPart === 0 && task_id > lastId)) found.push({ item, position: [id, 0, task_id] });
    }
    if (found.length >= paging.fetch) break;
    const following = items
      .where("inbox.space", "=", name)
      .where("inbox.id", ">", isResumed && lastPart === 1 ? lastId : 0);
    for (const row of await firstItems(following, paging.fetch - found.length))
      found.push({ item: viewItem(withoutDisclosing(context), row), position: [id, 1, row.id], row });
  }
  const total = !paging.after && found.length < paging.fetch ? found.length : reminders.length + (await countOf(items));
  const page = fitPage(paging, {
    items: found.map(({ item }) => item),
    positions: found.map(({ position }) => position),
    total,
    command,
  });
  disclose(context, ...page.items.map(({ id }) => id));
  markTold(
    context,
    found.slice(0, page.items.length).flatMap(({ row }) => row ?? []),
  );
  return page;
}

async function tellOfOtherSpaces(context: Context): Promise<void> {
  const { session } = context;
  const others = (await visibleSpaces(context).select("name").where("name", "not in", session.spaces).execute()).map(
    ({ name }) => name,
  );
  if (others.length === 0) return;
  const items = await ownItems(context, stillOpen(context).where("inbox.space", "in", others));
  const counts = await items
    .select("inbox.space")
    .select((item) => item.fn.countAll<number>().as("count"))
    .groupBy("inbox.space")
    .execute();
  for (const { space, count } of counts.sort((a, b) => compareText(a.space, b.space)).slice(0, 3))
    context.tell(
      "WAITS_ELSEWHERE",
      `You are not in ${space}, which has ${plural(count, "item")} for you.`,
      `vouch space join ${space}`,
    );
}
