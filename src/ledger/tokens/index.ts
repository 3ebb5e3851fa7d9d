// The tokens with which people and agents reach a server.

export const publicOperations = {
  create_token: async () => (await import("./manage.ts")).createToken,
  list_tokens: async () => (await import("./manage.ts")).listTokens,
  revoke_token: async () => (await import("./manage.ts")).revokeToken,
};
