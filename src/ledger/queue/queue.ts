// The review queue: the handoffs that need a reviewer, the worst first. It is read from the tasks' present state, so an
// entry stays until it is settled or dismissed, whoever has had a notice of it.

import { type RawBuilder, type SqlBool, sql } from "kysely";
import { QUEUE_CODES, type QueueCode } from "../../core/verdict/queue-codes.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { spaceOf } from "../membership/membership.ts";
import { answersFor } from "./answers-for.ts";
import { isHandedOffRow, LATEST_HANDOFF } from "./conditions.ts";

const isRegressed = sql`coalesce(tasks.rechecks like '%"state":"failed"%', false)`;

const isSentBack = sql`(tasks.landing_refusal is not null and tasks.status != 'cancelled')`;

/** What an import brought as finished is history, and was never handed off here. */
const isMadeHere = sql`(not exists (select 1 from origins where task_id = tasks.id)
  or exists (select 1 from events where task_id = tasks.id and type = 'handed_off'))`;

const approvedSince = (time: RawBuilder<unknown>) => sql`exists (select 1 from reviews
  where task_id = tasks.id and handoff_id = latest.id and decision = 'approved' and at >= ${time})`;

/** Each is a condition on a task and on `latest`, its last handoff. */
const REASONS: Record<QueueCode, RawBuilder<unknown>> = {
  DISAGREEMENT: sql`latest.is_contradicted = 1 and (${isHandedOffRow} or ${isSentBack})`,
  REGRESSED: sql`${isHandedOffRow} and tasks.verdict = 'failing' and ${isRegressed}`,
  FAILING: sql`${isHandedOffRow} and tasks.verdict = 'failing' and latest.waived = 0 and not ${isRegressed}`,
  OUTDATED: sql`${isHandedOffRow} and latest.outdated is not null`,
  UNVERIFIED: sql`${isHandedOffRow} and tasks.verdict = 'unverified' and latest.waived = 0 and ${isMadeHere}`,
  WAIVED: sql`${isHandedOffRow} and latest.waived = 1 and not ${approvedSince(sql`0`)}`,
  REVIEW: sql`(tasks.status = 'review' or (tasks.status = 'done' and tasks.verdict = 'needs-review'))`,
  LANDING_REFUSED: isSentBack,
  CAUTIONS: sql`${isHandedOffRow} and latest.cautions > 0 and not ${approvedSince(sql`latest.cautioned_at`)}`,
};

const applies = (code: QueueCode) =>
  sql<SqlBool>`(${REASONS[code]} and latest.dismissed not like ${sql.lit(`%"${code}"%`)})`;

/** The place of its worst reason in `QUEUE_CODES`. It is null for a task that has none. */
const RANK = sql<number | null>`case ${sql.join(
  QUEUE_CODES.map((code, rank) => sql`when ${applies(code)} then ${sql.lit(rank)}`),
  sql` `,
)} end`;

const withLatestHandoff = (context: Context) =>
  visibleTasks(context)
    // A cross join keeps SQLite from starting with the handoffs.
    .crossJoin("handoffs as latest")
    // With this it reads only the tasks that have one, and not the whole backlog.
    .where("tasks.id", "in", (query) => query.selectFrom("handoffs").select("task_id"))
    .whereRef("latest.task_id", "=", "tasks.id")
    .where("latest.id", "=", LATEST_HANDOFF)
    .where((row) => row.or([row("tasks.archived_at", "is", null), row("latest.outlasts_archiving", "=", 1)]));

/** Without a space, it covers those that the caller is in, and elsewhere the tasks that they answer for. */
async function inScope(context: Context, space: string | undefined) {
  const tasks = withLatestHandoff(context);
  if (space !== undefined) return tasks.where("tasks.space", "=", await spaceOf(context, space));
  const joined = ["", ...context.session.spaces];
  return tasks.where((task) => task.or([task("tasks.space", "in", joined), answersFor(context)]));
}

export interface QueueCounts {
  total: number;
  /** How many have each reason as their worst. */
  counts: Partial<Record<QueueCode, number>>;
  /** The verified handoffs that give no reason to look. */
  sound: number;
}

export async function countQueue(context: Context, space?: string): Promise<QueueCounts> {
  const rank = sql<number | null>`coalesce(${RANK},
    case when tasks.status = 'done' and tasks.verdict = 'verified' and tasks.archived_at is null then -1 end)`;
  const rows = await (await inScope(context, space))
    .select([rank.as("place"), sql<number>`count(*)`.as("count")])
    .groupBy(sql`1`)
    .execute();
  const countAt = (wanted: number) => rows.find(({ place }) => place === wanted)?.count ?? 0;
  const counts = QUEUE_CODES.map((code, place) => [code, countAt(place)] as const).filter(([, count]) => count > 0);
  return {
    total: counts.reduce((sum, [, count]) => sum + count, 0),
    counts: Object.fromEntries(counts),
    sound: countAt(-1),
  };
}

export interface Queued {
  id: number;
  code: QueueCode;
  /** Its sort key. Among those of one reason, more cautions come first, and then the more urgent. */
  position: number[];
}

interface Range {
  space?: string | undefined;
  code?: QueueCode | undefined;
  after?: readonly number[] | undefined;
  /** Only those that were handed off before this time. */
  before?: number | undefined;
  limit?: number;
}

export async function firstInQueue(context: Context, { space, code, after, before, limit }: Range): Promise<Queued[]> {
  const all = (await inScope(context, space))
    .$if(before !== undefined, (tasks) => tasks.where("latest.at", "<", before ?? 0))
    .select([RANK.as("place"), sql<number>`-latest.cautions`.as("calm"), "tasks.priority", "tasks.id"]);
  const [place = -1, calm = 0, priority = 0, id = 0] = after ?? [];
  const rows = await context.db
    .selectFrom(all.as("queue"))
    .selectAll()
    .where(sql<SqlBool>`(place, calm, priority, id) > (${sql.join([place, calm, priority, id].map(sql.lit))})`)
    .$if(code !== undefined, (ranked) => ranked.where("place", "=", QUEUE_CODES.indexOf(code as QueueCode)))
    .orderBy("place")
    .orderBy("calm")
    .orderBy("priority")
    .orderBy("id")
    .$if(limit !== undefined, (ranked) => ranked.limit(limit ?? 0))
    .execute();
  return rows.map((row) => ({
    id: row.id,
    code: QUEUE_CODES[row.place ?? 0] as QueueCode,
    position: [row.place ?? 0, row.calm, row.priority, row.id],
  }));
}

/** All the reasons for which a task is in the queue, the worst first. */
export async function queueReasonsOf(context: Context, task: number): Promise<QueueCode[]> {
  const row = await withLatestHandoff(context)
    .select(QUEUE_CODES.map((code) => sql<number>`case when ${applies(code)} then 1 else 0 end`.as(code)))
    .where("tasks.id", "=", task)
    .executeTakeFirst();
  return QUEUE_CODES.filter((code) => row?.[code] === 1);
}
