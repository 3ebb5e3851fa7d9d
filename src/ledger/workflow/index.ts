// Moves a task through its life: filing, assigning, starting, stopping, handing off and approving.

export const publicOperations = {
  create_task: async () => (await import("./create.ts")).createTask,
  update_task: async () => (await import("./update.ts")).updateTask,
  set_status: async () => (await import("./set-status.ts")).setStatus,
  claim_next: async () => (await import("./start.ts")).claimNext,
  accept_task: async () => (await import("./assignment.ts")).acceptTask,
  reject_task: async () => (await import("./assignment.ts")).rejectTask,
  archive_task: async () => (await import("./archive.ts")).archiveTask,
  approve_work: async () => (await import("./approve-and-reject.ts")).approveWork,
  reject_handoff: async () => (await import("./approve-and-reject.ts")).rejectHandoff,
  admit_task: async () => (await import("./admit-and-retry.ts")).admitTask,
  retry_task: async () => (await import("./admit-and-retry.ts")).retryTask,
};

export const internalOperations = {
  approve_concerns: async () => (await import("./approve-concerns.ts")).approveConcerns,
  claim_for_worker: async () => (await import("./dispatch.ts")).claimForWorker,
  end_shift: async () => (await import("./dispatch.ts")).releaseWorkerClaims,
  task_stints: async () => (await import("./claim-history.ts")).claimHistory,
};
