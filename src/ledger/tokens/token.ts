import { randomBytes } from "node:crypto";
import type { ActorKey, Caller } from "../../core/operation/caller.ts";
import { lentToken } from "../../core/operation/lent-token.ts";
import type { Roles } from "../../core/operation/roles.ts";
import { insertWhole, type Row } from "../../store/store.ts";
import { sha256 } from "../../util/hash/hash.ts";
import type { Context } from "../context/context.ts";

export type Token = Row<"tokens">;

export const tokenRef = (id: number): string => `token:${id}`;

export const rolesOf = ({ roles }: Token): Roles => JSON.parse(roles);

/** A secret is 256 random bits, so a quick hash protects it as well as a slow one. */
export const hashOf = (secret: string): string => sha256(secret);

export const lentHashOf = ({ kind, purpose }: Pick<Token, "kind" | "purpose">, secret: string): string | null =>
  kind === "person" && purpose === "api" ? hashOf(lentToken(secret)) : null;

/** What a person's token allows an agent: their spaces, and none of their other rights. */
export function asAgents<Found extends Token>(token: Found): Found {
  const roles = Object.entries(rolesOf(token)).map(([space, role]) => [space, role === "owner" ? "member" : role]);
  return { ...token, kind: "agent", name: `${token.name}/agent`, roles: JSON.stringify(Object.fromEntries(roles)) };
}

export interface Grant {
  purpose: Token["purpose"];
  name: string;
  kind: Caller["kind"];
  person: string;
  roles: Roles;
  creator: ActorKey;
  parent_id?: number | null;
  expires_at: number;
}

/** The secret is returned only this once. Its prefix lets scanners and people recognise it as a secret. */
export async function issueToken(
  { db, now }: Pick<Context, "db" | "now">,
  grant: Grant,
): Promise<{ token: Token; secret: string }> {
  const secret = `vouch_${randomBytes(32).toString("base64url")}`;
  const hashes = { hash: hashOf(secret), lent_hash: lentHashOf(grant, secret) };
  const row = { ...grant, ...hashes, roles: JSON.stringify(grant.roles), created_at: now };
  return { token: await insertWhole(db, "tokens", row), secret };
}

/** Revokes these tokens, and signs out the browsers that signed in with them. */
export async function revoke({ db, now }: Pick<Context, "db" | "now">, ids: readonly number[]): Promise<void> {
  await db
    .updateTable("tokens")
    .set({ revoked_at: now })
    .where("revoked_at", "is", null)
    .where((token) => token.or([token("id", "in", ids), token("parent_id", "in", ids)]))
    .execute();
}
