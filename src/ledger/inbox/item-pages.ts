import { spaceField } from "../../core/input/input-fields.ts";
import { disclose, withoutDisclosing } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import { countOf, fitPage, type Page, type Paging, pagingFields } from "../context/paging.ts";
import { spacesOf } from "../membership/membership.ts";
import {
  firstItems,
  type Inbox,
  type Item,
  type ItemRow,
  markTold,
  ownItems,
  viewItem,
} from "../notifications/items.ts";
import { dueReminders } from "../notifications/reminders.ts";

export const listFields = () => ({
  space: spaceField("Only this space (default: all that you are in)"),
  ...pagingFields(),
});

/** An item with its place in a list. `row` is absent where it is not stored in an inbox. */
export interface Placed {
  item: Item;
  position: number[];
  row?: ItemRow;
}

interface Listing {
  inbox: Inbox;
  command: string;
  withReminders?: boolean;
  /** What comes before the inbox's own items. Their positions begin with 0, which is no space's id. */
  leading?: { found: Placed[]; total: number };
}

/**
 * Lists each space's reminders and then its items, oldest first. A position holds the space, which of the two lists,
 * and an id.
 */
export async function pageOfItems(
  context: Context,
  paging: Paging<{ space?: string | undefined }>,
  { inbox, command, withReminders, leading = { found: [], total: 0 } }: Listing,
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

  const found = [...leading.found];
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
  const total =
    !paging.after && found.length < paging.fetch
      ? found.length
      : leading.total + reminders.length + (await countOf(items));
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
