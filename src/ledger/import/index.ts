// Stores the tasks that an import has read from another tracker.

export const internalOperations = {
  add_imported: async () => (await import("./add-imported.ts")).addImported,
};
