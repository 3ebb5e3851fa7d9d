import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { isoTime, parseTime } from "../../core/input/duration.ts";
import { described, filled, listOf, name, optional, reference, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parsePath, tryRef } from "../../core/input/refs.ts";
import { clip, quoted, unique } from "../../util/text/text.ts";
import { type RestrictionInput, restrictionFields, restrictionOf } from "../access/restriction.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { findEntry, notFound, toEntry } from "../entries/entries.ts";
import { contentOf } from "../entries/versions.ts";
import { spaceOf } from "../membership/membership.ts";
import { mentionsField } from "../notifications/mentions.ts";
import { viewWritten } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";
import { answerCard, closeCard, loadOpenCard } from "./answers.ts";
import { postMessage } from "./messages.ts";

const heading = () => filled(LIMITS.titleLength);

const audienceFields = () => ({
  mentions: mentionsField("Who should answer"),
  space: spaceField(),
  ...restrictionFields(),
});

async function audienceOf(
  context: Context,
  input: RestrictionInput & { space?: string | undefined; mentions?: string[] | undefined },
) {
  return {
    mentions: input.mentions,
    space: await spaceOf(context, input.space),
    restriction: restrictionOf(context, input),
  };
}

/** Requires a field that one action needs and the others do not. */
function needed<Value>(value: Value | undefined, what: string, example: string): Value {
  if (value !== undefined) return value;
  throw new VouchError("invalid_input", `This needs ${what}.`, `For example: ${example}`);
}

export const poll = defineWrite({
  summary: "Create a poll, vote in one or close it. An agent's vote is a proposal that its person confirms",
  fields: () => ({
    action: described(z.enum(["create", "vote", "close"]), "What to do"),
    question: optional(heading(), "What is to be decided"),
    options: optional(listOf(heading(), LIMITS.pollOptions), "What can be chosen"),
    id: optional(name(), "The poll"),
    option: optional(heading(), "The option, by its text or number"),
    ...audienceFields(),
  }),
  async handler(context, input) {
    if (input.action === "create") {
      const example = 'vouch poll create "Which day?" --option Monday --option Friday';
      const text = needed(input.question, "a question", example);
      const given = input.options ?? [];
      const isChoice = given.length > 1 && unique(given.map((option) => option.toLowerCase())).length === given.length;
      const detail = { options: needed(isChoice ? given : undefined, "two or more options, all different", example) };
      const closer = (ref: string) => `vouch poll vote ${ref} OPTION`;
      return viewWritten(
        context,
        await postMessage(context, { kind: "poll", text, detail, closer, ...(await audienceOf(context, input)) }),
      );
    }
    const example = "vouch poll vote msg:9 Monday";
    const card = await loadOpenCard(context, needed(input.id, "the poll's id", example), ["poll"]);
    await (input.action === "close"
      ? closeCard(context, card)
      : answerCard(context, card, needed(input.option, "an option", example)));
    return viewWritten(context, card);
  },
});

export const event = defineWrite({
  summary: "Create an event, answer it or close it. An agent's answer is a proposal that its person confirms",
  fields: () => ({
    action: described(z.enum(["create", "rsvp", "close"]), "What to do"),
    title: optional(heading(), "What the event is"),
    at: optional(name(), "When it starts, such as 2026-03-01T14:00Z"),
    id: optional(name(), "The event"),
    answer: optional(z.enum(["yes", "no", "maybe"]), "Whether you will come"),
    ...audienceFields(),
  }),
  async handler(context, input) {
    if (input.action === "create") {
      const example = 'vouch event create "Release review" --at 2026-03-01T14:00Z';
      const text = needed(input.title, "a title", example);
      const start = needed(
        parseTime(input.at ?? ""),
        `an ISO date and time${input.at ? `, which ${quoted(input.at)} is not` : ""}`,
        example,
      );
      const [detail, closer] = [{ starts_at: isoTime(start) }, (ref: string) => `vouch event rsvp ${ref} yes`];
      return viewWritten(
        context,
        await postMessage(context, { kind: "event", text, detail, closer, ...(await audienceOf(context, input)) }),
      );
    }
    const example = "vouch event rsvp msg:9 yes";
    const card = await loadOpenCard(context, needed(input.id, "the event's id", example), ["event"]);
    await (input.action === "close"
      ? closeCard(context, card)
      : answerCard(context, card, needed(input.answer, "an answer", example)));
    return viewWritten(context, card);
  },
});

export const doc = defineWrite({
  summary: "Show an asset as a card in its space's feed. The card follows the asset's versions",
  fields: () => ({
    path: described(reference(), "The asset, by its path or id"),
    title: optional(heading(), "The card's title (default: the document's first heading)"),
    mentions: mentionsField("Who should read it"),
    space: spaceField(),
  }),
  async handler(context, input) {
    const given = tryRef(input.path);
    const ref = given?.type === "asset" ? given : { type: "asset" as const, path: parsePath(input.path) };
    const asset = await findEntry(context, ref, input.space && (await spaceOf(context, input.space)));
    if (!asset) throw notFound(ref);
    const detail = { asset: asset.id };
    const cards = visibleEntries(context).selectAll().where("kind", "=", "doc").where("status", "!=", "retired");
    const existing = await cards.where("detail", "=", JSON.stringify(detail)).orderBy("id", "desc").executeTakeFirst();
    if (existing && !input.mentions && !input.title) return viewWritten(context, toEntry(existing));

    const { headingsOf, splitFrontMatter } = await import("../../util/markdown/markdown.ts");
    const { content } = splitFrontMatter((await contentOf(context, asset)).body);
    const firstHeading = headingsOf(content).find(({ text }) => text !== "")?.text;
    const text = input.title ?? clip(firstHeading ?? asset.path ?? "", LIMITS.titleLength);
    const restriction = { audience: asset.audience, level: asset.level };
    const card = await postMessage(context, {
      kind: "doc",
      attachments: [asset.ref],
      text,
      detail,
      mentions: input.mentions,
      space: asset.space,
      restriction,
    });
    return viewWritten(context, card);
  },
});
