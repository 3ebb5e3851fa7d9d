import { VouchError } from "../../core/errors/errors.ts";
import { parseRef } from "../../core/input/refs.ts";
import type { Notice } from "../../core/operation/operation.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import { shellWord, unique } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { callersSessions, sessionKeyOf } from "../context/session-key.ts";
import { isVisibleEntry } from "./visibility.ts";

// An agent's session is labelled with the highest classification that it has read, and writes nothing below that.
// A person has no label: what may be said more widely is theirs to judge.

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

const SOURCE = /(?:note|msg|chronicle|asset):\d{1,9}/g;

/** Goes by the sources that a reply gives a field to, a definition's note among them, or that a notice tells of, so that no operation can forget it. */
export async function labelByReply(context: Context, reply: object, notices: readonly Notice[]): Promise<void> {
  const { db, caller, reader, session } = context;
  if (caller.kind !== "agent" || reader.clearance <= session.level) return;
  const fields =
    JSON.stringify(reply).match(new RegExp(`(?<=[^\\\\]":"|"definition":"[^"]+@)${SOURCE.source}(?=")`, "g")) ?? [];
  const refs = unique([...fields, ...notices.flatMap(({ message }) => message.match(SOURCE) ?? [])]);
  if (refs.length === 0) return;
  const classified = await db
    .selectFrom("entries")
    .leftJoin("tasks", "tasks.id", "entries.task_id")
    .select(["type", "number", "session_id", "entries.level", "tasks.level as task_level"])
    .where(isVisibleEntry(context))
    .where((entry) => entry.or([entry("entries.level", ">", session.level), entry("tasks.level", ">", session.level)]))
    .where("type", "in", ["note", "msg", "chronicle", "asset"])
    .where("number", "in", unique(refs.map((ref) => parseRef(ref).id ?? 0)))
    .execute();
  const read = classified.filter(
    ({ type, number, session_id }) => refs.includes(`${type}:${number}`) && session_id !== session.id,
  );
  raiseLabel(context, Math.max(0, ...read.map(({ level, task_level }) => Math.max(level, task_level ?? 0))));
}

/** For words that would go where the readers are fixed already. */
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
