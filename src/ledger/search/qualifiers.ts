import { sql } from "kysely";
import { isoTime, parseDuration, parseTime } from "../../core/input/duration.ts";
import { sessionRef, tryPath, tryRef } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { ENTRY_KINDS } from "../../core/task/entry-kinds.ts";
import { OPEN_STATUSES, TASK_STATUSES } from "../../core/task/task.ts";
import { didYouMean, quoted } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { findEntry, notFound } from "../entries/entries.ts";
import { refKey } from "../entries/links.ts";
import { exchangeOf, openerOf } from "../entries/threads.ts";
import { recipientNamed } from "../notifications/mentions.ts";
import { ownerOfRow, statusOfRow } from "../tasks/owner.ts";
import { anyOf, type Condition, isAmong, isTaskWith, matches, noneOf, type Scope, startsWith } from "./conditions.ts";
import type { Qualifier } from "./query.ts";
import { HAS, IS } from "./states.ts";

function oneOf<Value extends string>({ term }: Pick<Scope, "term">, value: string, known: readonly Value[]): Value {
  const found = known.find((candidate) => candidate === value.toLowerCase());
  if (found) return found;
  throw term.fault(`${term.qualifier}: cannot be ${quoted(value)}`, didYouMean(value, known));
}

/** The names that `who` stands for. `my-agent` is every agent that works for the caller, or for the caller's person. */
export async function namesOf(context: Context, who: string): Promise<string[]> {
  if (who !== "my-agent") return [(await recipientNamed(context, who)).name];
  const person = context.caller.kind === "person" ? context.caller.name : await context.person();
  const agents = context.db
    .selectFrom("sessions")
    .select("name")
    .distinct()
    .where("person", "=", person)
    .where("actor", "like", "agent:%");
  // SQL has no empty list, so this one starts with "", which is no actor's name.
  return ["", ...(await agents.execute()).map(({ name }) => name)];
}

async function sessionNamed(context: Context, who: string): Promise<number | undefined> {
  return who === "my-agent" ? undefined : ((await recipientNamed(context, who)).session_id ?? undefined);
}

async function isBy({ context }: Scope, who: string): Promise<Condition> {
  if (who === "me") return sql`entries.author = ${actorKey(context.caller)}`;
  const session = await sessionNamed(context, who);
  if (session !== undefined) return sql`entries.session_id = ${session}`;
  const kinds = who === "my-agent" ? ["agent"] : ["agent", "person"];
  const keys = (await namesOf(context, who)).flatMap((name) => kinds.map((kind) => `${kind}:${name}`));
  return sql`entries.author in (${sql.join(keys)})`;
}

async function isIn({ context, term }: Scope, place: string): Promise<Condition> {
  const ref = tryRef(place);
  if (ref?.id === undefined) {
    const path = ref?.type === "asset" ? ref.path : tryPath(place);
    if (path === undefined || ref?.type === "file" || /^(T-|\w+:)\d+$/.test(place))
      throw term.fault(
        `in: cannot be ${quoted(place)}`,
        "Name a task, a thread, or an asset's folder or path, as in in:T-12, in:msg:9 or in:audits/.",
      );
    return anyOf([
      sql`entries.path = ${path}`,
      sql`(entries.path is not null and ${startsWith("entries.path", `${path}/`)})`,
    ]);
  }
  const entry = await findEntry(context, ref);
  if (!entry) throw notFound(ref);
  if (entry.type === "task") return sql`entries.task_id = ${entry.number}`;
  return isAmong(exchangeOf(context, await openerOf(context, entry)).select("id"));
}

/** A commit is found by its first seven or more digits, and a folder by its trailing slash. */
function hasRef(_: Scope, value: string): Condition {
  const key = refKey(value).replace(/^(file|commit):/, "");
  const isCommit = /^[0-9a-f]{7,64}$/.test(key);
  const abbreviations = isCommit ? [...key].map((_, length) => key.slice(0, length)).slice(7) : [];
  const target = anyOf([
    matches("target", isCommit || key.endsWith("/") ? `${key}*` : key),
    ...abbreviations.map((short) => matches("target", short)),
  ]);
  return isAmong(sql`(select entry_id from links where role = 'ref' and ${target})`);
}

function timeOf({ term, now }: Scope, value: string): number {
  const age = parseDuration(value);
  const time = /^\d{9,15}$/.test(value) ? Number(value) : age === undefined ? parseTime(value) : now - age;
  if (time !== undefined) return time;
  throw term.fault(
    `${quoted(value)} is not a time`,
    "Use an age such as 2d or 6h, an ISO date such as 2026-03-01, or Unix milliseconds.",
  );
}

/** A chronicle entry is dated by the day that it is about, which starts at the tenth character of its `detail`. */
function isSince(time: number): Condition {
  const day = isoTime(Math.min(Math.max(time, 0), Date.UTC(9999, 0))).slice(0, 10);
  return sql`(case when entries.type = 'chronicle' then substr(entries.detail, 10, 10) >= ${day} else entries.at >= ${time} end)`;
}

const KIND_SYNONYMS = new Map([
  ["asset", "file"],
  ["msg", "message"],
]);

export const kindNamed = (scope: Pick<Scope, "term">, kind: string) =>
  oneOf(scope, KIND_SYNONYMS.get(kind) ?? kind, ENTRY_KINDS);

/** The conditions of `CONTRACT_QUALIFIERS` are on a row of `contracts`. All others are on a row of `entries`. */
export const CONDITIONS: Record<Qualifier, (scope: Scope, value: string) => Condition | Promise<Condition>> = {
  from: isBy,
  async to({ context }, who) {
    const session = await sessionNamed(context, who);
    const targets = session === undefined ? await namesOf(context, who) : [sessionRef(session)];
    return isAmong(sql`(select entry_id from links where role = 'mention' and target in (${sql.join(targets)}))`);
  },
  in: isIn,
  kind: (scope, kind) => sql`entries.kind = ${kindNamed(scope, kind)}`,
  is: (scope, state) => IS[oneOf(scope, state, Object.keys(IS))]?.(scope) as Condition,
  has: (scope, part) => HAS[oneOf(scope, part, Object.keys(HAS))]?.(scope) as Condition,
  ref: hasRef,
  async owner({ context }, who) {
    if (who === "open") return isTaskWith(sql`${ownerOfRow(context)} is null`);
    return isTaskWith(sql`${ownerOfRow(context)} in (${sql.join(await namesOf(context, who))})`);
  },
  creator: async (scope, who) => sql`(entries.type = 'task' and ${await isBy(scope, who)})`,
  status(scope, given) {
    const status = oneOf(scope, given, ["open", ...TASK_STATUSES]);
    return isTaskWith(
      sql`${statusOfRow(scope.context)} in (${sql.join(status === "open" ? OPEN_STATUSES : [status])})`,
    );
  },
  label: (_, label) => isTaskWith(sql`tasks.id in (select task_id from labels where ${matches("label", label)})`),
  after: (scope, time) => isSince(timeOf(scope, time)),
  before: (scope, time) => noneOf(isSince(timeOf(scope, time))),
  name: (_, name) => matches("contracts.name", name),
  side: (scope, side) => sql`contracts.side = ${oneOf(scope, side, ["provides", "consumes"])}`,
  op: (_, op) => sql`contracts.op = ${op.toLowerCase()}`,
  state: (_, state) => sql`contracts.state = ${state.toLowerCase()}`,
};
