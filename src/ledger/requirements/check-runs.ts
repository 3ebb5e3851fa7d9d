// Judges a check by its runs.

import type { Notice } from "../../core/errors/notices.ts";
import { formatDuration } from "../../core/input/duration.ts";
import { runRef } from "../../core/input/refs.ts";
import type { MeasuredCheck, UnmeasuredCheck } from "../../core/measurement/measurement.ts";
import type { FinishedRun } from "../../core/measurement/task-facts.ts";
import { hasAllGuards } from "../../core/operation/protocol.ts";
import { isHandedOff, isSuppliedCheck } from "../../core/task/task.ts";
import { changedDeclaration } from "../../core/verdict/alteration.ts";
import { plainCaution } from "../../core/verdict/caution.ts";
import { changedInputs, decidingReceipt, freshness } from "../../core/verdict/receipt.ts";
import {
  checkAfterRun,
  citeRun,
  type NextStep,
  noticesOfResult,
  STATE_OF_OUTCOME,
  withNext,
} from "../../core/verdict/requirement-states.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import type { Requirement, RequirementState } from "../../core/verdict/verdict.ts";
import { someOf } from "../../util/text/text.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import type { Run } from "../evidence/runs.ts";
import { pinOf } from "../tasks/tasks.ts";
import { approveStep, requirementNamed } from "./builders.ts";

/** All that decides the state of one check. */
export interface CheckEvidence {
  task: ProofTarget;
  name: string;
  /** This task's runs of this check, oldest first. */
  runs: readonly Run[];
  /** Undefined where no checkout was at hand. */
  measured: MeasuredCheck | UnmeasuredCheck | undefined;
  strict: boolean;
  now: number;
  /** That of the Vouch which has measured. */
  protocol: number;
  /** The step that runs the check. `declared` is whether vouch.toml gives it a command. */
  runStep(declared: boolean): NextStep;
}

const checkIs = (name: string, state: RequirementState, reason: string | null) =>
  requirementNamed("check", name).is(state, reason);

export function judgeCheck(evidence: CheckEvidence): Requirement {
  const { task, name, measured } = evidence;
  const declarations = [pinOf(task, name), measured && "inputs" in measured ? measured.declaration : undefined];
  const declared =
    isSuppliedCheck(name) ||
    declarations.some((known) => known?.fields.run !== undefined) ||
    declarations.every((known) => known === undefined);
  const requirement = judgeRuns(evidence, declared);
  const needsNoRun = requirement.state === "passed" || requirement.next !== null;
  return needsNoRun ? requirement : withNext(requirement, evidence.runStep(declared));
}

function judgeRuns(evidence: CheckEvidence, declared: boolean): Requirement {
  const { task, name, runs, measured, strict, now } = evidence;
  if (measured && "problem" in measured) return checkIs(name, "unavailable", `${measured.problem} ${measured.fix}`);
  const latest = runs.at(-1);
  if (!latest)
    return checkIs(name, "missing", declared ? "not run yet" : "not run yet, and vouch.toml gives it no command");
  if (!measured) return checkIs(name, "unavailable", "no checkout is at hand to compare its run with");

  // Runs are compared by content first, so that under strict binding a failure cannot be shed by moving HEAD.
  const { declaration, source, head = "", index = "", calls = "" } = measured.inputs;
  const content = { declaration, source };
  const run = decidingReceipt(runs, content);
  if (!run) return stale(name, latest, measured);
  if (!run.result) return { ...checkIs(name, "unavailable", "its latest run has not finished"), run: cite(run) };

  const installed = run.result.environment?.dependencies;
  if (installed && measured.dependencies && installed !== measured.dependencies)
    return {
      ...checkIs(name, "stale", "the installed dependencies changed since the run"),
      run: cite(run),
    };

  const judged = judgeRun(task, {
    check: name,
    run: runRef(run.id),
    command: run.command,
    declaration: measured.declaration,
    result: run.result,
  });
  if (run.result.outcome !== "passed") return judged;
  if (run.result.base && measured.overridden && measured.overridden !== run.result.base.overridden)
    return { ...checkIs(name, "stale", "changes were merged in since the run, and undone"), run: judged.run };
  const fresh = freshness(run, strict ? { head, index, calls } : {}, now, measured.max_age_ms);
  if (fresh.fresh) {
    const onSameContent = runs.filter((other) => changedInputs(other, content).length === 0);
    const passed = { ...judged, notices: noticesOn(run, onSameContent) };
    return hasAllGuards(run.protocol) ? passed : withFewerGuards(passed, evidence);
  }
  const moved = fresh.moved.flatMap((input) => ({ head: "HEAD", index: "the index" })[input] ?? []).join(" and ");
  const touched = fresh.moved.includes("calls") && "a tool call may have changed files since the run";
  const tooOld = `the run is older than its max_age of ${formatDuration(measured.max_age_ms ?? 0)}`;
  return { ...checkIs(name, "stale", moved ? `${moved} changed since the run` : touched || tooOld), run: judged.run };
}

