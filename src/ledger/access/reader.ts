import { type ActorKey, actorKey } from "../../core/caller.ts";
import { CLASSIFICATIONS } from "../../core/kinds.ts";
import type { Restriction } from "../../store/store.ts";
import type { Context } from "../context.ts";
import { groupsOf, type Settings } from "../settings.ts";

/** What an actor may read. */
export interface Reader {
  audiences: string[];
  clearance: number;
}

export const groupAudience = (group: string): string => `group:${group}`;

/** What the settings grant to a name. */
export function readerNamed(settings: Settings, name: string): Reader {
  const clearance = settings[`clearance.${name}`] ?? (name === settings.owner ? "secret" : "public");
  return { audiences: groupsOf(settings, name).map(groupAudience), clearance: CLASSIFICATIONS.indexOf(clearance) };
}

/** Grants go by name, but an agent that takes a person's name gets none of them. */
export async function readerOf(arrival: Pick<Context, "db" | "caller" | "settings">): Promise<Reader> {
  const { caller, settings } = arrival;
  const { audiences, clearance } = readerNamed(settings, caller.name);
  const isGranted = audiences.length > 0 || clearance > 0;
  if (isGranted && caller.kind === "agent" && (await isPersonsName(arrival, caller.name)))
    return { audiences: [actorKey(caller)], clearance: 0 };
  return { audiences: [actorKey(caller), ...audiences], clearance };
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

export function mayRead({ audiences, clearance }: Reader, { audience, level }: Restriction): boolean {
  return (audience === null || audiences.includes(audience)) && level <= clearance;
}
