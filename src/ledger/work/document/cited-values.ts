// Puts each value of a task's work beside its rules and quotations, which is what a reviewer reads.

import { LIMITS } from "../../../core/input/limits.ts";
import { describeRule } from "../../../core/work/rule-text.ts";
import { briefJson, isContainer, type Json } from "../../../util/json/json.ts";
import { valueAt } from "../../../util/json/pointer.ts";
import { unique } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import type { Task } from "../../tasks/tasks.ts";
import { type Evidence, gather, statusOfBinding } from "./cited-sources.ts";
import { type Binding, isLive, type Quotation, refsOf, type Work } from "./document.ts";
import { headOf } from "./history.ts";
import { type QuotationView, viewQuotation } from "./quotations.ts";

export interface CitedValue<Source = QuotationView> {
  /** A field of the record, or a path in the deliverable. */
  name: string;
  /** Left out where the deliverable has nothing there. */
  value?: Json | undefined;
  /** What each rule asks of it. */
  rules: string[];
  sources: Source[];
}

/** The record's fields, and then the paths in the deliverable that have rules. */
export function citedValues({
  values,
  constraints,
  citations,
  rules,
  artifact,
}: Work): CitedValue<Binding | Quotation>[] {
  const fields = Object.entries(values).map(([name, value]) => ({
    name,
    value,
    rules: constraints.filter((check) => check.field === name && isLive(check)).map(describeRule),
    sources: citations.filter((citation) => citation.field === name && isLive(citation)).map(({ source }) => source),
  }));
  const places = unique(rules.map(({ path }) => path)).map((name) => {
    const own = rules.filter(({ path }) => path === name);
    const sources = own.flatMap(({ source, selection }) => source ?? selection ?? []);
    return { name, value: valueAt(artifact, name), rules: own.map(describeRule), sources };
  });
  return [...fields, ...places];
}

/** As the caller may see them now. */
export function viewValues(work: Work, evidence: Evidence): CitedValue[] {
  const view = (source: Binding | Quotation): QuotationView =>
    "start" in source
      ? viewQuotation(source, evidence)
      : { ref: source.ref, status: statusOfBinding(source, evidence) };
  return citedValues(work).map((cited) => ({ ...cited, sources: cited.sources.map(view) }));
}

/** An array or object may be as big as the deliverable, so this puts its beginning in its place, as text. */
export const shortened = (cited: CitedValue): CitedValue =>
  isContainer(cited.value) ? { ...cited, value: briefJson(cited.value) } : cited;

/** The first values, for the task's own reply. */
export async function valuesOfTask(context: Context, task: Task): Promise<CitedValue[]> {
  const { work } = await headOf(context, task);
  return viewValues(work, await gather(context, refsOf(work)))
    .slice(0, LIMITS.findingsListed)
    .map(shortened);
}
