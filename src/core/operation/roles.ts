/** What a token may do in a space. An owner is a member who may also give out tokens for it. A runner reads, and records the checks and landings that it makes. */
export const ROLES = ["owner", "member", "runner", "read-only"] as const;

export type Role = (typeof ROLES)[number];

/** As a key of `Roles`, this covers every space that has no role of its own, and settings that apply to all spaces. */
export const EVERY_SPACE = "*";

/** A token's role in each space. A space that is not covered does not exist for the token. */
export type Roles = Record<string, Role>;

export function roleIn(roles: Roles, space: string): Role | undefined {
  return Object.hasOwn(roles, space) ? roles[space] : roles[EVERY_SPACE];
}

export const writes = (role: Role | undefined): boolean => role === "owner" || role === "member";

/** A runner's token has no other role but read-only. */
export const isRunner = (roles: Roles | undefined): boolean => Object.values(roles ?? {}).includes("runner");

const INCLUDES: Record<Role, readonly Role[]> = {
  owner: ROLES,
  member: ["member", "read-only"],
  runner: ["runner", "read-only"],
  "read-only": ["read-only"],
};

/** Whether `roles` allow nothing in any space that `others` do not. */
export function isWithin(roles: Roles, others: Roles): boolean {
  return Object.keys({ ...roles, ...others }).every((space) => {
    const [role, other] = [roleIn(roles, space), roleIn(others, space)];
    return role === undefined || (other !== undefined && INCLUDES[other].includes(role));
  });
}
