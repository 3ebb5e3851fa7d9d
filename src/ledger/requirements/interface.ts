// What a kind of requirement must provide.

import type * as z from "zod/mini";
import type { BaseMeasurement } from "../../core/measurement/measurement.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { Context } from "../context/context.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import type { WorkFindings } from "../work/checks/work-findings.ts";

/**
 * One kind of thing that a task must show. The ledger says what to measure (`plan`), checkout code measures it
 * (`measured`), the ledger looks up what it has stored (`gather`), and `judge` decides from the two.
 */
export interface RequirementKind<Plan = unknown, Measured = unknown, Stored = unknown> {
  /** Gives the fields of the proof plan that tell the file of the same name in checkout/requirements what to measure. */
  plan?(context: Context, target: ProofTarget): Promise<Plan>;
  /** The fields that the kind adds to a measurement. They are optional, since only some tasks have the kind. */
  measured?: z.ZodMiniObject & z.ZodMiniType<Measured>;
  /** Reads all that `judge` needs from the ledger. */
  gather?(context: Context, target: ProofTarget): Promise<Stored>;
  /** Gives each of the target's requirements of this kind, before any approval. It is pure, so it needs no ledger. */
  judge(target: ProofTarget, findings: Findings<Measured>, stored: Stored): Requirement[];
}

/** What was found for one judgement, which all kinds share. */
export interface Findings<Measured = unknown> {
  /** Undefined where no checkout was at hand. */
  measurement: (BaseMeasurement & Measured) | undefined;
  /** How the task's record and deliverable fare under their rules. */
  work?: WorkFindings | undefined;
}
