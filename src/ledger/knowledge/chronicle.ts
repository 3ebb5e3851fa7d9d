import * as z from "zod/mini";
import { isoTime, parseTime } from "../../core/input/duration.ts";
import { described, filled, name, optional, spaceField } from "../../core/input/input-fields.ts";
import { restrictionFields, restrictionOf } from "../access/restriction.ts";
import { addEntry, loadEntry } from "../entries/entries.ts";
import { indexTexts } from "../entries/indexing.ts";
import { saveContent, textContent } from "../entries/versions.ts";
import { recordEvent } from "../events/events.ts";
import { spaceOf } from "../membership/membership.ts";
import { viewWritten } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";
import { markShared } from "../sessions/share-owed.ts";
import { requireNewest, supersede } from "./succession.ts";

const isDay = (text: string) => text.length === "2026-03-01".length && parseTime(text) !== undefined;

export const addChronicleEntry = defineWrite({
  summary: "Record what happened. An entry is never changed; only a later one corrects it",
  fields: () => ({
    body: described(filled(), "What happened"),
    date: optional(
      name().check(z.refine(isDay, "must be a day such as 2026-03-01")),
      "The day it happened (default: today, in UTC)",
    ),
    corrects: optional(name(), "The entry that was wrong"),
    space: spaceField(),
    ...restrictionFields(),
  }),
  async handler(context, input) {
    const old = input.corrects === undefined ? undefined : await loadEntry(context, input.corrects, ["chronicle"]);
    if (old) await requireNewest(context, old, "corrected again");
    const date: string = input.date ?? JSON.parse(old?.detail ?? "{}").date ?? isoTime(context.now).slice(0, 10);
    const entry = await addEntry(context, {
      type: "chronicle",
      kind: "chronicle",
      space: old?.space ?? (await spaceOf(context, input.space)),
      replaces_id: old?.id,
      detail: JSON.stringify({ date }),
      ...restrictionOf(context, input, old),
    });
    await saveContent(context, entry, textContent(input.body));
    await indexTexts(context, entry, [input.body]);
    const event = await recordEvent(context, entry, { type: "wrote", ref: entry.ref });
    if (old) await supersede(context, old, entry, event, input.body);
    await markShared(context);
    return viewWritten(context, entry);
  },
});
