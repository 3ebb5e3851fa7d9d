import { VouchError } from "../../core/errors/errors.ts";
import { optional, positive } from "../../core/input/input-fields.ts";
import { refOf } from "../../core/input/refs.ts";
import type { Row } from "../../store/store.ts";
import { isOpenTo } from "../access/restriction.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { type Entry, saveEntry } from "../entries/entries.ts";
import { closing } from "../notifications/items.ts";
import { authorOf, notify } from "../notifications/notifications.ts";
import { tellDependants } from "../sources/dependants.ts";
import { wholeRestrictionOf } from "../tasks/task-permissions.ts";

// One note replaces another, and one chronicle entry corrects another, in a single line with no forks.

export const ifVersionField = (what = "it") => optional(positive(), `Refuse unless ${what} is still at this version`);

/** Binds a decision to the text that its maker has read. */
export function requireVersion(entry: Entry, expected: number | undefined): void {
  if (expected === undefined || expected === entry.version) return;
  const message = `${entry.ref} is at version ${entry.version}, not ${expected}.`;
  throw new VouchError("conflict", message, `Read it again: vouch show ${entry.ref}`);
}

/** The newest in a line can be replaced even if it is retired, or a mistaken replacement would end the line for good. */
export async function requireNewest(context: Context, entry: Entry, act: string): Promise<void> {
  const successorOf = ({ id }: Row<"entries">) =>
    visibleEntries(context).selectAll().where("replaces_id", "=", id).executeTakeFirst();
  let newest: Row<"entries"> = entry;
  for (let later = await successorOf(entry); later; later = await successorOf(later)) newest = later;
  if (newest === entry && entry.status !== "superseded") return;
  const message = `${entry.ref} was replaced${newest === entry ? "" : ` by ${refOf(newest)}`}, so it cannot be ${act}.`;
  throw new VouchError(
    "conflict",
    message,
    `Name the newest in its line instead. See it with: vouch show ${refOf(newest)}`,
  );
}

export async function requireCurrentEntry(context: Context, entry: Entry, act: string): Promise<void> {
  if (entry.status !== "retired") return requireNewest(context, entry, act);
  throw new VouchError(
    "wrong_status",
    `${entry.ref} is retired, so it cannot be ${act}.`,
    `Bring it back with: vouch retire ${entry.ref} --undo`,
  );
}

/**
 * All who could read the old entry must be able to read the new one. Otherwise they would lose the text, and learn that
 * a hidden one exists.
 */
export async function supersede(context: Context, old: Entry, next: Entry, event: number, text: string): Promise<void> {
  const [was, is] =
    old.task_id === next.task_id
      ? [old, next]
      : [await wholeRestrictionOf(context, old), await wholeRestrictionOf(context, next)];
  if (!isOpenTo(is, was)) {
    const hint = `Leave the restriction out; or retire ${old.ref} and write the new one by itself.`;
    throw new VouchError("not_allowed", `Not all who may read ${old.ref} could read what replaces it.`, hint);
  }
  if (old.status !== "retired") await saveEntry(context, old, { status: "superseded" });
  await closing(context.db, context.now)
    .where("entry_id", "=", old.id)
    .where("code", "in", ["DISPUTED", "NOTE", "MENTION", "VERIFY"])
    .execute();
  const change = `${context.caller.name} ${old.type === "note" ? "replaced with" : "corrected in"} ${next.ref}: ${text}`;
  await tellDependants(context, old, event, change);
  const message = `${context.caller.name} ${old.type === "note" ? "replaced" : "corrected"} your ${old.ref} with ${next.ref}: ${text}`;
  await notify(context, { event, about: next }, { to: [authorOf(context, old)], code: "REPLACED", message });
}
