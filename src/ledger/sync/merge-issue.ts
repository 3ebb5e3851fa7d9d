import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { listOf, name, positive } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import type { Conflict } from "../../core/sync/report.ts";
import { issueSchema, runSchema } from "../../core/sync/sync.ts";
import { defineOperation } from "../context/context.ts";
import { enterSpace } from "../membership/membership.ts";
import { loadTask } from "../tasks/tasks.ts";
import { mergeComments, type Pull } from "./comments.ts";
import { conflictsOf, keepConflicts } from "./conflicts.ts";
import { mergeFields, type Sides } from "./fields.ts";
import { linkIssue, noteOrigin, REASONS } from "./link-issue.ts";
import { counterparts, linkOfTask, markMissing, requireLease, saveLink } from "./links.ts";
import { mergeStatus } from "./status-comment.ts";
import { type HandedOut, handOut } from "./writes.ts";

export interface MergedIssue extends HandedOut {
  /** Null where the issue is not synced. */
  task: string | null;
  /** Set where this call linked the two. */
  linked: "new_task" | "new_in_triage" | "known_task" | null;
  /** Set where the ledger needs a fresh copy of the issue before it changes anything. */
  needs_fresh: boolean;
  /** Set where it needs the issue's history too, to tell whether a write has arrived. */
  needs_history?: boolean;
  pulled: string[];
  not_pulled: { what: string; why: string }[];
  conflicts: Conflict[];
}

const NOTHING = { linked: null, needs_fresh: false, pulled: [], not_pulled: [], conflicts: [], writes: [], unsent: [] };

export const mergeIssue = defineOperation({
  summary: "Merge an issue into its task, and say what to write to GitHub",
  effect: "write",
  input: () =>
    z.strictObject({
      run: runSchema(),
      issue: issueSchema(),
      /** `link` only finds the task. `compare` is for a copy that may be stale, and so changes neither side. */
      step: z.enum(["link", "compare", "merge"]),
      /** How `vouch import` would know the issue. */
      outline: z.strictObject({ key: name(), title_digest: name() }),
      /** The issues that GitHub does not show, in a dry run, which could not record them. */
      missing: z.optional(listOf(positive(), LIMITS.syncedIssues)),
      /** With this, an issue that has no task is given one. */
      arrival: z.optional(
        z.strictObject({
          reason: z.enum(REASONS),
          outgoing: listOf(positive(), LIMITS.importTasks),
        }),
      ),
    }),
  isDryRun: ({ run }) => run.is_dry,
  async handler(context, input, project: ProjectChecks | undefined): Promise<MergedIssue> {
    const { run, issue, step, arrival } = input;
    await requireLease(context, run);
    if (run.is_dry && input.missing?.length) await markMissing(context, run.repository, input.missing);
    const counterpart = async () => (await counterparts(context, run.repository, { issues: [issue.number] }))[0];
    const arrived =
      arrival && !(await counterpart()) && (await linkIssue(context, { run, issue, ...arrival, project }));
    const known = await counterpart();
    const link = known?.is_live && (await linkOfTask(context, known.task_id));
    if (!link) return { ...NOTHING, task: null };
    const task = await loadTask(context, link.task_id);
    const linked = !arrived
      ? null
      : !arrived.isNew
        ? "known_task"
        : task.status === "triage"
          ? "new_in_triage"
          : "new_task";
    const reply: MergedIssue = { ...NOTHING, task: task.ref, linked };
    if (step !== "compare") await noteOrigin(context, task.id, issue, input.outline);
    if (step === "link") return reply;
    if (issue.updated_at < link.updated_at) return { ...reply, needs_fresh: true };

    const isInDoubt =
      issue.updated_at > link.updated_at && link.sending.some(({ effect }) => effect.field !== "comment");
    if (isInDoubt && !issue.history) return { ...reply, needs_fresh: true, needs_history: true };

    const sides = { context, run, task, link, issue };
    const found = await differences(sides);
    if (step === "compare") {
      const { writes, unsent } = handOut(context, run, structuredClone(link), found.intents);
      const isAsBefore = JSON.stringify(found.conflicts) === JSON.stringify(link.conflicts);
      const needs_fresh = writes.length + found.pulls.length > 0 || !isAsBefore || found.hasMoved;
      return { ...reply, needs_fresh, unsent, conflicts: await conflictsOf(context, task, link) };
    }
    if (found.pulls.length > 0) await enterSpace(context, task.space);
    const pulled = await applyAll(found.pulls);
    // A pull can change what is to be sent, as when closing the task ends a claim.
    const now = await loadTask(context, task.id);
    const { intents, conflicts } = found.pulls.length > 0 ? await differences({ ...sides, task: now }) : found;
    await keepConflicts(context, now, link, conflicts);
    const out = handOut(context, run, link, intents);
    await saveLink(context, { ...link, updated_at: issue.updated_at });
    return { ...reply, ...pulled, ...out, conflicts: await conflictsOf(context, now, link) };
  },
});

async function differences(sides: Sides) {
  const { context, task, link, issue } = sides;
  const before = JSON.stringify(link);
  const fields = await mergeFields(sides);
  const comments = await mergeComments(context, task, link, issue);
  return {
    pulls: [...fields.pulls, ...comments.pulls],
    intents: [...fields.intents, ...comments.intents, ...(await mergeStatus(context, task, link, issue))],
    conflicts: fields.conflicts,
    /** Whether the link has something new to store, such as a value that both sides have come to by themselves. */
    hasMoved: JSON.stringify(link) !== before || link.sending.length > 0,
  };
}

/** What a rule here refuses, such as a cycle, stays different and is tried again by the next sync. */
async function applyAll(pulls: Pull[]): Promise<Pick<MergedIssue, "pulled" | "not_pulled">> {
  const [pulled, not_pulled]: [string[], MergedIssue["not_pulled"]] = [[], []];
  for (const { what, apply } of pulls) {
    try {
      await apply();
      pulled.push(what);
    } catch (error) {
      if (!(error instanceof VouchError && REFUSALS.includes(error.code))) throw error;
      not_pulled.push({ what, why: error.message });
    }
  }
  return { pulled, not_pulled };
}

const REFUSALS = ["dependency_cycle", "invalid_input", "not_allowed", "not_in_force", "wrong_status"];
