import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { optional } from "../../../core/input/input-fields.ts";
import { parseJson } from "../../../core/input/parse-json.ts";
import type { ExaminedText } from "../../../core/measurement/work-facts.ts";
import { exact, fileFields, target } from "../../../core/work/work-fields.ts";
import { sha256 } from "../../../util/hash/hash.ts";
import { isEqual } from "../../../util/json/json.ts";
import { unique } from "../../../util/text/text.ts";
import { type Audit, auditDeliverable, auditProse } from "../checks/audit.ts";
import { bindingOf, type Evidence, requireCurrent } from "../document/cited-sources.ts";
import type { Binding, BoundPlan } from "../document/document.ts";
import { journalOf } from "../document/journal.ts";
import { type ProsePlan, planFields, readPlan, refsIn, withCanonicalRefs } from "../document/prose-plan.ts";
import { revise } from "../work-context/feedback.ts";
import {
  contribution,
  defineWorkRead,
  defineWorkWrite,
  overrule,
  requireOwner,
  type WorkContext,
} from "../work-context/work-context.ts";
import { type FileState, requireDeliverable, requireFileRead } from "./artifact.ts";

export const artifactEvidence = defineWorkWrite({
  summary: "Bind an evidence plan to the deliverable, which every check then audits; or with null remove it",
  fields: () => ({
    plan: exact(
      z.nullable(z.strictObject(planFields())),
      "The plan: requirements, targets, sources, bindings, and optionally context",
    ),
  }),
  async handler(workContext, input) {
    await requireOwner(workContext, "bind an evidence plan");
    const old = workContext.work.plan;
    const plan = input.plan === null ? undefined : await bound(workContext, input.plan);
    const essence = (some: BoundPlan | undefined) =>
      JSON.parse(JSON.stringify([some?.plan, some?.sources, some?.orphaned]));
    const work = isEqual(essence(old), essence(plan))
      ? workContext.work
      : { ...(old ? await overrule(workContext, workContext.work, old) : workContext.work), plan };
    return revise(workContext, { act: "artifact-evidence", work });
  },
});

async function bound(workContext: WorkContext, given: BoundPlan["plan"]): Promise<BoundPlan> {
  requireDeliverable(workContext);
  const evidence = await workContext.gather(refsIn(given));
  const plan = withCanonicalRefs(given, evidence);
  const sources = refsIn(plan).map((ref) => bindingOf(requireCurrent(evidence, ref)));
  readPlan(plan, evidence);
  return { ...contribution(workContext, "plan"), plan, sources };
}

export interface Audited extends Audit {
  target: { name: string; sha256: string };
  /** An audit keeps nothing, and so never has a receipt. */
  reused: false;
  file?: FileState;
}

/** An audit that is bound to no versions uses its sources as they now are. */
async function withCurrentSources<Some extends ProsePlan>(
  workContext: WorkContext,
  given: Some,
): Promise<{ plan: Some; sources: Binding[]; evidence: Evidence }> {
  const evidence = await workContext.gather(refsIn(given));
  const plan = withCanonicalRefs(given, evidence);
  return {
    plan,
    evidence,
    sources: unique(refsIn(plan)).map((ref) => ({ ref, version: evidence(ref)?.version ?? "" })),
  };
}

/** The one text that a call is about: the one given, the file that checkout code read, or the journal. */
export async function targetOf(
  workContext: WorkContext,
  request: { target?: ExaminedText | undefined; journal?: boolean | undefined },
  file: ExaminedText | undefined,
): Promise<ExaminedText & { parts: string[] }> {
  const given = request.target ?? file;
  if ([request.target, file, request.journal].filter(Boolean).length !== 1)
    throw new VouchError(
      "invalid_input",
      "This needs one text to look at.",
      'Give "target":{"name","content"}, or --file PATH; for prose, "journal":true will do too.',
    );
  if (given) return { ...given, parts: [given.content] };
  const parts = (await journalOf(workContext.context, workContext)).map(({ text }) => text);
  return { name: "journal", content: parts.join("\n\n"), parts };
}

const audited = ({ name, content }: ExaminedText, audit: Audit): Audited => ({
  target: { name, sha256: sha256(content) },
  reused: false,
  ...audit,
});

export const artifactAudit = defineWorkRead({
  summary: "Audit the citations of any JSON text by an evidence plan. Nothing is kept",
  fields: () => ({
    audit: exact(
      z.strictObject({ target: z.optional(target()), plan: z.strictObject(planFields()) }),
      "target, with name and content; and plan",
    ),
    ...fileFields("Audit this file, in place of a target"),
  }),
  async handler(workContext, input, file: ExaminedText | undefined) {
    requireFileRead(input.file, file);
    const text = await targetOf(workContext, input.audit, file);
    const { evidence, ...plan } = await withCurrentSources(workContext, input.audit.plan);
    return audited(
      text,
      auditDeliverable(plan, parseJson(text.content, text.name, "Correct it. For prose, use prose-audit."), evidence),
    );
  },
});

export const proseAudit = defineWorkRead({
  summary: "Audit prose, or the journal, for verbatim quotations of the facts that a plan requires",
  fields: () => {
    const { targets, ...rest } = planFields();
    const plan = z.strictObject({ ...rest, targets: z.optional(targets) });
    return {
      audit: exact(
        z.strictObject({ target: z.optional(target()), journal: optional(z.boolean(), "Audit the journal"), plan }),
        "target or journal; and plan",
      ),
      ...fileFields("Audit this file, in place of a target"),
    };
  },
  async handler(workContext, input, file: ExaminedText | undefined) {
    requireFileRead(input.file, file);
    const text = await targetOf(workContext, input.audit, file);
    const { plan, sources, evidence } = await withCurrentSources(workContext, input.audit.plan);
    return audited(text, auditProse(plan, sources, text.parts, evidence));
  },
});
