import { sql } from "kysely";
import { VouchError } from "../../core/errors/errors.ts";
import { pagesOf } from "../../store/bulk.ts";
import { columnsOf, TABLES, type Table } from "../../store/catalogue.ts";
import type { Row } from "../../store/store.ts";
import { quoted, someOf } from "../../util/text/text.ts";
import { requireOwner } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { toEntry } from "../entries/entries.ts";
import { indexWordsOf } from "../entries/indexing.ts";
import { recordEvent } from "../events/events.ts";
import { revoke } from "../tokens/token.ts";
import { withoutMachineDetails } from "../transfer/machine-details.ts";
import { tellOfNameOnGitHub } from "./copies-on-github.ts";
import { type Pseudonym, pseudonymFor } from "./pseudonym.ts";
import { either, holds, isAmong, type Rewriter, withStrings } from "./rewriter.ts";
import { otherSpellings } from "./spellings.ts";

/** Replaces an actor's name with a pseudonym, and returns that. What they wrote stays. */
export async function eraseActor(context: Context, rewriter: Rewriter, name: string): Promise<string> {
  requireOwner(context, "erase an actor");
  if ([context.settings.owner, context.caller.name].includes(name)) {
    const hint = "Hand the ledger over first: vouch config set owner NAME. The new owner can then erase that name.";
    throw new VouchError("not_allowed", "An owner cannot be erased.", hint);
  }
  const pseudonym = await pseudonymFor(context, name);
  await tellOfNameOnGitHub(context, pseudonym.keys);
  const hadTokens = await withdrawGrants(context, rewriter, pseudonym);
  await removeReaderState(rewriter, pseudonym);
  await eraseMachineDetails(rewriter, pseudonym);
  for (const table of TABLES) await renameInColumns(rewriter, table, pseudonym);
  await renameInRecords(rewriter, pseudonym);
  const alike = someOf((await otherSpellings(context.db, name)).map((other) => quoted(other)));
  if (!hadTokens && Object.keys(rewriter.counts).length === 0) {
    const hint = alike ? `It knows ${alike}.` : "Spell it as `vouch show` does.";
    throw new VouchError("not_found", `The ledger knows no actor ${quoted(name)}.`, hint);
  }
  if (alike) context.tell("OTHER_SPELLING", `Another spelling stays, and needs an erasure of its own: ${alike}.`);

  const renamed = isAmong("author", pseudonym.keys.map(pseudonym.forKey));
  for await (const sessions of pagesOf(context.db, "entries", { where: sql`type = 'session' and ${renamed}` }))
    await indexWordsOf(context, sessions.map(toEntry));
  await context.db.deleteFrom("shown_keys").where("actor", "in", pseudonym.keys).execute();
  await recordEvent(context, null, { type: "erased", subject: pseudonym.name });
  return pseudonym.name;
}

/** Withdraws the actor's grants, so that nobody inherits them under either name. Returns whether there were tokens. */
async function withdrawGrants(context: Context, rewriter: Rewriter, { names, keys, forKey, forName }: Pseudonym) {
  const { db } = context;
  const own = names.flatMap((name) => [`clearance.${name}`, `grants.tools.${name}`]);
  await rewriter.remove("settings", isAmong("key", own));
  await rewriter.change("settings", sql`key like 'groups.%' or key = 'grants.approve'`, ({ value }) => ({
    value: JSON.stringify((JSON.parse(value) as string[]).filter((member) => !names.includes(member))),
  }));
  const theirs = either(isAmong("name", names), isAmong("person", names), isAmong("creator", keys));
  const tokens = await db.selectFrom("tokens").selectAll().where(theirs).execute();
  for (const { id, name, person, creator } of tokens) {
    if (names.includes(name) || names.includes(person)) await revoke(context, [id]);
    const renamed = { name: forName(name), person: forName(person), creator: forKey(creator) };
    await db.updateTable("tokens").set(renamed).where("id", "=", id).execute();
  }
  return tokens.length > 0;
}

/** Removes what was kept for the actor as a reader, which is of no use to anyone else. */
async function removeReaderState(rewriter: Rewriter, { names, keys, inJson }: Pseudonym): Promise<void> {
  await rewriter.remove("work_receipts", either(isAmong("reader", keys), holds("report", inJson)));
  await rewriter.remove("positions", isAmong("actor", keys));
  await rewriter.remove("budget_notices", isAmong("actor", keys));
  await rewriter.remove("reminders", isAmong("name", names));
  await rewriter.remove("inbox", isAmong("recipient", names));
  await rewriter.remove("recaps", either(holds("text", inJson), holds("cards", inJson)));
}

/** A machine's name or a home folder would identify the actor. */
async function eraseMachineDetails(rewriter: Rewriter, { names, keys }: Pseudonym): Promise<void> {
  const [isTheirs, nowhere] = [isAmong("actor", keys), { machine: "", worktree: "" }];
  const unplaced = <Text extends string | null>(json: Text) =>
    withStrings(json, (text, [member = ""]) => (Object.hasOwn(nowhere, member) ? "" : text));
  const onTheirTask = (column: string) =>
    sql<boolean>`${sql.ref(column)} in (select task_id from claims where ${isAmong("name", names)})`;
  const ofTheirSession = sql<boolean>`session_id in (select id from sessions where ${isTheirs})`;

  await rewriter.change("tasks", onTheirTask("id"), ({ report }) => ({ report: unplaced(report) }));
  await rewriter.change("handoffs", isTheirs, ({ body }) => ({ body: unplaced(body) }));
  await rewriter.change("session_contracts", ofTheirSession, () => ({ ...nowhere, subagent: null }));
  await rewriter.change("events", sql`${isTheirs} and type in ('moved', 'adopted')`, ({ data }) => ({
    data: withStrings(data, () => "elsewhere"),
  }));
  await rewriter.change("sessions", isTheirs, (row) => ({ ...withoutMachineDetails(row), label: null, session: null }));
  await rewriter.change("claims", isAmong("name", names), () => ({
    machine: null,
    origin: null,
    worktree: null,
    session: null,
    subagent: null,
  }));
}

