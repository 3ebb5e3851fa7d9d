// Messages, polls and pins.

export const publicOperations = {
  send_message: async () => (await import("./messages.ts")).sendMessage,
  poll: async () => (await import("./cards.ts")).poll,
  event: async () => (await import("./cards.ts")).event,
  doc: async () => (await import("./cards.ts")).doc,
  pin: async () => (await import("./pins.ts")).pin,
  confirm_proposal: async () => (await import("./answers.ts")).confirmProposal,
};
