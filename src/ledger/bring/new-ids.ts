// Gives each brought row its new id, and rewrites the ids in texts.

import { sql } from "kysely";
import { formatRef, type Ref, refOf, tryRef } from "../../core/input/refs.ts";
import { columnsOf, TABLES, type Table } from "../../store/catalogue.ts";
import type { Row } from "../../store/store.ts";
import { compareText } from "../../util/text/text.ts";
import { visibleEntries } from "../access/visibility.ts";
import { isWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { lastNumbers } from "./pack.ts";
import { broughtFrom, type SourceLedger } from "./plan.ts";
import { BROUGHT, type PackedRow } from "./rows.ts";

const ID = String.raw`(?:T-|task:T-|(?:task|note|msg|chronicle|asset|session|run|report):)\d{1,9}`;

/** One id, or several as in "T-1/T-2". One inside a path or a branch's name is not meant. */
const IDS_IN_PROSE = new RegExp(String.raw`(?<![\w/-])${ID}(?:[/-]${ID})*(?![\w/-]|\.\w)`, "g");

const NUMBERED = TABLES.filter((table) => BROUGHT[table] && columnsOf(table).some(({ name }) => name === "id"));

const TYPE_OF: Partial<Record<Table, Ref["type"]>> = { tasks: "task", runs: "run", reports: "report" };

type FormerId = Pick<Row<"former_ids">, "old_ref" | "made_at" | "revision" | "ref">;

const OWNERS = new Map(
  TABLES.map((table) => {
    const columns = columnsOf(table).filter(({ name }) => ["entry_id", "run_id", "task_id"].includes(name));
    return [table, columns.sort((a, b) => compareText(a.name, b.name))];
  }),
);

/** The entry, run or task that a row is part of, if any. */
function ownerOf({ table, row }: PackedRow): [Table, unknown] | undefined {
  const owner = OWNERS.get(table)?.find(({ name }) => row[name] != null);
  return owner && [owner.kind as Table, row[owner.name]];
}

export class NewIds {
  /** The ids that this attempt gives out. */
  readonly added: FormerId[] = [];
  /** The highest id of each table before this attempt. */
  readonly before = {} as Record<Table, number>;
  readonly #ids = new Map<string, number>();
  readonly #refs = new Map<string, string>();
  readonly #lastThere: Record<string, number>;

  constructor(lastThere: Record<string, number>) {
    this.#lastThere = lastThere;
  }

  idOf(table: Table, old: unknown): number | undefined {
    return this.#ids.get(`${table} ${old}`);
  }

  isNew(table: Table, old: unknown): boolean {
    return (this.idOf(table, old) ?? 0) > this.before[table];
  }

  /** Nothing is added to what came before, since that may have moved on here. Only a new note joins its task. */
  comes({ table, row }: PackedRow): boolean {
    const owner = ownerOf({ table, row });
    return NUMBERED.includes(table) ? this.isNew(table, row.id) : owner !== undefined && this.isNew(...owner);
  }

  refOf(old: string): string | undefined {
    const ref = tryRef(old);
    return ref && this.#refs.get(formatRef(ref));
  }

  /** For a field that holds one id. What did not come gets the number 0, so that it cannot name another's. */
  inField = (text: string): string => {
    const ref = tryRef(text);
    if (ref?.id === undefined) return text;
    return this.refOf(text) ?? formatRef({ type: ref.type, id: 0 });
  };

  inProse = (text: string): string =>
    text.replace(IDS_IN_PROSE, (ids) =>
      ids.replace(new RegExp(ID, "g"), (id) => {
        const { type, id: number = 0 } = tryRef(id) as Ref;
        const existed = number > 0 && number <= (this.#lastThere[type] ?? 0);
        return this.refOf(id) ?? (existed ? `${id}-local` : id);
      }),
    );

  /** Reads all the rows once, since a row or a text may name one that follows it. */
  async assign(context: Context, source: SourceLedger, rows: AsyncIterable<PackedRow>): Promise<void> {
    for (const table of NUMBERED) {
      const highest = sql<{ id: number }>`select coalesce(max(id), 0) as id from ${sql.table(table)}`;
      this.before[table] = (await highest.execute(context.db)).rows[0]?.id ?? 0;
    }
    const [lastId, lastNumber] = [{ ...this.before }, await lastNumbers(context)];
    // Two copies of one ledger may each have a T-5 of their own, so the time is part of what is recognised.
    const earlier = new Map((await broughtFrom(context, source)).map((id) => [`${id.old_ref} ${id.made_at}`, id.ref]));
    const withoutSubject = new Set<unknown>();

    for await (const { table, row } of rows) {
      if (table === "links" && row.role === "report" && !this.isNew("entries", row.entry_id))
        withoutSubject.add(row.target);
      if (!NUMBERED.includes(table)) continue;
      const type = table === "entries" ? (row.type as Ref["type"]) : TYPE_OF[table];
      const old_ref = type && formatRef({ type, id: row.number ?? row.id } as Ref);
      const made_at = (row.created_at ?? row.at ?? row.started_at) as number;
      const isOfTask = table === "entries" && type === "task";
      const known = isOfTask
        ? !this.isNew("tasks", row.task_id) && this.refOf(`${old_ref}`)
        : earlier.get(`${old_ref} ${made_at}`);
      if (old_ref && known) {
        await this.#recall(context, table, row, old_ref, known);
        continue;
      }
      const owner = ownerOf({ table, row });
      const isNote = table === "entries" && !isOfTask;
      if (owner && !(isNote ? this.idOf(...owner) : this.isNew(...owner))) continue;
      // A report is readable by those who may read its subjects, so without one of them more could read it.
      if (withoutSubject.has(old_ref)) continue;

      this.#ids.set(`${table} ${row.id}`, ++lastId[table]);
      if (!type || !old_ref || isOfTask) continue;
      lastNumber[type] = (lastNumber[type] ?? 0) + 1;
      const ref = formatRef({ type, id: lastNumber[type] } as Ref);
      this.#refs.set(old_ref, ref);
      this.added.push({ old_ref, ref, made_at, revision: (row.revision ?? row.version ?? 0) as number });
    }
  }

  /** New rows may link to what came before, while the caller may still read it and write beside it. */
  async #recall(context: Context, table: Table, row: PackedRow["row"], old_ref: string, known: string): Promise<void> {
    const { type, id: number = 0 } = tryRef(known) as Ref;
    if (type === "run" || type === "report" || type === "file") return;
    const entries = visibleEntries(context).selectAll().where("type", "=", type).where("number", "=", number);
    const entry = await entries.executeTakeFirst();
    if (!entry || !isWritable(context, entry.space)) return;
    this.#ids.set(`${table} ${row.id}`, table === "tasks" ? number : entry.id);
    this.#refs.set(old_ref, refOf(entry));
  }
}
