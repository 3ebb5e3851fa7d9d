import { VouchError } from "../../../core/errors/errors.ts";
import { isoTime } from "../../../core/input/duration.ts";
import { LIMITS, MIB } from "../../../core/input/limits.ts";
import { actorKey, actorName } from "../../../core/operation/caller.ts";
import { isHandedOff } from "../../../core/task/task.ts";
import { sha256 } from "../../../util/hash/hash.ts";
import { isIdentical, type Json, prettyJson } from "../../../util/json/json.ts";
import { applyPatch, patchBetween } from "../../../util/json/patch.ts";
import { unique } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import { entryOf } from "../../entries/entries.ts";
import { addLinks, refKey } from "../../entries/links.ts";
import { recordEvent } from "../../events/events.ts";
import type { Task } from "../../tasks/tasks.ts";
import { NO_WORK, refsOf, type Work } from "./document.ts";

// The newest document is stored whole, and each revision holds the patch back to the one before. So a revision costs
// what it changed, and an edit never reads history.

/** A task's work at one revision. */
export interface Draft {
  task: Task;
  revision: number;
  work: Work;
}

/** A place where an edit changed the deliverable. With `shift`, it is an array that lost a row. */
export interface Stamp {
  path: string;
  shift?: true;
}

export interface Change {
  /** The subcommand that made the change. */
  act: string;
  work: Work;
  stamps?: Stamp[];
  reasons?: string[];
  journal?: { number: number; text: string };
}

export interface RevisionView {
  revision: number;
  by: string;
  at: string;
  act: string;
  changedPaths: string[];
  reasons: string[];
}

export const revisionsOf = ({ db }: Context, task: Task) => db.selectFrom("revisions").where("task_id", "=", task.id);

export async function headOf(context: Context, task: Task): Promise<Draft> {
  if (!task.has_work) return { task, revision: 0, work: NO_WORK };
  const { document } = await context.db
    .selectFrom("works")
    .select("document")
    .where("task_id", "=", task.id)
    .executeTakeFirstOrThrow();
  const { revision } = await revisionsOf(context, task)
    .select("revision")
    .orderBy("revision", "desc")
    .limit(1)
    .executeTakeFirstOrThrow();
  return { task, revision, work: JSON.parse(document) };
}

/** The last revision made by this time. */
export async function revisionAt(context: Context, task: Task, time: number): Promise<number> {
  const earlier = revisionsOf(context, task).select("revision").where("at", "<=", time);
  return (await earlier.orderBy("revision", "desc").limit(1).executeTakeFirst())?.revision ?? 0;
}

export function requireRevision({ task, revision }: Draft, wanted: number): void {
  if (wanted <= revision) return;
  throw new VouchError(
    "not_found",
    `The work of ${task.ref} has no revision ${wanted}.`,
    `The newest that you can see is ${revision}. See it with: vouch work ${task.ref}`,
  );
}

export async function rewound(context: Context, draft: Draft, revision: number): Promise<Draft> {
  requireRevision(draft, revision);
  if (revision === draft.revision) return draft;
  const later = revisionsOf(context, draft.task)
    .where("revision", ">", revision)
    .where("revision", "<=", draft.revision);
  const patches = await later.select("undo").where("undo", "is not", null).orderBy("revision", "desc").execute();
  const work = patches.reduce(
    (document, { undo }) => applyPatch(document, JSON.parse(undo ?? "")),
    draft.work as unknown as Json,
  );
  return { task: draft.task, revision, work: work as unknown as Work };
}

/** The exact text of the deliverable and its hash. Null while there is none. */
export function contentOf({ artifact }: Work): { content: string; sha256: string } | { content: null; sha256: null } {
  if (artifact === undefined) return { content: null, sha256: null };
  const content = prettyJson(artifact);
  return { content, sha256: sha256(content) };
}

const tooMuch = (message: string) =>
  new VouchError("too_many", message, "Keep bulky data in an asset and cite it, or split the task.");

