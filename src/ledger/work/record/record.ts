// Edits a task's record: its decisions as flat fields, with their citations, checks and proposed changes.

import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { described, name, reference } from "../../../core/input/input-fields.ts";
import { actorKey } from "../../../core/operation/caller.ts";
import { anyJson, exact, identifier, quote, reasonField, scalarValues } from "../../../core/work/work-fields.ts";
import { isContainer, isEqual, type Json, memberOf, type Scalar } from "../../../util/json/json.ts";
import { didYouMean, quoted, someOf } from "../../../util/text/text.ts";
import { staleFieldsOf } from "../checks/record-check.ts";
import { requireExpected, whyNotCurrent } from "../checks/rule-engine.ts";
import { requireReadable, statusOfBinding } from "../document/cited-sources.ts";
import { isLive, isPending, type RecordItem, SCALAR_OPERATORS, type Work } from "../document/document.ts";
import { quotationIn } from "../document/quotations.ts";
import { revise } from "../work-context/feedback.ts";
import {
  contribution,
  defineWorkWrite,
  overrule,
  requireOwner,
  type WorkContext,
} from "../work-context/work-context.ts";

export function withValues({ work, revision }: WorkContext, values: Record<string, Scalar>): Work {
  const changed = Object.entries(values).filter(([field, value]) => memberOf(work.values, field) !== value);
  return {
    ...work,
    values: { ...work.values, ...Object.fromEntries(changed) },
    fieldRevisions: { ...work.fieldRevisions, ...Object.fromEntries(changed.map(([field]) => [field, revision + 1])) },
  };
}

type Listed = "citations" | "constraints" | "proposals";

/** Adds an item under the id of the revision that makes it, unless `twin` finds an equal one. */
async function add<List extends Listed>(
  workContext: WorkContext,
  act: string,
  list: List,
  item: Omit<Work[List][number], keyof RecordItem>,
  twin: RecordItem | undefined,
) {
  const id = twin?.id ?? `${{ citations: "c", constraints: "k", proposals: "p" }[list]}${workContext.revision + 1}`;
  const work = twin
    ? workContext.work
    : { ...workContext.work, [list]: [...workContext.work[list], { ...contribution(workContext, id), ...item }] };
  return { id, ...(await revise(workContext, { act, work })) };
}

export function itemNamed<Item extends { id: string }>(
  { task }: WorkContext,
  items: readonly Item[],
  id: string,
  what: string,
): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (item) return item;
  throw new VouchError(
    "not_found",
    `The work of ${task.ref} has no ${what} ${quoted(id)}.`,
    `See what it has with: vouch work ${task.ref}`,
  );
}

export const replaced = <Item extends { id: string }>(items: readonly Item[], item: Item): Item[] =>
  items.map((old) => (old.id === item.id ? item : old));

export const workPatch = defineWorkWrite({
  summary: "Set fields of the record. Their citations and checks stay",
  fields: () => ({ values: exact(scalarValues(), 'The fields and their values, such as {"traffic":10}') }),
  async handler(workContext, { values }) {
    await requireOwner(workContext, "change its record");
    return revise(workContext, { act: "patch", work: withValues(workContext, values) });
  },
});

export const workCite = defineWorkWrite({
  summary: "Attach a verbatim quotation of a source to a field. It shows only to those who may read that source",
  fields: () => ({
    citation: exact(z.strictObject({ field: identifier(), ref: reference(), quote: quote() }), "field, ref and quote"),
  }),
  async handler(workContext, { citation: { field, ref, quote } }) {
    const { work, task } = workContext;
    const fields = [work.values, ...work.proposals.filter(isPending).map(({ values }) => values)].flatMap(Object.keys);
    if (!fields.includes(field))
      throw new VouchError(
        "not_found",
        `The record of ${task.ref} has no field ${field}.`,
        didYouMean(field, fields, "Patch or propose it first; null will do for a value that is not known."),
      );
    const source = quotationIn(requireReadable(await workContext.gather([ref]), ref), quote);
    const twin = work.citations.find(
      (old) => isLive(old) && old.field === field && isEqual({ ...old.source }, { ...source }),
    );
    return add(workContext, "cite", "citations", { field, source }, twin);
  },
});

