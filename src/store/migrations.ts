import { sql } from "kysely";
import type { ExportRecord } from "../core/export/export-format.ts";
import type { Db, Dialect } from "./engine.ts";
import { readFormat } from "./format.ts";

export type Migration = readonly (string | Partial<Record<Dialect, string>>)[];

// How the body of a format 1 handoff shows a waiver, and what its holder left open. No text can hold these, since JSON
// escapes its quotes.
const WAIVER = '"waiver":{';
const LEFT_OPEN = ['"not_checked":["', '"remaining":["'];

/**
 * Migration N takes a ledger from format N-1 to N. Each runs inside the write transaction. Its SQL suits both
 * databases, unless it is marked for one. A released migration is never edited: add another.
 */
export const MIGRATIONS: readonly Migration[] = [
  [
    "create table settings (key text primary key, value text not null)",
    "create table identity (ledger text not null, restored_from text)",
    {
      sqlite: "insert into identity (ledger) values (lower(hex(randomblob(16))))",
      postgres: "insert into identity (ledger) values (replace(gen_random_uuid()::text, '-', ''))",
    },
    `create table tokens (
      id integer primary key, hash text not null unique, purpose text not null, name text not null, kind text not null,
      person text not null, roles text not null, creator text not null, parent_id integer references tokens,
      created_at bigint not null, expires_at bigint not null, revoked_at bigint)`,
    "create table replays (key text primary key, request text not null, reply text not null, at bigint not null)",
    "create index replays_by_age on replays (at)",
    "create table spaces (id integer primary key, name text not null unique, about text not null)",
    "insert into spaces values (1, 'main', '')",
    `create table sessions (
      id integer primary key, actor text not null, seat text not null, name text not null, label text,
      harness text, session text, machine text, worktree text, person text not null, space text,
      seen_at bigint not null, listening_until bigint not null, unshared integer not null, unshared_since bigint,
      state text, stance text not null default 'execute', asked_at bigint not null default 0, reminded text,
      reminders integer not null default 0, level integer not null default 0,
      unique (name, actor, seat))`,
    `create table session_contracts (
      id integer primary key, session_id integer not null references sessions, subagent text, task_id integer,
      operation text not null, machine text not null, worktree text not null, terms text not null,
      bound_at bigint not null, ended_at bigint)`,
    "create index session_contracts_open on session_contracts (session_id) where ended_at is null",
    `create table memberships (
      session_id integer not null references sessions, space text not null, left_at bigint,
      primary key (session_id, space))`,
    `create table tasks (
      id integer primary key, space text not null, audience text, level integer not null, finished_by text,
      has_work integer not null default 0, title text not null, description text not null, status text not null, reason text,
      priority integer not null, waiting integer not null, parent_id integer references tasks deferrable, creator text not null,
      assignee text, accepted_at bigint, checks text, reviews text not null, criteria text not null,
      pins text not null, baseline text,
      verdict text not null, report text, rechecks text, regression integer not null, contract_id integer, revision integer not null,
      definition text, terms text, admitted integer not null,
      created_at bigint not null, updated_at bigint not null, started_at bigint, finished_at bigint, archived_at bigint)`,
    "create index tasks_by_status on tasks (space, status, priority, id, waiting, assignee, archived_at, audience, level, definition)",
    // SQLite merges the ranges of several statuses in the index above. PostgreSQL would sort them all, so it gets its
    // own index.
    {
      postgres: `create index tasks_in_order on tasks (space, priority, id)
        where status in ('triage', 'todo', 'doing', 'blocked', 'review')`,
    },
    "create index tasks_by_definition on tasks (status, definition) where definition is not null",
    "create index tasks_restricted on tasks (id, audience, level) where audience is not null or level > 0",
    `create index tasks_free on tasks (space, status, waiting, assignee, audience, level, definition)
      where status = 'todo' and waiting = 0 and assignee is null and audience is null and level = 0 and definition is null`,
    "create index tasks_by_assignee on tasks (assignee, status, priority, id, space) where assignee is not null",
    "create index tasks_by_parent on tasks (parent_id) where parent_id is not null",
    `create table origins (
      task_id integer primary key references tasks, source text not null, key text not null, old_id text, folded_id text,
      unique (source, key))`,
    "create index origins_by_id on origins (folded_id) where folded_id is not null",
    "create table labels (task_id integer not null references tasks, label text not null, primary key (task_id, label))",
    "create index labels_by_label on labels (label, task_id)",
    `create table dependencies (
      task_id integer not null references tasks, after_id integer not null references tasks,
      primary key (task_id, after_id))`,
    "create index dependencies_by_after on dependencies (after_id, task_id)",
    `create table claims (
      id integer primary key, task_id integer not null references tasks, name text not null, kind text,
      harness text, session text, session_state text, subagent text, machine text, origin text, worktree text,
      started_at bigint not null, renewed_at bigint not null, ended_at bigint, lost_because text)`,
    "create index claims_by_task on claims (task_id)",
    "create index claims_by_name on claims (name, ended_at)",
    `create table runs (
      id integer primary key, task_id integer references tasks, contract_id integer, tool_call text, check_name text not null,
      space text not null, actor text not null, command text not null, inputs text not null, result text, started_at bigint not null)`,
    "create index runs_by_task on runs (task_id, contract_id)",
    `create table watched_paths (
      id integer primary key, task_id integer references tasks, contract_id integer, check_name text not null,
      machine text not null, path text not null, expected text not null)`,
    "create index watched_paths_by_task on watched_paths (task_id, contract_id)",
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
    `create table contracts (
      task_id integer not null references tasks, side text not null, name text not null, op text, state text,
      primary key (task_id, side, name))`,
    `create table reminders (
      task_id integer not null references tasks, name text not null, code text not null, since bigint not null,
      due_at bigint not null, primary key (task_id, name))`,
    "create index reminders_due on reminders (name, due_at)",
    `create table entries (
      id integer primary key, space text not null, audience text, level integer not null,
      task_id integer references tasks, status text not null, type text not null, number integer not null,
      kind text not null, author text not null, session_id integer, thread_id integer, parent_id integer,
      replaces_id integer, path text, detail text, version integer not null, at bigint not null, unique (type, number))`,
    "create index entries_by_space on entries (space, id)",
    "create index entries_apart on entries (id) where audience is not null or level > 0 or status = 'retired'",
    "create index entries_by_kind on entries (kind, id)",
    "create index entries_by_author on entries (author, id)",
    "create index entries_by_task on entries (task_id, id) where task_id is not null",
    "create index entries_by_thread on entries (thread_id, id) where thread_id is not null",
    "create index entries_by_replaced on entries (replaces_id) where replaces_id is not null",
    "create index entries_by_path on entries (path) where path is not null",
    `create table versions (
      entry_id integer not null references entries, version integer not null, author text not null, at bigint not null,
      size integer not null, is_text integer not null, body text not null, bytes text, primary key (entry_id, version))`,
    {
      sqlite: "create virtual table words using fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii')",
      postgres: `create table words (
        id integer primary key references entries, text text not null,
        lexemes tsvector generated always as (array_to_tsvector(string_to_array(text, ' '))) stored)`,
    },
    { postgres: "create index words_by_lexeme on words using gin (lexemes)" },
    `create table links (
      entry_id integer not null references entries, role text not null, target text not null,
      target_id integer references entries, primary key (entry_id, role, target))`,
    "create index links_by_target on links (role, target, entry_id)",
    `create table marks (
      entry_id integer not null references entries, mark text not null, actor text not null, reason text,
      at bigint not null, primary key (mark, entry_id, actor))`,
    `create table definitions (
      entry_id integer not null references entries, name text not null, terms text, problem text,
      verified_by text, verified_at bigint, primary key (entry_id, name))`,
    "create index definitions_by_name on definitions (name, entry_id)",
    `create table answers (
      entry_id integer not null references entries, person text not null, answer text, proposal text, proposer text,
      primary key (entry_id, person))`,
    `create table reports (
      id integer primary key, author text not null, trail text not null, revised_by integer, at bigint not null)`,
    `create table positions (
      actor text not null, feed text not null, entry_id integer not null, primary key (actor, feed))`,
    `create table events (
      id integer primary key, task_id integer references tasks, entry_id integer references entries,
      actor text not null, type text not null, data text not null, at bigint not null)`,
    "create index events_by_task on events (task_id, id) where task_id is not null",
    "create index events_by_entry on events (entry_id) where entry_id is not null",
    "create table works (task_id integer primary key references tasks, document text not null)",
    `create table revisions (
      task_id integer not null references tasks, revision integer not null, author text not null, at bigint not null,
      act text not null, sha256 text, stamps text, reasons text, undo text, journal_number integer, journal text,
      primary key (task_id, revision))`,
    "create index revisions_in_journal on revisions (task_id, journal_number) where journal_number is not null",
    `create table work_receipts (
      task_id integer not null references tasks, reader text not null, fingerprint text not null,
      inputs text not null, report text not null, at bigint not null, primary key (task_id, reader, fingerprint))`,
    `create table work_files (
      task_id integer not null references tasks, file text not null, revision integer not null, primary key (task_id, file))`,
    `create table model_calls (
      id integer primary key, space text not null, actor text not null, purpose text not null, profile text not null,
      model text, outcome text not null, input_tokens integer, output_tokens integer, cost_usd double precision,
      at bigint not null)`,
    "create index model_calls_by_space on model_calls (space, at)",
    `create table model_turns (
      request text primary key, round integer not null, actor text not null, at bigint not null, renewed_at bigint,
      failure text)`,
    `create table opinions (
      id integer primary key, task_id integer not null references tasks, review text not null, model text not null,
      outcome text not null, after_review integer not null, at bigint not null)`,
    `create table recaps (
      space text primary key, request text not null, event_id integer not null, made_from text not null,
      model text not null, actor text not null, at bigint not null, text text not null, cards text not null)`,
    `create table budget_notices (
      actor text not null, seat text not null, space text not null, told text not null, primary key (actor, seat, space))`,
    `create table inbox (
      id integer primary key, event_id integer not null references events, recipient text not null,
      claim_id integer references claims, session_id integer, from_session integer not null, space text not null,
      entry_id integer not null references entries, task_id integer references tasks, is_mention integer not null,
      told_at bigint, answered_at bigint, closed_at bigint, code text not null, closer text, message text not null)`,
    "create index inbox_by_recipient on inbox (recipient, closed_at, id)",
    "create index inbox_untold on inbox (recipient, closed_at, told_at, id) where told_at is null",
    "create index inbox_by_entry on inbox (entry_id) where closed_at is null",
    "create index inbox_by_task on inbox (task_id) where closed_at is null and task_id is not null",
    // Without statistics SQLite assumes that every index is selective. Fixed statistics keep its plans the same on
    // every ledger.
    { sqlite: "analyze sqlite_schema" },
    {
      sqlite: `insert into sqlite_stat1 values
        ('entries', 'entries_by_space', '1000000 500000 1'), ('entries', 'entries_by_kind', '1000000 20000 1'),
        ('entries', 'entries_by_author', '1000000 50000 1'),
        ('tasks', 'tasks_by_definition', '10000 1000 100'),
        ('tasks', 'tasks_by_status', '1000000 500000 50000 10000 1 1 1 1 1 1 1')`,
    },
    { sqlite: "analyze sqlite_schema" },
  ],
  [
    `create table alterations (
      id integer primary key, key text not null unique, concern text not null, check_name text not null, base text,
      space text not null, task_id integer references tasks, actor text, at bigint not null)`,
    `create table approvals (
      id integer primary key, key text not null, space text, task_id integer references tasks, actor text not null,
      own_work integer not null, note text, at bigint not null, withdrawn_at bigint)`,
    "create index approvals_by_key on approvals (key)",
    "alter table tasks add column mutation integer not null default 0",
    "alter table opinions add column handoff_id integer references handoffs",
    "alter table opinions add column request text",
    "alter table opinions add column report text",
    "create index opinions_by_task on opinions (task_id)",
    "alter table tokens add column lent_hash text",
    "create index tokens_by_lent_hash on tokens (lent_hash)",
    "alter table model_calls add column held double precision",
    "alter table model_calls add column held_until bigint",
    `create table former_ids (
      ref text primary key, ledger text not null, old_ref text not null, made_at bigint not null,
      revision integer not null, bringer text not null, at bigint not null)`,
    "create index former_ids_by_old_ref on former_ids (old_ref)",
    `create table parts (
      sender text not null, attempt text not null, number integer not null, text text not null, at bigint not null,
      primary key (sender, number))`,
    "alter table origins add column passage text",
    "alter table tasks add column landings text",
    "alter table tasks add column landing_refusal text",
    "alter table handoffs add column waived integer not null default 0",
    "alter table handoffs add column cautions integer not null default 0",
    "alter table handoffs add column cautioned_at bigint not null default 0",
    "alter table handoffs add column dismissed text not null default '[]'",
    "alter table handoffs add column is_contradicted integer not null default 0",
    "alter table handoffs add column outlasts_archiving integer not null default 0",
    "alter table handoffs add column landing_asker text",
    "alter table handoffs add column waits_on text",
    "alter table handoffs add column outdated text",
    "alter table work_files add column path text",
    "alter table reviews add column remarks text",
    `create table diffs (
      id integer primary key, task_id integer not null references tasks, handoff_id integer references handoffs,
      actor text not null, content text not null, files text not null)`,
    "create index diffs_by_task on diffs (task_id, handoff_id)",
    `update handoffs set waived = 1 where body like '%${WAIVER}%'`,
    `update handoffs set cautions = 1 where ${LEFT_OPEN.map((mark) => `body like '%${mark}%'`).join(" or ")}`,
    "create index handoffs_to_review on handoffs (task_id, id, waived, cautions, cautioned_at, dismissed, is_contradicted, outlasts_archiving, outdated)",
    `create table witnesses (
      id integer primary key, tree text, task_id integer references tasks, handoff_id integer references handoffs,
      actor text not null, body text not null, at bigint not null)`,
    "create index witnesses_by_handoff on witnesses (handoff_id, tree)",
    "create index handoffs_to_land on handoffs (task_id) where landing_asker is not null",
    "alter table tasks add column issue text",
    `create table syncs (
      repository text primary key, address text not null, remote text not null, space text not null,
      choice text not null, holder text, held_until bigint not null)`,
    `create table issue_links (
      task_id integer primary key references tasks, repository text not null, number integer, key text not null,
      paused text, state text not null)`,
    "create index issue_links_by_number on issue_links (repository, number)",
    `create table comment_links (
      entry_id integer primary key references entries, comment bigint not null, here text not null, there text not null)`,
    "create table shown_keys (actor text not null, task_id integer not null, key text not null, primary key (actor, task_id))",
    "alter table runs add column protocol integer not null default 1",
  ],
];

