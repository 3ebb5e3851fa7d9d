import { badExport, type ExportRecord } from "../core/export/export-format.ts";
import type { ChunkSink } from "../core/operation/operation.ts";
import { quoted } from "../util/text/text.ts";
import { loadRows, PIECE } from "./bulk.ts";
import { type Column, columnsOf, isTable, type Table } from "./catalogue.ts";
import type { Db } from "./engine.ts";

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** SQLite would accept any value, so this accepts only what PostgreSQL does too. */
function fits(value: unknown, { kind, isNullable, isText }: Column): boolean {
  if (value === null) return isNullable;
  if (kind === "real") return Number.isFinite(value);
  if (kind === "time" || kind === "long") return Number.isSafeInteger(value);
  if (!isText) return typeof value === "number" && (value | 0) === value;
  if (typeof value !== "string" || value.includes("\0") || !value.isWellFormed()) return false;
  return kind === "json" ? isJson(value) : kind !== "actor" || /^(person|agent):/.test(value);
}

/** Checks an export's rows against the catalogue, and stores them a piece at a time. */
export class Loader {
  readonly #db: Db;
  readonly #onRows: ChunkSink<number>;
  readonly #refusal: typeof badExport;
  #piece: { table: Table; columns: Column[]; line: number; rows: object[]; bytes: number } | undefined;

  constructor(db: Db, onRows: ChunkSink<number>, refusal = badExport) {
    this.#refusal = refusal;
    this.#db = db;
    this.#onRows = onRows;
  }

  async add({ table, row }: ExportRecord, line: number, bytes: number): Promise<void> {
    if (!isTable(table)) throw this.#refusal(`line ${line} is of the unknown table ${quoted(table)}.`);
    if (this.#piece?.table !== table) await this.flush();
    this.#piece ??= { table, columns: columnsOf(table), line, rows: [], bytes: 0 };
    const piece = this.#piece;
    const misfit = piece.columns.find((column) => !fits(row[column.name], column));
    if (misfit) throw this.#refusal(`line ${line} has no proper ${table}.${misfit.name}.`);
    if (Object.keys(row).length > piece.columns.length)
      throw this.#refusal(`line ${line} has a column that ${table} lacks.`);
    piece.rows.push(row);
    piece.bytes += bytes;
    if (piece.rows.length >= PIECE.rows || piece.bytes >= PIECE.bytes) await this.flush();
  }

  async flush(): Promise<void> {
    if (!this.#piece) return;
    const { table, rows, line } = this.#piece;
    this.#piece = undefined;
    if (!(await loadRows(this.#db, table, rows)))
      throw this.#refusal(`a row of ${table}, from line ${line} on, repeats another or refers to none.`);
    await this.#onRows(rows.length);
  }
}
