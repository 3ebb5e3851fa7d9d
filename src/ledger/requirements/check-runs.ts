// Judges a check by its runs.

import type { Notice } from "../../core/errors/notices.ts";
import { formatDuration } from "../../core/input/duration.ts";
import { runRef } from "../../core/input/refs.ts";
import type { Declaration, MeasuredCheck, UnmeasuredCheck } from "../../core/measurement/measurement.ts";
import type { FinishedRun } from "../../core/measurement/task-facts.ts";
import { REGRESSION_CHECK } from "../../core/task/task.ts";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import { changedInputs, decidingReceipt, freshness } from "../../core/verdict/receipt.ts";
import type { RunOutcome, RunResult } from "../../core/verdict/run-evidence.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import type { Requirement, RequirementState } from "../../core/verdict/verdict.ts";
import { someOf, unique } from "../../util/text/text.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import type { Run } from "../evidence/runs.ts";
import { pinOf } from "../tasks/tasks.ts";
import { type NextStep, requirementNamed, withNext } from "./builders.ts";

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
  /** The step that runs the check. `declared` is whether vouch.toml gives it a command. */
  runStep(declared: boolean): NextStep;
}

/** A hang or a crash is the check's own doing, so it fails. An interruption says nothing about the code. */
const STATE_OF: Record<RunOutcome, RequirementState> = {
  passed: "passed",
  failed: "failed",
  empty: "failed",
  "timed-out": "failed",
  killed: "failed",
  interrupted: "unavailable",
  unavailable: "unavailable",
  void: "stale",
};

const checkIs = (name: string, state: RequirementState, reason: string | null) =>
  requirementNamed("check", name).is(state, reason);

export function judgeCheck(evidence: CheckEvidence): Requirement {
  const { task, name, measured } = evidence;
  const declarations = [pinOf(task, name), measured && "inputs" in measured ? measured.declaration : undefined];
  const declared =
    name === REGRESSION_CHECK ||
    declarations.some((known) => known?.fields.run !== undefined) ||
    declarations.every((known) => known === undefined);
  const requirement = judgeRuns(evidence, declared);
  const needsNoRun = requirement.state === "passed" || requirement.next !== null;
  return needsNoRun ? requirement : withNext(requirement, evidence.runStep(declared));
}

function judgeRuns({ task, name, runs, measured, strict, now }: CheckEvidence, declared: boolean): Requirement {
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
  if (!run.result)
    return { ...checkIs(name, "unavailable", "its latest run has not finished"), run: cite(runRef(run.id), run) };

  const installed = run.result.environment?.dependencies;
  if (installed && measured.dependencies && installed !== measured.dependencies)
    return {
      ...checkIs(name, "stale", "the installed dependencies changed since the run"),
      run: cite(runRef(run.id), run),
    };

  const judged = judgeRun(task, {
    check: name,
    run: runRef(run.id),
    command: run.command,
    declaration: measured.declaration,
    result: run.result,
  });
  if (run.result.outcome !== "passed") return judged;
  const fresh = freshness(run, strict ? { head, index, calls } : {}, now, measured.max_age_ms);
  if (fresh.fresh)
    return {
      ...judged,
      notices: noticesOn(
        task,
        run,
        runs.filter((other) => changedInputs(other, content).length === 0),
      ),
    };
  const moved = fresh.moved.flatMap((input) => ({ head: "HEAD", index: "the index" })[input] ?? []).join(" and ");
  const touched = fresh.moved.includes("calls") && "a tool call may have changed files since the run";
  const tooOld = `the run is older than its max_age of ${formatDuration(measured.max_age_ms ?? 0)}`;
  return { ...checkIs(name, "stale", moved ? `${moved} changed since the run` : touched || tooOld), run: judged.run };
}

/** What one finished run says, given that it speaks for the content in question. */
export function judgeRun(task: ProofTarget, finished: FinishedRun): Requirement {
  const { check, result } = finished;
  const concerns =
    result.outcome === "passed"
      ? [...changedDeclaration(check, pinOf(task, check) ?? null, finished.declaration), ...result.concerns]
      : [];
  const judged =
    concerns.length > 0
      ? requirementNamed("check", check).raises(task, concerns)
      : checkIs(check, STATE_OF[result.outcome], describeResult(result));
  return { ...judged, run: cite(finished.run, finished), changed: result.changes?.paths ?? [] };
}

function cite(id: string, { command, result }: Pick<Run, "command" | "result">): Requirement["run"] {
  return {
    id,
    command,
    duration_ms: result?.duration_ms ?? null,
    passed: result?.outcome === "passed",
    tests: result?.tests ?? null,
  };
}

function stale(name: string, run: Run, { inputs, changes }: MeasuredCheck): Requirement {
  const because = (reason: string | null, changed: string[] = []) => ({
    ...checkIs(name, "stale", reason),
    run: cite(runRef(run.id), run),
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

function changedDeclaration(check: string, pinned: Declaration | null, current: Declaration | null): Concern[] {
  if (pinned?.version === current?.version) return [];
  const [from, to] = [pinned?.fields ?? {}, current?.fields ?? {}];
  const changed = unique([...Object.keys(from), ...Object.keys(to)]).filter((key) => from[key] !== to[key]);
  const how =
    changed.map((key) => `${key} was ${from[key] ?? "unset"}, is ${to[key] ?? "unset"}`).join("; ") || "a masked value";
  return [
    plainConcern(
      "declaration",
      `declaration:${check}:${current?.version}`,
      `its declaration changed since the task started: ${how}`,
    ),
  ];
}

/** What does not stop a pass from counting, but a reader should know. */
function noticesOn({ baseline }: ProofTarget, run: Run, onSameContent: readonly Run[]): Notice[] {
  const failure = onSameContent.findLast(({ result }) => result && STATE_OF[result.outcome] === "failed");
  const edited = run.result?.tests && run.check !== REGRESSION_CHECK ? (baseline?.uncommitted_tests ?? []) : [];
  return [
    ...(failure
      ? [
          {
            code: "FLAKY" as const,
            message: `${run.check} passed after it had failed on the same content (${runRef(failure.id)}).`,
          },
        ]
      : []),
    ...(run.result ? noticesOfResult(run.check, run.result) : []),
    ...(edited.length > 0 ? [uncommittedTestsNotice(edited)] : []),
  ];
}

function noticesOfResult(check: string, { tests, start_unknown }: RunResult): Notice[] {
  const notices: Notice[] = [];
  if (tests?.retried)
    notices.push({ code: "RETRIED", message: `In ${check}, these passed only on a retry: ${someOf(tests.retried)}.` });
  if (start_unknown)
    notices.push({
      code: "START_UNKNOWN",
      message: `No run of ${check} on the starting content gave results, so only the tests that its files declare were looked for.`,
    });
  return notices;
}

export function uncommittedTestsNotice(paths: readonly string[]): Notice {
  return {
    code: "UNCOMMITTED_TESTS",
    message: `Tests had uncommitted edits when the task started, which were not reviewed: ${someOf(paths)}.`,
  };
}
