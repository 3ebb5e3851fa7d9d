import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { name, optional } from "../../core/input/input-fields.ts";
import { type ActorKey, actorKey, actorName } from "../../core/operation/caller.ts";
import { CLASSIFICATIONS, type Classification } from "../../core/task/entry-kinds.ts";
import type { Restriction } from "../../store/store.ts";
import { quoted, shellWord } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { requireWithinLabel } from "./label.ts";
import { groupAudience } from "./reader.ts";

export const UNRESTRICTED: Restriction = { audience: null, level: 0 };

export const restrictionFields = () => ({
  group: optional(name(), "Only this group may read it; `none` for everyone"),
  classification: optional(z.enum(CLASSIFICATIONS), "The clearance that it takes to read it"),
});

export const privateField = () => optional(z.boolean(), "Only you may read it");

export interface RestrictionInput {
  group?: string | undefined;
  private?: boolean | undefined;
  classification?: Classification | undefined;
}

export interface AccessView {
  group: string | null;
  private: boolean;
  classification: Classification;
}

/**
 * The restriction that the caller asks for, with `inherited` for what they leave out. Nobody can write what they could
 * not read themselves, or write below their session's label.
 */
export function restrictionOf(context: Context, input: RestrictionInput, inherited = UNRESTRICTED): Restriction {
  const { reader, caller, settings } = context;
  const asked = input.classification ? CLASSIFICATIONS.indexOf(input.classification) : inherited.level;
  const level = Math.max(asked, context.session.level);
  if (level > reader.clearance) {
    const hint = `${settings.owner} can run: vouch config set ${shellWord(`clearance.${caller.name}`)} ${input.classification}`;
    throw new VouchError("not_allowed", `You are not cleared for ${input.classification}.`, hint);
  }
  if (input.private && input.group !== undefined)
    throw new VouchError("invalid_input", "What is private belongs to no group.", "Give one or the other.");
  if (input.private) return { audience: actorKey(caller), level };
  if (input.group === undefined) return { audience: inherited.audience, level };
  if (input.group === "none") return { audience: null, level };
  if (reader.audiences.includes(groupAudience(input.group))) return { audience: groupAudience(input.group), level };
  const hint = `${settings.owner} sets its members with: vouch config set ${shellWord(`groups.${input.group}`)} NAME,NAME`;
  throw new VouchError("not_allowed", `You are in no group ${quoted(input.group)}.`, hint);
}

/** Gives an entry the same readers as `other`, so that nobody can see one of the two and find the other missing. */
export function requireSameReaders(
  context: Context,
  input: RestrictionInput,
  other: Restriction & { ref: string },
): Restriction {
  requireWithinLabel(context, other.level, other.ref);
  const { audience, level } = restrictionOf(context, input, other);
  if (audience === other.audience && level === other.level) return { audience, level };
  const hint = "Leave the restriction out, or write something new that names it.";
  throw new VouchError("not_allowed", `This has the same readers as ${other.ref}, and cannot have others.`, hint);
}

const isPrivate = ({ audience }: Restriction) => audience !== null && !audience.startsWith(groupAudience(""));

export const isPrivateTo = (restriction: Restriction, name: string): boolean =>
  isPrivate(restriction) && actorName(restriction.audience as ActorKey) === name;

/** An entry that is restricted to one group, on a task that is restricted to another, needs membership of both. */
export type WholeRestriction = Restriction & { taskAudience?: string | null };

/** Whether all who may read `narrow` may read `wide`, however groups and clearances change later. */
export function isOpenTo(wide: WholeRestriction, narrow: WholeRestriction): boolean {
  const isMet = (audience: string | null = null) => [null, narrow.audience, narrow.taskAudience].includes(audience);
  return ((isMet(wide.audience) && isMet(wide.taskAudience)) || isPrivate(narrow)) && wide.level <= narrow.level;
}

export function viewAccess(restriction: Restriction): AccessView {
  return {
    group: isPrivate(restriction) ? null : (restriction.audience?.slice(groupAudience("").length) ?? null),
    private: isPrivate(restriction),
    classification: CLASSIFICATIONS[restriction.level] ?? "secret",
  };
}