export const workExpect = defineWorkWrite({
  summary: "Declare what a citation means for its field: eq, lte, gte or oneOf",
  fields: () => ({
    check: exact(
      z.strictObject({ field: identifier(), op: z.enum(SCALAR_OPERATORS), expected: anyJson(), citation: name() }),
      "field, op, expected and citation",
    ),
  }),
  async handler(workContext, { check }) {
    const { field, op, expected } = check;
    requireExpected(field, op, expected);
    if ((op === "oneOf" ? (expected as Json[]) : [expected]).some(isContainer))
      throw new VouchError(
        "invalid_input",
        `A field is never an array or object, so ${field} cannot be expected to be one.`,
        "Nested values belong in the deliverable.",
      );
    const citation = itemNamed(workContext, workContext.work.citations.filter(isLive), check.citation, "citation");
    if (citation.field !== field)
      throw new VouchError(
        "invalid_input",
        `${citation.id} is a citation of ${citation.field}, not of ${field}.`,
        `Cite a source for ${field} first.`,
      );
    const evidence = await workContext.gather([citation.source.ref]);
    const sourceStatus = statusOfBinding(citation.source, evidence);
    if (sourceStatus !== "current")
      throw new VouchError(
        "conflict",
        `A check needs a current citation, and ${whyNotCurrent(citation.source.ref, sourceStatus, evidence)}.`,
        "Cite a current source that you can read.",
      );
    const twin = workContext.work.constraints.find(
      (old) => isLive(old) && old.citation === citation.id && old.op === op && isEqual(old.expected, expected),
    );
    return add(workContext, "expect", "constraints", check, twin);
  },
});

export const workPropose = defineWorkWrite({
  summary: "Propose values for the record, for its creator or a holder to accept",
  fields: () => ({ values: exact(scalarValues(), "The fields and their proposed values") }),
  handler(workContext, { values }) {
    const { work } = workContext;
    const twin = work.proposals.find(
      (old) => isPending(old) && isEqual(old.values, values) && staleFieldsOf(old, work).length === 0,
    );
    return add(workContext, "propose", "proposals", { values }, twin);
  },
});

export const workAccept = defineWorkWrite({
  summary: "Accept a proposal, unless one of its fields has changed since it was made",
  fields: () => ({ id: described(name(), "The proposal, such as p5") }),
  async handler(workContext, { id }) {
    const { work, context, revision } = workContext;
    await requireOwner(workContext, "accept a proposal");
    const proposal = itemNamed(workContext, work.proposals.filter(isPending), id, "pending proposal");
    const stale = staleFieldsOf(proposal, work);
    if (stale.length > 0)
      throw new VouchError(
        "conflict",
        `${id} is stale: ${someOf(stale)} changed after it was made.`,
        "Look at the new values, then patch the record or propose again; and retire this one.",
      );
    const proposals = replaced(work.proposals, {
      ...proposal,
      accepted: { by: actorKey(context.caller), revision: revision + 1 },
    });
    return {
      id,
      ...(await revise(workContext, {
        act: "accept",
        work: { ...withValues(workContext, proposal.values), proposals },
        reasons: [id],
      })),
    };
  },
});

export const workRetire = defineWorkWrite({
  summary: "Retire a citation, check or proposal. It stays in history, with the reason",
  fields: () => ({ id: described(name(), "What to retire, such as c2, k3 or p5"), reason: reasonField() }),
  async handler(workContext, { id, reason }) {
    const { context, revision } = workContext;
    const list: Listed = id.startsWith("c") ? "citations" : id.startsWith("k") ? "constraints" : "proposals";
    const open: RecordItem[] =
      list === "proposals" ? workContext.work.proposals.filter(isPending) : workContext.work[list].filter(isLive);
    const item = itemNamed(workContext, open, id, "open citation, check or proposal");
    const overruled = await overrule(workContext, workContext.work, item);
    // Turning a proposal down weakens no rule, so it is not recorded as overruling.
    const work = list === "proposals" ? workContext.work : overruled;
    const retired = { ...item, retired: { by: actorKey(context.caller), reason, revision: revision + 1 } };
    return {
      id,
      ...(await revise(workContext, {
        act: "retire",
        work: { ...work, [list]: replaced<RecordItem>(work[list], retired) },
        reasons: [`${id}: ${reason}`],
      })),
    };
  },
});
