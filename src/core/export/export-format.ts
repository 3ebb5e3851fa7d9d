// The format of an export: a header, one record for each row, and a seal.

import { createHash } from "node:crypto";
import { VouchError } from "../errors/errors.ts";

// The lines of an export: a header, a line for each row, and a trailer that seals them. docs/data.md describes it.

const FORMAT = "vouch-export";

/** Its rows come last. They hold kept content, which is in a clone and not in the ledger. */
export const CONTENT_TABLE = "content";

export const isRowOf = (table: string, line: string): boolean => line.startsWith(`{"table":"${table}",`);

export const isTrailer = (line: string): boolean => line.startsWith('{"end":');

export interface ExportHeader {
  /** The format of the ledger that the rows are from. */
  version: number;
  /** A `readable` export holds only what the caller who made it could read. */
  scope: "whole" | "readable";
}

export interface ExportRecord {
  table: string;
  row: Record<string, unknown>;
}

export interface Seal {
  rows: number;
  tasks: number;
  /** The hash of all lines before the trailer, each ended by a line feed. */
  sha256: string;
}

/** A file's lines without their ends, some at a time. */
export type Lines = AsyncIterable<readonly string[]>;

/** Writes a line in ASCII, which a shell's redirection cannot garble and which holds no terminal control codes. */
const lineOf = (value: object) =>
  `${JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;

/** Each method returns the next piece of the file. */
export class ExportWriter {
  readonly #hash = createHash("sha256");
  readonly counts = { rows: 0, tasks: 0 };

  #sealed(text: string): string {
    this.#hash.update(text);
    return text;
  }

  header({ version, scope }: ExportHeader): string {
    return this.#sealed(lineOf({ format: FORMAT, version, scope }));
  }

  rows(table: string, rows: readonly object[]): string {
    this.counts.rows += rows.length;
    if (table === "tasks") this.counts.tasks += rows.length;
    return this.#sealed(rows.map((row) => lineOf({ table, row })).join(""));
  }

  /** Takes over lines of another export: its header or its rows. */
  copied(lines: readonly string[]): string {
    this.counts.rows += lines.filter((line) => line.startsWith('{"table":')).length;
    this.counts.tasks += lines.filter((line) => isRowOf("tasks", line)).length;
    return this.#sealed(`${lines.join("\n")}\n`);
  }

  trailer(): string {
    return lineOf({ end: FORMAT, ...this.counts, sha256: this.#hash.digest("hex") });
  }
}

export const badExport = (why: string) =>
  new VouchError("invalid_input", `This export cannot be restored: ${why}`, "Make it again with: vouch export -o FILE");

function objectIn(line: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}

function headerIn(line: string): ExportHeader {
  const { format, version, scope } = objectIn(line);
  if (format !== FORMAT || typeof version !== "number" || !Number.isInteger(version) || version < 1)
    throw badExport("its first line is not an export's header.");
  return { version, scope: scope === "whole" ? scope : "readable" };
}

export function recordIn(line: string, number: number): ExportRecord {
  const { table, row } = objectIn(line);
  if (typeof table !== "string" || typeof row !== "object" || row === null)
    throw badExport(`line ${number} is not a row.`);
  return { table, row: row as ExportRecord["row"] };
}

/** Gives each row's line to `take`. The seal comes last, so no line can be trusted until this has returned. */
export async function readExport(
  lines: Lines,
  take?: (line: string, number: number) => Promise<void> | undefined,
): Promise<ExportHeader & Seal> {
  const hash = createHash("sha256");
  let [header, trailer]: [ExportHeader?, Record<string, unknown>?] = [];
  let [number, rows, tasks] = [0, 0, 0];
  for await (const some of lines) {
    for (const line of some) {
      number++;
      if (line === "") continue;
      if (trailer) throw badExport(`line ${number} comes after its end.`);
      if (header && isTrailer(line)) {
        trailer = objectIn(line);
        continue;
      }
      hash.update(line).update("\n");
      if (header) {
        rows++;
        if (isRowOf("tasks", line)) tasks++;
        await take?.(line, number);
      } else header = headerIn(line);
    }
  }
  if (!header) throw badExport("it is empty.");
  if (trailer?.end !== FORMAT) throw badExport("it is cut short.");
  const sha256 = hash.digest("hex");
  if (trailer.sha256 !== sha256 || trailer.rows !== rows || trailer.tasks !== tasks)
    throw badExport("it has been changed since it was made.");
  return { ...header, rows, tasks, sha256 };
}
