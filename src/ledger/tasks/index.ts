// Tasks: filing, claiming, handing off and reviewing them.

export const publicOperations = {
  create_task: async () => (await import("./create.ts")).createTask,
  update_task: async () => (await import("./edit.ts")).updateTask,
  list_tasks: async () => (await import("./list.ts")).listTasks,
  ready_tasks: async () => (await import("./list.ts")).readyTasks,
  set_status: async () => (await import("./set-status.ts")).setStatus,
  claim_next: async () => (await import("./start.ts")).claimNext,
  accept_task: async () => (await import("./assignment.ts")).acceptTask,
  reject_task: async () => (await import("./assignment.ts")).rejectTask,
  archive_task: async () => (await import("./archive.ts")).archiveTask,
  approve_work: async () => (await import("./review.ts")).approveWork,
  reject_handoff: async () => (await import("./review.ts")).rejectHandoff,
};

export const internalOperations = {
  prerequisite_code: async () => (await import("./handoff.ts")).prerequisiteCode,
  task_stints: async () => (await import("./stints.ts")).taskStints,
};
