// Export and restore.

export const internalOperations = {
  export_rows: async () => (await import("./export-rows.ts")).exportRows,
  export_tasks: async () => (await import("./export-tasks.ts")).exportTasks,
  kept_commits: async () => (await import("./recognise.ts")).keptCommits,
  kept_for_tasks: async () => (await import("./recognise.ts")).keptForTasks,
  recognise_tasks: async () => (await import("./recognise.ts")).recogniseTasks,
  restore_rows: async () => (await import("./restore.ts")).restoreRows,
};
