import type { NoteKind } from "../../core/task/entry-kinds.ts";
import { type RestrictionInput, requireSameReaders, restrictionOf, UNRESTRICTED } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { requireMayReplace, saveBlocks } from "../definitions/in-notes.ts";
import { addEntry, type Entry, entryOf, headOf } from "../entries/entries.ts";
import { indexTexts } from "../entries/indexing.ts";
import { saveContent, textContent } from "../entries/versions.ts";
import { recordEvent } from "../events/events.ts";
import { spaceOf } from "../membership/membership.ts";
import { addressedIn } from "../notifications/addressed.ts";
import { closeMentionsOn } from "../notifications/handled.ts";
import { closeOwnItems } from "../notifications/items.ts";
import { mention } from "../notifications/mentions.ts";
import { notify, ownersOf, participantsIn } from "../notifications/notifications.ts";
import { snooze } from "../notifications/schedule.ts";
import { answerCommand } from "../notifications/take-over.ts";
import { markShared } from "../sessions/share-owed.ts";
import { applyingDefinitions } from "../task-updates/apply-definition.ts";
import { wholeRestrictionOf } from "../tasks/task-permissions.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { requireNewest, supersede } from "./succession.ts";

export interface NoteDraft extends RestrictionInput {
  text: string;
  kind?: NoteKind | undefined;
  task?: Task | undefined;
  space?: string | undefined;
  mentions?: string[] | undefined;
  /** A replacement takes the kind, task, space and readers of this note, where it names none of its own. */
  replaces?: Entry | undefined;
  /** An answer takes its task, space and readers from this note. */
  opener?: Entry | undefined;
}

export async function writeNote(context: Context, draft: NoteDraft): Promise<Entry> {
  const { text, replaces, opener } = draft;
  if (replaces) await requireNewest(context, replaces, "replaced");
  if (replaces) await requireMayReplace(context, replaces);
  const model = opener ?? replaces;
  const task = draft.task ?? (model?.task_id ? await loadTask(context, model.task_id) : undefined);
  const kind = draft.kind ?? (opener ? "note" : (replaces?.kind ?? (task ? "note" : "fact")));
  const entry = await addEntry(context, {
    type: "note",
    kind,
    space:
      task?.space ??
      (model && (opener || draft.space === undefined) ? model.space : await spaceOf(context, draft.space)),
    task_id: task?.id,
    thread_id: opener ? headOf(opener) : task && (await entryOf(context, "task", task.id)).id,
    parent_id: opener?.id,
    replaces_id: replaces?.id,
    ...(await readersOf(context, draft, task)),
  });
  await saveContent(context, entry, textContent(text));
  await indexTexts(context, entry, [text]);
  await announce(context, entry, draft, task);
  if (kind !== "note") await markShared(context);
  if (task) {
    await snooze(context, task);
    await closeOwnItems(context, (items) => items.where("inbox.task_id", "=", task.id).where("code", "=", "BLOCKED"));
  }
  return entry;
}

async function readersOf(context: Context, draft: NoteDraft, task: Task | undefined) {
  const { opener, replaces } = draft;
  if (opener) return requireSameReaders(context, draft, opener);
  if (!replaces) return restrictionOf(context, draft, UNRESTRICTED);
  return restrictionOf(
    context,
    draft,
    replaces.task_id === (task?.id ?? null) ? replaces : await wholeRestrictionOf(context, replaces),
  );
}

async function announce(
  context: Context,
  entry: Entry,
  { text, opener, replaces, mentions }: NoteDraft,
  task: Task | undefined,
): Promise<void> {
  const mentioned = await mention(context, entry, await addressedIn(context, entry.space, text, mentions), task);
  const isPublicRemark = entry.kind === "note" && !opener && entry.audience === null;
  const answered = task && isPublicRemark ? await closeMentionsOn(context, task) : [];
  const event = await recordEvent(context, entry, {
    type: "noted",
    note: entry.ref,
    mentions: mentioned.map(({ name }) => name),
    reply_to: opener?.ref ?? null,
  });
  const act = opener ? `answered ${opener.ref} in ${entry.ref}` : `wrote ${entry.ref}`;
  const message = `${context.caller.name} ${act}${task ? ` on ${task.ref}` : ""}: ${text}`;
  const closer = answerCommand(entry);
  // A plain note that mentions nobody asks the task's holder for an answer. Any other note is only news to them.
  const asksOwners = entry.kind === "note" && mentioned.length === 0 && !opener;
  const told = await notify(
    context,
    { event, about: entry },
    { to: mentioned, code: "MENTION", message, closer, is_mention: true },
    { to: opener ? await participantsIn(context, opener) : [], code: "REPLY", message },
    { to: task ? ownersOf(task) : [], code: "NOTE", message, closer: asksOwners ? closer : undefined },
    { to: answered, code: "REPLY", message },
  );
  if (told.length === 0 && mentioned.length === 0 && (entry.kind === "open_question" || text.trimEnd().endsWith("?")))
    context.tell("WAKES_NOBODY", "This question wakes nobody.", `vouch note "…" --reply ${entry.ref} --mention WHO`);
  await saveBlocks(context, entry, text, event);
  if (replaces)
    await applyingDefinitions(context, replaces, () =>
      supersede(context, replaces, entry, event, text).then(() => event),
    );
}
