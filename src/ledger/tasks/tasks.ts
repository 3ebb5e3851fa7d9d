// A task as it is stored, with its claims, dependencies and handoffs, and who may act on it.

import type { Updateable } from "kysely";
import { VouchError } from "../../core/errors/errors.ts";
import { parseTaskId, taskRef, tryRef } from "../../core/input/refs.ts";
import type { Baseline } from "../../core/measurement/kept-content.ts";
import type { Landing, LandingRefusal } from "../../core/measurement/landing-facts.ts";
import type { Place } from "../../core/measurement/measurement.ts";
import type { DefinitionTerms } from "../../core/task/definition.ts";
import { isHandedOff, MUTATION_CHECK, REGRESSION_CHECK, type TaskStatus, WORK_CHECK } from "../../core/task/task.ts";
import type { Declaration } from "../../core/verdict/declaration.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { Tables } from "../../store/schema.ts";
import type { Row } from "../../store/store.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { knownChecks, leaseOf } from "../context/settings.ts";
import { notFound } from "../entries/entries.ts";
import { findOldId } from "./origin.ts";

export type Claim = Row<"claims">;

/** A check's declaration when the task took it on. Null where vouch.toml did not name it then. */
export interface PinnedCheck {
  name: string;
  declaration: Declaration | null;
}

export interface ReportedStatus {
  requirements: Requirement[];
  place: Place;
  at: number;
}

interface JsonFields {
  /** Null while it takes the project's checks, and the ledger does not know which those are. */
  checks: string[] | null;
  reviews: string[];
  criteria: string[];
  pins: PinnedCheck[];
  baseline: Baseline | null;
  /** `clean` marks what a rerun on the handoff's own content found, which no other content can overrule. */
  rechecks: { requirement: Requirement; clean: boolean }[] | null;
  landings: Landing[] | null;
  landing_refusal: LandingRefusal | null;
  report: ReportedStatus | null;
  terms: TaskTerms | null;
}

const JSON_FIELDS = [
  "checks",
  "reviews",
  "criteria",
  "pins",
  "baseline",
  "rechecks",
  "landings",
  "landing_refusal",
  "report",
  "terms",
] as const;

export interface Task extends Omit<Row<"tasks">, keyof JsonFields>, JsonFields {
  ref: string;
  /** Whether it named no checks, and no checkout has given it the project's yet. `checks` then has those last known. */
  takes_project_checks: boolean;
  /** Claims that nobody has ended, oldest first. Some may have lapsed. */
  claims: Claim[];
  /** Those of the claims that are within their lease. */
  holders: Claim[];
}

export const commandChecks = (checks: readonly string[] | null): string[] =>
  (checks ?? []).filter((name) => name !== WORK_CHECK);

/** The checks that the task must pass by running something. */
export function requiredChecks({
  checks,
  regression,
  mutation,
}: Pick<Task, "checks" | "regression" | "mutation">): string[] {
  return [...commandChecks(checks), ...(regression ? [REGRESSION_CHECK] : []), ...(mutation ? [MUTATION_CHECK] : [])];
}

/** The check's pinned declaration. Undefined where the task has not been filed or started in a checkout. */
export function pinOf({ pins }: Pick<Task, "pins">, check: string): Declaration | null | undefined {
  return pins.find(({ name }) => name === check)?.declaration;
}

export function hasPinnedCommand(task: Pick<Task, "pins">, check: string): boolean {
  return pinOf(task, check)?.fields.run !== undefined;
}

export const isPublic = ({ audience, level }: Task): boolean => audience === null && level === 0;

/** Whether a check has failed on a recheck, and not passed since. */
export function isRegressed({ rechecks }: Task): boolean {
  return rechecks?.some(({ requirement }) => requirement.state === "failed") ?? false;
}

/** Claims renewed after this moment are live. A claim lapses by time alone, so no job has to expire it. */
export function leaseCutoff({ now, settings }: Context): number {
  return now - leaseOf(settings);
}

export async function withClaims(context: Context, rows: Row<"tasks">[]): Promise<Task[]> {
  const claimed = rows.filter(({ status }) => status === "doing" || status === "blocked").map(({ id }) => id);
  const open =
    claimed.length === 0
      ? []
      : await context.db
          .selectFrom("claims")
          .selectAll()
          .where("task_id", "in", claimed)
          .where("ended_at", "is", null)
          .orderBy("id")
          .execute();
  return rows.map((row) =>
    toTask(
      context,
      row,
      open.filter((claim) => claim.task_id === row.id),
    ),
  );
}