/**
 * An older Vouch's pass lacks the findings of the newer guards. A caller who has those must run the check again, unless
 * the task has been handed off. For any other the pass counts, and the reviewer is told.
 */
function withFewerGuards(passed: Requirement, { task, name, protocol }: CheckEvidence): Requirement {
  if (hasAllGuards(protocol) && !(task.status && isHandedOff(task.status)))
    return { ...checkIs(name, "stale", "an older Vouch ran it, with fewer guards"), run: passed.run };
  const message = `an older Vouch, which has fewer guards, ran the check ${name}`;
  const upgrade: Notice = {
    code: "OLDER_CLIENT",
    message: `The Vouch that ran ${name} is older than its server and has fewer guards, so the reviewer is told. Upgrade that client.`,
  };
  return {
    ...passed,
    cautions: [plainCaution("older-vouch", message)],
    notices: hasAllGuards(protocol) ? passed.notices : [...passed.notices, upgrade],
  };
}

/** What one finished run says, given that it speaks for the content in question. */
export function judgeRun(task: ProofTarget, { check, run, command, declaration, result }: FinishedRun): Requirement {
  const repinned = result.base?.declares_check
    ? []
    : changedDeclaration(check, pinOf(task, check) ?? null, declaration);
  const unseen = repinned.filter(({ id }) => !result.concerns.some((concern) => concern.id === id));
  const concerns = result.outcome === "passed" ? [...unseen, ...result.concerns] : [];
  return checkAfterRun(check, { id: run, command, result }, concerns, approveStep(task));
}

const cite = ({ id, command, result }: Run) => citeRun(runRef(id), command, result);

function stale(name: string, run: Run, { inputs, changes }: MeasuredCheck): Requirement {
  const because = (reason: string | null, changed: string[] = []) => ({
    ...checkIs(name, "stale", reason),
    run: cite(run),
    changed,
  });
  if (run.result?.outcome === "void") return because(describeResult(run.result), run.result.changes?.paths);
  const moved = changedInputs(run, { declaration: inputs.declaration, source: inputs.source });
  const known = moved.includes("source") && changes?.since === run.inputs.source ? changes : null;
  const what = moved.map((input) =>
    input === "declaration" ? "its declaration" : known ? someOf(known.paths, known.total) : "the source",
  );
  return because(`${what.join(" and ")} changed since the run`, known?.paths);
}

function noticesOn(run: Run, onSameContent: readonly Run[]): Notice[] {
  const installed = run.result?.environment?.dependencies;
  // To pass once the dependencies are installed is not to be flaky.
  const isAlike = (then: string | null | undefined) => !installed || !then || then === installed;
  const failure = onSameContent.findLast(
    ({ result }) =>
      result && STATE_OF_OUTCOME[result.outcome] === "failed" && isAlike(result.environment?.dependencies),
  );
  const message = failure && `${run.check} passed after it had failed on the same content (${runRef(failure.id)}).`;
  return [
    ...(message ? [{ code: "FLAKY" as const, message }] : []),
    ...(run.result ? noticesOfResult(run.check, run.result) : []),
  ];
}
