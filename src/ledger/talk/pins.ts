import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, optional, reference } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { disclose } from "../access/label.ts";
import { countOf } from "../context/paging.ts";
import { loadEntry } from "../entries/entries.ts";
import { addMark, dropMarks, marksOn } from "../entries/marks.ts";
import { pinsIn } from "../posts/feed.ts";
import { defineWrite } from "../reports/define-write.ts";

export const pin = defineWrite({
  summary: "Keep something easy to find: it shows in its space's context",
  fields: () => ({
    id: described(reference(), "A task, note, message, chronicle entry or asset"),
    undo: optional(z.boolean(), "Unpin it"),
  }),
  async handler(context, input) {
    const entry = await loadEntry(context, input.id, ["task", "note", "msg", "chronicle", "asset"]);
    const marks = await marksOn(context, entry, ["pinned"]);
    if (input.undo) {
      if (marks.length > 0) await dropMarks(context, entry, marks, null);
    } else if (entry.status === "retired")
      throw new VouchError(
        "wrong_status",
        `${entry.ref} is retired.`,
        `Bring it back with: vouch retire ${entry.ref} --undo`,
      );
    else if (marks.length === 0) {
      if ((await countOf(pinsIn(context, entry.space))) >= LIMITS.pins) {
        const hint = "See them with: vouch search is:pinned. Make room with: vouch pin REF --undo";
        throw new VouchError("too_many", `A space can have ${LIMITS.pins} pins.`, hint);
      }
      await addMark(context, entry, "pinned", null);
    }
    disclose(context, entry.ref);
    return { id: entry.ref, space: entry.space, pinned: !input.undo };
  },
});
