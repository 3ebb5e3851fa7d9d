import { type SqlBool, sql } from "kysely";
import { type Condition, pagesOf, updateRow } from "../../store/bulk.ts";
import type { Table } from "../../store/catalogue.ts";
import type { Db, Row } from "../../store/store.ts";

/** Changes and removes rows that are otherwise never changed, and counts them. It checks no access. */
export class Rewriter {
  readonly counts: Partial<Record<Table, number>> = {};
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  #count(table: Table, rows: number): void {
    if (rows > 0) this.counts[table] = (this.counts[table] ?? 0) + rows;
  }

  async change<T extends Table>(table: T, where: Condition, changesTo: (row: Row<T>) => Partial<Row<T>>) {
    for await (const rows of pagesOf(this.#db, table, { where })) {
      for (const row of rows) {
        const changes = Object.entries(changesTo(row)).filter(([column, value]) => value !== Reflect.get(row, column));
        if (changes.length === 0) continue;
        await updateRow(this.#db, table, row, Object.fromEntries(changes) as Partial<Row<T>>);
        this.#count(table, 1);
      }
    }
  }

  async remove(table: Table, where: Condition): Promise<void> {
    const { rows } = await sql`delete from ${sql.table(table)} where ${where} returning 1`.execute(this.#db);
    this.#count(table, rows.length);
  }
}

export const isAmong = (column: string, values: readonly (string | number)[]) =>
  sql<SqlBool>`${sql.ref(column)} in (${sql.join(values.length > 0 ? values : [null])})`;

export const holds = (column: string, text: string) =>
  sql<SqlBool>`replace(${sql.ref(column)}, ${text}, '') <> ${sql.ref(column)}`;

export const either = (...conditions: Condition[]) => sql<SqlBool>`(${sql.join(conditions, sql` or `)})`;

/**
 * JSON with each string replaced by what `change` makes of it, given the names of the members that it lies in, innermost
 * first. A patch's `members` count as the members that they stand for.
 */
export function withStrings<Text extends string | null>(
  json: Text,
  change: (text: string, names: readonly string[]) => string,
): Text {
  const walk = (value: unknown, names: readonly string[]): unknown => {
    if (typeof value === "string") return change(value, names);
    if (typeof value !== "object" || value === null) return value;
    if (!Array.isArray(value))
      return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, walk(inner, [name, ...names])]));
    const isPatched = names[0] === "members" && value.length === 2 && typeof value[0] === "string";
    return isPatched ? [value[0], walk(value[1], [value[0], ...names])] : value.map((item) => walk(item, names));
  };
  if (json === null) return json;
  const before = JSON.parse(json);
  const after = JSON.stringify(walk(before, []));
  return (after === JSON.stringify(before) ? json : after) as Text;
}
