// What waits for each person and agent.

export const publicOperations = {
  catch_up: async () => (await import("./catch-up.ts")).catchUp,
  work_inbox: async () => (await import("./own-lists.ts")).workInbox,
  check_mentions: async () => (await import("./own-lists.ts")).checkMentions,
  acknowledge: async () => (await import("./acknowledge.ts")).acknowledge,
};

export const internalOperations = {
  first_waiting: async () => (await import("./own-lists.ts")).firstWaiting,
  pending_notices: async () => (await import("./pending-notices.ts")).pendingNotices,
  poll_wakes: async () => (await import("./wakes.ts")).pollWakes,
  stop_listening: async () => (await import("./wakes.ts")).stopListening,
};
