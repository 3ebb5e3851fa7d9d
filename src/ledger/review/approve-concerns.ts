import * as z from "zod/mini";
import { line } from "../../core/input/input-fields.ts";
import type { ConcernsOfContent } from "../../core/measurement/change-facts.ts";
import { describeConcern } from "../../core/verdict/concern.ts";
import { requirePerson } from "../access/permissions.ts";
import { saveApprovals, withSharedApprovals } from "../alterations/approvals.ts";
import { defineOperation, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { settleCarriers } from "./carriers.ts";

export const approveConcerns = defineOperation({
  summary: "Approve the concerns of a branch or a working tree",
  effect: "write",
  input: () => z.strictObject({ subject: line(), message: z.optional(line()) }),
  async handler(context, { subject, message = null }, measured: ConcernsOfContent | undefined) {
    // The ledger cannot tell who wrote a branch, so an agent might be approving its own.
    requirePerson(context, "approve a change outside a task's review");
    const { concerns, content } = requireMeasured(measured);
    const judged = await withSharedApprovals(context, concerns, { content });
    const open = judged.filter(({ approved_by }) => approved_by === null);
    if (open.length === 0) return { approved: [], tasks: [] };
    await saveApprovals(context, open, { content, own_work: false, message });
    await recordEvent(context, null, {
      type: "approved_change",
      subject,
      concerns: open.map(describeConcern),
      message,
    });
    return {
      approved: await withSharedApprovals(context, open, { content }),
      tasks: await settleCarriers(context),
    };
  },
});
