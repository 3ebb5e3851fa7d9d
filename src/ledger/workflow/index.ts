// Moves a task through its life: filing, assigning, starting, stopping and handing off.

export const publicOperations = {
  create_task: async () => (await import("./create.ts")).createTask,
  update_task: async () => (await import("./update.ts")).updateTask,
  set_status: async () => (await import("./set-status.ts")).setStatus,
  claim_next: async () => (await import("./start.ts")).claimNext,
  accept_task: async () => (await import("./assignment.ts")).acceptTask,
  reject_task: async () => (await import("./assignment.ts")).rejectTask,
  archive_task: async () => (await import("./archive.ts")).archiveTask,
  admit_task: async () => (await import("./admit-and-retry.ts")).admitTask,
  retry_task: async () => (await import("./admit-and-retry.ts")).retryTask,
};

export const internalOperations = {
  worker_handoffs: async () => (await import("./dispatch.ts")).workerHandoffs,
  claim_for_worker: async () => (await import("./dispatch.ts")).claimForWorker,
  end_shift: async () => (await import("./dispatch.ts")).releaseWorkerClaims,
  task_stints: async () => (await import("./claim-history.ts")).claimHistory,
};
