// What a harness's session has taken on, as its hooks report it.

export const publicOperations = {
  set_contract: async () => (await import("./bind.ts")).setContract,
};

export const internalOperations = {
  attend_session: async () => (await import("./attendance.ts")).attendSession,
  session_rules: async () => (await import("./attendance.ts")).sessionRules,
  own_work: async () => (await import("./attendance.ts")).ownWork,
  claimed_work: async () => (await import("./reminder.ts")).claimedWork,
  remind_once: async () => (await import("./reminder.ts")).remindOnce,
};
