// What checkout code reports of a change that is judged by its files, or that belongs to no task.

import * as z from "zod/mini";
import { anyText, columnText, hash } from "../input/measured-fields.ts";
import { declarationSchema } from "../verdict/declaration.ts";
import { runConcernSchema } from "../verdict/run-evidence.ts";

export const foundAlterationsSchema = z.object({
  base: z.nullable(hash),
  checks: z.array(
    z.object({
      check: columnText,
      concerns: z.array(runConcernSchema),
      /** How the change declares the check, unless that came from the integration branch. */
      declaration: z.optional(declarationSchema),
    }),
  ),
});

export type FoundAlterations = z.output<typeof foundAlterationsSchema>;

export const concernsOfContentSchema = z.object({
  concerns: z.array(runConcernSchema),
  /** Names the whole content, to which the approval of any concern but an alteration is bound. */
  content: z.optional(anyText),
});

export type ConcernsOfContent = z.output<typeof concernsOfContentSchema>;
