import { VouchError } from "../../../core/errors/errors.ts";
import { described } from "../../../core/input/input-fields.ts";
import { batchOf, identifier } from "../../../core/work/work-fields.ts";
import { bindingOf, type Evidence, isAtVersion, picked, requireCurrent } from "../document/cited-sources.ts";
import { isLive, type Quotation, refsOf } from "../document/document.ts";
import { rebound } from "../document/quotations.ts";
import { revise } from "../work-context/feedback.ts";
import { defineWorkWrite, overrule } from "../work-context/work-context.ts";
import { itemNamed, replaced } from "./record.ts";

function reboundQuotation(id: string, quotation: Quotation, evidence: Evidence): Quotation {
  const source = requireCurrent(evidence, quotation.ref);
  const renewed = rebound(quotation, source);
  if (renewed) return renewed;
  const hint = `Read it with: vouch show ${source.ref}. Then \`set\` the field again from what it says now, or retire or redeclare ${id}.`;
  throw new VouchError("quote_not_found", `The quotation of ${id} no longer stands in ${source.ref}.`, hint);
}

export const workRenew = defineWorkWrite({
  summary:
    "Rebind citations and rules to the new version of their source, where what they quote or select is still in it",
  fields: () => ({ ids: described(batchOf(identifier()), "The citations and rules") }),
  async handler(workContext, { ids }) {
    const evidence = await workContext.gather(refsOf(workContext.work, "citation", "rule"));
    let { work } = workContext;
    for (const id of ids) {
      const sourced = work.rules.filter(({ source, selection }) => source ?? selection);
      const item = itemNamed(
        workContext,
        [...work.citations.filter(isLive), ...sourced],
        id,
        "citation, or rule with a source,",
      );
      const selection = "selection" in item ? item.selection : undefined;
      const old = item.source ?? selection;
      if (!old || isAtVersion(requireCurrent(evidence, old.ref), old.version)) continue;
      work = await overrule(workContext, work, item);
      if ("field" in item)
        work = {
          ...work,
          citations: replaced(work.citations, { ...item, source: reboundQuotation(id, item.source, evidence) }),
        };
      else if (item.source)
        work = {
          ...work,
          rules: replaced(work.rules, { ...item, source: reboundQuotation(id, item.source, evidence) }),
        };
      else if (selection) {
        const source = requireCurrent(evidence, selection.ref);
        picked(source, selection.pick);
        work = { ...work, rules: replaced(work.rules, { ...item, selection: { ...selection, ...bindingOf(source) } }) };
      }
    }
    return { ids, ...(await revise(workContext, { act: "renew", work, reasons: ids })) };
  },
});
