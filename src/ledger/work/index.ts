// A task's work: its cited record, its deliverable and the rules on both.

export const publicOperations = {
  work_show: async () => (await import("./show-work.ts")).workShow,
  work_set: async () => (await import("./record/set-value.ts")).workSet,
  work_patch: async () => (await import("./record/record.ts")).workPatch,
  work_cite: async () => (await import("./record/record.ts")).workCite,
  work_expect: async () => (await import("./record/record.ts")).workExpect,
  work_check: async () => (await import("./run-checks.ts")).workCheck,
  work_propose: async () => (await import("./record/record.ts")).workPropose,
  work_accept: async () => (await import("./record/record.ts")).workAccept,
  work_retire: async () => (await import("./record/record.ts")).workRetire,
  work_renew: async () => (await import("./record/renew.ts")).workRenew,
  work_journal: async () => (await import("./work-handoff.ts")).workJournal,
  work_handoff: async () => (await import("./work-handoff.ts")).workHandoff,
  artifact_edit: async () => (await import("./artifact/artifact.ts")).artifactEdit,
  artifact_source: async () => (await import("./artifact/artifact.ts")).artifactSource,
  artifact_render: async () => (await import("./artifact/artifact.ts")).artifactRender,
  artifact_rule: async () => (await import("./artifact/declare-rules.ts")).artifactRule,
  artifact_rules: async () => (await import("./artifact/declare-rules.ts")).artifactRules,
  artifact_unrule: async () => (await import("./artifact/declare-rules.ts")).artifactUnrule,
  artifact_check: async () => (await import("./run-checks.ts")).artifactCheck,
  artifact_review: async () => (await import("./packets/packets.ts")).artifactReview,
  artifact_assess: async () => (await import("./packets/assess.ts")).artifactAssess,
  artifact_evidence: async () => (await import("./artifact/audits.ts")).artifactEvidence,
  artifact_audit: async () => (await import("./artifact/audits.ts")).artifactAudit,
  prose_review: async () => (await import("./packets/prose-packet.ts")).proseReview,
  prose_audit: async () => (await import("./artifact/audits.ts")).proseAudit,
};

export const internalOperations = {
  record_publication: async () => (await import("./artifact/adopt.ts")).recordPublication,
};
