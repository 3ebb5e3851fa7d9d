import type { Insertable } from "kysely";
import { FORMAT_NAMES, foldId, type ImportFormat } from "../../core/import/import-formats.ts";
import { taskRef } from "../../core/input/refs.ts";
import { type ActorKey, actorKey, actorName } from "../../core/operation/caller.ts";
import { CLOSED_STATUSES, isHandedOff, type TaskStatus } from "../../core/task/task.ts";
import type { Restriction, Row, Tables } from "../../store/store.ts";
import { unique } from "../../util/text/text.ts";
import { UNRESTRICTED } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { gateObjection } from "../definitions/triage.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import { textContent } from "../entries/versions.ts";
import type { LedgerEvent } from "../events/events.ts";
import { criteriaOf } from "../requirements/criterion.ts";
import { verdictBeforeProof } from "../requirements/index.ts";
import { claimsOf, type HandoffBody } from "../tasks/handoff-record.ts";
import { originKey } from "./earlier.ts";
import { formerName } from "./former-name.ts";
import type { Content, Outline } from "./input.ts";

// Builds the rows of an imported task. They are history, so nobody is notified of them and no reminder starts.

/** In the order in which they can be inserted. */
export const TABLES = ["tasks", "origins", "labels", "handoffs", "entries", "versions", "events"] as const;

export type Rows = { [Table in (typeof TABLES)[number]]: Insertable<Tables[Table]>[] } & {
  texts: [Entry, string[]][];
};

export const noRows = (): Rows => ({
  tasks: [],
  origins: [],
  labels: [],
  handoffs: [],
  entries: [],
  versions: [],
  events: [],
  texts: [],
});

/** What holds for all the tasks of one import. */
export interface Placement {
  context: Context;
  source: ImportFormat;
  backlog: number;
  space: string;
  readers: Restriction;
  /** Null while the project is not known to have any. */
  checks: string[] | null;
  /** The highest id in use, for each table or type of entry. */
  last: Record<"entries" | "events" | "handoffs" | "notes", number>;
}

/** Returns the status that the task comes in with. */
export function addTask(rows: Rows, placement: Placement, id: number, outline: Outline, content: Content): TaskStatus {
  const { context, source, backlog, last } = placement;
  const { old_id } = outline;
  const { old_status, fields } = content;
  const task = taskRow(placement, id, outline, content);
  const labels = unique(content.labels);
  rows.tasks.push(task);
  rows.labels.push(...labels.map((label) => ({ task_id: id, label })));
  const key = originKey(backlog, outline, id);
  rows.origins.push({ task_id: id, source, key, old_id, folded_id: old_id && foldId(old_id) });

  const handoff = isHandedOff(task.status) ? unprovenHandoff(id, source, content) : undefined;
  if (handoff) {
    const [actor, at] = [formerActor(source, content.assignee), task.finished_at ?? task.updated_at];
    rows.handoffs.push({ id: ++last.handoffs, task_id: id, actor, body: JSON.stringify(handoff), at });
  }

  const addEntry = (own: Pick<Row<"entries">, "number" | "thread_id" | "author" | "at">, texts: string[]) => {
    const type = own.thread_id === null ? "task" : "note";
    const row = { id: ++last.entries, task_id: id, space: task.space, type, kind: type, ...own, ...PLAIN } as const;
    const entry = toEntry(row);
    rows.entries.push(row);
    rows.texts.push([entry, texts]);
    return entry;
  };
  const addEvent = (actor: ActorKey, at: number, { type, ...data }: LedgerEvent, entry_id: number | null = null) =>
    rows.events.push({ id: ++last.events, task_id: id, entry_id, actor, type, data: JSON.stringify(data), at });

  const texts = [task.title, task.description, task.reason, ...content.criteria, ...labels, old_id, handoff?.what];
  const head = addEntry(
    { number: id, thread_id: null, author: task.creator, at: task.created_at },
    texts.filter((text) => typeof text === "string"),
  );
  // A plan names no reporter.
  if (source !== "plan") addEvent(formerActor(source, content.reporter), task.created_at, { type: "created" });
  for (const comment of content.comments) {
    const [author, at] = [formerActor(source, comment.author), comment.at ?? task.updated_at];
    const note = addEntry({ number: ++last.notes, thread_id: head.id, author, at }, [comment.text]);
    rows.versions.push({ entry_id: note.id, version: 1, author, at, ...textContent(comment.text) });
    addEvent(author, at, { type: "noted", note: note.ref, mentions: [], reply_to: null }, note.id);
  }
  addEvent(task.creator, context.now, { type: "imported", source, old_id, old_status, fields });
  return task.status;
}

