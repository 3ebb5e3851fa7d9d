// Full-text search with qualifiers.

export const publicOperations = {
  search: async () => (await import("./search.ts")).search,
};
