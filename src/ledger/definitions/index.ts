// Definitions: what a kind of task needs, and which tools it may use.

export const publicOperations = {
  propose_definition: async () => (await import("./lifecycle.ts")).proposeDefinition,
  verify_definition: async () => (await import("./lifecycle.ts")).verifyDefinition,
  retire_definition: async () => (await import("./lifecycle.ts")).retireDefinition,
  list_definitions: async () => (await import("./lifecycle.ts")).listDefinitions,
  move_to_definition: async () => (await import("./lifecycle.ts")).moveTasks,
  admit_task: async () => (await import("./admission.ts")).admitTask,
  retry_task: async () => (await import("./admission.ts")).retryTask,
};

export const internalOperations = {
  definition_suite: async () => (await import("./lifecycle.ts")).definitionSuite,
  claim_for_worker: async () => (await import("./dispatch.ts")).claimForWorker,
  end_shift: async () => (await import("./dispatch.ts")).endShift,
};
