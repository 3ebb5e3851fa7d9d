// What a runner reports from CI, and what it asks there.

export const internalOperations = {
  record_witness: async () => (await import("./record-witness.ts")).recordWitness,
  approvals_of_change: async () => (await import("./approvals-of-change.ts")).approvalsOfChange,
};
