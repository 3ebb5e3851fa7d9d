import { sql } from "kysely";
import * as z from "zod/mini";
import { name, optional, positive, spaceField, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { tryRef } from "../../core/input/refs.ts";
import { CLOSED_STATUSES, TASK_STATUSES, type TaskStatus } from "../../core/task/task.ts";
import { VERDICTS } from "../../core/verdict/verdict.ts";
import { compareText, grouped } from "../../util/text/text.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { knownChecks } from "../context/settings.ts";
import { spaceOf } from "../membership/membership.ts";
import { hasCautions, isLanded, isWaived } from "../queue/conditions.ts";
import { parseQuery } from "../search/query.ts";
import { selectMatches } from "../search/select.ts";
import { type Tasks, tasksIn, withLabels, withStatus } from "../task-views/list.ts";
import { countsBy } from "../task-views/space-board.ts";
import { ownerOfRow, statusOfRow } from "../tasks/owner.ts";
import { type Card, cardsOf, tasksWithIds } from "./task-cards.ts";

export interface Column {
  status: TaskStatus;
  total: number;
  items: Card[];
}

const FIRST_CARDS = 30;

const HANDOFF_FILTERS = { cautions: hasCautions, waived: isWaived, landed: isLanded };

export type HandoffFilter = keyof typeof HANDOFF_FILTERS;

const columnsInput = () =>
  z.strictObject({
    space: spaceField(),
    text: optional(text(LIMITS.queryLength), "Only the task with this id, or those with words that start so"),
    label: optional(name(), "Only tasks with this label"),
    owner: optional(name(), "Only tasks that this name holds, handed off or is assigned; `open` for nobody's"),
    verdict: optional(z.enum(VERDICTS), "Only tasks with this verdict"),
    handoff: optional(
      z.enum(Object.keys(HANDOFF_FILTERS) as HandoffFilter[]),
      "Only tasks whose handoff has cautions, was waived, or has landed",
    ),
    sizes: optional(
      z.partialRecord(z.enum(TASK_STATUSES), positive(LIMITS.columnCards)),
      `How many cards each column shows (default: ${FIRST_CARDS})`,
    ),
  });

const unarchivedIn = async (context: Context, space: string | undefined) =>
  (await tasksIn(context, space)).where("archived_at", "is", null);

async function withWords(context: Context, tasks: Tasks, space: string, typed: string): Promise<Tasks> {
  const ref = /^T-/i.test(typed) ? tryRef(typed) : undefined;
  if (ref?.type === "task") return tasks.where("id", "=", ref.id);
  const starts = typed.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)?.slice(0, LIMITS.queryTerms);
  if (!starts) return tasks;
  const terms = parseQuery(`kind:task ${starts.map((start) => `${start}*`).join(" ")}`);
  const { entries } = await selectMatches(context, terms, [space], context.now);
  return tasks.where("id", "in", entries.select("entries.number"));
}

async function filtered(context: Context, input: z.output<ReturnType<typeof columnsInput>>): Promise<Tasks> {
  const { label, owner, verdict, handoff } = input;
  const space = await spaceOf(context, input.space);
  let tasks = withLabels(context, await unarchivedIn(context, space), label === undefined ? [] : [label]);
  if (verdict) tasks = tasks.where("verdict", "=", verdict);
  if (handoff) tasks = tasks.where(HANDOFF_FILTERS[handoff]);
  if (owner === "open") tasks = tasks.where(ownerOfRow(context), "is", null);
  else if (owner) tasks = tasks.where(ownerOfRow(context), "=", owner);
  return withWords(context, tasks, space, input.text ?? "");
}

async function firstIds(context: Context, tasks: Tasks, status: TaskStatus, size: number): Promise<number[]> {
  const ids = withStatus(context, tasks, [status]).select("id").limit(size);
  const ordered = CLOSED_STATUSES.includes(status)
    ? ids.orderBy("finished_at", "desc").orderBy("id", "desc")
    : ids.orderBy("priority").orderBy("id");
  return (await ordered.execute()).map(({ id }) => id);
}

export const boardColumns = defineOperation({
  summary: "List a space's tasks by status: the open ones by priority, the closed ones newest first",
  effect: "read",
  input: columnsInput,
  async handler(context, input): Promise<{ columns: Column[] }> {
    const tasks = await filtered(context, input);
    const totals = await countsBy(context, tasks, statusOfRow(context));
    const ids = [];
    for (const status of totals.keys())
      ids.push(...(await firstIds(context, tasks, status, input.sizes?.[status] ?? FIRST_CARDS)));
    const cardsIn = grouped(await cardsOf(context, await tasksWithIds(context, ids)), ({ status }) => status);
    return {
      columns: TASK_STATUSES.map((status) => ({ status, total: totals.get(status) ?? 0, items: cardsIn(status) })),
    };
  },
});

/** Gives the most used of the values that contain `part`, in alphabetical order, and how many do. */
function commonest(counts: Iterable<[string | null, number]>, part: string): [listed: string[], total: number] {
  const matching = [...counts].flatMap(([value, count]) =>
    value?.toLowerCase().includes(part.toLowerCase()) ? { value, count } : [],
  );
  matching.sort((a, b) => b.count - a.count || compareText(a.value, b.value));
  const listed = matching.slice(0, LIMITS.listLength).map(({ value }) => value);
  return [listed.sort(compareText), matching.length];
}

export interface Facets {
  labels: string[];
  labels_total: number;
  owners: string[];
  owners_total: number;
  /** The project's checks. Null until a checkout has reported them. */
  checks: string[] | null;
}

export const boardFacets = defineOperation({
  summary: "List the commonest labels and owners of a space's tasks, and the checks that its project declares",
  effect: "read",
  input: () =>
    z.strictObject({
      space: spaceField(),
      containing: optional(text(LIMITS.nameLength), "Only labels and owners with this in their name"),
    }),
  async handler(context, { space: named, containing = "" }): Promise<Facets> {
    const space = await spaceOf(context, named);
    const tasks = await unarchivedIn(context, space);
    const uses = await tasks
      .innerJoin("labels", "labels.task_id", "tasks.id")
      .select(["label", sql<number>`count(*)`.as("count")])
      .groupBy("label")
      .execute();
    const [labels, labels_total] = commonest(
      uses.map(({ label, count }) => [label, count]),
      containing,
    );
    const [owners, owners_total] = commonest(await countsBy(context, tasks, ownerOfRow(context)), containing);
    return { labels, labels_total, owners, owners_total, checks: knownChecks(context.settings, space) ?? null };
  },
});
