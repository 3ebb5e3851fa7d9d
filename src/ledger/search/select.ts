import { type SelectQueryBuilder, sql } from "kysely";
import { grouped, unique } from "../../core/text.ts";
import type { Tables } from "../../store/store.ts";
import { matchingWords } from "../../store/word-index.ts";
import { isVisibleEntry } from "../access/visibility.ts";
import type { Context } from "../context.ts";
import { NO_SPACE } from "../spaces/membership.ts";
import { allOf, anyOf, type Condition, isAmong, isTaskWith, noneOf } from "./conditions.ts";
import { CONDITIONS, namesOf } from "./qualifiers.ts";
import { CONTRACT_QUALIFIERS, type Qualifier, type QualifierTerm, type Term, type WordTerm } from "./query.ts";

export interface Matches {
  entries: SelectQueryBuilder<Tables, "entries", object>;
  /** The column to order and page by. It equals `entries.id`, but where there are words it is the index's own. */
  id: "entries.id";
}

/** An entry has one of each of these, so to name two means either. */
const SINGLE_VALUED: readonly string[] = ["from", "in", "kind", "owner", "creator", "status", ...CONTRACT_QUALIFIERS];

const isContract = (qualifier: string) => CONTRACT_QUALIFIERS.some((known) => known === qualifier);

const hasContract = (item: Condition) => isTaskWith(sql`tasks.id in (select task_id from contracts where ${item})`);

const asksFor = (terms: readonly QualifierTerm[], qualifier: Qualifier, ...values: string[]) =>
  terms.some(
    (term) =>
      !term.negated &&
      term.qualifier === qualifier &&
      term.values.some((value) => values.includes(value.toLowerCase())),
  );

/** The entries of these spaces that the caller may read and that meet every term. */
export async function selectMatches(
  context: Context,
  terms: readonly Term[],
  spaces: readonly string[],
  now: number,
): Promise<Matches> {
  const { db } = context;
  const words = terms.filter((term): term is WordTerm => term.qualifier === undefined);
  const qualified = terms.filter((term): term is QualifierTerm => term.qualifier !== undefined);
  const clauses = words.filter(({ negated }) => !negated).map(({ phrases }) => phrases);
  const unwanted = words.filter(({ negated }) => negated).flatMap(({ phrases }) => phrases);

  // A session is nobody's writing, so it comes up only by its words or where it is asked for.
  const withSessions =
    clauses.length > 0 || asksFor(qualified, "kind", "session") || asksFor(qualified, "is", "listening", "retired");
  const inSpaces = sql`entries.space in (${sql.join(spaces)})`;
  const members = sql`select session_id from memberships where space in (${sql.join(spaces)})`;
  const conditions: Condition[] = [
    withSessions
      ? sql`(${inSpaces} or (entries.space = ${NO_SPACE} and entries.number in (${members})))`
      : (inSpaces as Condition),
    isVisibleEntry(context),
    ...(asksFor(qualified, "is", "deleted", "retired") ? [] : [sql<boolean>`entries.status != 'retired'`]),
    ...(unwanted.length > 0 ? [noneOf(isAmong(matchingWords(db, [unwanted])))] : []),
    ...(await conditionsOf(context, qualified, now)),
  ];
  if (clauses.length === 0) return { entries: db.selectFrom("entries").where(allOf(conditions)), id: "entries.id" };
  // The cross join has SQLite walk the index and look each entry up, which is far quicker than the reverse.
  const found = db
    .selectFrom(matchingWords(db, clauses).as("found"))
    .crossJoin("entries")
    .whereRef("entries.id", "=", "found.id");
  return { entries: found.where(allOf(conditions)) as never, id: "found.id" as never };
}

async function conditionsOf(context: Context, terms: readonly QualifierTerm[], now: number): Promise<Condition[]> {
  const recipients: string[] = [];
  for (const { values } of terms.filter(({ qualifier, negated }) => qualifier === "to" && !negated))
    for (const who of values) recipients.push(...(await namesOf(context, who)));

  const compiled = [];
  for (const term of terms) {
    const alternatives = [];
    for (const value of term.values)
      alternatives.push(await CONDITIONS[term.qualifier as Qualifier]({ context, term, now, recipients }, value));
    compiled.push({ ...term, condition: anyOf(alternatives) });
  }
  const wanted = compiled.filter(({ negated }) => !negated);
  const termsWith = grouped(wanted, ({ qualifier }) => qualifier);
  const combined = unique(wanted.map(({ qualifier }) => qualifier)).map((qualifier) => {
    const conditions = termsWith(qualifier).map(({ condition }) => condition);
    return { qualifier, condition: SINGLE_VALUED.includes(qualifier) ? anyOf(conditions) : allOf(conditions) };
  });
  // A task may provide one interface and consume another, so these must all hold of the same item.
  const ofOneItem = combined.filter(({ qualifier }) => isContract(qualifier)).map(({ condition }) => condition);
  return [
    ...combined.filter(({ qualifier }) => !isContract(qualifier)).map(({ condition }) => condition),
    ...(ofOneItem.length > 0 ? [hasContract(allOf(ofOneItem))] : []),
    ...compiled
      .filter(({ negated }) => negated)
      .map(({ qualifier, condition }) => noneOf(isContract(qualifier) ? hasContract(condition) : condition)),
  ];
}
