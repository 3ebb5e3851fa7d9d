import { type ActorKey, actorKey } from "../../core/operation/caller.ts";
import { EVERY_SPACE } from "../../core/operation/roles.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import type { Restriction } from "../../store/store.ts";
import type { Context, Reader } from "../context/context.ts";
import { groupsOf, type Settings } from "../context/settings.ts";

export const groupAudience = (group: string): string => `group:${group}`;

/** What the settings grant to a name. */
export function readerNamed(settings: Settings, name: string): Reader {
  const clearance = settings[`clearance.${name}`] ?? (name === settings.owner ? "secret" : "public");
  return { audiences: groupsOf(settings, name).map(groupAudience), clearance: CLASSIFICATIONS.indexOf(clearance) };
}

/** Grants go by name, but an agent that takes a person's name gets none of them. */
export async function readerOf(context: Pick<Context, "db" | "caller" | "token" | "settings">): Promise<Reader> {
  const { caller, token, settings } = context;
  const { audiences, clearance } = readerNamed(settings, caller.name);
  const spaces = token && !token.roles[EVERY_SPACE] ? Object.keys(token.roles) : undefined;
  const isGranted = audiences.length > 0 || clearance > 0;
  if (isGranted && caller.kind === "agent" && (await isPersonsName(context, caller.name)))
    return { audiences: [actorKey(caller)], clearance: 0, spaces };
  return { audiences: [actorKey(caller), ...audiences], clearance, spaces };
}

export async function isPersonsName(
  { db, settings }: Pick<Context, "db" | "settings">,
  name: string,
): Promise<boolean> {
  if (name === settings.owner) return true;
  const actor: ActorKey = `person:${name}`;
  const seen = db.selectFrom("sessions").select("id").where("name", "=", name).where("actor", "=", actor);
  return (await seen.limit(1).executeTakeFirst()) !== undefined;
}

export const mayEnter = ({ spaces }: Reader, space: string): boolean => spaces?.includes(space) ?? true;

export function mayRead(reader: Reader, { audience, level, space }: Restriction & { space?: string }): boolean {
  const isInside = space === undefined || mayEnter(reader, space);
  return isInside && (audience === null || reader.audiences.includes(audience)) && level <= reader.clearance;
}
