import * as z from "zod/mini";
import { type RunFolder, readRecord } from "../review-runs/run-folder.ts";
import { WORKFLOWS } from "./workflow-report.ts";

const recordSchema = () =>
  z.object({
    workflow: z.enum(WORKFLOWS),
    note: z.string(),
    brief: z.nullable(z.object({ path: z.string(), text: z.string() })),
    /** Those that were asked for. */
    profile: z.optional(z.string()),
    profile_simple: z.optional(z.string()),
    profile_judgment: z.optional(z.string()),
    /** By effort, so that a new default does not have answered calls asked again. */
    profiles: z.object({ simple: z.optional(z.string()), judgment: z.optional(z.string()) }),
    budget: z.optional(z.string()),
    timeout: z.optional(z.string()),
    max_workers: z.optional(z.number()),
    direction: z.optional(z.string()),
    /** The plan that the operator gave, or that one is to be made. */
    plan: z.optional(z.union([z.object({ text: z.string() }), z.literal("assess")])),
    /** What the operator has fixed of a plan that is to be made. */
    purpose: z.optional(z.string()),
    defend: z.optional(z.array(z.string())),
  });

/** A workflow's options, which a repeat takes over. */
export type WorkflowRecord = z.output<ReturnType<typeof recordSchema>>;

export const workflowRecord = (folder: RunFolder): WorkflowRecord =>
  readRecord(folder, (value) => z.safeParse(recordSchema(), value).data);
