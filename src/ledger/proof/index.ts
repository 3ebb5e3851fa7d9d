// Judges a task by its requirements, and records the runs and paths that serve as evidence.

export const publicOperations = {
  task_status: async () => (await import("./status.ts")).taskStatus,
};

export const internalOperations = {
  proof_plan: async () => (await import("./proof-plan.ts")).proofPlan,
  begin_run: async () => (await import("./record-runs.ts")).beginRun,
  finish_run: async () => (await import("./record-runs.ts")).finishRun,
  latest_run_on: async () => (await import("./reusable-run.ts")).latestRunOn,
  watch_paths: async () => (await import("./watch-paths.ts")).watchPaths,
};
