// What hooks report of an agent's session.

import * as z from "zod/mini";
import { anyText } from "../input/measured-fields.ts";
import { isActorName } from "../operation/caller.ts";

/** The name of a harness, a session or the like. */
export const shortName = anyText.check(z.refine(isActorName, "must be a name"));

export const sessionUpdateSchema = z.object({
  state: z.nullable(z.enum(["watched", "ended"])),
  /** Other sessions of this harness on this machine that have turned out to be over. */
  ended: z.array(shortName),
  /** Set when the session starts. `new` is a conversation without a past. */
  arrival: z.optional(z.enum(["new", "resumed"])),
  /** What the person has just asked of the agent. */
  request: z.optional(z.enum(["read-only", "change", "question", "continue", "other"])),
});

export type SessionUpdate = z.output<typeof sessionUpdateSchema>;

/** An agent that is about to end its turn. */
export const stoppingSchema = z.object({
  /** Whether it may have changed files since the person spoke, or says that the checks pass. */
  has_worked: z.boolean(),
  /** Whether it is a subagent in its parent's worktree, which answers only for what it claimed itself. */
  is_guest: z.boolean(),
});

export type Stopping = z.output<typeof stoppingSchema>;
