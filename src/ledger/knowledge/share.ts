import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, listOf, name, optional, spaceField } from "../../core/input/input-fields.ts";
import { CONTEXT_KINDS } from "../../core/task/entry-kinds.ts";
import { trailField } from "../../core/task/trail.ts";
import { privateField, restrictionFields } from "../access/restriction.ts";
import { defineOperation } from "../context/context.ts";
import { loadEntry } from "../entries/entries.ts";
import { gistOf } from "../entries/report-record.ts";
import { mentionsField } from "../notifications/mentions.ts";
import { viewWritten, type Written } from "../posts/entry-view.ts";
import { amendReport, fileReport } from "../reports/reports.ts";
import { markShared } from "../sessions/share-owed.ts";
import { writeNote } from "./write-note.ts";

export interface Shared {
  items: Written[];
  report_id?: string;
}

const misuse = (message: string) =>
  new VouchError(
    "invalid_input",
    message,
    'For example: vouch share --decision "…", vouch share --nothing, or vouch share --amend report:3 --why "…"',
  );

// This operation files its trail itself, since with `amend_report` the trail is the correction.
export const shareContext = defineOperation({
  summary: "Share what you decided and learned, several items at once; or correct a report of yours",
  effect: "write",
  input: () =>
    z.strictObject({
      items: optional(
        listOf(z.strictObject({ kind: z.enum(CONTEXT_KINDS), text: filled(), replaces: z.optional(name()) })),
        "The items, each with kind, text and optionally replaces. A trail without any is shared as an outcome",
      ),
      nothing: optional(z.boolean(), "Say that there is nothing worth sharing"),
      amend_report: optional(
        name(),
        "The report_id of yours to correct. The parts of the trail that you give replace its own",
      ),
      mentions: mentionsField("Who should know"),
      space: spaceField(),
      private: privateField(),
      ...restrictionFields(),
      trail: trailField(),
    }),
  async handler(context, { items: given = [], nothing, amend_report, trail, mentions, ...placement }): Promise<Shared> {
    // Search and feeds show a report only beside its subject, so a report without one gets a note.
    const gist = given.length === 0 && !nothing && amend_report === undefined && trail && gistOf(trail);
    const items: typeof given = gist ? [{ kind: "outcome", text: gist }] : given;
    if ([items.length > 0, nothing, amend_report].filter(Boolean).length !== 1)
      throw misuse("Share some items, or nothing, or amend a report: one of the three.");
    if (mentions?.length && items.length === 0) throw misuse("A mention needs an item to point to.");
    if (amend_report !== undefined) {
      if (!trail) throw misuse("An amendment needs the parts of the trail that were wrong.");
      return { items: [], report_id: await amendReport(context, amend_report, trail) };
    }
    await markShared(context);
    const notes = [];
    for (const { kind, text, replaces } of items) {
      const old = replaces === undefined ? undefined : await loadEntry(context, replaces, ["note"]);
      notes.push(
        await viewWritten(context, await writeNote(context, { ...placement, kind, text, mentions, replaces: old })),
      );
    }
    return {
      items: notes,
      ...(trail && {
        report_id: await fileReport(
          context,
          trail,
          notes.map(({ id }) => id),
        ),
      }),
    };
  },
});
