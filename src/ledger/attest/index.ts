// States what the ledger knows of handed-off content, for an attestation to sign.

export const internalOperations = {
  testimony: async () => (await import("./handoff-evidence.ts")).handoffEvidence,
};
