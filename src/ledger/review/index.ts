// A reviewer's decisions: approving a task or a branch, and rejecting a handoff.

export const publicOperations = {
  approve_work: async () => (await import("./approve.ts")).approveWork,
  approve_handoffs: async () => (await import("./approve-several.ts")).approveHandoffs,
  reject_handoff: async () => (await import("./reject.ts")).rejectHandoff,
};

export const internalOperations = {
  approve_concerns: async () => (await import("./approve-concerns.ts")).approveConcerns,
};
