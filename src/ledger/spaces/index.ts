// Spaces, which divide a ledger between projects or teams.

export const publicOperations = {
  list_spaces: async () => (await import("./spaces.ts")).listSpaces,
  create_space: async () => (await import("./spaces.ts")).createSpace,
  join_space: async () => (await import("./spaces.ts")).joinSpace,
  leave_space: async () => (await import("./spaces.ts")).leaveSpace,
  get_space_context: async () => (await import("./overview.ts")).getSpaceContext,
};
