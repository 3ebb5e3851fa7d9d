// Runs of checks, and the verdict that they give a task.

export const publicOperations = {
  task_status: async () => (await import("./status.ts")).taskStatus,
};

export const internalOperations = {
  proof_plan: async () => (await import("./plan.ts")).proofPlan,
  begin_run: async () => (await import("./record-runs.ts")).beginRun,
  finish_run: async () => (await import("./record-runs.ts")).finishRun,
  recheck_plan: async () => (await import("./recheck.ts")).recheckPlan,
  record_rerun: async () => (await import("./recheck.ts")).recordRerun,
  record_recheck: async () => (await import("./recheck.ts")).recordRecheck,
  watch_paths: async () => (await import("./watch-paths.ts")).watchPaths,
  testimony: async () => (await import("./testimony.ts")).testimony,
};