export function toTask(context: Context, row: Row<"tasks">, claims: Claim[]): Task {
  const holders = claims.filter((claim) => claim.renewed_at > leaseCutoff(context));
  const status = row.status === "doing" && holders.length === 0 ? "todo" : row.status;
  const parsed = Object.fromEntries(JSON_FIELDS.map((field) => [field, JSON.parse(row[field] ?? "null")]));
  const fields = parsed as unknown as JsonFields;
  const checks = fields.checks ?? projectChecksFor(context, row);
  const takes_project_checks = row.checks === null;
  return { ...row, ...fields, checks, takes_project_checks, ref: taskRef(row.id), status, claims, holders };
}

function projectChecksFor({ settings }: Context, { status, space, baseline }: Row<"tasks">): string[] | null {
  // A handoff keeps the checks that it was judged by.
  if (isHandedOff(status)) return [];
  // A checkout that had declared any would have given them to the task when it took the baseline.
  return knownChecks(settings, space) ?? (baseline === null ? null : []);
}

/** An imported task can also be named by its old id, unless that is also the id of a task here. */
export async function loadTask(context: Context, ref: string | number): Promise<Task> {
  const id = typeof ref === "number" ? ref : tryRef(ref) ? parseTaskId(ref) : await requireOldId(context, ref);
  const [task] = await withClaims(context, await visibleTasks(context).selectAll().where("id", "=", id).execute());
  if (task) return task;
  const imported = typeof ref === "string" && /^\d+$/.test(ref) ? await findOldId(context, ref) : undefined;
  if (imported === undefined) throw notFound({ type: "task", id });
  return loadTask(context, imported);
}

const requireOldId = async (context: Context, ref: string) => (await findOldId(context, ref)) ?? parseTaskId(ref);

export type TaskChanges = Omit<Updateable<Tables["tasks"]>, keyof JsonFields> & Partial<JsonFields>;

export function encodeTask(changes: TaskChanges): Updateable<Tables["tasks"]> {
  const encoded = JSON_FIELDS.filter((field) => changes[field] != null).map((field) => [
    field,
    JSON.stringify(changes[field]),
  ]);
  return { ...changes, ...Object.fromEntries(encoded) };
}

const HINT_BY_STATUS: Record<TaskStatus, (ref: string) => string> = {
  triage: (ref) => `Let it out of triage with: vouch admit ${ref}`,
  todo: (ref) => `Start it with: vouch start ${ref}`,
  doing: (ref) => `See where it stands with: vouch status ${ref}`,
  blocked: (ref) => `Resume it with: vouch start ${ref}`,
  review: (ref) => `Settle it with: vouch approve ${ref}, or vouch reject ${ref} --reason "…"`,
  done: (ref) => `Reopen it with \`vouch reject ${ref} --reason "…"\`, or approve it with: vouch approve ${ref}`,
  failed: (ref) => `Try it again with: vouch start ${ref}`,
  cancelled: (ref) => `Bring it back with: vouch start ${ref} --reason "…"`,
};

/** `act` completes "it cannot be …". */
export function requireStatus(task: Task, allowed: readonly TaskStatus[], act: string): void {
  if (task.archived_at !== null) {
    const hint = `Bring it back with: vouch archive ${task.ref} --undo`;
    throw new VouchError("wrong_status", `${task.ref} is archived, so it cannot be ${act}.`, hint);
  }
  if (allowed.includes(task.status)) return;
  const status = task.status === "review" ? "in review" : task.status;
  throw new VouchError(
    "wrong_status",
    `${task.ref} is ${status}, so it cannot be ${act}.`,
    HINT_BY_STATUS[task.status](task.ref),
  );
}

/** `command` is what the caller would type, without the reason. */
export function requireReason(reason: string | undefined, command: string): string {
  if (reason !== undefined) return reason;
  throw new VouchError("invalid_input", "This needs a reason.", `Say why: ${command} --reason "…"`);
}

/** A definition's terms as a task took them. `checks` is empty where the task brought its own. */
export type TaskTerms = Omit<DefinitionTerms, "verify_with"> & { has_own_checks: boolean };
