import { describeWait, WORK_CHECK } from "../../../core/task/task.ts";
import { cautionsOfRuns } from "../../../core/verdict/caution.ts";
import { awaitsModel, awaitsRun, awaitsWitness, type Requirement } from "../../../core/verdict/verdict.ts";
import type { TaskView } from "../../../ledger/task-views/task-view.ts";
import type { MovedTask } from "../../../ledger/workflow/set-status.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined, someOf, unique } from "../../../util/text/text.ts";
import { readersOf, termRows } from "../../../wording/wording.ts";
import { facts, paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { requirementLines } from "../proof/render.ts";
import { cautionLines } from "../proof/render-cautions.ts";
import { workLines } from "../proof/render-findings.ts";
import { refusalLines, remarkLines } from "../proof/render-refusal.ts";

function headline(task: TaskView, verb: string, screen: Screen): string {
  return `${screen.paint("bold", task.id)} ${verb}: ${shorten(task.title, 200, screen)}`;
}

export function renderChange(verb: string) {
  return (task: TaskView & { report_id?: string }, screen: Screen): Rendering => {
    const details = verb === "filed" && [
      task.definition,
      task.checks.length > 0 && `checks: ${task.checks.join(", ")}`,
      task.regression && "needs a regression test",
      task.mutation && "needs its mutants noticed",
      describeWait(task) && `waits on ${describeWait(task)}`,
      task.assignee && `for ${task.assignee}`,
      task.space !== "main" && `in ${task.space}`,
      readersOf(task),
    ];
    const detail = joined([...(details || []), task.report_id], "; ");
    const isStartable = task.status === "todo" && !describeWait(task) && verb !== "declined" && verb !== "released";
    const next = isStartable
      ? `vouch start ${task.id}`
      : task.status === "doing"
        ? `vouch status ${task.id}`
        : "vouch ready";
    const line = joined([headline(task, verb, screen), detail && screen.paint("dim", `(${detail})`)]);
    if (task.not_admitted_because === null) return { lines: [line], next };
    return { lines: [line, `  In triage: ${task.not_admitted_because}.`], next: `vouch admit ${task.id}` };
  };
}

/** Shows the brief, which is all that the new holder needs in order to begin. */
export function renderStarted(task: TaskView, screen: Screen): Rendering {
  const rejection = task.handoff?.review?.decision === "rejected" && task.handoff.review;
  return {
    lines: [
      headline(task, "started", screen),
      ...(task.description ? indented(shorten(task.description, 3000, screen)) : []),
      ...(task.terms ? facts([[task.definition ?? "", task.terms.purpose], ...termRows(task.terms)], screen) : []),
      ...(task.regression ? ["  It needs a test that fails without your change."] : []),
      ...(task.mutation ? ["  It needs tests that fail when any line that you change is broken."] : []),
      ...task.reviews.map((review) => `  Review: ${review}`),
      ...task.criteria.map((criterion) => `  Accept: ${criterion}`),
      ...(rejection ? [`  Rejected before by ${rejection.by}: ${rejection.message}`] : []),
      ...(rejection ? remarkLines(rejection.remarks, task.id, 3500, screen) : []),
      ...(task.landing_refusal ? refusalLines(task.landing_refusal, screen) : []),
    ],
    next: `do the work, then ${task.checks.some((name) => name !== WORK_CHECK) ? "vouch run" : task.checks.length > 0 ? `vouch work ${task.id}` : 'vouch done -m "…"'}`,
  };
}

function outcome(task: MovedTask, verb: string, screen: Screen): string {
  const waived = task.handoff?.waiver && task.verdict !== "verified" ? " (proof waived)" : "";
  const ready = task.now_ready.length > 0 ? ` Now ready: ${someOf(task.now_ready, task.now_ready.length, 20)}` : "";
  return `${screen.paint("bold", task.id)} ${verb}, ${paintVerdict(task.verdict, screen)}${waived}.${ready}`;
}

function afterFinishing(task: MovedTask, otherwise = "vouch ready"): string {
  const unasked = task.handoff?.model_reviews.length === 0 && task.handoff.requirements.find(awaitsModel)?.next;
  const awaited = unasked || (task.verdict === "unverified" && task.handoff?.requirements.find(awaitsWitness)?.next);
  if (awaited) return awaited;
  if (task.verdict === "needs-review" || task.status === "review") return `a reviewer runs vouch approve ${task.id}`;
  return task.now_ready[0] ? `vouch start ${task.now_ready[0]}` : otherwise;
}

export function renderDone(task: MovedTask, screen: Screen): Rendering {
  const requirements = task.handoff?.requirements ?? [];
  const work = task.handoff?.work;
  // A runner that came before the handoff may have settled some of these.
  const isOpen = (one: Requirement) => one.state !== "passed" && !(task.handoff?.witness && awaitsWitness(one));
  const unmet = task.verdict === "verified" ? [] : requirements.filter(isOpen);
  const why = unmet.length > 0 || requirements.length === 0 ? requirementLines(unmet, screen) : [];
  const remarks = requirements.flatMap(({ state, notices }) => (state === "passed" ? notices : []));
  const isUnproved = unmet.some(awaitsRun);
  return {
    lines: [
      outcome(task, task.status === "review" ? "waits in review" : "done", screen),
      ...why,
      ...cautionLines(cautionsOfRuns(requirements), screen),
      ...unique(remarks.map(({ message }) => screen.paint("dim", `  ${message}`))),
      ...(work?.outcome === "discrepancies" || work?.outcome === "unverified"
        ? workLines(work, requirements, screen)
        : []),
    ],
    next: isUnproved ? `to prove it after all, vouch recheck ${task.id}` : afterFinishing(task),
  };
}

export function renderApproved(task: MovedTask, screen: Screen): Rendering {
  const verb = task.status === "done" && task.handoff?.review?.own_work ? "approved (your own work)" : "approved";
  return {
    lines: [outcome(task, verb, screen)],
    next: task.status === "done" ? afterFinishing(task, "vouch catch-up") : `vouch status ${task.id}`,
  };
}
