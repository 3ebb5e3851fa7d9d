// Finds the handoffs that may be behind a file or a commit, and shows their tasks.

export const internalOperations = {
  find_handoffs: async () => (await import("./find-handoffs.ts")).findHandoffs,
  blamed_tasks: async () => (await import("./blamed-tasks.ts")).blamedTasks,
};
