// The witness of a handoff: a runner that the ledger trusts has run the project's checks on the task's change.

import type { WitnessedCheck } from "../../core/measurement/witness-facts.ts";
import { isSameConcern } from "../../core/verdict/alteration.ts";
import { uniqueConcerns } from "../../core/verdict/concern.ts";
import { type Requirement, restsOnRuns } from "../../core/verdict/verdict.ts";
import { joined, someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import type { Handoff, Witness, WitnessBody } from "../tasks/handoff-record.ts";
import { commandChecks, pinOf, type Task } from "../tasks/tasks.ts";
import { requirementNamed } from "./builders.ts";

const witness = requirementNamed("witness", "witness");

export const isWitness = ({ kind }: Requirement): boolean => kind === "witness";

/** What the gate adds to a handoff. A task without commands to run has nothing that a runner could see. */
export function demandedWitness({ settings }: Context, task: Task): Requirement[] {
  if (!settings["gates.require_witness"] || commandChecks(task.checks).length === 0) return [];
  const step = { action: "witness", text: "push its commit, so that a runner checks it" } as const;
  return [witness.is("missing", "no runner has checked it yet", step)];
}

/** A requirement cites only a run whose log the ledger has. */
const citation = ({ run: { id, ...run }, passed }: WitnessedCheck) => (id === null ? null : { id, ...run, passed });

export function describeFailure({ name, reason, run }: WitnessedCheck): string {
  const tests = run.tests?.failures ?? [];
  return joined([`${name} fail`, reason, tests.length > 0 && someOf(tests, run.tests?.failed)], ": ");
}

/** Whether the runner ran this very check on the very files that were handed off. */
export const isSameRun = (task: Task, is_exact: boolean, { name, declaration }: WitnessedCheck): boolean =>
  is_exact && declaration !== null && pinOf(task, name)?.version === declaration;

/** A check that the holder left unproved has the runner's pass instead. A failure of the holder's stays. */
function withRunnersPass(task: Task, seen: Witness, checks: readonly WitnessedCheck[], own: Requirement): Requirement {
  const check = checks.find(({ name }) => name === own.name);
  const isOpen = restsOnRuns(own) && ["missing", "stale", "unavailable"].includes(own.state);
  if (!isOpen || !check?.passed || !isSameRun(task, seen.is_exact, check)) return own;
  const named = requirementNamed(own.kind, own.name);
  const judged =
    check.concerns.length > 0 ? named.raises(task, check.concerns) : named.is("passed", `run by ${seen.by}`);
  return { ...judged, run: citation(check) };
}

function judgeWitness(
  task: Task,
  seen: Witness,
  checks: readonly WitnessedCheck[],
  others: Requirement[],
): Requirement {
  const place = `on ${seen.commit.slice(0, 7)}`;
  const failed = checks.find(({ passed }) => !passed);
  if (failed) {
    const step = { action: "reject", text: `vouch reject ${task.ref} --reason "…"` } as const;
    return {
      ...witness.is("failed", `${place}, ${seen.by} saw ${describeFailure(failed)}`, step),
      run: citation(failed),
    };
  }
  const known = others.flatMap(({ concerns }) => concerns);
  const unreported = uniqueConcerns(checks.flatMap(({ concerns }) => concerns)).filter(
    (concern) => !known.some((other) => isSameConcern(concern, other)),
  );
  if (unreported.length > 0) return witness.raises(task, unreported);
  const ran = checks.map(({ name }) => name);
  const unrun = commandChecks(task.checks).filter((name) => !ran.includes(name));
  const lacks = unrun.length > 0 && `it did not run ${someOf(unrun)}`;
  return witness.is("passed", joined([`${seen.by} saw ${someOf(ran)} pass ${place}`, lacks], "; "));
}

/** A handoff's requirements with what its witness adds. The gate binds only the handoffs that were made under it. */
export async function withWitness(context: Context, task: Task, handoff: Handoff, requirements: Requirement[]) {
  const own = requirements.filter((requirement) => !isWitness(requirement));
  const seen = handoff.witness;
  if (!seen) return own.length < requirements.length ? [...own, ...demandedWitness(context, task)] : own;
  const rows = context.db.selectFrom("witnesses").select("body").where("handoff_id", "=", handoff.id);
  const { checks } = JSON.parse(
    (await rows.orderBy("id", "desc").limit(1).executeTakeFirstOrThrow()).body,
  ) as WitnessBody;
  const proved = own.map((requirement) => withRunnersPass(task, seen, checks, requirement));
  // A pass of the project's checks does not verify a task that asks for nothing.
  return proved.length === 0 && seen.passed ? [] : [...proved, judgeWitness(task, seen, checks, proved)];
}
