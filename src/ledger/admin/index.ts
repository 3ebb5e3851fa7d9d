// The ledger's settings and its health.

export const publicOperations = {
  get_config: async () => (await import("./configuration.ts")).getConfig,
  set_config: async () => (await import("./configuration.ts")).setConfig,
};

export const internalOperations = {
  establish_ledger: async () => (await import("./configuration.ts")).establishLedger,
  ledger_health: async () => (await import("./health.ts")).ledgerHealth,
};
