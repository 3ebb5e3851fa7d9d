// Writes notes, assets and the chronicle, and revises, disputes or retires them.

export const publicOperations = {
  add_task_note: async () => (await import("./notes.ts")).addTaskNote,
  share_context: async () => (await import("./share.ts")).shareContext,
  revise_note: async () => (await import("./revise.ts")).reviseNote,
  dispute_source: async () => (await import("./dispute-and-retire.ts")).disputeSource,
  retire_source: async () => (await import("./dispute-and-retire.ts")).retireSource,
  add_chronicle_entry: async () => (await import("./chronicle.ts")).addChronicleEntry,
  write_file: async () => (await import("./assets.ts")).writeFile,
  impact: async () => (await import("./impact.ts")).impact,
};
