import { described, filled, name } from "../../core/input/input-fields.ts";
import { sessionRef } from "../../core/input/refs.ts";
import { deltaBetween } from "../../util/text/make-delta.ts";
import type { Context } from "../context/context.ts";
import { saveBlocks } from "../definitions/in-notes.ts";
import { type Entry, loadEntry, requireAuthor, saveEntry } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { addressesOf } from "../entries/links.ts";
import { type Content, contentOf, saveContent, textContent } from "../entries/versions.ts";
import { recordEvent } from "../events/events.ts";
import { addressedIn } from "../notifications/addressed.ts";
import { mention, recipientsNamed } from "../notifications/mentions.ts";
import { notify } from "../notifications/notifications.ts";
import { answerCommand } from "../notifications/take-over.ts";
import { viewWritten } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";
import { tellDependants } from "../sources/dependants.ts";
import { applyingDefinitions } from "../task-updates/apply-definition.ts";
import { loadTask } from "../tasks/tasks.ts";
import { ifVersionField, requireCurrentEntry, requireVersion } from "./succession.ts";

/** Gives an entry a new version, unless the content is the same. The old one is kept as its difference from the new. */
export async function reviseEntry(
  context: Context,
  entry: Entry,
  content: Content,
  expected: number | undefined,
): Promise<Entry> {
  requireVersion(entry, expected);
  const old = await contentOf(context, entry);
  if (old.body === content.body && old.bytes === content.bytes) return entry;
  await context.db
    .updateTable("versions")
    .set({ body: JSON.stringify(deltaBetween(content.body, old.body)) })
    .where("entry_id", "=", entry.id)
    .where("version", "=", entry.version)
    .execute();
  const revised = await saveEntry(context, entry, { version: entry.version + 1 });
  await saveContent(context, revised, content);
  await indexEntry(context, revised);
  const event = await recordEvent(context, revised, { type: "revised", ref: entry.ref, version: revised.version });
  await applyingDefinitions(context, revised, () =>
    saveBlocks(context, revised, content.body, event).then(() => event),
  );
  await tellDependants(context, revised, event, `${context.caller.name} revised to version ${revised.version}.`);
  if (revised.type === "note") await mentionAdded(context, revised, content.body, event);
  return revised;
}

/** Notifies those whom only the new text of a note addresses. */
async function mentionAdded(context: Context, note: Entry, text: string, event: number): Promise<void> {
  const earlier = (await addressesOf(context, [note]))(note).mentions;
  const addressed = await recipientsNamed(context, await addressedIn(context, note.space, text));
  const added = addressed.map(({ name, session_id }) => (session_id ? sessionRef(session_id) : name));
  const task = note.task_id === null ? undefined : await loadTask(context, note.task_id);
  const to = await mention(
    context,
    note,
    added.filter((name) => !earlier.includes(name)),
    task,
  );
  const message = `${context.caller.name} revised ${note.ref}: ${text}`;
  const closer = answerCommand(note);
  await notify(context, { event, about: note }, { to, code: "MENTION", message, closer, is_mention: true });
}

export const reviseNote = defineWrite({
  summary: "Change a note's text in place. Its earlier versions stay readable",
  fields: () => ({
    id: described(name(), "The note"),
    body: described(filled(), "Its new text"),
    if_version: ifVersionField(),
  }),
  async handler(context, input) {
    const note = await loadEntry(context, input.id, ["note"]);
    requireAuthor(context, note, "revise", `Replace it instead: vouch note "…" --replaces ${note.ref}`);
    await requireCurrentEntry(context, note, "revised");
    return viewWritten(context, await reviseEntry(context, note, textContent(input.body), input.if_version));
  },
});
