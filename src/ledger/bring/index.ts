// Brings a clone's own ledger into a team's, under new ids. One ledger packs its rows, and the other collects them in
// parts and then adds them in one transaction.

export const internalOperations = {
  outline_ledger: async () => (await import("./pack.ts")).outlineLedger,
  pack_ledger: async () => (await import("./pack.ts")).packLedger,
  plan_bringing: async () => (await import("./plan.ts")).planBringing,
  store_part: async () => (await import("./parts.ts")).storePart,
  add_brought: async () => (await import("./add-brought.ts")).addBrought,
};
