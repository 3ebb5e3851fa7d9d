// Opens anything by its id.

export const publicOperations = {
  read: async () => (await import("./read.ts")).read,
};
