import * as z from "zod/mini";
import { array, boolean, nullable, object, optional } from "zod/mini";
import { VouchError } from "../core/errors/errors.ts";
import { spaceName } from "../core/input/input-fields.ts";
import { LIMITS } from "../core/input/limits.ts";
import { validate } from "../core/input/validate.ts";
import { isActorName } from "../core/operation/caller.ts";
import type { MeasuredOf } from "../core/operation/operation.ts";
import type { CheckoutCall } from "../core/operation/protocol.ts";
import type { LedgerOperationName } from "./ledger.ts";
import type { LedgerOperations } from "./operations.ts";

// The shapes of core/measurement.ts, for what comes over the network. A server takes a client's word for what it
// measured, but stores nothing that its readers could not read. Keys that it does not know are dropped, so that a newer
// client still works. A request's size bounds them all.

const text = z.string();
/** For a column of its own, which in PostgreSQL takes no NUL. */
const plain = text.check(z.refine((value) => !value.includes("\0"), "must not hold a NUL"));
const path = plain.check(z.maxLength(4096));
const label = text.check(z.refine(isActorName, "must be a name"));
/** Other clients name files after these, and hand the next two to git. */
const version = text.check(z.regex(/^\w{1,128}$/, "must be a hash"));
const objectId = text.check(z.regex(/^[0-9a-f]{40,64}$/, "must be a git object id"));
const branch = plain.check(z.regex(/^[^-]/, "must be a branch"));
const texts = array(text);
const count = z.int().check(z.minimum(0));
const rowId = count.check(z.maximum(2 ** 31 - 1));
const time = count.check(z.maximum(8.64e15));

const place = { machine: path, worktree: path };
const declaration = object({ version: text, fields: z.record(text, text) });
const declared = array(object({ name: text, declaration }));
const changes = { paths: texts, total: count };
const inputs = object({
  declaration: text,
  source: version,
  head: optional(text),
  index: optional(text),
  calls: optional(text),
});

const measurement = object({
  place: object(place),
  checks: array(
    z.union([
      object({
        name: text,
        declaration: nullable(declaration),
        inputs,
        max_age_ms: nullable(count),
        changes: nullable(object({ ...changes, since: text })),
      }),
      object({ name: text, problem: text, fix: text }),
    ]),
  ),
  paths: array(object({ path: text, state: z.enum(["present", "absent", "unreadable"]) })),
  outside_scope: optional(nullable(object(changes))),
  outputs: optional(texts),
  reviews: optional(
    array(
      object({
        review: text,
        problem: nullable(text),
        pairs: array(
          object({
            note: text,
            criterion: text,
            state: z.enum(["pass", "warn", "fail", "stale", "missing", "unbacked"]),
            changed: texts,
            result: nullable(object({ model: nullable(text), finding: text, file: text, version })),
          }),
        ),
        altered: array(object({ path: text, why: text, version })),
      }),
    ),
  ),
  not_covered: texts,
});

const lines = array(object({ number: count, text }));

const result = object({
  outcome: z.enum(["passed", "failed", "empty", "timed-out", "killed", "interrupted", "unavailable", "void"]),
  reason: nullable(text),
  exit_code: nullable(z.int()),
  signal: nullable(text),
  duration_ms: z.number(),
  changes: nullable(object(changes)),
  tests: nullable(object({ formats: texts, passed: count, failed: count, skipped: count, failures: texts })),
  concerns: array(
    object({
      id: text,
      kind: z.enum(["criterion", "declaration", "command", "unread-output", "tests", "rules"]),
      message: text,
      path: nullable(text),
      removed: lines,
      added: lines,
      // An approval is the ledger's to record.
      approved_by: z.null(),
    }),
  ),
});

const evidence = {
  result,
  log: plain,
  tests: array(object({ name: text, status: z.enum(["passed", "failed", "skipped"]) })),
};

const content = {
  branch: nullable(branch),
  base: nullable(objectId),
  snapshot: version,
  commit: objectId,
  tree: objectId,
  omitted: texts,
};

const baseline = object({
  ...content,
  integration: nullable(object({ branch, base: objectId })),
  uncommitted_tests: texts,
});

const code = object({
  ...place,
  ...content,
  changes: array(
    object({
      path: text,
      before: nullable(objectId),
      after: nullable(objectId),
      modes: optional(object({ before: text, after: text })),
    }),
  ),
  changes_total: count,
});

const project = object({ declared });
const start = object({ declared, baseline: optional(baseline) });
const target = object({ name: text, content: text });

const modelName = plain.check(z.maxLength(LIMITS.nameLength));
const tokens = nullable(rowId);
const attempt = object({
  outcome: label,
  model: nullable(modelName),
  input_tokens: tokens,
  output_tokens: tokens,
  cost_usd: nullable(z.number().check(z.minimum(0), z.maximum(2 ** 40))),
});

