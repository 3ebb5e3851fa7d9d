import { VouchError } from "../../core/errors.ts";
import { isOpenTo, wholeRestrictionOf } from "../access/restriction.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context.ts";
import { type Entry, refOf, saveEntry } from "../entries/entry.ts";
import { closing } from "../inbox/items.ts";
import { authorOf, notify } from "../inbox/notify.ts";
import { tellDependants } from "./dependants.ts";

// One note replaces another, and one chronicle entry corrects another, in a single line with no forks.

export async function requireInForce(context: Context, entry: Entry, act: string): Promise<void> {
  if (entry.status === "retired")
    throw new VouchError(
      "wrong_status",
      `${entry.ref} is retired, so it cannot be ${act}.`,
      `Bring it back with: vouch retire ${entry.ref} --undo`,
    );
  if (entry.status !== "superseded") return;
  const later = await visibleEntries(context)
    .select(["type", "number"])
    .where("replaces_id", "=", entry.id)
    .executeTakeFirst();
  const message = `${entry.ref} was replaced${later ? ` by ${refOf(later)}` : ""}, so it cannot be ${act}.`;
  throw new VouchError("conflict", message, `Read what holds now: vouch show ${later ? refOf(later) : entry.ref}`);
}

/** Those who could read the old must be able to read the new, or they would be left with nothing and know why. */
export async function supersede(context: Context, old: Entry, next: Entry, event: number, text: string): Promise<void> {
  const [was, is] =
    old.task_id === next.task_id
      ? [old, next]
      : [await wholeRestrictionOf(context, old), await wholeRestrictionOf(context, next)];
  if (!isOpenTo(is, was)) {
    const hint = `Leave the restriction out; or retire ${old.ref} and write the new one by itself.`;
    throw new VouchError("not_allowed", `Not all who may read ${old.ref} could read what replaces it.`, hint);
  }
  await saveEntry(context, old, { status: "superseded" });
  await closing(context.db, context.now)
    .where("entry_id", "=", old.id)
    .where("code", "in", ["DISPUTED", "NOTE", "MENTION"])
    .execute();
  const change = `${context.caller.name} ${old.type === "note" ? "replaced with" : "corrected in"} ${next.ref}: ${text}`;
  await tellDependants(context, old, event, change);
  const message = `${context.caller.name} ${old.type === "note" ? "replaced" : "corrected"} your ${old.ref} with ${next.ref}: ${text}`;
  await notify(context, { event, about: next }, { to: [authorOf(context, old)], code: "REPLACED", message });
}
