import { VouchError } from "../../core/errors/errors.ts";
import { refOf, tryRef } from "../../core/input/refs.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import { shellWord, unique } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { callersSessions, sessionKeyOf } from "../context/session-key.ts";
import { isVisibleEntry } from "./visibility.ts";

// An agent's session is labelled with the highest classification that it has read, and writes nothing below that. A
// person has no label, since people may judge for themselves what can be shared.

export function raiseLabel(context: Context, level: number): void {
  const { caller, session } = context;
  if (caller.kind !== "agent" || level <= session.level) return;
  session.level = level;
  context.tell(
    "LABEL_RAISED",
    `This session has read what is ${CLASSIFICATIONS[level]}, and so is what it writes from now on.`,
  );
  // The session is found by its key, since it has no id until its first read has ended.
  const own = callersSessions(context).select("id").where("seat", "=", sessionKeyOf(caller));
  context.afterwards((db) =>
    db.updateTable("sessions").set({ level }).where("id", "in", own).where("level", "<", level).execute(),
  );
}

/**
 * Records that the reply shows these or tells of them. Code calls this wherever it puts an entry's id or words in a reply
 * or a notice. Only notes, messages, chronicle entries and assets are recorded.
 */
export function disclose({ disclosed }: Context, ...refs: (string | null | undefined)[]): void {
  for (const { type, id } of refs.flatMap((ref) => (ref && tryRef(ref)) || [])) {
    const isSource = type === "note" || type === "msg" || type === "chronicle" || type === "asset";
    if (isSource && id !== undefined) disclosed.push({ type, number: id });
  }
}

/** For building views that may be cut from the reply, as at the end of a page. Those that stay must then be disclosed. */
export const withoutDisclosing = (context: Context): Context => ({ ...context, disclosed: [] });

/** Raises the label to the most classified source that the call has disclosed, other than what the session itself wrote. */
export async function labelByDisclosures(context: Context): Promise<void> {
  const { db, caller, reader, session, disclosed } = context;
  if (caller.kind !== "agent" || reader.clearance <= session.level || disclosed.length === 0) return;
  const classified = await db
    .selectFrom("entries")
    .leftJoin("tasks", "tasks.id", "entries.task_id")
    .select(["type", "number", "session_id", "entries.level", "tasks.level as task_level"])
    .where(isVisibleEntry(context))
    .where((entry) => entry.or([entry("entries.level", ">", session.level), entry("tasks.level", ">", session.level)]))
    .where("type", "in", unique(disclosed.map(({ type }) => type)))
    .where("number", "in", unique(disclosed.map(({ number }) => number)))
    .execute();
  const refs = new Set(disclosed.map(refOf));
  const read = classified.filter((entry) => refs.has(refOf(entry)) && entry.session_id !== session.id);
  raiseLabel(context, Math.max(0, ...read.map(({ level, task_level }) => Math.max(level, task_level ?? 0))));
}

/** Refuses to write the caller's words to an existing place whose classification is below the session's label. */
export function requireWithinLabel({ session, caller, settings }: Context, level: number, where: string): void {
  if (level >= session.level) return;
  const label = CLASSIFICATIONS[session.level];
  throw new VouchError(
    "not_allowed",
    `This session has read what is ${label}, so it may not write to ${where}, which more can read.`,
    `Write a new note, which will be ${label}; or use a new session. ${settings.owner} can lift the label by setting ${shellWord(`clearance.${caller.name}`)} again.`,
  );
}

export async function clearLabels({ db }: Context, name: string): Promise<void> {
  await db.updateTable("sessions").set({ level: 0 }).where("name", "=", name).execute();
}