/** Entries on a task need no restriction of their own, since the task's applies to them. */
const PLAIN = {
  ...UNRESTRICTED,
  status: "current",
  version: 1,
  session_id: null,
  parent_id: null,
  replaces_id: null,
  path: null,
  detail: null,
} as const;

const formerActor = (source: ImportFormat, name: string | null): ActorKey =>
  actorKey({ kind: "person", name: formerName(source, name ?? "someone") });

function taskRow(
  { context, source, space, readers, ...project }: Placement,
  id: number,
  outline: Outline,
  content: Content,
) {
  const { title, description, priority, assignee, old_status } = content;
  const [isClosed, isFinished] = [CLOSED_STATUSES.includes(content.status), isHandedOff(content.status)];
  const requirements = { checks: project.checks, reviews: [], criteria: unique(content.criteria) };
  const isAdmitted = content.status !== "triage" && !gateObjection(context, { ...requirements, definition: null });
  const status = isAdmitted || isClosed || isFinished ? content.status : "triage";
  const isStopped = status === "blocked" || status === "failed" || status === "cancelled";
  const created_at =
    outline.created_at ?? Math.min(content.updated_at ?? context.now, content.finished_at ?? context.now);
  const updated_at = content.updated_at ?? content.finished_at ?? created_at;
  return {
    id,
    space,
    audience: readers.audience,
    level: readers.level,
    title,
    description,
    status,
    reason: isStopped ? (content.outcome ?? `It was "${old_status ?? status}" in ${FORMAT_NAMES[source]}.`) : null,
    priority,
    waiting: 0,
    creator: actorKey(context.caller),
    assignee,
    // A finished task takes the project's checks only if it is started again.
    checks: isFinished || !requirements.checks ? null : JSON.stringify(requirements.checks),
    reviews: "[]",
    criteria: JSON.stringify(requirements.criteria),
    pins: "[]",
    regression: 0,
    mutation: 0,
    verdict: isFinished
      ? "unverified"
      : verdictBeforeProof({ ...requirements, regression: 0, mutation: 0, terms: null }),
    admitted: isAdmitted ? 1 : 0,
    revision: 1,
    finished_by: isFinished ? actorName(formerActor(source, assignee)) : null,
    created_at,
    updated_at,
    finished_at: isClosed ? (content.finished_at ?? updated_at) : null,
    archived_at: isClosed && content.archived ? updated_at : null,
  } satisfies Insertable<Tables["tasks"]>;
}

/** Vouch never saw the work, so its criteria have no evidence, and no approval can make it verified. */
export function unprovenHandoff(
  id: number,
  source: ImportFormat,
  { outcome, criteria }: Pick<Content, "outcome" | "criteria">,
): HandoffBody {
  const requirements = criteriaOf({ ref: taskRef(id), criteria: unique(criteria) });
  return {
    report_id: null,
    what: outcome ?? `Finished in ${FORMAT_NAMES[source]}.`,
    ...claimsOf({}),
    next: [],
    code: null,
    verdict: "unverified",
    requirements: requirements.map((criterion) => ({ ...criterion, state: "missing", concerns: [] })),
    work: null,
    not_covered: [],
    waiver: null,
  };
}
