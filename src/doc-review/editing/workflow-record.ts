import * as z from "zod/mini";
import { type RunFolder, readRecord } from "../review-runs/run-folder.ts";
import { WORKFLOWS } from "./workflow-report.ts";

const recordSchema = () =>
  z.object({
    workflow: z.enum(WORKFLOWS),
    note: z.string(),
    brief: z.nullable(z.object({ path: z.string(), text: z.string() })),
    /** The profiles that the operator asked for. */
    profile: z.optional(z.string()),
    profile_simple: z.optional(z.string()),
    profile_judgment: z.optional(z.string()),
    /** The profile used for each effort. It is kept so that a new default does not repeat calls that were answered. */
    profiles: z.object({ simple: z.optional(z.string()), judgment: z.optional(z.string()) }),
    budget: z.optional(z.string()),
    timeout: z.optional(z.string()),
    max_workers: z.optional(z.number()),
    direction: z.optional(z.string()),
    skip: z.optional(z.array(z.string())),
    /** A run that the first release began lacks this. It groups its gates as it did then, so that its calls replay. */
    reuses_reviews: z.optional(z.boolean()),
    /** The plan that the operator gave, or that one is to be made. */
    plan: z.optional(z.union([z.object({ text: z.string() }), z.literal("assess")])),
    /** The parts of the plan that the operator has given, where a model makes the rest. */
    purpose: z.optional(z.string()),
    defend: z.optional(z.array(z.string())),
  });

/** A workflow's options, which a repeated command inherits. */
export type WorkflowRecord = z.output<ReturnType<typeof recordSchema>>;

export const workflowRecord = (folder: RunFolder): WorkflowRecord =>
  readRecord(folder, (value) => z.safeParse(recordSchema(), value).data);
