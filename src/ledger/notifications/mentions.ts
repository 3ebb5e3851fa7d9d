import { listOf, name, optional } from "../../core/input/input-fields.ts";
import { sessionRef, tryRef } from "../../core/input/refs.ts";
import type { Restriction } from "../../store/store.ts";
import { nearest, someOf } from "../../util/text/text.ts";
import { containsPhrase, wordsOf } from "../../util/text/words.ts";
import { isPerson } from "../access/permissions.ts";
import { mayRead, readerNamed } from "../access/reader.ts";
import { visibleSessions } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { DEFAULT_SPACE } from "../context/settings.ts";
import { type Entry, entryOf, notFound } from "../entries/entries.ts";
import { addLinks } from "../entries/links.ts";
import { knownNames, peopleIn, tokenHolders } from "../membership/presence.ts";
import type { Task } from "../tasks/tasks.ts";
import { addressedIn } from "./addressed.ts";
import { isCaller, type Notification, type Recipient } from "./notifications.ts";
import { markBlockHeard } from "./schedule.ts";

export const mentionsField = (description: string) => optional(listOf(name()), description);

/** Reads `me`, a name or `@name`, a session's id, or the name that a session gave itself. */
export async function recipientNamed(context: Context, given: string): Promise<Recipient> {
  const who = given.replace(/^@(?=.)/s, "");
  if (who === "me") return { name: context.caller.name };
  const sessions = visibleSessions(context).select(["id as session_id", "name"]).orderBy("id", "desc").limit(1);
  const ref = tryRef(who);
  if (ref?.type === "session") {
    const session = await sessions.where("id", "=", ref.id).executeTakeFirst();
    if (!session) throw notFound(ref);
    return session;
  }
  if (await sessions.where("name", "=", who).where("id", "!=", context.session.id).executeTakeFirst())
    return { name: who, siblings: who === context.caller.name };
  return (await sessions.where("label", "=", who).executeTakeFirst()) ?? { name: who };
}

export async function recipientsNamed(context: Context, names: readonly string[] = []): Promise<Recipient[]> {
  const recipients = [];
  for (const who of new Set(names)) recipients.push(await recipientNamed(context, who));
  return recipients;
}

/** Records who an entry mentions, and returns them. `task` is the one that it is on. */
export async function mention(
  context: Context,
  entry: Entry,
  names: readonly string[] = [],
  task?: Task,
): Promise<Recipient[]> {
  const recipients = await recipientsNamed(context, names);
  const targets = recipients.flatMap(({ name, session_id }) => (session_id ? [name, sessionRef(session_id)] : name));
  await addLinks(
    context,
    entry,
    targets.map((target) => ({ role: "mention", target })),
  );
  const reached = await checkReach(context, recipients, placementOf(entry, task));
  if (task && reached.length > 0) await markBlockHeard(context, task, entry);
  return recipients;
}

export async function mentionOnTask(
  context: Context,
  task: Task,
  names: readonly string[] | undefined,
): Promise<Recipient[]> {
  return names?.length ? mention(context, await entryOf(context, "task", task.id), names, task) : [];
}

/** The notification for those whom the words of a move address as `@name`, and for those in `named`. */
export async function mentionsIn(
  context: Context,
  task: Task,
  words: string | undefined,
  { named, ...told }: Omit<Notification, "to"> & { named?: readonly string[] | undefined },
): Promise<Notification> {
  const to = await mentionOnTask(context, task, await addressedIn(context, task.space, words, named));
  return { closer: `vouch ack ${task.ref}`, ...told, to, is_mention: true };
}

/** The space that something is in, with all the restrictions on it. */
interface Placement {
  space: string;
  restrictions: readonly Restriction[];
}

const placementOf = (about: Entry | Task, task?: Task | null): Placement => ({
  space: about.space,
  restrictions: task ? [about, task] : [about],
});

/**
 * Why a notification would not reach this recipient, or null. A name that is new to the ledger may still collect it
 * later.
 */
