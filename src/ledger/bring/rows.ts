// Which rows are brought, and what a ledger requires of them.

import * as z from "zod/mini";
import { text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { anyText, count, hash, texts } from "../../core/input/measured-fields.ts";
import { handoffDiffSchema } from "../../core/measurement/file-diff.ts";
import { baselineSchema, codeLocationSchema } from "../../core/measurement/kept-content.ts";
import { landingRefusalSchema, landingSchema } from "../../core/measurement/landing-facts.ts";
import { placeSchema, runInputsSchema } from "../../core/measurement/measurement.ts";
import { SINGLE_FIELDS } from "../../core/sync/sync.ts";
import { ENTRY_KINDS } from "../../core/task/entry-kinds.ts";
import { PRIORITY_NAMES, TASK_STATUSES } from "../../core/task/task.ts";
import { trailField } from "../../core/task/trail.ts";
import { declarationSchema } from "../../core/verdict/declaration.ts";
import { runEvidenceSchema, runResultSchema } from "../../core/verdict/run-evidence.ts";
import { VERDICTS } from "../../core/verdict/verdict.ts";
import type { Table } from "../../store/catalogue.ts";

/** A row on its way. Its JSON columns are parsed, so that a filter for secrets sees their texts as they were written. */
export interface PackedRow {
  table: Table;
  row: Record<string, unknown>;
}

const objects = z.array(z.object({}));

const requirement = z.object({
  name: anyText,
  state: anyText,
  changed: texts,
  concerns: z.array(z.object({ id: anyText, message: anyText, removed: objects, added: objects })),
  notices: objects,
});

/**
 * For each table, null if its rows stay behind. Otherwise it is what others' reads rely on, beyond the types of the
 * columns. Those that stay are one ledger's settings, or what it keeps for a session or a reader.
 */
export const BROUGHT: Record<Table, z.core.$ZodShape | null> = {
  settings: null,
  spaces: null,
  sessions: null,
  memberships: null,
  tasks: {
    title: text(2 * LIMITS.titleLength),
    status: z.enum(TASK_STATUSES),
    verdict: z.enum(VERDICTS),
    priority: count.check(z.lt(PRIORITY_NAMES.length)),
    checks: z.nullable(texts),
    criteria: texts,
    reviews: texts,
    pins: z.array(z.object({ name: anyText, declaration: z.nullable(declarationSchema) })),
    baseline: z.nullable(baselineSchema),
    report: z.nullable(z.object({ requirements: z.array(requirement), place: placeSchema, at: count })),
    rechecks: z.nullable(z.array(z.object({ requirement }))),
    landings: z.nullable(z.array(landingSchema)),
    landing_refusal: z.nullable(landingRefusalSchema),
    terms: z.nullable(z.object({ tools: texts, checks: texts, reviews: texts, criteria: texts, outputs: texts })),
  },
  origins: {
    passage: z.nullable(
      z.object({
        serial: count,
        path: z.nullable(anyText),
        lines: z.tuple([count, count]),
        title: anyText,
        digests: z.object({}),
        stated: z.array(count),
        agreed: z.object({ criteria: texts, labels: texts, after: z.array(count) }),
        behind: texts,
      }),
    ),
  },
  syncs: null,
  issue_links: {
    paused: z.nullable(z.enum(["dropped", "missing", "erased"])),
    state: z.object({
      agreed: z.object({
        ...Object.fromEntries(SINGLE_FIELDS.map((field) => [field, z.object({ here: anyText, there: anyText })])),
        label: texts,
        after: texts,
      }),
      sending: z.array(z.object({ effect: z.object({}) })),
      refused: objects,
      accounts: texts,
      conflicts: z.record(anyText, anyText),
    }),
  },
  comment_links: {},
  former_ids: null,
  labels: {},
  dependencies: {},
  contracts: {},
  claims: {},
  session_contracts: null,
  runs: { inputs: runInputsSchema, result: z.nullable(runResultSchema) },
  run_logs: { tests: runEvidenceSchema.shape.tests },
  watched_paths: {},
  handoffs: {
    body: z.object({
      report_id: z.nullable(anyText),
      what: anyText,
      refs: objects,
      checked: texts,
      not_checked: texts,
      remaining: texts,
      code: z.nullable(codeLocationSchema),
      requirements: z.array(requirement),
      not_covered: texts,
    }),
    waits_on: z.nullish(z.array(z.object({ reason: anyText, run: anyText }))),
  },
  diffs: { files: handoffDiffSchema.shape.files },
  reviews: {
    decision: z.enum(["approved", "rejected"]),
    inputs: z.record(anyText, anyText),
    remarks: z.nullish(z.array(z.object({ path: anyText, line: count, message: anyText, text: z.nullable(anyText) }))),
  },
  // Only this ledger's own runners are trusted here.
  witnesses: null,
  alterations: { base: z.nullable(hash), concern: z.object({ id: anyText }) },
  approvals: {},
  reminders: null,
  entries: {
    type: z.enum(["task", "note", "msg", "chronicle", "asset"]),
    kind: z.enum(ENTRY_KINDS),
    status: z.enum(["current", "disputed", "superseded", "retired"]),
    detail: z.nullable(z.object({ options: z.optional(texts), asset: z.optional(count) })),
  },
  versions: {},
  links: {},
  marks: {},
  // These are parsed again from their notes, and then wait to be verified.
  definitions: null,
  answers: {},
  reports: { trail: trailField() },
  positions: null,
  events: { data: z.object({ report: z.optional(anyText), handoff: z.optional(count) }) },
  inbox: null,
  works: { document: z.object({ citations: objects, constraints: objects, proposals: objects, rules: objects }) },
  revisions: {},
  work_receipts: null,
  work_files: {},
  opinions: {},
  model_calls: null,
  model_turns: null,
  recaps: null,
  budget_notices: null,
};