/**
 * Brings the ledger up to date, after calling `backUp` if it holds anything. The caller holds the write lock, so of two
 * racing processes one finds nothing to do.
 */
export async function migrate(
  db: Db,
  migrations: readonly Migration[],
  backUp: (format: number) => Promise<void> | undefined,
): Promise<void> {
  await sql`create table if not exists ledger_format (version integer not null)`.execute(db);
  const version = await readFormat(db);
  if (version >= migrations.length) return;
  if (version > 0) await backUp(version);
  for (const step of migrations.slice(version).flat()) {
    const statement = typeof step === "string" ? step : step[db.dialect];
    if (statement) await sql.raw(statement).execute(db);
  }
  await db.deleteFrom("ledger_format").execute();
  await db.insertInto("ledger_format").values({ version: migrations.length }).execute();
}

export type RecordUpgrade = (record: ExportRecord) => ExportRecord[];

const ADDED_IN_2: Readonly<Record<string, (row: ExportRecord["row"]) => object>> = {
  tasks: () => ({ mutation: 0, landings: null, landing_refusal: null, issue: null }),
  model_calls: () => ({ held: null, held_until: null }),
  opinions: () => ({ handoff_id: null, request: null, report: null }),
  origins: () => ({ passage: null }),
  handoffs: ({ body }) => ({
    waived: Number(String(body).includes(WAIVER)),
    cautions: Number(LEFT_OPEN.some((mark) => String(body).includes(mark))),
    cautioned_at: 0,
    dismissed: "[]",
    is_contradicted: 0,
    outlasts_archiving: 0,
    landing_asker: null,
    waits_on: null,
    outdated: null,
  }),
  runs: () => ({ protocol: 1 }),
  work_files: () => ({ path: null }),
  reviews: () => ({ remarks: null }),
};

/** What migration N does to the rows of an export, under N. One that adds only tables or indexes needs no entry. */
const RECORD_UPGRADES: Readonly<Record<number, RecordUpgrade>> = {
  2: ({ table, row }) => [
    { table, row: { ...row, ...(Object.hasOwn(ADDED_IN_2, table) && ADDED_IN_2[table]?.(row)) } },
  ],
};

/** Takes a row of an older format through each later migration. */
export function upgradeFrom(format: number, upgrades = RECORD_UPGRADES): RecordUpgrade {
  const later = Object.entries(upgrades).filter(([to]) => Number(to) > format);
  return (record) => later.reduce((records, [, upgrade]) => records.flatMap(upgrade), [record]);
}
