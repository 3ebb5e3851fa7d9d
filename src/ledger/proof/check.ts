import { formatDuration } from "../../core/duration.ts";
import type { Declaration, MeasuredCheck, RunOutcome, UnmeasuredCheck } from "../../core/measurement.ts";
import { decidingReceipt, freshness, movedInputs } from "../../core/receipt.ts";
import { runRef } from "../../core/refs.ts";
import { describeResult } from "../../core/run-result.ts";
import { someOf, unique } from "../../core/text.ts";
import type { Requirement, RequirementState } from "../../core/verdict.ts";
import type { Pin } from "../tasks/task.ts";
import type { Run } from "./runs.ts";

/** All that decides the state of one check. */
export interface CheckEvidence {
  name: string;
  /** This task's runs of this check, oldest first. */
  runs: readonly Run[];
  pin: Pin | undefined;
  /** Undefined where no checkout was at hand. */
  measured: MeasuredCheck | UnmeasuredCheck | undefined;
  strict: boolean;
  now: number;
  commands: { run(check: string, declared: boolean): string; approve: string };
}

/** A hang or a crash is the check's own doing, so it fails. An interruption says nothing about the code. */
const STATE_OF: Record<RunOutcome, RequirementState> = {
  passed: "passed",
  failed: "failed",
  "timed-out": "failed",
  killed: "failed",
  interrupted: "unavailable",
  void: "stale",
};

export function judgeCheck(evidence: CheckEvidence): Requirement {
  const { name, runs, pin, measured, commands } = evidence;
  const declarations = [pin?.declaration, measured && "inputs" in measured ? measured.declaration : undefined];
  const declared =
    declarations.some((known) => known?.fields.run !== undefined) || declarations.every((known) => known === undefined);
  const requirement = (
    state: RequirementState,
    reason: string | null,
    run?: Run,
    more?: Partial<Requirement>,
  ): Requirement => ({
    name,
    kind: "check",
    state,
    reason,
    changed: [],
    next: state === "passed" ? null : commands.run(name, declared),
    run: run ? cite(run) : null,
    subject: null,
    ...more,
  });

  if (measured && "problem" in measured) return requirement("unavailable", `${measured.problem} ${measured.fix}`);
  const latest = runs.at(-1);
  if (!latest)
    return requirement("missing", declared ? "not run yet" : "not run yet, and vouch.toml gives it no command");
  if (!measured) return requirement("unavailable", "no checkout is at hand to compare its run with");

  // Runs are compared by content first, so that under strict binding a failure cannot be shed by moving HEAD.
  const { declaration, source, head = "", index = "" } = measured.inputs;
  const content = { declaration, source };
  const run = decidingReceipt(runs, content);
  if (!run) return requirement("stale", ...whyStale(latest, measured));
  if (!run.result) return requirement("unavailable", "its latest run has not finished", run);
  if (run.result.outcome !== "passed") {
    return requirement(STATE_OF[run.result.outcome], describeResult(run.result), run, {
      changed: run.result.changes?.paths ?? [],
    });
  }

  const fresh = freshness(run, evidence.strict ? { head, index } : {}, evidence.now, measured.max_age_ms);
  if (!fresh.fresh) {
    const moved = fresh.moved.map((input) => (input === "head" ? "HEAD" : "the index")).join(" and ");
    const tooOld = `the run is older than its max_age of ${formatDuration(measured.max_age_ms ?? 0)}`;
    return requirement("stale", moved ? `${moved} changed since the run` : tooOld, run);
  }
  if (pin?.declaration?.version !== measured.declaration?.version) {
    const reason = `its declaration changed since the task started: ${differences(pin?.declaration ?? null, measured.declaration)}`;
    return requirement("needs-review", reason, run, {
      next: commands.approve,
      subject: measured.declaration?.version ?? run.command,
    });
  }
  return requirement("passed", null, run);
}

function cite({ id, command, result }: Run): Requirement["run"] {
  return { id: runRef(id), command, duration_ms: result?.duration_ms ?? null, passed: result?.outcome === "passed" };
}

function whyStale(run: Run, { inputs, changes }: MeasuredCheck): [string, Run, Partial<Requirement>] {
  if (run.result?.outcome === "void")
    return [describeResult(run.result) ?? "", run, { changed: run.result.changes?.paths ?? [] }];
  const moved = movedInputs(run, { declaration: inputs.declaration, source: inputs.source });
  const known = moved.includes("source") && changes?.since === run.inputs.source ? changes : null;
  const what = moved.map((input) =>
    input === "declaration" ? "its declaration" : known ? someOf(known.paths, known.total) : "the source",
  );
  return [`${what.join(" and ")} changed since the run`, run, { changed: known?.paths ?? [] }];
}

function differences(pinned: Declaration | null, current: Declaration | null): string {
  const [from, to] = [pinned?.fields ?? {}, current?.fields ?? {}];
  const changed = unique([...Object.keys(from), ...Object.keys(to)]).filter((key) => from[key] !== to[key]);
  return (
    changed.map((key) => `${key} was ${from[key] ?? "unset"}, is ${to[key] ?? "unset"}`).join("; ") || "a masked value"
  );
}
