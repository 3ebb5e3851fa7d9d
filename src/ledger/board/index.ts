// The reads that only the web board needs.

export const httpOperations = {
  needs_me: async () => (await import("./needs.ts")).needsMe,
  review_queue: async () => (await import("./review-queue.ts")).reviewQueue,
  queue_place: async () => (await import("./review-queue.ts")).queuePlace,
  board_columns: async () => (await import("./columns.ts")).boardColumns,
  board_facets: async () => (await import("./columns.ts")).boardFacets,
  dependency_graph: async () => (await import("./graph.ts")).dependencyGraph,
  list_readers: async () => (await import("./readers.ts")).listReaders,
  list_threads: async () => (await import("./thread-list.ts")).listThreads,
};