function requireWithinLimits(work: Work, document: string, content: string | null): void {
  const { values, citations, constraints, proposals, rules, projections } = work;
  const lists = { fields: Object.keys(values), citations, checks: constraints, proposals, rules, projections };
  for (const [name, { length }] of Object.entries(lists))
    if (length > LIMITS.workItems) throw tooMuch(`A task's work can have ${LIMITS.workItems} ${name}.`);
  if (Buffer.byteLength(content ?? "") > LIMITS.artifactBytes)
    throw tooMuch(`A deliverable can have ${LIMITS.artifactBytes / MIB} MiB.`);
  if (Buffer.byteLength(document) > LIMITS.workBytes)
    throw tooMuch(`A task's work can have ${LIMITS.workBytes / MIB} MiB in all.`);
}

/** Makes a revision, unless the change changes nothing, and returns the work as it then is. */
export async function commit(context: Context, draft: Draft, change: Change): Promise<Draft> {
  const { db, caller, now } = context;
  const { task } = draft;
  const document = JSON.stringify(change.work);
  // The document is parsed back, so that the patch is between documents exactly as they are stored, without undefined
  // members.
  const work: Work = JSON.parse(document);
  const undo = patchBetween(work as unknown as Json, draft.work as unknown as Json);
  if (!undo && change.journal === undefined) return draft;
  const { content, sha256 } = contentOf(work);
  requireWithinLimits(work, document, content);

  const revision = draft.revision + 1;
  if (revision === 1) {
    await db.insertInto("works").values({ task_id: task.id, document }).execute();
    await db.updateTable("tasks").set({ has_work: 1 }).where("id", "=", task.id).execute();
  } else if (undo) await db.updateTable("works").set({ document }).where("task_id", "=", task.id).execute();
  const listed = (items: unknown[] | undefined) => (items?.length ? JSON.stringify(items) : null);
  await db
    .insertInto("revisions")
    .values({
      task_id: task.id,
      revision,
      author: actorKey(caller),
      at: now,
      act: change.act,
      sha256,
      stamps: listed(change.stamps),
      reasons: listed(change.reasons),
      undo: undo && JSON.stringify(undo),
      journal: change.journal?.text,
      journal_number: change.journal?.number,
    })
    .execute();
  await recordEvent(context, task.id, { type: "worked", revision, act: change.act });
  if (isHandedOff(task.status)) context.changed.add(task.ref);
  await relink(context, task, unique(refsOf(draft.work)), unique(refsOf(work)));
  return { task: { ...task, has_work: 1 }, revision, work };
}

/** Updates the task's links to its sources, so that `impact` finds the task and its holder hears when one changes. */
async function relink(context: Context, task: Task, before: string[], after: string[]): Promise<void> {
  if (isIdentical(before, after)) return;
  const entry = await entryOf(context, "task", task.id);
  await context.db.deleteFrom("links").where("entry_id", "=", entry.id).where("role", "=", "work").execute();
  await addLinks(
    context,
    entry,
    after.map((ref) => ({ role: "work", target: refKey(ref) })),
  );
}

/** The last revisions, oldest first. */
export async function historyOf(context: Context, { task, revision }: Draft, limit: number): Promise<RevisionView[]> {
  const upTo = revisionsOf(context, task)
    .select(["revision", "author", "at", "act", "stamps", "reasons"])
    .where("revision", "<=", revision);
  return (await upTo.orderBy("revision", "desc").limit(limit).execute())
    .reverse()
    .map(({ revision, author, at, act, stamps, reasons }) => ({
      revision,
      by: actorName(author),
      at: isoTime(at),
      act,
      changedPaths: unique(parseStamps(stamps).map(({ path }) => path)),
      reasons: JSON.parse(reasons ?? "[]"),
    }));
}

export const parseStamps = (stamps: string | null): Stamp[] => JSON.parse(stamps ?? "[]");

/** A stamp of a revision that someone has not seen. */
export interface UnseenStamp extends Stamp {
  revision: number;
  by: string;
}

export async function stampsSince(context: Context, task: Task, since: number): Promise<UnseenStamp[]> {
  const later = revisionsOf(context, task)
    .select(["revision", "author", "stamps"])
    .where("revision", ">", since)
    .where("stamps", "is not", null);
  return (await later.orderBy("revision").execute()).flatMap(({ revision, author, stamps }) =>
    parseStamps(stamps).map((stamp) => ({ ...stamp, revision, by: actorName(author) })),
  );
}
