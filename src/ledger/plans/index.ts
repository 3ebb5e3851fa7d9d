// Turns a Markdown plan into tasks, and keeps them in step with it when it is imported again.

export const internalOperations = {
  import_plan: async () => (await import("./import-plan.ts")).importPlan,
};
