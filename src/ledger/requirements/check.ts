// A check: a command must have passed on the content as it is now, or certain paths must be absent or present.

import { usualEvidence } from "../../core/task/contract.ts";
import { commandOfSupplied, isSuppliedCheck, MUTATION_CHECK } from "../../core/task/task.ts";
import type { NextStep } from "../../core/verdict/requirement-states.ts";
import { unique } from "../../util/text/text.ts";
import { type ProofTarget, taskFlag } from "../evidence/evidence.ts";
import { outstandingCommands, type Run, runsOf } from "../evidence/runs.ts";
import { type WatchedPath, watchedPaths } from "../evidence/watched-paths.ts";
import { hasPinnedCommand, requiredChecks } from "../tasks/tasks.ts";
import { requirementNamed, startStep } from "./builders.ts";
import { judgePaths } from "./check-paths.ts";
import { judgeCheck } from "./check-runs.ts";
import type { RequirementKind } from "./interface.ts";
import { isOptionalMutation, optionalMutants, withFindingsOf } from "./optional-mutants.ts";

export interface PlannedCheck {
  name: string;
  /** The version of the source that it last ran on, and when. */
  last_source: string | null;
  last_run_at: number | null;
  /** Its last run, if that passed. */
  last_pass: { command: string; source: string } | null;
  /** Whether the task knows it to have a command. */
  has_command: boolean;
  /** Commands that have served it without passing, which no other command's pass may hide. */
  outstanding: string[];
}

interface Plan {
  checks: PlannedCheck[];
  /** The paths that the checks rest on. */
  paths: string[];
  /** Set where mutants were tried though the task does not require that, so that their findings can be dated. */
  has_optional_mutants?: true;
}

interface Stored {
  runs: Run[];
  paths: WatchedPath[];
  strict: boolean;
  now: number;
  protocol: number;
  /** What the caller's commands need in order to mean this target. Undefined for a task that must be started first. */
  flag: string | undefined;
}

/** Every measurement has `checks` and `paths`, so this kind adds no field. */
export const kind: RequirementKind<Plan, unknown, Stored> = {
  async plan(context, target) {
    const [runs, paths] = await Promise.all([runsOf(context, target), watchedPaths(context, target)]);
    return {
      checks: requiredChecks(target).map((name) =>
        planCheck(
          target,
          name,
          runs.filter(({ check }) => check === name),
        ),
      ),
      paths: unique(paths.map(({ path }) => path)),
      ...(optionalMutants(target, runs).length > 0 && { has_optional_mutants: true as const }),
    };
  },

  async gather(context, target) {
    const [runs, paths, flag] = await Promise.all([
      runsOf(context, target),
      watchedPaths(context, target),
      target.id === null ? "" : target.claims.length > 0 ? taskFlag(context, target) : undefined,
    ]);
    return {
      runs,
      paths,
      flag,
      strict: context.settings["proof.binding"] === "strict",
      now: context.now,
      protocol: context.protocol,
    };
  },

  judge(target, { measurement }, { strict, now, protocol, flag, ...stored }) {
    const byRuns = (name: string, runs: readonly Run[]) =>
      judgeCheck({
        task: target,
        name,
        runs,
        measured: measurement?.checks.find((check) => check.name === name),
        strict,
        now,
        protocol,
        runStep: (declared) =>
          flag === undefined ? startStep(target) : runStep(target, name, flag, { declared, hasRun: runs.length > 0 }),
      });
    const required = requiredChecks(target).map((name) => {
      const runs = stored.runs.filter((run) => run.check === name && !isOptionalMutation(run));
      const paths = stored.paths.filter(({ check_name }) => check_name === name);
      const byPaths = paths.length > 0 && judgePaths(name, paths, measurement, flag ?? "");
      // A check that has both runs and paths needs both.
      return byPaths && (byPaths.state !== "passed" || runs.length === 0) ? byPaths : byRuns(name, runs);
    });
    if (target.checks === null) required.unshift(unknownChecks(target));
    const optional = optionalMutants(target, stored.runs);
    return optional.length > 0 ? withFindingsOf(byRuns(MUTATION_CHECK, optional), required) : required;
  },
};

/** Stands for the project's checks until the ledger knows them, so that the task is not verified without them. */
const unknownChecks = (target: ProofTarget) =>
  requirementNamed("check", "the project's checks").is(
    "missing",
    "not known until a task is started, or vouch init is run, in a checkout",
    startStep(target),
  );

function planCheck(target: ProofTarget, name: string, runs: readonly Run[]): PlannedCheck {
  const last = runs.at(-1);
  return {
    name,
    last_pass: last?.result?.outcome === "passed" ? { command: last.command, source: last.inputs.source } : null,
    last_source: last?.inputs.source ?? null,
    last_run_at: last?.at ?? null,
    has_command: hasPinnedCommand(target, name),
    outstanding: outstandingCommands(runs),
  };
}

function runStep(
  target: ProofTarget,
  name: string,
  flag: string,
  { declared, hasRun }: { declared: boolean; hasRun: boolean },
): NextStep {
  if (isSuppliedCheck(name)) return { action: "run", text: commandOfSupplied(name) + flag };
  if (declared) return { action: "run", text: `vouch run ${name}${flag}` };
  const state = !hasRun && target.contract_id !== null && usualEvidence(name);
  const text = state ? `vouch verify ${name}${flag} --${state} PATH` : `vouch run ${name}${flag} -- COMMAND`;
  return { action: "choose", text };
}
