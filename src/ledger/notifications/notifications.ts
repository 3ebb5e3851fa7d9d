// Leaves items in inboxes, schedules reminders, and closes both when they no longer apply.

import type { NoticeCode } from "../../core/errors/notices.ts";
import { actorName } from "../../core/operation/caller.ts";
import { insert, type Row } from "../../store/store.ts";
import { clip } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { type Entry, entryOf } from "../entries/entries.ts";
import { exchangeOf } from "../entries/threads.ts";
import { relationToClaim } from "../tasks/claim-relation.ts";
import type { Claim, Task } from "../tasks/tasks.ts";

const MESSAGE_LENGTH = 300;

/** This is not 0, since 0 is the id of a session during its first read. */
const NO_SESSION = -1;

/** An actor, or just one of the sessions or holders that share its name. */
export interface Recipient {
  name: string;
  session_id?: number | null;
  claim?: Claim;
  /** Set where the name is the caller's own, and its other sessions are meant. */
  siblings?: boolean;
}

/** Something to leave in inboxes. */
export interface Notification {
  to: readonly (Recipient | string | null | undefined)[];
  code: NoticeCode;
  message: string;
  /**
   * The command that answers the item, which stays open until then. An item without one is news, and closes once
   * delivered.
   */
  closer?: string | undefined;
  is_mention?: boolean;
}

export interface Cause {
  event: number;
  about: Entry | Task;
  /** The task that is affected, if `about` is not on that task. */
  task?: Task;
}

export const holdersOf = (claims: readonly Claim[]): Recipient[] =>
  claims.map((claim) => ({ name: claim.name, claim }));

/** Those who are responsible for a task: its holders, or else its assignee. */
export function ownersOf(task: Task): Recipient[] {
  if (task.claims.length > 0) return holdersOf(task.claims);
  return task.assignee === null ? [] : [{ name: task.assignee }];
}

/** Sessions of one harness share a name, so among them an author is told apart by its session. */
export function authorOf({ caller }: Context, { author, session_id }: Pick<Entry, "author" | "session_id">): Recipient {
  const name = actorName(author);
  return name === caller.name ? { name, session_id } : { name };
}

export const creatorOf = async (context: Context, task: Task): Promise<Recipient> =>
  authorOf(context, await entryOf(context, "task", task.id));

export function isCaller(context: Context, { name, session_id, claim, siblings }: Recipient): boolean {
  const { caller, session } = context;
  if (claim) return relationToClaim(claim, context) === "holds";
  return session_id ? session_id === session.id : name === caller.name && !siblings;
}

const includes = (wide: Recipient, narrow: Recipient) =>
  wide.name === narrow.name &&
  (wide.claim === undefined || wide.claim.id === narrow.claim?.id) &&
  (!wide.session_id || wide.session_id === narrow.session_id || narrow.claim !== undefined);

/** Notifies others, and returns whom. Each recipient gets only the first of the notifications that name them. */
export async function notify(context: Context, cause: Cause, ...notifications: Notification[]): Promise<Recipient[]> {
  const told: Recipient[] = [];
  for (const notification of notifications) {
    for (const given of notification.to) {
      const recipient = typeof given === "string" ? { name: given } : given;
      if (!recipient || isCaller(context, recipient) || told.some((other) => includes(other, recipient))) continue;
      told.push(recipient);
      await addItem(context, cause, notification, {
        recipient: recipient.name,
        claim_id: recipient.claim?.id,
        session_id: recipient.session_id,
      });
    }
  }
  return told;
}

/**
 * Leaves a request for one name, even the caller's own, since it must stay open until it is done, whoever caused it.
 */
export async function ask(
  context: Context,
  cause: Cause,
  name: string | null,
  notification: Omit<Notification, "to">,
): Promise<void> {
  const told_at = name === context.caller.name ? context.now : null;
  if (name !== null)
    await addItem(context, cause, notification, { recipient: name, from_session: NO_SESSION, told_at });
}

export async function addItem(
  context: Context,
  { event, about, task }: Cause,
  { code, message, closer, is_mention }: Omit<Notification, "to">,
  address: { recipient: string } & Partial<Pick<Row<"inbox">, "claim_id" | "session_id" | "told_at" | "from_session">>,
): Promise<void> {
  const entry = "type" in about ? about : await entryOf(context, "task", about.id);
  await insert(context.db, "inbox", {
    from_session: context.session.id,
    ...address,
    event_id: event,
    space: (task ?? entry).space,
    entry_id: entry.id,
    task_id: task?.id ?? entry.task_id,
    is_mention: is_mention ? 1 : 0,
    code,
    closer,
    message: clip(message, MESSAGE_LENGTH),
  });
}

export async function participantsIn(context: Context, opener: Entry): Promise<Recipient[]> {
  const authors = await exchangeOf(context, opener)
    .select(["author", "session_id"])
    .distinct()
    .orderBy("session_id")
    .execute();
  return authors.map((author) => authorOf(context, author));
}
