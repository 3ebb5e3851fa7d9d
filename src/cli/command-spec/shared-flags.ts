export const PAGING = { "--limit N": "limit", "--cursor CURSOR": "cursor" } as const;
export const SPACE = { "--space NAME": "space" } as const;
export const MENTION = { "--mention WHO": "mentions" } as const;
export const REASON = { "-m, -r, --reason TEXT": "reason" } as const;
export const PRIVATE = { "--private": "private" } as const;
export const RESTRICTION = { "--group NAME": "group", "--classification LEVEL": "classification" } as const;
export const AUDIENCE = { ...MENTION, ...SPACE, ...RESTRICTION } as const;

export const PROFILE = { "--profile PROFILE": "profile" } as const;
