// A task's work: its cited record, its deliverable and the rules on both.

export const publicOperations = {
  work_show: async () => (await import("./show.ts")).workShow,
  work_patch: async () => (await import("./record.ts")).workPatch,
  work_cite: async () => (await import("./record.ts")).workCite,
  work_expect: async () => (await import("./record.ts")).workExpect,
  work_check: async () => (await import("./checks.ts")).workCheck,
  work_propose: async () => (await import("./record.ts")).workPropose,
  work_accept: async () => (await import("./record.ts")).workAccept,
  work_retire: async () => (await import("./record.ts")).workRetire,
  work_renew: async () => (await import("./renew.ts")).workRenew,
  work_journal: async () => (await import("./handoff.ts")).workJournal,
  work_handoff: async () => (await import("./handoff.ts")).workHandoff,
  artifact_edit: async () => (await import("./artifact.ts")).artifactEdit,
  artifact_source: async () => (await import("./artifact.ts")).artifactSource,
  artifact_render: async () => (await import("./artifact.ts")).artifactRender,
  artifact_rule: async () => (await import("./rules.ts")).artifactRule,
  artifact_rules: async () => (await import("./rules.ts")).artifactRules,
  artifact_unrule: async () => (await import("./rules.ts")).artifactUnrule,
  artifact_check: async () => (await import("./checks.ts")).artifactCheck,
  artifact_review: async () => (await import("./packet.ts")).artifactReview,
  artifact_assess: async () => (await import("./assess.ts")).artifactAssess,
  artifact_evidence: async () => (await import("./audits.ts")).artifactEvidence,
  artifact_audit: async () => (await import("./audits.ts")).artifactAudit,
  prose_review: async () => (await import("./prose-packet.ts")).proseReview,
  prose_audit: async () => (await import("./audits.ts")).proseAudit,
};

export const internalOperations = {
  record_publication: async () => (await import("./adopt.ts")).recordPublication,
};
