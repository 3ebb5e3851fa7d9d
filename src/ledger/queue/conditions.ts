// Conditions on a row of `tasks`, by what its latest handoff holds. The queue, search and the board's filters share them.

import { type RawBuilder, type SqlBool, sql } from "kysely";

export const LATEST_HANDOFF = sql<number>`(select max(id) from handoffs where task_id = tasks.id)`;

export const isHandedOffRow = sql<SqlBool>`tasks.status in ('review', 'done')`;

const handoffHas = (condition: RawBuilder<SqlBool>) =>
  sql<SqlBool>`(${isHandedOffRow} and exists (select 1 from handoffs latest
    where latest.task_id = tasks.id and latest.id = ${LATEST_HANDOFF} and ${condition}))`;

export const hasCautions = handoffHas(sql`latest.cautions > 0`);

export const isWaived = handoffHas(sql`latest.waived = 1`);

/** Whether a branch has its change, and has not taken that back. */
export const isLanded = sql<SqlBool>`coalesce(tasks.landings like '%"reverted":false%', false)`;