/** This goes by the catalogue, so a new column of names is covered once it is declared there. */
async function renameInColumns(rewriter: Rewriter, table: Table, { names, keys, forKey, forName }: Pseudonym) {
  const columns = columnsOf(table).flatMap(({ name, kind }) => {
    if (kind === "name") return { name, old: names, renamed: forName };
    // A private entry's audience is its author.
    return kind === "actor" || name === "audience" ? { name, old: keys, renamed: forKey } : [];
  });
  if (columns.length === 0) return;
  await rewriter.change(table, either(...columns.map(({ name, old }) => isAmong(name, old))), (row) =>
    Object.fromEntries(
      columns.flatMap(({ name, renamed }) => {
        const value = Reflect.get(row, name);
        return value === null ? [] : [[name, renamed(value)]];
      }),
    ),
  );
}

/** The members of a task's work that hold shared values, which stay even where one looks like a name. */
const VALUES = ["values", "artifact", "projections", "expected", "when", "scope", "lastRow", "reason", "text"];

/** The members of events that hold names. */
const NAME_MEMBERS = ["taken_from", "mentions", "person", "name"];

/** The members of a judgement or handoff in which Vouch says who did something, or where. */
const ATTRIBUTION_MEMBERS = ["by", "author", "approved_by", "reason", "next", "message", "text", "not_covered"];

async function renameInRecords(rewriter: Rewriter, pseudonym: Pseudonym): Promise<void> {
  const { names, inJson, forKey, forName, inProse } = pseudonym;
  const inWork = <Text extends string | null>(json: Text) =>
    withStrings(json, (text, members) => (members.some((member) => VALUES.includes(member)) ? text : forKey(text)));
  const inJudgement = <Text extends string | null>(json: Text) =>
    withStrings(json, (text, [member = ""]) => (ATTRIBUTION_MEMBERS.includes(member) ? inProse(text) : text));
  const named = (...columns: string[]) => either(...columns.map((column) => holds(column, inJson)));

  await rewriter.change("works", named("document"), ({ document }) => ({ document: inWork(document) }));
  await rewriter.change("revisions", named("undo"), ({ undo }) => ({ undo: inWork(undo) }));
  await rewriter.change("handoffs", named("body"), ({ body }) => ({ body: inJudgement(body) }));
  await rewriter.change("opinions", named("report"), ({ report }) => ({ report: inJudgement(report) }));
  await rewriter.change("tasks", named("report", "rechecks"), ({ report, rechecks }) => ({
    report: inJudgement(report),
    rechecks: inJudgement(rechecks),
  }));
  await rewriter.change("syncs", named("choice"), ({ choice }) => {
    const { users, ...rest } = JSON.parse(choice) as { users: { name: string }[] };
    return { choice: JSON.stringify({ ...rest, users: users.filter(({ name }) => !names.includes(name)) }) };
  });
  await rewriter.change("issue_links", named("state"), ({ state }) => ({
    state: withStrings(state, (text, [member]) =>
      member === "assignee" || member === "accounts" ? forName(text) : text,
    ),
  }));
  await rewriter.change("events", named("data"), (event) => ({ data: inEvent(event, pseudonym) }));
  await rewriter.change("links", sql`role = 'mention' and ${isAmong("target", names)}`, ({ target }) => ({
    target: forName(target),
  }));
  const [told] = names as [string];
  await rewriter.change("claims", holds("lost_because", told), (row) => ({
    lost_because: inProse(row.lost_because ?? ""),
  }));
  await rewriter.change("inbox", either(holds("message", told), holds("closer", told)), ({ message, closer }) => ({
    message: inProse(message),
    closer: closer && inProse(closer),
  }));
}

function inEvent({ type, data }: Row<"events">, { forName, inProse }: Pseudonym): string {
  if (type === "configured") return withStrings(data, (text, [member]) => (member === "key" ? inProse : forName)(text));
  if (type === "imported" || type === "conflicted")
    // Another tracker's field may name people, alone or in a list, as its owner and its other assignees do.
    return withStrings(data, (text, [member]) =>
      member === "value" ? text.replace(/(?<=(?:^|, )@?)[^@,][^,]*/g, forName) : text,
    );
  if (type !== "edited")
    return withStrings(data, (text, [member = ""]) => (NAME_MEMBERS.includes(member) ? forName(text) : text));
  const changes = (JSON.parse(data).changes as { field: string }[]).map((change) =>
    ["assignee", "co_claimants"].includes(change.field)
      ? JSON.parse(withStrings(JSON.stringify(change), (text, [member]) => (member === "field" ? text : forName(text))))
      : change,
  );
  return JSON.stringify({ changes });
}
