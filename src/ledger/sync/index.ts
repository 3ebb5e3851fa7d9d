// Keeps tasks and GitHub issues in step. It decides what changes on either side, and checkout code carries the requests.

export const internalOperations = {
  list_syncs: async () => (await import("./begin.ts")).listSyncs,
  begin_sync: async () => (await import("./begin.ts")).beginSync,
  end_sync: async () => (await import("./begin.ts")).endSync,
  record_missing_issues: async () => (await import("./begin.ts")).recordMissingIssues,
  plan_issue: async () => (await import("./plan-issue.ts")).planIssue,
  merge_issue: async () => (await import("./merge-issue.ts")).mergeIssue,
  record_write: async () => (await import("./writes.ts")).recordWrite,
  settle_conflict: async () => (await import("./conflicts.ts")).settleConflict,
};
