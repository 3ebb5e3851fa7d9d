// The diff that a handoff brings, and what its runs found on those lines.

export const httpOperations = {
  handoff_diff: async () => (await import("./stored-diff.ts")).handoffDiff,
  handoff_findings: async () => (await import("./handoff-findings.ts")).handoffFindings,
};

export const internalOperations = {
  changes_beside: async () => (await import("./changes-beside.ts")).changesBeside,
  store_diff: async () => (await import("./stored-diff.ts")).storeDiff,
};
