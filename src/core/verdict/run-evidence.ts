// What a run of a check reports. Only a server runs these schemas, so all other code imports just their types.

import * as z from "zod/mini";
import { LIMITS } from "../input/limits.ts";
import { anyText, changesSchema, columnText, count, hash, texts } from "../input/measured-fields.ts";
import { CAUTION_KINDS } from "./caution.ts";
import type { Concern } from "./concern.ts";

const testCountsSchema = z.object({
  /** The runners or report formats that were read. */
  formats: texts,
  passed: count,
  failed: count,
  skipped: count,
  /** The names of the first failures. */
  failures: texts,
  /** The names of the first tests that passed only on a retry, if any did. */
  retried: z.optional(texts),
});

export type TestCounts = z.output<typeof testCountsSchema>;

const linesSchema = z.array(z.object({ number: count, text: anyText }));

/** This is narrower than `Concern`: a run cannot report a gate's opinion, and only the ledger records an approval. */
export const runConcernSchema: z.ZodMiniType<Concern> = z.object({
  id: anyText,
  kind: z.enum([
    "criterion",
    "declaration",
    "command",
    "unread-output",
    "tests",
    "source",
    "caution",
    "environment",
    "rules",
  ]),
  message: anyText,
  path: z.nullable(anyText),
  line: z.optional(z.nullable(count)),
  removed: linesSchema,
  added: linesSchema,
  raised: z.optional(z.enum(CAUTION_KINDS)),
  stopped: z.optional(texts),
  inherited: z.optional(z.object({ task: z.null() })),
  approved_by: z.null(),
});

const cautionSchema = z.object({
  kind: z.enum(CAUTION_KINDS),
  path: z.nullable(anyText),
  line: z.nullable(count),
  message: anyText,
});

/** Lines, as in "10-24, 31". It is absent where there are none. */
const rangesSchema = z.optional(z.string().check(z.regex(/^\d{1,7}(-\d{1,7})?(, \d{1,7}(-\d{1,7})?)*$/)));

/** The changed lines of one file that have code. */
const fileCoverageSchema = z.object({
  path: anyText,
  ran: rangesSchema,
  missed: rangesSchema,
  unknown: rangesSchema,
  /** Why some are unknown. */
  reason: z.optional(anyText),
  /** Set where that is because the check has no tests in this file's language. */
  unwatched: z.optional(z.literal(true)),
});

export type FileCoverage = z.output<typeof fileCoverageSchema>;

const coverageSchema = z.object({
  files: z.array(fileCoverageSchema).check(z.maxLength(LIMITS.coveredFiles)),
  /** Why it is unknown for the whole change. */
  reason: z.optional(anyText),
  /** The project's `min_coverage`, if it has one. */
  minimum: z.optional(z.number()),
  /** Set where the lines are those changed since a task's start, and that is not its base. */
  since_start: z.optional(z.literal(true)),
});

export type Coverage = z.output<typeof coverageSchema>;

const runEnvironmentSchema = z.object({
  /** The tools and runners, each with its version. */
  toolchain: texts,
  /** Those that can select tests or load code, with secrets masked. */
  variables: z.array(z.object({ name: anyText, value: anyText })),
  /** The version of the installed packages when the run ended. Null where no package manager keeps a record. */
  dependencies: z.nullable(anyText),
});

export type RunEnvironment = z.output<typeof runEnvironmentSchema>;

export const runResultSchema = z.object({
  /** `empty` is a run in which no test passed. `unavailable` is one that could not be set up. */
  outcome: z.enum(["passed", "failed", "empty", "timed-out", "killed", "interrupted", "unavailable", "void"]),
  /** Set where the other fields do not say what happened. */
  reason: z.nullable(anyText),
  exit_code: z.nullable(z.int()),
  signal: z.nullable(anyText),
  duration_ms: z.number(),
  /** What changed while the command ran, which makes the run void. */
  changes: z.nullable(changesSchema),
  /** Null where the run was judged by its exit status alone. */
  tests: z.nullable(testCountsSchema),
  /** What a reviewer must settle before a pass counts. */
  concerns: z.array(runConcernSchema),
  /** The reasons to look at the change that it ran on. */
  cautions: z.optional(z.array(cautionSchema)),
  /** Which changed lines a passing run executed. Absent where no code changed, or the check takes no coverage. */
  coverage: z.optional(coverageSchema),
  /** Absent where no command ran. */
  environment: z.optional(runEnvironmentSchema),
  /**
   * What the concerns were found against. `declares_check` is true where the check's declaration came in from there
   * while the task was under way. `overridden` is a version of the merged-in files that the content had otherwise.
   */
  base: z.optional(z.object({ commit: hash, declares_check: z.boolean(), overridden: z.optional(anyText) })),
  /** Set where tests could have stopped running unnoticed, since it is not known which ran at the start. */
  start_unknown: z.optional(z.literal(true)),
  /** Set where it ran in a temporary copy, which has no files that git ignores. */
  in_copy: z.optional(z.literal(true)),
  /** Set on a run of mutants that the task required, whose findings are therefore concerns. */
  required: z.optional(z.literal(true)),
});

export type RunResult = z.output<typeof runResultSchema>;

export type RunOutcome = RunResult["outcome"];

export const runEvidenceSchema = z.object({
  result: runResultSchema,
  log: columnText,
  tests: z.array(z.object({ name: anyText, status: z.enum(["passed", "failed", "skipped"]) })),
});

export type RunEvidence = z.output<typeof runEvidenceSchema>;
