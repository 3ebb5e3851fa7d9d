import { sessionRef } from "../../core/input/refs.ts";
import { grouped } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "./entries.ts";

type Texts = [entry: number, texts: (string | null)[]][];

/** The present texts of each entry, its heading first. Search matches these, and takes its excerpts from them. */
export async function textsOf(context: Context, entries: readonly Entry[]): Promise<(entry: Entry) => string[]> {
  const ofType = grouped(entries, ({ type }) => (type === "task" || type === "session" ? type : "written"));
  const texts = new Map([
    ...(await taskTexts(context, ofType("task"))),
    ...(await sessionTexts(context, ofType("session"))),
    ...(await writtenTexts(context, ofType("written"))),
  ]);
  return ({ id }) => texts.get(id)?.filter((text) => text !== null) ?? [];
}

async function taskTexts({ db }: Context, entries: readonly Entry[]): Promise<Texts> {
  if (entries.length === 0) return [];
  const ids = entries.map(({ number }) => number);
  const [tasks, names, handoffs] = await Promise.all([
    db
      .selectFrom("tasks")
      .select(["id", "title", "description", "reason", "criteria"])
      .where("id", "in", ids)
      .execute(),
    db
      .selectFrom("labels")
      .select(["task_id", "label as name"])
      .where("task_id", "in", ids)
      .unionAll(db.selectFrom("contracts").select(["task_id", "name"]).where("task_id", "in", ids))
      .unionAll(
        db
          .selectFrom("origins")
          .select(["task_id", "old_id as name"])
          .where("task_id", "in", ids)
          .where("old_id", "is not", null)
          .$narrowType<{ name: string }>(),
      )
      .execute(),
    db.selectFrom("handoffs").select(["task_id", "body"]).where("task_id", "in", ids).orderBy("id").execute(),
  ]);
  const [namesOf, handoffsOf] = [grouped(names, ({ task_id }) => task_id), grouped(handoffs, ({ task_id }) => task_id)];
  const entryIds = new Map(entries.map(({ id, number }) => [number, id]));
  return tasks.map(({ id, title, description, reason, criteria }) => [
    entryIds.get(id) ?? 0,
    [
      title,
      description,
      reason,
      ...(JSON.parse(criteria) as string[]),
      ...namesOf(id)
        .map(({ name }) => name)
        .sort(),
      ...handoffsOf(id).map(({ body }) => (JSON.parse(body) as { what: string }).what),
    ],
  ]);
}

async function sessionTexts({ db }: Context, entries: readonly Entry[]): Promise<Texts> {
  if (entries.length === 0) return [];
  const sessions = await db
    .selectFrom("sessions")
    .selectAll()
    .where(
      "id",
      "in",
      entries.map(({ number }) => number),
    )
    .execute();
  return sessions.map(({ id, name, label, harness, session }) => [
    entries.find(({ number }) => number === id)?.id ?? 0,
    [label ? `${label} (${name})` : name, harness, session, sessionRef(id)],
  ]);
}

async function writtenTexts({ db }: Context, entries: readonly Entry[]): Promise<Texts> {
  if (entries.length === 0) return [];
  const rows = await db
    .selectFrom("entries")
    .innerJoin("versions", (join) =>
      join.onRef("entry_id", "=", "id").onRef("versions.version", "=", "entries.version"),
    )
    .select(["id", "path", "body", "detail"])
    .where(
      "id",
      "in",
      entries.map(({ id }) => id),
    )
    .execute();
  return rows.map(({ id, path, body, detail }) => [id, [path, body, ...(JSON.parse(detail ?? "{}").options ?? [])]]);
}
