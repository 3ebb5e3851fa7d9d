// Remembers the alterations that changes have carried, and their approvals, whichever task or branch they are on.

export const internalOperations = {
  open_alterations: async () => (await import("./alterations.ts")).openAlterations,
  record_alterations: async () => (await import("./alterations.ts")).recordAlterations,
  settle_concerns: async () => (await import("./approvals.ts")).settleConcerns,
};
