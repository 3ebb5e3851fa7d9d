import { type SqlBool, sql } from "kysely";
import * as z from "zod/mini";
import { optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { QueueCode } from "../../core/verdict/queue-codes.ts";
import { compareText, plural } from "../../util/text/text.ts";
import { visibleSpaces } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { type Page, type Paging, resumePaging } from "../context/paging.ts";
import { tellOfBudget } from "../judging/budget.ts";
import { spacesOf } from "../membership/membership.ts";
import { type Inbox, type Item, markTold, ownItems, stillOpen } from "../notifications/items.ts";
import { rememberShown } from "../proof/shown.ts";
import { countQueue, firstInQueue, type QueueCounts } from "../queue/queue.ts";
import { describeQueued, isQueueItem, type QueueItem } from "../queue/queue-item.ts";
import { ownTasks } from "../task-views/own-tasks.ts";
import type { TaskSummary } from "../task-views/task-view.ts";
import { isReviewer } from "../tasks/task-permissions.ts";
import { loadTask } from "../tasks/tasks.ts";
import { listFields, type Placed, pageOfItems } from "./item-pages.ts";

export interface CatchUp extends Page<Item | QueueItem> {
  /** The first of the open tasks that the caller holds or is assigned. Empty on later pages. */
  tasks: TaskSummary[];
  /** The review queue. A reviewer has its entries at the head of `items`. For anyone else, `others` names the first. */
  queue: QueueCounts & { others: { id: string; code: QueueCode }[] };
  /** Whether a reviewer with nothing else to do has verified work to land. */
  has_work_to_land: boolean;
}

/** How many entries are named to an agent that they do not wait for. */
const OTHERS_NAMED = 30;

export const catchUp = defineOperation({
  summary: "List all that waits for you, each with the command that closes it. Handoffs to review come first",
  effect: "read",
  listsInbox: true,
  input: () =>
    z.strictObject({ queue: optional(z.boolean(), "Only the review queue, whoever it waits for"), ...listFields() }),
  async handler(context, given): Promise<CatchUp> {
    const paging = resumePaging(context, catchUp, given);
    const { space, queue: isOnlyQueue } = paging.input;
    const [spaces, counts] = [await spacesOf(context, space), await countQueue(context, space)];
    const listsQueue = isOnlyQueue || isReviewer(context);
    const page = await pageOfItems(context, paging, {
      inbox: isOnlyQueue ? stillOpen(context).where((item) => item.lit(false)) : besideQueue(context),
      command: "vouch catch-up",
      withReminders: !isOnlyQueue,
      ...(listsQueue && counts.total > 0 && { leading: { found: await queued(context, paging), total: counts.total } }),
    });
    rememberShown(context, page.items.filter(isQueueItem));
    const named = listsQueue || counts.total === 0 ? [] : await firstInQueue(context, { space, limit: OTHERS_NAMED });
    const queue = { ...counts, others: named.map(({ id, code }) => ({ id: taskRef(id), code })) };
    if (paging.after || isOnlyQueue) return { ...page, queue, tasks: [], has_work_to_land: false };
    if (isReviewer(context)) await markCoveredAsTold(context, spaces);
    if (space === undefined) await tellOfOtherSpaces(context);
    for (const name of spaces) await tellOfBudget(context, name);
    const mayLand = isReviewer(context) && page.total === 0 && counts.sound > 0;
    const has_work_to_land = mayLand && (await (await import("../landing/awaited.ts")).hasWorkToLand(context));
    return { ...page, queue, tasks: await ownTasks(context, spaces), has_work_to_land };
  },
});

/** The queue, with its count of sound handoffs, stands for these inbox items. */
const isCovered = sql<SqlBool>`(code = 'REVIEW' or (code in ('REGRESSED', 'DISAGREEMENT') and closer is not null)
  or (code = 'HANDOFF' and closer is null))`;

const besideQueue = (context: Context): Inbox =>
  isReviewer(context) ? stillOpen(context).where((item) => item.not(isCovered)) : stillOpen(context);

/** Spares the reviewer a notice of each handoff that they have just been shown. */
async function markCoveredAsTold(context: Context, spaces: readonly string[]): Promise<void> {
  const untold = stillOpen(context).selectAll().where("told_at", "is", null).where("space", "in", spaces);
  markTold(context, await untold.where(isCovered).orderBy("id", "desc").limit(LIMITS.pageItems).execute());
}

async function queued(
  context: Context,
  { input, after, fetch }: Paging<{ space?: string | undefined }>,
): Promise<Placed[]> {
  const [part = 0, ...position] = after ?? [];
  if (part !== 0) return [];
  const found: Placed[] = [];
  for (const entry of await firstInQueue(context, { space: input.space, after: position, limit: fetch })) {
    const { item } = await describeQueued(context, await loadTask(context, entry.id), entry.code);
    found.push({ item, position: [0, ...entry.position] });
  }
  return found;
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
