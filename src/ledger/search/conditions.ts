import { type Expression, type SqlBool, sql } from "kysely";
import type { Context } from "../context/context.ts";
import type { QualifierTerm } from "./query.ts";

/** A condition on a row of `entries`. */
export type Condition = Expression<SqlBool>;

/** What a qualifier's condition can depend on, beside its value. */
export interface Scope {
  context: Context;
  term: QualifierTerm;
  now: number;
  /** Whom the query's `to:` names. */
  recipients: string[];
}

export const anyOf = (conditions: readonly Condition[]): Condition => sql`(${sql.join(conditions, sql` or `)})`;

export const allOf = (conditions: readonly Condition[]): Condition =>
  conditions.length === 0 ? sql`true` : sql`(${sql.join(conditions, sql` and `)})`;

/** Unlike `not`, this also holds where the condition is null. */
export const noneOf = (condition: Condition): Condition => sql`((${condition}) is not true)`;

export const isAmong = (ids: Expression<unknown>): Condition => sql`entries.id in ${ids}`;

/** Matches the entries of the tasks that meet a condition on a row of `tasks`. */
export const isTaskWith = (condition: Condition): Condition =>
  sql`(entries.type = 'task' and entries.number in (select tasks.id from tasks where ${condition}))`;

/** Compares characters, so that neither a collation nor a wildcard in the text affects the match. */
export const startsWith = (column: string, prefix: string): Condition =>
  sql`substr(${sql.ref(column)}, 1, ${sql.lit([...prefix].length)}) = ${prefix}`;

/** Matches the whole value, or a prefix where the value ends in `*`. */
export const matches = (column: string, value: string): Condition =>
  value.endsWith("*") ? startsWith(column, value.slice(0, -1)) : sql`${sql.ref(column)} = ${value}`;
