import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, listOf, optional, spaceField, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { quoted, unique } from "../../util/text/text.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { type Page, pagingFields, resumePaging } from "../context/paging.ts";
import { spaceOf, spacesOf } from "../membership/membership.ts";
import { knownNames } from "../membership/presence.ts";
import { misspelling, nobodyNamed, recipientsNamed } from "../notifications/mentions.ts";
import type { EntryLine } from "../posts/posts.ts";
import { COUNT_BY, type Count, count, hits, ids, type ThreadLine, threads } from "./outputs.ts";
import { fieldTerm, parseQuery, QUALIFIERS, type Qualifier, type Term } from "./query.ts";
import { selectMatches } from "./select.ts";
import { SEARCH_VALUES } from "./states.ts";

export type Found = (
  | ({ output: "hits" } & Page<EntryLine>)
  | ({ output: "threads" } & Page<ThreadLine>)
  | ({ output: "count" } & Page<Count>)
  | ({ output: "ids" } & Page<string>)
) & {
  /** Where there are no hits, this gives how many each term has by itself. */
  zero?: { word: string; total: number }[];
};

const MEANINGS: Record<Qualifier, string> = {
  from: "The author: a name, a session, `me` or `my-agent`",
  to: "Who is mentioned, in the same forms",
  in: "A task, a thread, or an asset's folder or path",
  kind: "task, note, decision, fact, message, reply, file, session and more",
  is: SEARCH_VALUES.is.join(", "),
  has: SEARCH_VALUES.has.join(", "),
  ref: "A PR, commit or path in a trail",
  owner: "Who holds, finished or is assigned the task",
  creator: "Who filed the task",
  status: "The task's status",
  label: "A label of the task",
  after: "Written since: 2d, 6h, an ISO date or Unix milliseconds",
  before: "Written before",
  name: "A contract item's name, or its start with a trailing *",
  side: "A contract item's side: provides or consumes",
  op: "A contract item's op",
  state: "A contract item's state",
};

function searchInput() {
  const value = filled(LIMITS.lineLength);
  const values = z.union(
    [value, listOf(value, LIMITS.queryTerms), z.int()],
    `must be text, or a list of up to ${LIMITS.queryTerms} texts`,
  );
  const fields = Object.fromEntries(QUALIFIERS.map((qualifier) => [qualifier, optional(values, MEANINGS[qualifier])]));
  return z.strictObject({
    q: optional(text(LIMITS.queryLength), 'Words and qualifiers, such as: deploy "dev only" a|b -draft kind:decision'),
    text: optional(text(LIMITS.queryLength), "Words alone, in which a colon means nothing"),
    ...(fields as Record<Qualifier, z.ZodMiniOptional<typeof values>>),
    space: spaceField("Only this space (default: all that you are in)"),
    output: optional(z.enum(["hits", "threads", "count", "ids"]), "hits (the default), threads, count or ids"),
    count_by: optional(z.enum(COUNT_BY), `Count by ${COUNT_BY.join(", ")}`),
    ...pagingFields(),
  });
}

type SearchInput = z.output<ReturnType<typeof searchInput>>;

export const search = defineOperation({
  summary: "Find tasks, notes, messages, files and sessions, exactly and newest first",
  effect: "read",
  input: searchInput,
  async handler(context, given): Promise<Found> {
    const paging = resumePaging(context, search, given);
    const { input, now } = paging;
    const all = termsOf(context, input);
    const spaces = await spacesIn(context, all, input.space);
    const terms = all.filter(({ qualifier }) => qualifier !== "space");
    const output = input.output ?? (input.count_by ? "count" : "hits");
    if (input.count_by && output !== "count")
      throw new VouchError("invalid_input", `count_by does not go with ${output}.`, "Leave the output out.");

    const phrases = terms.flatMap((term) => (term.qualifier === undefined && !term.negated ? term.phrases : []));
    const request = { context, paging, phrases, matches: await selectMatches(context, terms, spaces, now) };
    const page = await (output === "count" ? count(request, input.count_by) : { hits, threads, ids }[output](request));
    if (page.total > 0) return { output, ...page } as Found;
    await warnOfUnknownNames(context, terms);
    const zero = [];
    for (const term of terms)
      zero.push({
        word: term.source,
        total: await (await selectMatches(context, [term], spaces, now)).count(),
      });
    return { output, ...page, zero } as Found;
  },
});

function termsOf(context: Context, input: SearchInput): Term[] {
  const fields = QUALIFIERS.flatMap((qualifier) =>
    [input[qualifier] ?? []].flat().map((value) => fieldTerm(qualifier, String(value))),
  );
  const terms = [...parseQuery(input.q ?? ""), ...parseQuery(input.text ?? "", false), ...fields];
  const values = terms.flatMap<unknown>((term) => (term.qualifier === undefined ? term.phrases : term.values));
  if (values.length > LIMITS.queryTerms)
    throw new VouchError(
      "invalid_input",
      `A query can have ${LIMITS.queryTerms} words, phrases and values.`,
      "Split it into several.",
    );
  if (terms.length === 0)
    throw new VouchError(
      "invalid_input",
      "Say what to search for.",
      'For example: vouch search "deploy kind:decision after:7d"',
    );

  const empty = terms.filter((term) => term.qualifier === undefined && term.phrases.length === 0);
  if (empty[0] && empty.length === terms.length)
    throw empty[0].fault(
      "There is no letter or digit to search for",
      "Search goes by words, and leaves punctuation out.",
    );
  if (empty.length > 0)
    context.tell(
      "TERM_IGNORED",
      `Search goes by words, so it left out ${empty.map(({ source }) => quoted(source)).join(", ")}.`,
    );
  return terms.filter((term) => !empty.includes(term));
}

async function spacesIn(context: Context, terms: readonly Term[], field: string | undefined): Promise<string[]> {
  const [wanted, unwanted]: [string[], string[]] = [field === undefined ? [] : [await spaceOf(context, field)], []];
  for (const term of terms)
    for (const name of term.qualifier === "space" ? term.values : [])
      (term.negated ? unwanted : wanted).push(await spaceOf(context, name));
  const spaces = unique(wanted.length > 0 ? wanted : await spacesOf(context, undefined)).filter(
    (space) => !unwanted.includes(space),
  );
  if (spaces.length === 0)
    throw new VouchError("invalid_input", "That leaves no space to search.", "See them with: vouch space list");
  return spaces;
}

async function warnOfUnknownNames(context: Context, terms: readonly Term[]): Promise<void> {
  const named = terms.flatMap((term) =>
    term.qualifier && ["from", "to", "owner", "creator"].includes(term.qualifier) ? term.values : [],
  );
  const known = named.length === 0 ? [] : await knownNames(context);
  for (const { name } of await recipientsNamed(
    context,
    named.filter((who) => who !== "my-agent" && who !== "open"),
  )) {
    if (!known.includes(name) && name !== context.caller.name)
      context.tell("UNKNOWN_NAME", `${nobodyNamed(name)} ${misspelling(name, known) ?? ""}`.trim());
  }
}
