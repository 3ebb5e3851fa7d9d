// Proposes, verifies and retires the definitions of tasks.

export const publicOperations = {
  propose_definition: async () => (await import("./lifecycle.ts")).proposeDefinition,
  verify_definition: async () => (await import("./lifecycle.ts")).verifyDefinition,
  retire_definition: async () => (await import("./lifecycle.ts")).retireDefinition,
  list_definitions: async () => (await import("./lifecycle.ts")).listDefinitions,
  move_to_definition: async () => (await import("./lifecycle.ts")).moveTasks,
};

export const internalOperations = {
  definition_suite: async () => (await import("./lifecycle.ts")).definitionSuite,
};
