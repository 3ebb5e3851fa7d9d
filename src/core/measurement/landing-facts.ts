// What checkout code reports of a landing.

import * as z from "zod/mini";
import { anyText, columnCount, texts } from "../input/measured-fields.ts";
import { branchName, objectId } from "./kept-content.ts";

/** Where a handoff's change has arrived on a branch. */
const arrivalSchema = z.object({
  commit: objectId,
  /** Whether somebody merged it without `vouch land`. */
  by_hand: z.boolean(),
  /** The newest of the holder's own commits that it covers. After a squash, git no longer knows that this is merged. */
  head: z.nullable(objectId),
  /** Whether the branch has taken all of the change back since. */
  reverted: z.boolean(),
});

export type Arrival = z.output<typeof arrivalSchema>;

export const landingSchema = z.object({ ...arrivalSchema.shape, branch: branchName, at: anyText });

export type Landing = z.output<typeof landingSchema>;

/** Why a change cannot land as it is. */
const obstacleSchema = z.object({
  kind: z.enum(["conflict", "failure", "concern"]),
  /** It completes a sentence that begins with the task, as in "fails test_refund". */
  reason: anyText,
  /** The tasks and branches without which it could. */
  with: texts,
  /** The run that shows a failure. */
  run: z.nullable(anyText),
  /** The lines that conflict, or that the guard objects to. */
  lines: texts,
});

export type Obstacle = z.output<typeof obstacleSchema>;

export const landingRefusalSchema = z.object({ ...obstacleSchema.shape, branch: branchName, at: anyText });

export type LandingRefusal = z.output<typeof landingRefusalSchema>;

const handoff = { task: anyText, handoff: columnCount };

export const landingFactsSchema = z.object({
  branch: branchName,
  /** `arrival` is null for a change that the branch once had, and has no longer. */
  arrivals: z.array(z.object({ ...handoff, arrival: z.nullable(arrivalSchema) })),
  refusals: z.array(z.object({ ...handoff, obstacle: obstacleSchema })),
});

export type LandingFacts = z.output<typeof landingFactsSchema>;
