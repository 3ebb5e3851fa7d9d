import { type Expression, type SqlBool, sql } from "kysely";
import { refOf } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { type Condition, pagesOf, type Selection } from "../../store/bulk.ts";
import type { Table } from "../../store/catalogue.ts";
import type { Row } from "../../store/store.ts";
import { mayEnter } from "../access/reader.ts";
import { isOnVisibleTask, isVisibleEntry, isVisibleSession, visibleEvents } from "../access/visibility.ts";
import { isKnownTo } from "../admin/configuration.ts";
import type { Context } from "../context/context.ts";
import { callersSessions } from "../context/session-key.ts";
import type { FieldChange } from "../events/events.ts";
import { inboxOf, ownItems } from "../notifications/items.ts";
import { withoutMachineDetails } from "./machine-details.ts";

/** The part of a table that a reader may export. */
export interface ReadablePart<T extends Table> extends Selection<T> {
  /** The row as the reader may have it, or undefined if they may not. */
  shown?(row: Row<T>): Row<T> | undefined;
}

const all = (...conditions: Condition[]) => sql<SqlBool>`(${sql.join(conditions, sql` and `)})`;

const onlyIf = (condition: Condition, column: string) => sql`case when ${condition} then ${sql.ref(column)} end`;

const isIn = (column: string, ids: Expression<unknown>) => sql<SqlBool>`${sql.ref(column)} in ${ids}`;

/**
 * Every table must be listed here, so that none is exported by oversight. No exported row refers to one that is left
 * out.
 */
export async function readableParts(context: Context): Promise<{ [T in Table]: ReadablePart<T> }> {
  const { caller, reader } = context;
  const hidden = await hiddenRefs(context);
  const withheld = await workThatCites(context, hidden);

  const isOwn = (column: string, own: string = actorKey(caller)) => sql<SqlBool>`${sql.ref(column)} = ${own}`;
  const inSpace = (column: string) => (reader.spaces ? isIn(column, sql`(${sql.join(reader.spaces)})`) : sql.lit(true));
  const onTask = (column: string) => isOnVisibleTask(context, column);
  const onEntry = (column: string) => sql<SqlBool>`exists (select 1 from entries subject
    where subject.id = ${sql.ref(column)} and ${isVisibleEntry(context, "subject")})`;
  const isReadableRun = all(onTask("runs.task_id"), inSpace("runs.space"));
  const subjectsOf = (report: Expression<unknown>) =>
    sql`select 1 from links about where about.role = 'report' and about.target = ${report}`;
  const isAllVisible = (report: Expression<unknown>) =>
    sql<SqlBool>`not exists (${subjectsOf(report)} and not ${onEntry("about.entry_id")})`;
  const isReadableReport = (column: string) => {
    const report = sql`'report:' || ${sql.ref(column)}`;
    // A report without a subject is in no space.
    const isInReach = reader.spaces ? sql`(${isOwn("reports.author")} or exists (${subjectsOf(report)}))` : sql`true`;
    return sql<SqlBool>`(${isAllVisible(report)} and ${isInReach})`;
  };

  const ofTask = { where: onTask("task_id") };
  const ofEntry = { where: onEntry("entry_id") };
  const ofWork = <Work extends { task_id: number }>(row: Work) => (withheld.has(row.task_id) ? undefined : row);
  const isHidden = (target: string) => hidden.has(target.replace(/^t-/, "T-"));
  const none = { where: sql.lit(false) };
  const isEventVisible = sql<SqlBool>`exists ${visibleEvents(context).select("events.id").where("events.id", "=", sql.ref<number>("inbox.event_id"))}`;

  return {
    settings: { shown: (row) => (isKnownTo(context, row.key) ? row : undefined) },
    spaces: { where: inSpace("name") },
    sessions: {
      where: isVisibleSession(context, "sessions.id"),
      shown: (row) => ({
        ...(row.actor === actorKey(caller) ? row : { ...withoutMachineDetails(row), level: 0 }),
        space: row.space !== null && mayEnter(reader, row.space) ? row.space : null,
      }),
    },
    memberships: { where: inSpace("space") },
    tasks: {
      where: onTask("tasks.id"),
      instead: {
        parent_id: onlyIf(onTask("tasks.parent_id"), "tasks.parent_id"),
        waiting: sql`(select count(*) from dependencies join tasks other on other.id = after_id
          where task_id = tasks.id and other.status <> 'done' and ${onTask("after_id")})`,
      },
      shown: (row) => (withheld.has(row.id) ? { ...row, has_work: 0 } : row),
    },
    origins: ofTask,
    // It names the process of a running sync, and people by their logins.
    syncs: none,
    issue_links: ofTask,
    comment_links: ofEntry,
    // Whoever knows a ledger's id can add to what was brought from it.
    former_ids: none,
    labels: ofTask,
    dependencies: { where: all(onTask("task_id"), onTask("after_id")) },
    contracts: ofTask,
    claims: ofTask,
    session_contracts: {
      where: all(
        onTask("task_id"),
        isVisibleSession(context, "session_contracts.session_id"),
        sql`(task_id is not null or ${isIn("session_id", callersSessions(context).select("id"))})`,
      ),
    },
    runs: { where: isReadableRun },
    run_logs: { where: sql`exists (select 1 from runs where runs.id = run_id and ${isReadableRun})` },
    watched_paths: { where: all(sql`task_id is not null`, onTask("task_id")) },
    handoffs: ofTask,
    diffs: ofTask,
    reviews: ofTask,
    alterations: { where: all(onTask("task_id"), inSpace("space")) },
    // One that was given on a branch belongs to no space.
    approvals: { where: all(onTask("task_id"), reader.spaces ? sql`task_id is not null` : sql.lit(true)) },
    reminders: { where: all(onTask("task_id"), isOwn("name", caller.name)) },
    entries: {
      where: isVisibleEntry(context),
      instead: {
        thread_id: onlyIf(onEntry("entries.thread_id"), "entries.thread_id"),
        parent_id: onlyIf(onEntry("entries.parent_id"), "entries.parent_id"),
        replaces_id: onlyIf(onEntry("entries.replaces_id"), "entries.replaces_id"),
      },
    },
    versions: ofEntry,
    links: {
      where: all(
        onEntry("links.entry_id"),
        sql`(links.target_id is null or ${onEntry("links.target_id")})`,
        sql`(links.role <> 'report' or ${isAllVisible(sql.ref("links.target"))})`,
      ),
      shown: (row) => (row.role === "work" && isHidden(row.target) ? undefined : row),
    },
    marks: ofEntry,
    definitions: ofEntry,
    answers: {
      ...ofEntry,
      shown: (row) =>
        [row.person, row.proposer].includes(caller.name) ? row : { ...row, proposal: null, proposer: null },
    },
    reports: {
      where: isReadableReport("reports.id"),
      instead: { revised_by: onlyIf(isReadableReport("reports.revised_by"), "reports.revised_by") },
    },
    positions: { where: isOwn("actor") },
    events: {
      where: all(
        onTask("events.task_id"),
        // An event about no task or entry, such as a change to a setting or a token, goes only to its author and the
        // owner.
        sql`case when events.entry_id is not null then ${onEntry("events.entry_id")}
          else events.task_id is not null or ${isOwn("actor")} end`,
      ),
      shown: (row) => (row.type === "edited" ? withoutLinksTo(hidden, row) : row),
    },
    inbox: {
      where: all(isIn("inbox.id", (await ownItems(context, inboxOf(context))).select("inbox.id")), isEventVisible),
    },
    works: { ...ofTask, shown: ofWork },
    revisions: { ...ofTask, shown: ofWork },
    work_receipts: {
      where: all(onTask("task_id"), isOwn("reader")),
      shown: (row) => (namesAny(hidden, row.inputs + row.report) ? undefined : ofWork(row)),
    },
    work_files: { ...ofTask, shown: ofWork },
    opinions: ofTask,
    witnesses: { where: all(sql`task_id is not null`, onTask("task_id")) },
    model_calls: { where: all(inSpace("space"), isOwn("actor")) },
    model_turns: none,
    // No recap is exported, since any sentence of one may reveal what has been restricted since.
    recaps: none,
    budget_notices: { where: all(inSpace("space"), isOwn("actor")) },
  };
}

