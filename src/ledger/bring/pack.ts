// What a clone's own ledger gives out: the rows that the caller may read, both here and in the other ledger.

import { sql } from "kysely";
import * as z from "zod/mini";
import { refOf } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { ChunkSink } from "../../core/operation/operation.ts";
import { pagesOf } from "../../store/bulk.ts";
import { columnsOf, TABLES, type Table } from "../../store/catalogue.ts";
import type { Row } from "../../store/store.ts";
import { applyDelta } from "../../util/text/delta.ts";
import { requirePerson } from "../access/permissions.ts";
import { groupAudience } from "../access/reader.ts";
import { visibleEntries, visibleSpaces } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { type ReadablePart, readableParts } from "../transfer/readable.ts";
import { requireChunkSink } from "../transfer/stream-chunks.ts";
import { addQuotedTexts } from "./quotations.ts";
import { BROUGHT, type PackedRow } from "./rows.ts";

/** The caller's clearance in the other ledger, and the members of their groups there, other than themselves. */
const grantsThere = () => z.strictObject({ clearance: z.int(), groups: z.record(z.string(), z.array(z.string())) });

export type Grants = z.output<ReturnType<typeof grantsThere>>;

const within = (context: Context, { clearance }: Grants): Context => ({
  ...context,
  reader: { ...context.reader, clearance: Math.min(clearance, context.reader.clearance) },
});

export const outlineLedger = defineOperation({
  summary: "Say what could be brought from this ledger to another",
  effect: "read",
  isTraceless: true,
  input: grantsThere,
  async handler(whole, grants) {
    const context = within(whole, grants);
    const { db } = context;
    const entries = await visibleEntries(context)
      .leftJoin("tasks", "tasks.id", "entries.task_id")
      .select(["type", "number", "at", "version", "revision", "entries.space"])
      .where("type", "!=", "session")
      .orderBy("entries.id")
      .execute();
    const used = new Set(entries.map(({ space }) => space));
    const spaces = await visibleSpaces(context).select(["name", "about"]).orderBy("id").execute();
    // A token may not learn how much is hidden from it.
    const all = context.token ? entries.length : await countOf(db.selectFrom("entries").where("type", "!=", "session"));
    return {
      entries: entries.map(({ type, number, at, version, revision }) => ({
        ref: refOf({ type, number }),
        type,
        at,
        revision: type === "task" ? (revision ?? 0) : version,
      })),
      spaces: spaces.filter(({ name }) => used.has(name)),
      withheld: all - entries.length,
    };
  },
});

export const packLedger = defineOperation({
  summary: "Give out the rows that are brought to another ledger",
  effect: "read",
  isTraceless: true,
  input: grantsThere,
  async handler(whole, grants, sink: ChunkSink<PackedRow[]> | undefined) {
    requirePerson(whole, "bring a ledger");
    const [context, write] = [within(whole, grants), requireChunkSink(sink)];
    const parts = await readableParts(context);
    for (const table of TABLES.filter((table) => BROUGHT[table])) {
      const part = parts[table] as ReadablePart<Table>;
      for await (const page of pagesOf(context.db, table, part)) {
        const rows = page.flatMap((row) => (part.shown ? (part.shown(row) ?? []) : row));
        if (table === "versions") await writeVersions(context, rows as Row<"versions">[], write);
        else await write(await packed(context, grants, table, rows));
      }
    }
    return { last: context.token ? {} : await lastNumbers(context) };
  },
});

async function packed(context: Context, grants: Grants, table: Table, rows: object[]): Promise<PackedRow[]> {
  const inJson = columnsOf(table).filter(({ kind }) => kind === "json");
  const packed: PackedRow[] = [];
  for (const stored of rows) {
    const row: PackedRow["row"] = { ...stored };
    if (staysBehind(table, row)) continue;
    for (const { name } of inJson) row[name] = JSON.parse(String(row[name]));
    if (typeof row.audience === "string" && !isNoWider(context, grants, row.audience))
      row.audience = actorKey(context.caller);
    if (table === "works" || table === "revisions") await addQuotedTexts(context, row);
    packed.push({ table, row });
  }
  return packed;
}

function staysBehind(table: Table, row: PackedRow["row"]): boolean {
  if (table === "events") return (row.task_id ?? row.entry_id) === null;
  return (table === "entries" && row.type === "session") || (table === "marks" && row.mark === "pinned");
}

/** Whether the other ledger has this group, with nobody in it who is not in it here. */
function isNoWider({ settings }: Context, { groups }: Grants, audience: string): boolean {
  return Object.entries(groups).some(
    ([group, members]) =>
      groupAudience(group) === audience && members.every((name) => settings[`groups.${group}`]?.includes(name)),
  );
}

/** Gives each entry's versions whole and newest first, since a delta would not survive a change to the text. */
async function writeVersions({ db }: Context, page: Row<"versions">[], write: ChunkSink<PackedRow[]>): Promise<void> {
  for (const first of page.filter(({ version }) => version === 1)) {
    const later = db.selectFrom("versions").selectAll().where("entry_id", "=", first.entry_id).where("version", ">", 1);
    let text: string | undefined;
    for (const { bytes, ...row } of [...(await later.orderBy("version", "desc").execute()), first]) {
      text = text === undefined ? row.body : applyDelta(text, JSON.parse(row.body));
      await write([{ table: "versions", row: { ...row, body: text, content_base64: bytes } }]);
    }
  }
}

/** The highest number of each type of id. A higher one in a text names nothing of this ledger. */
export async function lastNumbers({ db }: Context): Promise<Record<string, number>> {
  const types = ["task", "note", "msg", "chronicle", "asset", "session"];
  const lasts = [
    ...types.map((type) => sql`(select coalesce(max(number), 0) from entries where type = ${type})`.as(type)),
    sql`(select coalesce(max(id), 0) from runs)`.as("run"),
    sql`(select coalesce(max(id), 0) from reports)`.as("report"),
  ];
  return (await db.selectFrom("identity").select(lasts).executeTakeFirstOrThrow()) as Record<string, number>;
}
