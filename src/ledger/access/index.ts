// Who the caller is, and what they may read and write.

export const publicOperations = {
  whoami: async () => (await import("./identity.ts")).whoami,
};

export const internalOperations = {
  // The same as `whoami`, but it delivers no notices, since nobody would see them.
  identify: async () => (await import("./identity.ts")).whoami,
};
