import { askerOperations, judgingOperations } from "./judging-operations.ts";
import { recordPublication } from "./work/adopt.ts";
import { artifactEdit, artifactRender, artifactSource } from "./work/artifact.ts";
import { artifactAssess } from "./work/assess.ts";
import { artifactAudit, artifactEvidence, proseAudit } from "./work/audits.ts";
import { artifactCheck, workCheck } from "./work/checks.ts";
import { workHandoff, workJournal } from "./work/handoff.ts";
import { artifactReview } from "./work/packet.ts";
import { proseReview } from "./work/prose-packet.ts";
import { workAccept, workCite, workExpect, workPatch, workPropose, workRetire } from "./work/record.ts";
import { workRenew } from "./work/renew.ts";
import { artifactRule, artifactRules, artifactUnrule } from "./work/rules.ts";
import { workShow } from "./work/show.ts";

// Apart from operations.ts, so that the smaller bundles can leave them out.

export const workOperations = {
  work_show: workShow,
  work_patch: workPatch,
  work_cite: workCite,
  work_expect: workExpect,
  work_check: workCheck,
  work_propose: workPropose,
  work_accept: workAccept,
  work_retire: workRetire,
  work_renew: workRenew,
  work_journal: workJournal,
  work_handoff: workHandoff,
  artifact_edit: artifactEdit,
  artifact_source: artifactSource,
  artifact_render: artifactRender,
  artifact_rule: artifactRule,
  artifact_rules: artifactRules,
  artifact_unrule: artifactUnrule,
  artifact_check: artifactCheck,
  artifact_review: artifactReview,
  artifact_assess: artifactAssess,
  artifact_evidence: artifactEvidence,
  artifact_audit: artifactAudit,
  prose_review: proseReview,
  prose_audit: proseAudit,
  ...judgingOperations,
};

export const publisherOperations = { record_publication: recordPublication, ...askerOperations };