async function hiddenRefs(context: Context): Promise<Set<string>> {
  const entries = context.db.selectFrom("entries").select(["type", "number"]);
  return new Set((await entries.where(({ not }) => not(isVisibleEntry(context))).execute()).map(refOf));
}

const namesAny = (refs: Set<string>, json: string) =>
  json.match(/\b(?:T-|(?:note|msg|chronicle|asset):)\d+/g)?.some((ref) => refs.has(ref)) ?? false;

/** Stored work holds the offsets and hashes of quotations, from which a hidden text could be guessed. */
async function workThatCites(context: Context, hidden: Set<string>): Promise<Set<number>> {
  const tasks = new Set<number>();
  if (hidden.size === 0) return tasks;
  const where = isOnVisibleTask(context, "task_id");
  for await (const page of pagesOf(context.db, "works", { where }))
    for (const { task_id, document } of page) if (namesAny(hidden, document)) tasks.add(task_id);
  for await (const page of pagesOf(context.db, "revisions", { where }))
    for (const { task_id, undo } of page) if (namesAny(hidden, undo ?? "")) tasks.add(task_id);
  if (tasks.size > 0)
    context.tell("WORK_WITHHELD", `Work that cites what you may not read is left out, for ${tasks.size} of the tasks.`);
  return tasks;
}

/** A task that this one was once linked to may since have been restricted. */
function withoutLinksTo(hidden: Set<string>, event: Row<"events">): Row<"events"> {
  const shown = (value: unknown) =>
    Array.isArray(value) ? value.filter((ref) => !hidden.has(ref)) : hidden.has(value as string) ? null : value;
  const changes = (JSON.parse(event.data).changes as FieldChange[]).map(({ field, from, to }) =>
    field === "after" || field === "parent" ? { field, from: shown(from), to: shown(to) } : { field, from, to },
  );
  return { ...event, data: JSON.stringify({ changes }) };
}
