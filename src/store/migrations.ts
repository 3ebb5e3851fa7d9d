import { sql } from "kysely";
import type { Db } from "./engine.ts";

/**
 * Migration N takes a ledger from format N-1 to N. Each runs inside the write transaction, in SQL that
 * both databases accept. A released migration is never edited: add another.
 */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    "create table settings (key text primary key, value text not null)",
    `create table tasks (
      id integer primary key, title text not null, description text not null, status text not null, reason text,
      priority integer not null, waiting integer not null, parent_id integer references tasks, creator text not null,
      assignee text, accepted_at bigint, checks text, criteria text not null, pins text not null, baseline text,
      verdict text not null, report text, rechecks text, regression integer not null, revision integer not null,
      created_at bigint not null, updated_at bigint not null, started_at bigint, finished_at bigint, archived_at bigint)`,
    "create index tasks_by_status on tasks (status, priority, id, waiting, assignee, archived_at)",
    "create index tasks_by_parent on tasks (parent_id) where parent_id is not null",
    "create table labels (task_id integer not null references tasks, label text not null, primary key (task_id, label))",
    "create index labels_by_label on labels (label, task_id)",
    `create table dependencies (
      task_id integer not null references tasks, after_id integer not null references tasks,
      primary key (task_id, after_id))`,
    "create index dependencies_by_after on dependencies (after_id, task_id)",
    `create table claims (
      id integer primary key, task_id integer not null references tasks, name text not null, kind text,
      harness text, session text, machine text, origin text, worktree text,
      started_at bigint not null, renewed_at bigint not null, ended_at bigint, lost_because text)`,
    "create index claims_by_task on claims (task_id)",
    "create index claims_by_name on claims (name, ended_at)",
    `create table runs (
      id integer primary key, task_id integer references tasks, check_name text not null,
      actor text not null, command text not null, inputs text not null, result text, started_at bigint not null)`,
    "create index runs_by_task on runs (task_id)",
    "create table run_logs (run_id integer primary key references runs, log text not null, tests text not null)",
    `create table handoffs (
      id integer primary key, task_id integer not null references tasks, actor text not null,
      body text not null, at bigint not null)`,
    "create index handoffs_by_task on handoffs (task_id)",
    `create table reviews (
      id integer primary key, task_id integer not null references tasks, handoff_id integer references handoffs,
      actor text not null, decision text not null, own_work integer not null, note text, inputs text not null,
      at bigint not null)`,
    "create index reviews_by_task on reviews (task_id)",
    `create table notes (
      id integer primary key, task_id integer references tasks, author text not null, body text not null,
      at bigint not null)`,
    `create table events (
      id integer primary key, task_id integer references tasks, actor text not null, type text not null,
      data text not null, at bigint not null)`,
    "create index events_by_task on events (task_id, id)",
    `create table inbox (
      id integer primary key, event_id integer not null references events, recipient text not null,
      claim_id integer references claims, code text not null, message text not null, seen_at bigint)`,
    "create index inbox_unseen on inbox (recipient, id) where seen_at is null",
  ],
];

/** The ledger format that this program reads and writes. */
export const FORMAT = MIGRATIONS.length;

export async function readFormat(db: Db): Promise<number> {
  const row = await db.selectFrom("ledger_format").select("version").executeTakeFirst();
  return row?.version ?? 0;
}

/** Brings the ledger up to date. The caller holds the write lock, so of two racing processes one finds nothing to do. */
export async function migrate(db: Db): Promise<void> {
  await sql`create table if not exists ledger_format (version integer not null)`.execute(db);
  const version = await readFormat(db);
  if (version >= FORMAT) return;
  for (const statement of MIGRATIONS.slice(version).flat()) await sql.raw(statement).execute(db);
  await db.deleteFrom("ledger_format").execute();
  await db.insertInto("ledger_format").values({ version: FORMAT }).execute();
}
