/** What a token may do in a space. An owner is a member who may also give out tokens for it. */
export const ROLES = ["owner", "member", "read-only"] as const;

export type Role = (typeof ROLES)[number];

/** As a key of `Roles`, this covers every space that has no role of its own, and settings that apply to all spaces. */
export const EVERY_SPACE = "*";

/** A token's role in each space. A space that is not covered does not exist for the token. */
export type Roles = Record<string, Role>;

export function roleIn(roles: Roles, space: string): Role | undefined {
  return Object.hasOwn(roles, space) ? roles[space] : roles[EVERY_SPACE];
}

export const writes = (role: Role | undefined): boolean => role === "owner" || role === "member";

/** Whether `roles` allow nothing in any space that `others` do not. */
export function isWithin(roles: Roles, others: Roles): boolean {
  const weakness = (role: Role | undefined) => (role === undefined ? ROLES.length : ROLES.indexOf(role));
  return Object.keys({ ...roles, ...others }).every(
    (space) => weakness(roleIn(roles, space)) >= weakness(roleIn(others, space)),
  );
}