async function absenceOf(
  context: Context,
  recipient: Recipient,
  { space, restrictions }: Placement,
): Promise<string | null> {
  const reader = readerNamed(context.settings, recipient.name);
  if (recipient.name !== context.caller.name && !restrictions.every((restriction) => mayRead(reader, restriction)))
    return "may not read this";
  const members = await peopleIn(context, space, recipient);
  if (members.length > 0) return members.every(({ presence }) => presence === "retired") ? `has left ${space}` : null;
  // A person's first page covers every space that their token does, whether or not they have joined it.
  const holder = (await tokenHolders(context, space)).find(({ name }) => name === recipient.name);
  if (holder?.mayEnter && holder.kind === "person") return null;
  const isExpected =
    space === (context.caller.space ?? DEFAULT_SPACE) && !(await knownNames(context)).includes(recipient.name);
  return isExpected ? null : `has not joined ${space}`;
}

export const nobodyNamed = (name: string): string => `Nobody named ${name} has been here yet.`;

/** A name that differs only in its number, as agent-3 does from agent-2, is not taken for a misspelling. */
export function misspelling(name: string, known: readonly string[]): string | undefined {
  const guess = nearest(name, known);
  return guess && guess.replace(/\d+$/, "") !== name.replace(/\d+$/, "") ? `Did you mean "${guess}"?` : undefined;
}

/** Tells the caller which of those they named will not be notified. Returns those who will. */
async function checkReach(
  context: Context,
  recipients: readonly Recipient[],
  placement: Placement,
): Promise<Recipient[]> {
  const reached = [];
  const known = recipients.length === 0 ? [] : await knownNames(context);
  for (const recipient of recipients.filter((recipient) => !isCaller(context, recipient))) {
    const { name } = recipient;
    const absence = await absenceOf(context, recipient, placement);
    if (absence === null) reached.push(recipient);
    else context.tell("NOT_REACHED", `${name} ${absence}, and is not woken.`);
    if (known.includes(name)) continue;
    const holders = await tokenHolders(context, placement.space);
    if (!holders.some((holder) => holder.mayEnter && holder.name === name))
      context.tell("UNKNOWN_NAME", `${nobodyNamed(name)} ${misspelling(name, known) ?? "It waits for them."}`);
    else if (absence === null) context.tell("UNKNOWN_NAME", `${name} has not signed in yet. It waits for them.`);
  }
  return reached;
}

/** Work is often assigned before its agent exists, so only a likely misspelling or an absent assignee gets a notice. */
export async function checkAssignee(context: Context, task: Task, assignee: Recipient): Promise<void> {
  if (isCaller(context, assignee)) return;
  const known = await knownNames(context);
  if (!known.includes(assignee.name)) {
    const guess = misspelling(assignee.name, known);
    if (guess) context.tell("UNKNOWN_NAME", `${nobodyNamed(assignee.name)} ${guess}`);
    return;
  }
  const isIdle = (await peopleIn(context, task.space, assignee)).some(
    ({ kind, presence }) => kind === "agent" && presence === "idle",
  );
  const absence = (await absenceOf(context, assignee, placementOf(task))) ?? (isIdle && "is not listening");
  if (absence)
    context.tell(
      "NOT_LISTENING",
      `${assignee.name} ${absence}, so ${task.ref} may wait long.`,
      "vouch search is:listening",
    );
}

/** Warns the caller when a change of status notifies nobody. A person who works alone gets no warning. */
export async function checkWakes(
  context: Context,
  task: Task,
  told: readonly Recipient[],
  said: string,
): Promise<void> {
  const reached: string[] = [];
  for (const recipient of told)
    if ((await absenceOf(context, recipient, placementOf(task))) === null) reached.push(recipient.name);
  const others = (await knownNames(context)).filter((name) => name !== context.caller.name);
  const onlyNamed = others.filter((name) => {
    const words = wordsOf(name);
    return !reached.includes(name) && words.length > 0 && containsPhrase(said, { words, prefix: false });
  });
  const next = `vouch note "…" --task ${task.ref} --mention WHO`;
  if (onlyNamed.length > 0)
    context.tell("WAKES_NOBODY", `A name in the text wakes nobody: ${someOf(onlyNamed)} will not hear of this.`, next);
  else if (reached.length === 0 && (others.length > 0 || !isPerson(context)))
    context.tell("WAKES_NOBODY", "This wakes nobody. If someone is next or can help, mention them.", next);
}

export async function assigneeOf(context: Context, who: string | undefined): Promise<Recipient | null> {
  return who === undefined || who === "open" ? null : recipientNamed(context, who);
}
