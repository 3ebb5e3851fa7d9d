import { VouchError } from "../../core/errors/errors.ts";
import { described, filled, name, optional, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { MESSAGE_KINDS } from "../../core/task/entry-kinds.ts";
import type { Restriction } from "../../store/store.ts";
import { requireSameReaders, restrictionFields, restrictionOf } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { addEntry, type Entry, loadEntry } from "../entries/entries.ts";
import { indexTexts } from "../entries/indexing.ts";
import { addLinks } from "../entries/links.ts";
import { openerOf } from "../entries/threads.ts";
import { saveContent, textContent } from "../entries/versions.ts";
import { recordEvent } from "../events/events.ts";
import { spaceOf } from "../membership/membership.ts";
import { addressedIn } from "../notifications/addressed.ts";
import { closeMentionsIn } from "../notifications/handled.ts";
import { closeOwnItems } from "../notifications/items.ts";
import { mention, mentionsField } from "../notifications/mentions.ts";
import { notify, participantsIn } from "../notifications/notifications.ts";
import type { CardDetail } from "../posts/card-view.ts";
import { viewWritten } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";
import { attachmentLinks, attachmentsField } from "./attachments.ts";

export interface Draft {
  kind: (typeof MESSAGE_KINDS)[number];
  text: string;
  space: string;
  restriction: Restriction;
  mentions?: string[] | undefined;
  /** What those who are mentioned should run, where that is not a reply. */
  closer?: (ref: string) => string;
  attachments?: string[] | undefined;
  opener?: Entry;
  detail?: CardDetail;
}

export async function postMessage(context: Context, draft: Draft): Promise<Entry> {
  const { kind, text, space, opener, detail } = draft;
  const attachments = await attachmentLinks(context, draft.restriction, draft.attachments);
  const thread = { thread_id: opener?.id, parent_id: opener?.id };
  const entry = await addEntry(context, {
    type: "msg",
    kind,
    space,
    ...draft.restriction,
    ...thread,
    detail: detail && JSON.stringify(detail),
  });
  await saveContent(context, entry, textContent(text));
  await addLinks(context, entry, attachments);
  await indexTexts(context, entry, [text, ...(detail?.options ?? [])]);

  const mentioned = await mention(context, entry, await addressedIn(context, space, text, draft.mentions));
  const event = await recordEvent(context, entry, { type: "wrote", ref: entry.ref });
  const message = `${context.caller.name} ${opener ? `answered ${opener.ref} in` : "wrote"} ${entry.ref}: ${text}`;
  const closer = draft.closer?.(entry.ref) ?? `vouch say "…" --reply ${entry.ref}`;
  await notify(
    context,
    { event, about: entry },
    { to: mentioned, code: "MENTION", message, closer, is_mention: true },
    { to: opener ? await participantsIn(context, opener) : [], code: "REPLY", message },
  );
  return entry;
}

export const sendMessage = defineWrite({
  summary: "Send a short message, or answer one. It wakes those whom it mentions",
  fields: () => ({
    body: described(filled(LIMITS.messageLength), "The message. An @name in it is a mention"),
    mentions: mentionsField("Who should answer"),
    reply_to: optional(name(), "The message to answer, which closes its mention of you"),
    attachments: attachmentsField(),
    space: spaceField(),
    ...restrictionFields(),
  }),
  async handler(context, input) {
    const { body: text, mentions, attachments } = input;
    const answered = input.reply_to === undefined ? undefined : await loadMessage(context, input.reply_to);
    const opener = answered && (await openerOf(context, answered));
    const entry = await postMessage(context, {
      text,
      mentions,
      attachments,
      ...(opener
        ? { kind: "reply", opener, space: opener.space, restriction: requireSameReaders(context, input, opener) }
        : { kind: "message", space: await spaceOf(context, input.space), restriction: restrictionOf(context, input) }),
    });
    // A reply does not close the item of a poll or an event, which still waits for a vote.
    if (answered && answered.kind !== "poll" && answered.kind !== "event")
      await closeOwnItems(context, (items) => items.where("entry_id", "=", answered.id));
    if (opener) await closeMentionsIn(context, opener);
    return viewWritten(context, entry);
  },
});

function loadMessage(context: Context, ref: string): Promise<Entry> {
  if (!/^note:\d+$/.test(ref)) return loadEntry(context, ref, ["msg"]);
  throw new VouchError(
    "invalid_input",
    `${ref} is a note, not a message.`,
    `Answer it with: vouch note "…" --reply ${ref}`,
  );
}
