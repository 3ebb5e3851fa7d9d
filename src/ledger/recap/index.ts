// The summary of what happened in a space.

export const publicOperations = {
  get_recap: async () => (await import("./plain.ts")).getRecap,
};

export const internalOperations = {
  begin_recap: async () => (await import("./writing.ts")).beginRecap,
  finish_recap: async () => (await import("./writing.ts")).finishRecap,
};
