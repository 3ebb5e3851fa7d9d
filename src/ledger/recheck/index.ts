// Records what a later run of its checks shows about a task that is done.

export const internalOperations = {
  recheck_plan: async () => (await import("./recheck.ts")).recheckPlan,
  check_history: async () => (await import("./check-history.ts")).checkHistory,
  record_rerun: async () => (await import("./recheck.ts")).recordRerun,
  record_recheck: async () => (await import("./recheck.ts")).recordRecheck,
};
