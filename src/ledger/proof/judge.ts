import { isoTime } from "../../core/input/duration.ts";
import type { Place } from "../../core/measurement/measurement.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { type Caution, cautionsOfRuns } from "../../core/verdict/caution.ts";
import { traitsOf } from "../../core/verdict/kind-traits.ts";
import { requirementIn, withNext } from "../../core/verdict/requirement-states.ts";
import { awaitsModel, isUnmet, type Requirement, type Verdict, verdictOf } from "../../core/verdict/verdict.ts";
import { describeOutdated, type Outdated, type WorkSummary } from "../../core/work/work-summary.ts";
import { disclose } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import { judgeRequirements } from "../requirements/all-kinds.ts";
import type { Measurement } from "../requirements/index.ts";
import { workKindsOf } from "../requirements/index.ts";
import type { Findings } from "../requirements/interface.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { hasPinnedCommand, type Task } from "../tasks/tasks.ts";
import type { WorkFindings } from "../work/checks/work-findings.ts";
import { applyApprovals } from "./approvals.ts";

export interface Judgement {
  verdict: Verdict;
  requirements: Requirement[];
  /** Reasons to look, which leave the verdict alone. */
  cautions: Caution[];
  /** What the verdict rests on: a checkout measured just now, the holder's last report, the handoff, or the ledger alone. */
  judged: { from: "checkout" | "report" | "handoff" | "ledger"; place: Place | null; at: string };
  /** What a pass says nothing about. */
  not_covered: string[];
  /** The findings on its record and deliverable, which count only if it has the check `work`. */
  work: WorkSummary | null;
  /** Set once it is handed off, if its work or a source of that has changed. */
  outdated: Outdated | null;
}

/** Judges a task by the best evidence there is. Once it is handed off, a checkout affects the verdict only by the files that its work cites. */
export async function judge(context: Context, task: Task, measurement: Measurement | undefined): Promise<Judgement> {
  const handoff = isHandedOff(task.status) && (await latestHandoff(context, task));
  const work = handoff ? undefined : await workOf(context, task);
  const outdated = handoff && task.has_work ? await outdatedOf(context, task) : null;
  const from = (
    source: Judgement["judged"]["from"],
    place: Place | null,
    at: string,
    requirements: Requirement[],
    not_covered: string[] = [],
  ) => ({
    verdict: verdictOf(requirements),
    requirements,
    cautions: handoff ? cautionsOf(handoff) : cautionsOfRuns(requirements),
    judged: { from: source, place: place && { machine: place.machine, worktree: place.worktree }, at },
    not_covered,
    work: (handoff ? handoff.work : work?.summary) ?? null,
    outdated,
  });
  if (handoff) {
    const frozen = await Promise.all(
      sinceHandoff(task, handoff).map(async (was) =>
        awaitsModel(was)
          ? (await import("../requirements/change-review.ts")).judgeChangeReview(task, handoff)
          : withStepAfterHandoff(task, unlessOutdated(was, outdated)),
      ),
    );
    const witnessed =
      handoff.witness || frozen.some(({ kind }) => kind === "witness")
        ? await (await import("../requirements/witness.ts")).withWitness(context, task, handoff, frozen)
        : frozen;
    return from(
      "handoff",
      handoff.code,
      handoff.at,
      await applyApprovals(context, task, witnessed),
      handoff.not_covered,
    );
  }
  if (!measurement && task.report) {
    // Work is in the ledger, so it is judged anew rather than taken from the report.
    const anew = await judgeRequirements(context, task, { measurement, work }, workKindsOf(task));
    const reported = task.report.requirements.map(
      (was) => anew.find(({ kind, name }) => kind === was.kind && name === was.name) ?? was,
    );
    return from("report", task.report.place, isoTime(task.report.at), await applyApprovals(context, task, reported));
  }
  const requirements = await judgeCheckout(context, task, { measurement, work });
  return from(
    measurement ? "checkout" : "ledger",
    measurement?.place ?? null,
    isoTime(context.now),
    requirements,
    measurement?.not_covered,
  );
}

/** Where the task requires a model's review, its findings are that requirement's concerns instead. */
const cautionsOf = ({ cautions, requirements }: Handoff): Caution[] =>
  requirements.some(awaitsModel) ? cautions.filter(({ kind }) => kind !== "model-finding") : cautions;

/** Examining work needs hashing, and most tasks have no work, so that code loads on use. */
export async function workOf(context: Context, task: Task): Promise<WorkFindings | undefined> {
  if (!task.has_work && workKindsOf(task).length === 0) return undefined;
  return (await import("../work/checks/work-findings.ts")).examineWork(context, task);
}

async function outdatedOf(context: Context, task: Task): Promise<Outdated | null> {
  const { outdated } = await (await import("../work/checks/since-handoff.ts")).compareWithHandoff(context, task);
  disclose(context, ...(outdated?.sources ?? []));
  return outdated;
}

function unlessOutdated(requirement: Requirement, outdated: Outdated | null): Requirement {
  if (!outdated || traitsOf(requirement).restsOn !== "work" || isUnmet(requirement)) return requirement;
  return { ...requirementIn("stale", requirement, describeOutdated(outdated)), changed: outdated.sources };
}

/** The handoff's requirements, as rechecks have left them. */
export function sinceHandoff(task: Task, handoff: Handoff): Requirement[] {
  return handoff.requirements.map(
    (was) => task.rechecks?.find(({ requirement }) => requirement.name === was.name)?.requirement ?? was,
  );
}

/** A task that has been handed off can have no more runs of its own, so its unmet requirements need other steps. */
function withStepAfterHandoff(task: Task, requirement: Requirement): Requirement {
  if (!isUnmet(requirement)) return requirement;
  const { name } = requirement;
  if (!hasPinnedCommand(task, name))
    return withNext(requirement, { action: "reject", text: `vouch reject ${task.ref} --reason "…"` });
  const isClean = task.rechecks?.some((last) => last.clean && last.requirement.name === name);
  return withNext(requirement, { action: "run", text: `vouch recheck ${task.ref}${isClean ? " --clean" : ""}` });
}

/** The task's requirements against one checkout, with the approvals that they have had. */
export async function judgeCheckout(context: Context, task: Task, findings: Findings): Promise<Requirement[]> {
  return applyApprovals(context, task, await judgeRequirements(context, task, findings));
}

/** Names what is up for review now, so that a reviewer can decide on what they read and nothing newer. */
export async function reviewKeyOf({ requirements, cautions, judged, outdated }: Judgement): Promise<string> {
  const open = requirements.flatMap(({ state, concerns }) =>
    state === "needs-review" ? concerns.map(({ id }) => id) : [],
  );
  // Loaded on use, since most commands hash nothing.
  const { sha256 } = await import("../../util/hash/hash.ts");
  const ofHandoff = judged.from === "handoff" && [
    judged.at,
    requirements.map(({ state }) => state),
    cautions,
    outdated,
  ];
  return sha256(JSON.stringify([open.sort(), ofHandoff])).slice(0, 12);
}
