// Checks a call that has come over the network from a checkout, with what was measured there.

// A server takes a client's word for what it measured, but stores nothing that its readers could not read. It drops keys
// that it does not know, so that a newer client still works.

import * as z from "zod/mini";
import { VouchError } from "../core/errors/errors.ts";
import { spaceName } from "../core/input/input-fields.ts";
import { anyText, columnText, count, pathText } from "../core/input/measured-fields.ts";
import { validate } from "../core/input/validate.ts";
import { concernsOfContentSchema, foundAlterationsSchema } from "../core/measurement/change-facts.ts";
import { handoffDiffSchema } from "../core/measurement/file-diff.ts";
import { codeLocationSchema } from "../core/measurement/kept-content.ts";
import { landingFactsSchema } from "../core/measurement/landing-facts.ts";
import { baseMeasurementSchema } from "../core/measurement/measurement.ts";
import {
  askedModelSchema,
  changeAnswerSchema,
  changeRequestSchema,
  modelAttemptSchema,
  recapAnswerSchema,
  reviewAnswerSchema,
  reviewRequestSchema,
  usageSchema,
} from "../core/measurement/model-facts.ts";
import { sessionUpdateSchema, shortName, stoppingSchema } from "../core/measurement/session-facts.ts";
import {
  contractFactsSchema,
  definitionSuiteSchema,
  pathsToWatchSchema,
  projectChecksSchema,
  recheckFactsSchema,
  rerunEvidenceSchema,
  runBeginningSchema,
  startFactsSchema,
} from "../core/measurement/task-facts.ts";
import { concernsOfChangeSchema, witnessFactsSchema } from "../core/measurement/witness-facts.ts";
import { deliverableFileSchema, examinedTextSchema, fileCopySchema } from "../core/measurement/work-facts.ts";
import type { MeasuredOf } from "../core/operation/operation.ts";
import { type CheckoutCall, PART_LENGTH } from "../core/operation/protocol.ts";
import { runEvidenceSchema } from "../core/verdict/run-evidence.ts";
import type { LedgerOperationName } from "./ledger.ts";
import type { LedgerOperations } from "./operations.ts";
import { loadKinds, type Measurement } from "./requirements/index.ts";

/** These operations take a ChunkSink in place of a measurement, and the server supplies it. */
const IN_PARTS = ["export_rows", "export_tasks", "pack_ledger"] as const;

export const answersInParts = (name: LedgerOperationName): boolean => IN_PARTS.some((known) => known === name);

type Measured<Name extends LedgerOperationName> = NonNullable<MeasuredOf<LedgerOperations[Name]>>;

/** Through this type the compiler demands a fitting schema for every operation that takes a measurement. */
type MeasuredSchemas = {
  [Name in Exclude<LedgerOperationName, (typeof IN_PARTS)[number]> as object extends Measured<Name>
    ? unknown extends MeasuredOf<LedgerOperations[Name]>
      ? never
      : Name
    : [Measured<Name>] extends [never]
      ? never
      : Name]: z.ZodMiniType<Measured<Name>>;
};

const measuredSchemas = (measurement: z.ZodMiniType<Measurement>): MeasuredSchemas => ({
  establish_ledger: projectChecksSchema,
  create_task: projectChecksSchema,
  update_task: projectChecksSchema,
  move_to_definition: projectChecksSchema,
  retry_task: projectChecksSchema,
  merge_issue: projectChecksSchema,
  read: measurement,
  task_status: measurement,
  approve_work: measurement,
  remind_once: measurement,
  claim_next: startFactsSchema,
  set_status: z.object({
    start: z.optional(startFactsSchema),
    handoff: z.optional(
      z.object({
        measurement: z.optional(measurement),
        code: z.optional(codeLocationSchema),
        by_worker: z.optional(z.boolean()),
      }),
    ),
  }),
  store_diff: handoffDiffSchema,
  set_contract: contractFactsSchema,
  imply_contract: contractFactsSchema,
  verify_definition: definitionSuiteSchema,
  begin_run: runBeginningSchema,
  finish_run: runEvidenceSchema,
  record_rerun: rerunEvidenceSchema,
  record_alterations: foundAlterationsSchema,
  settle_concerns: concernsOfContentSchema,
  approve_concerns: concernsOfContentSchema,
  record_recheck: recheckFactsSchema,
  record_landing: landingFactsSchema,
  record_witness: witnessFactsSchema,
  approvals_of_change: concernsOfChangeSchema,
  watch_paths: pathsToWatchSchema,
  attend_session: sessionUpdateSchema,
  claimed_work: stoppingSchema,
  artifact_edit: fileCopySchema,
  artifact_audit: examinedTextSchema,
  prose_audit: examinedTextSchema,
  prose_review: examinedTextSchema,
  work_handoff: z.object({ from: z.optional(deliverableFileSchema) }),
  admit_model_call: usageSchema,
  record_model_call: modelAttemptSchema,
  begin_artifact_review: reviewRequestSchema,
  begin_prose_review: reviewRequestSchema,
  finish_artifact_review: reviewAnswerSchema,
  finish_prose_review: reviewAnswerSchema,
  begin_change_review: changeRequestSchema,
  finish_change_review: changeAnswerSchema,
  begin_recap: askedModelSchema,
  finish_recap: recapAnswerSchema,
  store_part: z.object({ part: columnText.check(z.maxLength(PART_LENGTH)) }),
  // An export's file cannot be sent to a server. Without it, the operation refuses and says so.
  restore_rows: z.pipe(
    z.unknown(),
    z.transform(() => undefined as never),
  ),
});

const sourceFileSchema = z.object({
  version: anyText,
  text: z.nullable(anyText),
  bytes: count,
  modified_at: z.number(),
});

const unmeasuredCallSchema = z.object({
  input: z.unknown(),
  seat: z.object({
    kind: z.enum(["person", "agent"]),
    harness: z.nullable(shortName),
    session: z.nullable(shortName),
    subagent: z.nullable(shortName),
    machine: z.nullable(pathText),
    worktree: z.nullable(pathText),
    space: z.nullable(spaceName()),
  }),
  rehearse: z.optional(z.boolean()),
  files: z.optional(z.array(z.tuple([anyText, z.nullable(sourceFileSchema)]))),
});

/** The schema of a whole measurement: the common fields, and those that each kind of requirement adds. */
export async function loadMeasurementSchema(): Promise<z.ZodMiniType<Measurement>> {
  const added = (await loadKinds()).flatMap(({ measured }) => Object.entries(measured?.shape ?? {}));
  return z.object({
    ...baseMeasurementSchema.shape,
    ...Object.fromEntries(added),
  }) as z.ZodMiniType as z.ZodMiniType<Measurement>;
}

export type CheckoutCallParser = (name: LedgerOperationName, body: unknown) => CheckoutCall;

export async function loadCheckoutCallParser(): Promise<CheckoutCallParser> {
  const schemas = new Map(
    Object.entries(measuredSchemas(await loadMeasurementSchema())).map(([name, measured]) => [
      name,
      z.object({ ...unmeasuredCallSchema.shape, measured: z.optional(measured) }),
    ]),
  );
  return (name, body) => {
    const parsed = validate(schemas.get(name) ?? unmeasuredCallSchema, body, (keys) => keys.join(".") || "The request");
    if ("value" in parsed) return parsed.value;
    const hint = "This route is for Vouch's own client. Use the same version of Vouch as the server.";
    throw new VouchError("invalid_input", parsed.problem.message, hint);
  };
}
