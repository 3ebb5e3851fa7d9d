// Records "this value, from this quotation" in one revision: the field, its citation, and the check that joins them.

import { VouchError } from "../../../core/errors/errors.ts";
import { described, heldTaskId, line, optional, reference } from "../../../core/input/input-fields.ts";
import { actorKey } from "../../../core/operation/caller.ts";
import { isStated } from "../../../core/work/stated-value.ts";
import { identifier, quote, revisionNumber, scalar } from "../../../core/work/work-fields.ts";
import { briefJson, isEqual } from "../../../util/json/json.ts";
import { defineWrite } from "../../reports/define-write.ts";
import { requireCurrent } from "../document/cited-sources.ts";
import { type Citation, type Constraint, isLive, type RecordItem, type Work } from "../document/document.ts";
import { quotationIn } from "../document/quotations.ts";
import { revise } from "../work-context/feedback.ts";
import {
  contribution,
  openWork,
  overrule,
  requireNewest,
  requireOwner,
  type WorkContext,
} from "../work-context/work-context.ts";
import { withValues } from "./record.ts";

/** What an earlier statement of the field left. A bound, or a rule that another declared by itself, is no such thing. */
function earlierStatement({ work, context }: WorkContext, field: string) {
  const ofField = <Item extends Citation | Constraint>(items: Item[]) =>
    items.filter((item) => item.field === field && isLive(item));
  const [citations, checks] = [ofField(work.citations), ofField(work.constraints)];
  const isOwn = ({ author }: RecordItem) => author === actorKey(context.caller);
  const cameWithCitation = (check: Constraint) => citations.some(({ revision }) => revision === check.revision);
  const replaced = checks.filter((check) => check.op === "eq" && (isOwn(check) || cameWithCitation(check)));
  const isFreed = (citation: Citation) => {
    const uses = checks.filter((check) => check.citation === citation.id);
    return uses.length > 0 ? uses.every((check) => replaced.includes(check)) : isOwn(citation);
  };
  return { checks: replaced, citations: citations.filter(isFreed) };
}

export const workSet = defineWrite({
  summary: "Set a field to a value that a source states, with its quotation. Repeat it to correct the field",
  fields: () => ({
    task: heldTaskId(),
    field: described(identifier(), "The field"),
    value: described(scalar(), "Its value"),
    from: optional(reference(), "The source, such as note:42 or file:report.md (default: the field's present one)"),
    quote: described(quote(), "The passage that states it"),
    because: optional(line(), "How the value follows from a passage that does not state it"),
    revision: optional(revisionNumber(), "Refuse unless the work is still at this revision"),
  }),
  async handler(context, { task, field, value, from, quote, because, revision }) {
    const workContext = await openWork(context, { task }, true);
    await requireOwner(workContext, "change its record");
    requireNewest(workContext, revision ?? workContext.revision);
    const old = earlierStatement(workContext, field);
    const ref = from ?? old.citations.at(-1)?.source.ref;
    if (ref === undefined)
      throw new VouchError("invalid_input", `${field} has no source yet.`, "Name one, such as: --from file:report.md");
    const cited = requireCurrent(await workContext.gather([ref]), ref);
    const source = quotationIn(cited, quote);
    if (because === undefined && !isStated(value, cited.text, source))
      throw new VouchError(
        "invalid_input",
        `The quotation does not state ${briefJson(value)}.`,
        'Correct one of the two. If the value follows from it, say how, such as: --because "a third is 33 percent"',
      );

    let work: Work = withValues(workContext, { [field]: value });
    const isRepeat = old.checks.some(
      (check) =>
        isEqual(check.expected, value) &&
        check.because === because &&
        old.citations.some(
          (citation) => citation.id === check.citation && isEqual({ ...citation.source }, { ...source }),
        ),
    );
    if (isRepeat) return revise(workContext, { act: "set", work });
    for (const check of old.checks) work = await overrule(workContext, work, check);
    const next = workContext.revision + 1;
    const retired = { by: actorKey(context.caller), reason: "set again", revision: next };
    const retiring = <Item extends RecordItem>(items: Item[], gone: Item[]) =>
      items.map((item) => (gone.includes(item) ? { ...item, retired } : item));
    const citation = { ...contribution(workContext, `c${next}`), field, source };
    const check: Constraint = {
      ...contribution(workContext, `k${next}`),
      field,
      op: "eq",
      expected: value,
      citation: citation.id,
      because,
    };
    const citations = [...retiring(work.citations, old.citations), citation];
    const constraints = [...retiring(work.constraints, old.checks), check];
    return revise(workContext, { act: "set", work: { ...work, citations, constraints }, reasons: [field] });
  },
});
