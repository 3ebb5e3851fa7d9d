// The record of every write, in the order in which they committed.

export const httpOperations = {
  list_events: async () => (await import("./event-feed.ts")).listEvents,
};
