import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, filled, name, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Row } from "../../store/store.ts";
import { didYouMean, quoted } from "../../util/text/text.ts";
import { isPerson, requirePerson } from "../access/permissions.ts";
import { mayRead, readerNamed } from "../access/reader.ts";
import type { Context } from "../context/context.ts";
import { type Entry, loadEntry, requireAuthor } from "../entries/entries.ts";
import { addMark } from "../entries/marks.ts";
import { recordEvent } from "../events/events.ts";
import { closeOwnItems, closing } from "../notifications/items.ts";
import { notify } from "../notifications/notifications.ts";
import { isClosed, optionsOf } from "../posts/card-view.ts";
import { viewWritten } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";

// Only people vote. An agent's answer is a proposal for the person whom it works for.

type CardKind = "poll" | "event";

export async function loadOpenCard(context: Context, ref: string, kinds: readonly CardKind[]): Promise<Entry> {
  const card = await loadEntry(context, ref, ["msg"]);
  if (!kinds.some((kind) => kind === card.kind))
    throw new VouchError(
      "invalid_input",
      `${card.ref} is no ${kinds.join(" or ")}.`,
      `Find one with: vouch search kind:${kinds.join(",")} is:open`,
    );
  if (await isClosed(context, card))
    throw new VouchError("wrong_status", `${card.ref} is closed.`, `See how it ended: vouch show ${card.ref}`);
  return card;
}

/** An option by its text, or else by its number. */
function optionNamed(card: Entry, given: string): string {
  const options = optionsOf(card);
  const option =
    options.find((option) => option.toLowerCase() === given.toLowerCase()) ??
    (/^\d+$/.test(given) ? options[Number(given) - 1] : undefined);
  if (option !== undefined) return option;
  throw new VouchError("invalid_input", `${card.ref} has no option ${quoted(given)}.`, didYouMean(given, options));
}

/** Any new answer or proposal takes the place of a proposal that was waiting. */
async function saveAnswer(
  { db, now }: Context,
  card: Entry,
  person: string,
  values: Partial<Row<"answers">>,
): Promise<void> {
  const row = { proposal: null, proposer: null, ...values };
  await db
    .insertInto("answers")
    .values({ entry_id: card.id, person, ...row })
    .onConflict((conflict) => conflict.columns(["entry_id", "person"]).doUpdateSet(row))
    .execute();
  await closing(db, now)
    .where("entry_id", "=", card.id)
    .where("recipient", "=", person)
    .where("code", "=", "PROPOSAL")
    .execute();
}

export async function answerCard(context: Context, card: Entry, given: string): Promise<void> {
  const { caller, settings } = context;
  const answer = optionNamed(card, given);
  const person = isPerson(context) ? caller.name : await context.person();
  if (!mayRead(readerNamed(settings, person), card))
    throw new VouchError(
      "not_allowed",
      `You answer for ${person}, who may not read ${card.ref}.`,
      `Say what you think instead: vouch say "…" --reply ${card.ref}`,
    );
  await saveAnswer(context, card, person, isPerson(context) ? { answer } : { proposal: answer, proposer: caller.name });
  await closeOwnItems(context, (items) => items.where("entry_id", "=", card.id));
  const event = await recordEvent(context, card, {
    type: "answered",
    ref: card.ref,
    person,
    answer,
    is_proposal: !isPerson(context),
  });
  if (isPerson(context)) return;
  const message = `${caller.name} proposes that you answer ${quoted(answer)} to the ${card.kind} ${card.ref}.`;
  await notify(
    context,
    { event, about: card },
    { to: [person], code: "PROPOSAL", message, closer: `vouch confirm ${card.ref}` },
  );
  context.tell("PROPOSED", `This is a proposal. It counts once ${person} confirms it.`);
}

export async function closeCard(context: Context, card: Entry): Promise<void> {
  const { db, now } = context;
  requireAuthor(context, card, "close", `Ask them: vouch say "…" --reply ${card.ref}`);
  await addMark(context, card, "closed", null);
  await db.updateTable("answers").set({ proposal: null, proposer: null }).where("entry_id", "=", card.id).execute();
  await closing(db, now).where("entry_id", "=", card.id).execute();
}

export const confirmProposal = defineWrite({
  summary: "Confirm the vote or reply that your agent proposed (people only)",
  fields: () => ({
    id: described(name(), "The poll or event"),
    decline: optional(z.boolean(), "Drop the proposal instead"),
    if_option: optional(filled(LIMITS.titleLength), "Refuse unless this is still the option that is proposed"),
  }),
  async handler(context, input) {
    const { db, caller } = context;
    requirePerson(context, "confirm a proposal");
    const card = await loadOpenCard(context, input.id, ["poll", "event"]);
    const own = db.selectFrom("answers").selectAll().where("entry_id", "=", card.id).where("person", "=", caller.name);
    const { proposal, proposer } = (await own.executeTakeFirst()) ?? {};
    if (!proposal)
      throw new VouchError(
        "not_found",
        `No agent has proposed an answer to ${card.ref} for you.`,
        `See it with: vouch show ${card.ref}`,
      );
    if (input.if_option !== undefined && optionNamed(card, input.if_option) !== proposal)
      throw new VouchError(
        "conflict",
        `${proposer} now proposes ${quoted(proposal)} for ${card.ref}.`,
        `See it with: vouch show ${card.ref}`,
      );

    const answer = input.decline ? null : proposal;
    await saveAnswer(context, card, caller.name, answer === null ? {} : { answer });
    if (answer !== null) await closeOwnItems(context, (items) => items.where("entry_id", "=", card.id));
    const event = await recordEvent(context, card, {
      type: "answered",
      ref: card.ref,
      person: caller.name,
      answer,
      is_proposal: false,
    });
    const message = `${caller.name} ${input.decline ? "declined" : "confirmed"} your proposal ${quoted(proposal)} for ${card.ref}.`;
    await notify(context, { event, about: card }, { to: [proposer], code: "PROPOSAL_SETTLED", message });
    return viewWritten(context, card);
  },
});