const requester = { judge: version, file: optional(target) };
const answered = { model: modelName, text: text.check(z.maxLength(LIMITS.answerLength)) };
const reviewed = object({ ...requester, ...answered, basis: version });

const recapBasis = object({
  request: version,
  event: rowId,
  made_from: array(rowId).check(z.maxLength(LIMITS.namedRefs)),
  subjects: array(object({ id: text, entry: rowId })),
});

const rerun = z.union([
  object({ check: text, run: text, command: text, declaration: nullable(declaration), result }),
  object({ check: text, problem: text }),
]);

type Measured<Name extends LedgerOperationName> = NonNullable<MeasuredOf<LedgerOperations[Name]>>;

/** The compiler holds this to every operation that takes a measurement, and to its type. */
const MEASURED: {
  [Name in Exclude<LedgerOperationName, (typeof IN_PARTS)[number]> as object extends Measured<Name>
    ? unknown extends MeasuredOf<LedgerOperations[Name]>
      ? never
      : Name
    : [Measured<Name>] extends [never]
      ? never
      : Name]: z.ZodMiniType<Measured<Name>>;
} = {
  create_task: project,
  update_task: project,
  move_to_definition: project,
  retry_task: project,
  read: measurement,
  task_status: measurement,
  approve_work: measurement,
  remind_once: measurement,
  claim_next: start,
  set_status: object({
    start: optional(start),
    handoff: optional(
      object({ measurement: optional(measurement), code: optional(code), by_worker: optional(boolean()) }),
    ),
  }),
  set_contract: object({ ...place, folder: path, declared: optional(declared), baseline: optional(baseline) }),
  verify_definition: object({ version: count, passed: texts }),
  begin_run: object({ command: plain, inputs, call: optional(object({ id: path, at: optional(time) })) }),
  finish_run: object(evidence),
  record_rerun: object({ ...evidence, command: plain, inputs }),
  record_recheck: object({
    clean: boolean(),
    findings: array(object({ task: text, handoff: rowId, absent: nullable(text), reruns: array(rerun) })),
  }),
  watch_paths: object({
    machine: path,
    paths: array(path),
    expected: z.enum(["present", "absent"]),
    has_command: boolean(),
    targets: texts,
  }),
  attend_session: object({
    state: nullable(z.enum(["watched", "ended"])),
    ended: array(label),
    arrival: optional(z.enum(["new", "resumed"])),
    request: optional(z.enum(["read-only", "change", "question", "continue", "other"])),
  }),
  claimed_work: object({ has_worked: boolean(), is_guest: boolean() }),
  artifact_edit: object({ name: text, key: path, text: nullable(text), revision: optional(rowId) }),
  artifact_audit: target,
  prose_audit: target,
  prose_review: target,
  work_handoff: object({ from: optional(object({ name: text, version: text, sha256: text, content: text })) }),
  record_model_call: attempt,
  begin_artifact_review: object(requester),
  begin_prose_review: object(requester),
  finish_artifact_review: reviewed,
  finish_prose_review: reviewed,
  begin_recap: object({ judge: version }),
  // The file cannot travel, and the operation says so.
  restore_rows: z.pipe(
    z.unknown(),
    z.transform(() => undefined as never),
  ),
  finish_recap: object({ ...answered, basis: recapBasis }),
};

const envelope = {
  input: z.unknown(),
  seat: object({
    kind: z.enum(["person", "agent"]),
    harness: nullable(label),
    session: nullable(label),
    subagent: nullable(label),
    machine: nullable(path),
    worktree: nullable(path),
    space: nullable(spaceName()),
  }),
  rehearse: optional(boolean()),
  files: optional(
    array(
      z.tuple([text, nullable(object({ version: text, text: nullable(text), bytes: count, modified_at: z.number() }))]),
    ),
  ),
};

const CALLS = new Map(
  Object.entries(MEASURED).map(([name, measured]) => [name, object({ ...envelope, measured: optional(measured) })]),
);

const UNMEASURED = object(envelope);

/** These operations take a ChunkSink in place of a measurement, and the server supplies it. */
const IN_PARTS = ["export_rows", "export_tasks"] as const;

export const answersInParts = (name: LedgerOperationName): boolean => IN_PARTS.some((known) => known === name);

export function parseCheckoutCall(name: LedgerOperationName, body: unknown): CheckoutCall {
  const parsed = validate(CALLS.get(name) ?? UNMEASURED, body, (keys) => keys.join(".") || "The request");
  if ("value" in parsed) return parsed.value;
  const hint = "This route is for Vouch's own client. Use the same version of Vouch as the server.";
  throw new VouchError("invalid_input", parsed.problem.message, hint);
}
