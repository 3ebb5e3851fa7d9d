import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, line, name, optional, reference } from "../../core/input/input-fields.ts";
import type { EntryType } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { isPerson } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { assetsAt, type Entry, entryWithId, loadEntry, requireAuthor, saveEntry } from "../entries/entries.ts";
import { addMark, dropMarks, marksOn, viewMark } from "../entries/marks.ts";
import { closing } from "../notifications/items.ts";
import { authorOf, notify } from "../notifications/notifications.ts";
import { viewWritten } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";
import { tellDependants } from "../sources/dependants.ts";
import { applyingDefinitions } from "../task-updates/apply-definition.ts";
import { requireReason } from "../tasks/tasks.ts";
import { ifVersionField, requireCurrentEntry, requireVersion } from "./succession.ts";

// The two ways to say that a source should not be relied on, without putting another in its place.

function loadSource(context: Context, ref: string, types: EntryType[]): Promise<Entry> {
  if (!/^chronicle:\d+$/.test(ref)) return loadEntry(context, ref, types);
  throw new VouchError(
    "invalid_input",
    "The chronicle is only ever added to.",
    `Correct it with: vouch chronicle add "…" --corrects ${ref}`,
  );
}

/** Works an entry's status out anew, from its marks and whether anything replaces it. */
async function restate(context: Context, entry: Entry): Promise<Entry> {
  const marks = (await marksOn(context, entry, ["retired", "disputed"])).map(({ mark }) => mark);
  const replacement = await context.db
    .selectFrom("entries")
    .select("id")
    .where("replaces_id", "=", entry.id)
    .executeTakeFirst();
  const status = marks.includes("retired")
    ? "retired"
    : replacement
      ? "superseded"
      : marks.includes("disputed")
        ? "disputed"
        : "current";
  return saveEntry(context, entry, { status });
}

export const disputeSource = defineWrite({
  summary: "Say that a note or asset is wrong. It stays disputed until that is withdrawn or it is replaced",
  fields: () => ({
    id: described(reference(), "The note or asset"),
    reason: optional(line(), "What is wrong with it"),
    undo: optional(z.boolean(), "Withdraw your dispute. A person settles all of them"),
    if_version: ifVersionField(),
    if_disputed_at: optional(name(), "With `undo`: refuse unless the latest dispute still has this time"),
  }),
  async handler(context, input) {
    const { db, caller, now } = context;
    const source = await loadSource(context, input.id, ["note", "asset"]);
    requireVersion(source, input.if_version);
    if (input.undo) {
      const disputes = (await marksOn(context, source, ["disputed"])).filter(
        ({ actor }) => isPerson(context) || actor === actorKey(caller),
      );
      if (disputes.length === 0)
        throw new VouchError(
          "not_allowed",
          `You have no dispute of ${source.ref} to withdraw.`,
          "A dispute ends when its author or a person withdraws it, or the source is replaced.",
        );
      if (input.if_disputed_at !== undefined && input.if_disputed_at !== disputes.map(viewMark).at(-1)?.at)
        throw new VouchError(
          "conflict",
          `The disputes of ${source.ref} have changed.`,
          `Read them again: vouch show ${source.ref}`,
        );
      const event = await dropMarks(context, source, disputes, input.reason ?? null);
      const settled = await restate(context, source);
      if (settled.status === "current") {
        await closing(db, now).where("entry_id", "=", source.id).where("code", "=", "DISPUTED").execute();
        await tellDependants(context, source, event, "is no longer disputed.", { isNews: true });
      }
      return viewWritten(context, settled);
    }

    const reason = requireReason(input.reason, `vouch dispute ${source.ref}`);
    await requireCurrentEntry(context, source, "disputed");
    const event = await addMark(context, source, "disputed", reason);
    await tellDependants(context, source, event, `${caller.name} disputes: ${reason}`);
    const closer = source.type === "note" ? `vouch note "…" --replaces ${source.ref}` : `vouch ack ${source.ref}`;
    const message = `${caller.name} disputes your ${source.ref}: ${reason}`;
    await notify(
      context,
      { event, about: source },
      { to: [authorOf(context, source)], code: "DISPUTED", message, closer },
    );
    return viewWritten(context, await restate(context, source));
  },
});

export const retireSource = defineWrite({
  summary: "Take a note, asset or message out of use. It can still be opened, and found with is:deleted",
  fields: () => ({
    id: described(reference(), "The note, asset or message"),
    reason: optional(line(), "Why it no longer applies"),
    undo: optional(z.boolean(), "Bring it back"),
    if_version: ifVersionField(),
  }),
  handler: async (context, input) =>
    viewWritten(context, await retire(context, await loadSource(context, input.id, ["note", "asset", "msg"]), input)),
});

export async function retire(
  context: Context,
  source: Entry,
  input: { reason?: string | undefined; undo?: boolean | undefined; if_version?: number | undefined },
): Promise<Entry> {
  const instead =
    source.type === "msg"
      ? `Answer it: vouch say "…" --reply ${source.ref}`
      : `Dispute it: vouch dispute ${source.ref} --reason "…"`;
  requireAuthor(context, source, "retire", instead);
  requireVersion(source, input.if_version);
  if (Boolean(input.undo) !== (source.status === "retired")) return source;
  await applyingDefinitions(context, source, () =>
    (input.undo ? bringBack : markRetired)(context, source, input.reason),
  );
  return entryWithId(context, source.id);
}

async function markRetired(context: Context, source: Entry, given: string | undefined): Promise<number> {
  const reason = requireReason(given, `vouch retire ${source.ref}`);
  const event = await addMark(context, source, "retired", reason);
  await tellDependants(context, source, event, `${context.caller.name} retired: ${reason}`);
  await restate(context, source);
  return event;
}

async function bringBack(context: Context, source: Entry, reason: string | undefined): Promise<number> {
  const [successor] = source.path === null ? [] : await assetsAt(context, source.path, [source.space]);
  if (successor)
    throw new VouchError("conflict", `${successor.ref} now has the path ${source.path}.`, "Retire that one first.");
  const event = await dropMarks(context, source, await marksOn(context, source, ["retired"]), reason ?? null);
  const { status } = await restate(context, source);
  const change = `${context.caller.name} brought back, ${status}.`;
  await tellDependants(context, source, event, change, { isNews: status === "current" });
  return event;
}
