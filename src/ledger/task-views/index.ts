// Tasks as replies show them: one task, a list, and the board of a space.

export const publicOperations = {
  list_tasks: async () => (await import("./list.ts")).listTasks,
  ready_tasks: async () => (await import("./list.ts")).readyTasks,
};

export const internalOperations = {
  handoff_changes: async () => (await import("./handoff-changes.ts")).handoffChanges,
  prerequisite_code: async () => (await import("./prerequisite-code.ts")).prerequisiteCode,
};
