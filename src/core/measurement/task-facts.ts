// What checkout code reports when a task is filed, started, run or rechecked.

import * as z from "zod/mini";
import { anyText, columnCount, columnText, count, pathText, texts } from "../input/measured-fields.ts";
import { type Declaration, declarationSchema } from "../verdict/declaration.ts";
import { type RunResult, runEvidenceSchema, runResultSchema } from "../verdict/run-evidence.ts";
import { baselineSchema, objectId } from "./kept-content.ts";
import { placeSchema, runInputsSchema } from "./measurement.ts";

const declaredCheckSchema = z.object({ name: anyText, declaration: declarationSchema });

export type DeclaredCheck = z.output<typeof declaredCheckSchema>;

/** The checks that the caller's vouch.toml declares. */
export const projectChecksSchema = z.object({ declared: z.array(declaredCheckSchema) });

export type ProjectChecks = z.output<typeof projectChecksSchema>;

/** The caller's checkout at the moment of a start. */
export const startFactsSchema = z.object({ ...projectChecksSchema.shape, baseline: z.optional(baselineSchema) });

export type StartFacts = z.output<typeof startFactsSchema>;

/** Where a contract is bound, and what is there. */
export const contractFactsSchema = z.object({
  ...placeSchema.shape,
  folder: pathText,
  declared: z.optional(projectChecksSchema.shape.declared),
  baseline: z.optional(baselineSchema),
  own_commits: z.optional(z.array(objectId)),
});

export type ContractFacts = z.output<typeof contractFactsSchema>;

/** The checks that have just passed for a definition's note at this version. */
export const definitionSuiteSchema = z.object({ version: count, passed: texts });

export type DefinitionSuite = z.output<typeof definitionSuiteSchema>;

const time = count.check(z.maximum(8.64e15));

export const runBeginningSchema = z.object({
  command: columnText,
  inputs: runInputsSchema,
  /** The tool call, where a harness runs the command. `at` is set where it has already run. */
  call: z.optional(z.object({ id: pathText, at: z.optional(time) })),
});

export type RunBeginning = z.output<typeof runBeginningSchema>;

export const pathsToWatchSchema = z.object({
  machine: pathText,
  paths: z.array(pathText),
  expected: z.enum(["present", "absent"]),
  /** Whether the checkout's vouch.toml gives the check a command. */
  has_command: z.boolean(),
  /** Those of the contract's targets that are paths, spelt as `paths` are. */
  targets: texts,
});

export type PathsToWatch = z.output<typeof pathsToWatchSchema>;

/** A whole run that serves a recheck. */
export const rerunEvidenceSchema = z.object({
  ...runEvidenceSchema.shape,
  command: columnText,
  inputs: runInputsSchema,
});

export type RerunEvidence = z.output<typeof rerunEvidenceSchema>;

export interface FinishedRun {
  check: string;
  run: string;
  command: string;
  declaration: Declaration | null;
  result: RunResult;
}

/** What a check's failure means for one task. */
const blameSchema = z.object({
  /** Whether the task caused it, or its own tests broke. Otherwise the task waits on it. */
  is_own: z.boolean(),
  /**
   * What broke, and where. It names no task, since those who read this one may not see that one. It is null where the
   * tests are only flaky, or where it would add nothing to the run.
   */
  failure: z.nullable(anyText),
  /** Set where the task had regressed, and what failed then has been mended. */
  is_mended: z.optional(z.literal(true)),
});

export type Blame = z.output<typeof blameSchema>;

/** One check of a done task, run again; or why it could not be. A changed declaration is among the run's concerns. */
const rerunSchema = z.union([
  z.object({ check: anyText, run: anyText, command: anyText, result: runResultSchema, blame: z.optional(blameSchema) }),
  z.object({ check: anyText, problem: anyText }),
]);

export type Rerun = z.output<typeof rerunSchema>;

const recheckFindingSchema = z.object({
  task: anyText,
  handoff: columnCount,
  /** Where the task's change is not in the checkout, this says what is missing. */
  absent: z.nullable(anyText),
  reruns: z.array(rerunSchema),
});

export type RecheckFinding = z.output<typeof recheckFindingSchema>;

export const recheckFactsSchema = z.object({ clean: z.boolean(), findings: z.array(recheckFindingSchema) });

export type RecheckFacts = z.output<typeof recheckFactsSchema>;
