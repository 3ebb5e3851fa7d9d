import { sql } from "kysely";
import { matchingWords } from "../../store/word-index.ts";
import { grouped, unique } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { kindWord } from "../entries/indexing.ts";
import { allOf, anyOf, type Condition, isAmong, isTaskWith, noneOf } from "./conditions.ts";
import { type Matches, within } from "./coverage.ts";
import { CONDITIONS, kindNamed, namesOf } from "./qualifiers.ts";
import { CONTRACT_QUALIFIERS, type Qualifier, type QualifierTerm, type Term, type WordTerm } from "./query.ts";

/** An entry has one value for each of these qualifiers, so a query that gives two means either of them. */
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

  // A session is not something that anyone wrote, so it is found only by its words or when the query asks for sessions.
  const withSessions =
    clauses.length > 0 || asksFor(qualified, "kind", "session") || asksFor(qualified, "is", "listening", "retired");
  const scope = { context, spaces, withSessions, withRetired: asksFor(qualified, "is", "deleted", "retired") };
  const conditions = await conditionsOf(context, qualified, now);
  if (clauses.length === 0) {
    const entries = db
      .selectFrom("entries")
      .where(allOf([...conditions, ...(unwanted.length > 0 ? [noneOf(isAmong(matchingWords(db, [unwanted])))] : [])]));
    return within(scope, entries, entries, "entries.id");
  }

  const kindTerms = qualified.filter(({ qualifier, negated }) => qualifier === "kind" && !negated);
  const kinds = kindTerms.flatMap((term) =>
    term.values.map((kind) => ({ words: [kindWord(kindNamed({ term }, kind))], prefix: false })),
  );
  const found = db.selectFrom(
    matchingWords(db, kinds.length > 0 ? [...clauses, kinds] : clauses, unwanted).as("found"),
  );
  // The cross join has SQLite walk the index and look each entry up, which is far quicker than the reverse.
  const entries = found.crossJoin("entries").whereRef("entries.id", "=", "found.id").where(allOf(conditions));
  return within(
    scope,
    entries as never,
    (kindTerms.length === qualified.length ? found : entries) as never,
    "found.id",
  );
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
  // SQLite starts from the first list of ids that it is given, so the short list of unanswered entries goes first.
  const isNarrow = ({ values }: QualifierTerm) => Number(values.includes("unanswered"));
  const wanted = compiled.filter(({ negated }) => !negated).sort((a, b) => isNarrow(b) - isNarrow(a));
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
