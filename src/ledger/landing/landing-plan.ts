import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { line, listOf, name } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Baseline, CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { Landing } from "../../core/measurement/landing-facts.ts";
import { isRunner } from "../../core/operation/roles.ts";
import { isHandedOff, type TaskStatus } from "../../core/task/task.ts";
import { awaitsWitness, type Requirement, type Verdict } from "../../core/verdict/verdict.ts";
import type { Row } from "../../store/store.ts";
import { grouped } from "../../util/text/text.ts";
import { requirePerson } from "../access/permissions.ts";
import { isOnVisibleTask, visibleTasks } from "../access/visibility.ts";
import { isWritable, requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { spaceOf } from "../membership/membership.ts";
import { judge } from "../proof/judge.ts";
import { type Prerequisite, prerequisitesOf, unfinished } from "../tasks/dependencies.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { isPublic, loadTask, requireStatus, type Task, withClaims } from "../tasks/tasks.ts";

/** A task's latest handoff, as checkout code needs it in order to land it or to find where it has landed. */
export interface LandingSubject {
  task: string;
  /** Null for a restricted task, since anyone with the repository can read its history. */
  title: string | null;
  status: TaskStatus;
  verdict: Verdict;
  parent: string | null;
  /** Whether it is done and verified, or was named with a waiver. */
  may_land: boolean;
  /** Whether this landing is asked to take it. Others are taken only for the sake of one that is. */
  is_wanted: boolean;
  after: string[];
  waits_on: string[];
  handoff: number;
  holder: string;
  age_ms: number;
  code: CodeLocation;
  baseline: Baseline | null;
  /** Its earlier handoffs, the latest first. */
  earlier_code: CodeLocation[];
  /** What the next handoffs did to the same files. */
  later_changes: FileChange[];
  /** It is empty unless it may land. */
  requirements: Requirement[];
  landings: Landing[];
}

export interface LandingPlan {
  /** In the order of their handoffs. */
  subjects: LandingSubject[];
  /** The other tasks, which have landed on one of the branches. */
  landed: (Landing & { task: string })[];
  /** The open tasks that were started and never handed off, with the branch and the commit that they started on. */
  under_way: { task: string; branch: string; base: string }[];
}

/** How many of the following handoffs are searched for further changes to a task's files. */
const LATER_HANDOFFS = 20;

/** How many of a task's own handoffs are looked for, on the branch and in other tasks' work. */
const OWN_HANDOFFS = 5;

const isVerified = ({ status, verdict }: Task) => status === "done" && verdict === "verified";

/** A runner's own landing is the witness of a task that lacks only that. */
async function lacksOnlyWitness(context: Context, task: Task): Promise<boolean> {
  if (!isRunner(context.token?.roles) || task.status !== "review" || task.terms?.autonomy === "supervised")
    return false;
  const open = (await judge(context, task, undefined)).requirements.filter(({ state }) => state !== "passed");
  return open.length > 0 && open.every(awaitsWitness);
}

export const landingPlan = defineOperation({
  summary: "List the handoffs that have not landed, and say which of them may",
  effect: "read",
  input: () =>
    z.strictObject({
      branches: listOf(line()),
      /** Without it, all that may land is wanted. */
      named: z.optional(listOf(name())),
      waive: z.optional(line()),
      /** Tasks to describe although they are recorded as landed. */
      doubted: z.optional(listOf(name(), LIMITS.landingHandoffs)),
    }),
  async handler(context, { branches, named, waive, doubted = [] }): Promise<LandingPlan> {
    if (waive !== undefined) requirePerson(context, "land what is not verified");
    const asked: Task[] = [];
    for (const ref of named ?? []) asked.push(await requireLandable(context, ref, waive !== undefined));
    const isAsked = (task: Task) => asked.some(({ id }) => id === task.id);
    const landingsOf = (task: Task) => (task.landings ?? []).filter(({ branch }) => branches.includes(branch));
    const isOpen = (task: Task) => landingsOf(task).length === 0 || doubted.includes(task.ref) || isAsked(task);

    const all = [...new Map([...(await handedOffTasks(context)), ...asked].map((task) => [task.id, task])).values()];
    const home = await spaceOf(context, undefined);
    const subjects = await subjectsOf(context, all.filter(isOpen), async (task) => {
      const isUnwitnessed = await lacksOnlyWitness(context, task);
      const may_land = isAsked(task) || ((isVerified(task) || isUnwitnessed) && isWritable(context, task.space));
      // It lands only if the runner's checks pass, and is then verified.
      return {
        ...(isUnwitnessed && { verdict: "verified" }),
        may_land,
        is_wanted: named ? isAsked(task) : task.space === home && isHandedOff(task.status),
      };
    });
    const landed = all.flatMap((task) =>
      isOpen(task) ? [] : landingsOf(task).map((one) => ({ ...one, task: task.ref })),
    );
    return { subjects, landed, under_way: await underWay(context) };
  },
});

export const landingSubject = defineOperation({
  summary: "Describe a task's latest handoff, so that it can be looked for on a branch",
  effect: "read",
  input: () => z.strictObject({ task: name() }),
  async handler(context, input): Promise<{ subject: LandingSubject | null }> {
    const task = await loadTask(context, input.task);
    const [subject = null] = await subjectsOf(context, [task], async () => ({ may_land: false, is_wanted: false }));
    return { subject };
  },
});

export async function requireLandable(context: Context, ref: string, isWaived: boolean): Promise<Task> {
  const task = await loadTask(context, ref);
  requireWritable(context, task.space);
  requireStatus(task, ["done", "review"], "landed");
  if (isVerified(task) || isWaived || (await lacksOnlyWitness(context, task))) return task;
  throw new VouchError(
    "proof_required",
    `${task.ref} is ${task.verdict === "verified" ? "in review" : task.verdict}, so it cannot land.`,
    `See what it lacks with \`vouch status ${task.ref}\`. Or a person waives that: vouch land ${task.ref} --waive REASON`,
  );
}

/** Those that have landed are limited apart from the others, so that they crowd none out. */
async function handedOffTasks(context: Context): Promise<Task[]> {
  const tasks = visibleTasks(context)
    .selectAll()
    // Others may hold the work of a task that was rejected and then archived.
    .where((task) => task.or([task("archived_at", "is", null), task("status", "!=", "done")]))
    .where("id", "in", context.db.selectFrom("handoffs").select("task_id"))
    .orderBy("updated_at", "desc")
    .orderBy("id", "desc")
    .limit(LIMITS.landingHandoffs);
  const rows = await Promise.all((["is", "is not"] as const).map((is) => tasks.where("landings", is, null).execute()));
  return withClaims(context, rows.flat());
}

async function underWay(context: Context): Promise<LandingPlan["under_way"]> {
  const rows = await visibleTasks(context)
    .select(["id", "baseline"])
    .where("status", "in", ["todo", "doing", "blocked"])
    .where("baseline", "is not", null)
    .where("finished_by", "is", null)
    .orderBy("id", "desc")
    .limit(LIMITS.landingHandoffs)
    .execute();
  return rows.flatMap(({ id, baseline }) => {
    const { branch, base } = JSON.parse(baseline ?? "{}") as Baseline;
    return branch && base ? { task: taskRef(id), branch, base } : [];
  });
}

type Standing = Pick<LandingSubject, "may_land" | "is_wanted"> & { verdict?: Verdict };

/** A task that was handed off outside a checkout has nothing to land, and is left out. */
async function subjectsOf(context: Context, tasks: Task[], standingOf: (task: Task) => Promise<Standing>) {
  const ids = tasks.map(({ id }) => id);
  const prerequisites = grouped(await prerequisitesOf(context, ids), ({ task_id }) => task_id);
  const subjects: LandingSubject[] = [];
  for (const task of tasks) {
    const subject = await subjectOf(context, task, prerequisites(task.id), await standingOf(task));
    if (subject) subjects.push(subject);
  }
  return subjects.sort((a, b) => a.handoff - b.handoff);
}

async function subjectOf(context: Context, task: Task, prerequisites: Prerequisite[], standing: Standing) {
  const handoffs = context.db.selectFrom("handoffs").selectAll();
  const [row, ...earlier] = await handoffs
    .where("task_id", "=", task.id)
    .orderBy("id", "desc")
    .limit(OWN_HANDOFFS)
    .execute();
  const code = row && handoffBody(row).code;
  if (!code) return undefined;
  const next = handoffs.where("id", ">", row.id).where(isOnVisibleTask(context, "handoffs.task_id"));
  return {
    task: task.ref,
    title: isPublic(task) ? task.title : null,
    status: task.status,
    verdict: task.verdict,
    parent: task.parent_id === null ? null : taskRef(task.parent_id),
    ...standing,
    after: prerequisites.map(({ after_id }) => taskRef(after_id)),
    waits_on: unfinished(prerequisites),
    handoff: row.id,
    holder: task.finished_by ?? "",
    age_ms: context.now - row.at,
    code,
    baseline: task.baseline,
    earlier_code: earlier.flatMap((one) => handoffBody(one).code ?? []),
    later_changes: changesTo(code, await next.orderBy("id").limit(LATER_HANDOFFS).execute()),
    requirements: standing.may_land ? (await judge(context, task, undefined)).requirements : [],
    landings: task.landings ?? [],
  } satisfies LandingSubject;
}

function changesTo({ changes }: CodeLocation, handoffs: readonly Row<"handoffs">[]): FileChange[] {
  const paths = new Set(changes.map(({ path }) => path));
  return handoffs.flatMap((row) => handoffBody(row).code?.changes.filter(({ path }) => paths.has(path)) ?? []);
}
