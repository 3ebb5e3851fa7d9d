import { freshField } from "../../core/work/work-fields.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { canonicalKey, memberOf } from "../../util/json/json.ts";
import { valueAt } from "../../util/json/pointer.ts";
import { unique } from "../../util/text/text.ts";
import { checkArtifact, pathsRead } from "./checks/artifact-check.ts";
import { feedbackOf } from "./checks/findings.ts";
import { checkRecord, staleFieldsOf } from "./checks/record-check.ts";
import { sourceInputs } from "./document/cited-sources.ts";
import { isLive, isPending, refsOf } from "./document/document.ts";
import { defineWorkRead } from "./work-context/work-context.ts";
import { commonInputs, withReceipt } from "./work-context/work-receipts.ts";

export const workCheck = defineWorkRead({
  summary: "Compare the record's fields with their declared checks. A current receipt is reused",
  fields: () => ({ fresh: freshField() }),
  async handler(workContext, { fresh }) {
    const { work } = workContext;
    const refs = refsOf(work, "citation");
    const evidence = await workContext.gather(refs);
    const constraints = work.constraints.filter(isLive);
    const inputs = {
      ...(await commonInputs(workContext, "check")),
      fields: fingerprint(Object.keys(work.values)),
      values: fingerprint(constraints.map(({ field }) => canonicalKey(memberOf(work.values, field)))),
      rules: fingerprint([constraints, work.citations.filter(isLive)]),
      proposals: fingerprint(
        work.proposals.filter(isPending).map((proposal) => [proposal.id, staleFieldsOf(proposal, work)]),
      ),
      ...sourceInputs(refs, evidence),
    };
    const receipt = await withReceipt(workContext, inputs, fresh, () => checkRecord(work, evidence));
    return { ...receipt, feedback: feedbackOf(workContext.revision, receipt.report) };
  },
});

export const artifactCheck = defineWorkRead({
  summary: "Compare the deliverable with its rules, projections and evidence plan. A current receipt is reused",
  fields: () => ({ fresh: freshField() }),
  async handler(workContext, { fresh }) {
    const { work } = workContext;
    const refs = refsOf(work, "rule", "plan");
    const evidence = await workContext.gather(refs);
    const inputs = {
      ...(await commonInputs(workContext, "artifact-check")),
      values: fingerprint(unique(pathsRead(work)).map((path) => JSON.stringify(valueAt(work.artifact, path)) ?? null)),
      rules: fingerprint([work.rules, work.projections, work.plan ?? null]),
      ...sourceInputs(refs, evidence),
    };
    const receipt = await withReceipt(workContext, inputs, fresh, () => checkArtifact(work, evidence));
    return { ...receipt, feedback: feedbackOf(workContext.revision, receipt.report) };
  },
});
