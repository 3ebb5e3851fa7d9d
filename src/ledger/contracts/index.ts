// What an agent's session has promised to show, and what its hooks report and ask.

export const publicOperations = {
  set_contract: async () => (await import("./bind.ts")).setContract,
};

export const internalOperations = {
  attend_session: async () => (await import("./session-state.ts")).updateSessionState,
  imply_contract: async () => (await import("./imply.ts")).implyContract,
  session_rules: async () => (await import("./session-state.ts")).sessionRules,
  own_work: async () => (await import("./session-state.ts")).ownWork,
  claimed_work: async () => (await import("./proof-reminder.ts")).claimedWork,
  remind_once: async () => (await import("./proof-reminder.ts")).remindOnce,
};
