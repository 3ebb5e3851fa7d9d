import { LIMITS } from "../input/limits.ts";

/** Who is calling, and from where. Interfaces work this out once and pass it in. */
export interface Caller {
  kind: "person" | "agent";
  name: string;
  harness: string | null;
  session: string | null;
  /** Set for a subagent, which shares its parent's session. */
  subagent: string | null;
  machine: string | null;
  worktree: string | null;
  /** The space that the project names. */
  space: string | null;
}

/** How the ledger stores an actor. The kind is part of it, so an agent cannot pass for a person by name. */
export type ActorKey = `${Caller["kind"]}:${string}`;

export function actorKey({ kind, name }: Pick<Caller, "kind" | "name">): ActorKey {
  return `${kind}:${name}`;
}

export function actorName(key: ActorKey): string {
  return key.slice(key.indexOf(":") + 1);
}

export const isPersonKey = (key: ActorKey): boolean => key.startsWith("person:");

/**
 * What hooks know of a session. For a `watched` one they will report its end, so silence does not mean that it has
 * ended.
 */
export type SessionState = "watched" | "ended" | null;

/** "me", "open" and "my-agent" are refused, since they have other meanings where a name is asked for. */
export function isActorName(name: string): boolean {
  const isPlain = name !== "" && name.length <= LIMITS.nameLength && /^[ -\uffff]*$/.test(name) && name.isWellFormed();
  return isPlain && !["me", "open", "my-agent"].includes(name);
}
