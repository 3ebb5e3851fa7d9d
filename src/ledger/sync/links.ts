// The link between a task and its issue, with the state that the two last agreed on.

import { randomBytes } from "node:crypto";
import { VouchError } from "../../core/errors/errors.ts";
import { MINUTE } from "../../core/input/duration.ts";
import { taskRef } from "../../core/input/refs.ts";
import { digestOf } from "../../core/sync/issue-text.ts";
import type { Pair } from "../../core/sync/merge.ts";
import type { IssueState, SetField, SingleField, SyncRun } from "../../core/sync/sync.ts";
import type { Row } from "../../store/store.ts";
import { requireWritesEverywhere } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { formerName } from "../import/former-name.ts";
import { isPublic, type Task } from "../tasks/tasks.ts";

/** What becomes agreed once a write has arrived. */
export type Effect =
  | ({ field: SingleField } & Pair)
  | { field: SetField; member: string; is_added: boolean }
  | ({ field: "comment"; key: string } & Pair)
  | { field: "status"; part: string }
  | { field: "issue"; title: Pair; text: Pair }
  | { field: "none" };

export interface LinkState {
  agreed: Record<SingleField, Pair> & Record<SetField, string[]>;
  /** The writes that were handed out, and whose outcome is not known. They are stored first, so that a kill loses none. */
  sending: { id: string; at: number; effect: Effect }[];
  /** The writes that GitHub did not take. They are not sent again from that account. */
  refused: { id: string; account: string; why: string }[];
  /** The accounts that have written for this link, whose markers count. */
  accounts: string[];
  /** GitHub's value of each field that is in conflict. */
  conflicts: Partial<Record<SingleField, string>>;
  /** The status comment, and a digest of this ledger's part of it. */
  status: { comment: number; part: string } | null;
  /** GitHub's latest time of change that is known. An older copy of the issue is a stale one. */
  updated_at: number;
}

export type Link = Omit<Row<"issue_links">, "state"> & LinkState;

export const toLink = ({ state, ...row }: Row<"issue_links">): Link => ({ ...row, ...JSON.parse(state) });

export const both = (value: string): Pair => ({ here: digestOf(value), there: digestOf(value) });

export function newLink({ repository }: SyncRun, task_id: number): Link {
  const none = both("");
  return {
    task_id,
    repository,
    number: null,
    key: randomBytes(8).toString("hex"),
    paused: null,
    agreed: { title: none, text: none, state: both("open"), assignee: none, parent: none, label: [], after: [] },
    sending: [],
    refused: [],
    accounts: [],
    conflicts: {},
    status: null,
    updated_at: 0,
  };
}

export async function saveLink({ db }: Context, link: Link): Promise<void> {
  const { task_id, repository, number, key, paused, ...state } = link;
  const row = { repository, number, key, paused, state: JSON.stringify(state) };
  await db
    .insertInto("issue_links")
    .values({ task_id, ...row })
    .onConflict((conflict) => conflict.column("task_id").doUpdateSet(row))
    .execute();
}

export async function linkOfTask({ db }: Context, id: number): Promise<Link | undefined> {
  const row = await db.selectFrom("issue_links").selectAll().where("task_id", "=", id).executeTakeFirst();
  return row && toLink(row);
}

/** Gives the link its issue, and says so on the task. */
export async function attach(context: Context, run: SyncRun, link: Link, number: number): Promise<void> {
  link.number = number;
  const issue = `${run.address.replace(/^github\.com\//, "")}#${number}`;
  await context.db.updateTable("tasks").set({ issue }).where("id", "=", link.task_id).execute();
  await recordEvent(context, link.task_id, { type: "linked", issue });
  await saveLink(context, link);
}

export const mayLeave = (task: Task): boolean => isPublic(task) && task.archived_at === null;

export const stateOf = ({ status }: Pick<Task, "status">): IssueState =>
  status === "done" ? "completed" : status === "cancelled" ? "not_planned" : "open";

export interface Counterpart {
  task_id: number;
  number: number;
  /** Whether the two are kept in step at present. */
  is_live: boolean;
  /** Why they are not, where the link itself is not paused. */
  withheld: "restricted" | "archived" | null;
}

/**
 * The links with one of these tasks or issues. It checks no access, since a hidden task's issue must not come in again.
 * Bringing a clone's ledger can link a second task to an issue, and then the first one counts.
 */
export async function counterparts(
  { db }: Context,
  repository: string,
  among?: { tasks?: number[]; issues?: number[] },
): Promise<Counterpart[]> {
  const rows = await db
    .selectFrom("issue_links as link")
    .innerJoin("tasks", "tasks.id", "link.task_id")
    .select(["link.task_id", "number", "paused", "audience", "level", "archived_at", "status", "link.state"])
    .where("repository", "=", repository)
    .where("link.task_id", "=", (outer) =>
      outer
        .selectFrom("issue_links as first")
        .select((first) => first.fn.min("first.task_id").as("id"))
        .whereRef("first.repository", "=", "link.repository")
        .whereRef("first.number", "=", "link.number"),
    )
    .$if(among !== undefined, (links) =>
      links.where((link) =>
        link.or([
          link("link.task_id", "in", [0, ...(among?.tasks ?? [])]),
          link("number", "in", [0, ...(among?.issues ?? [])]),
        ]),
      ),
    )
    .orderBy("number")
    .execute();
  return rows.map(({ task_id, number, paused, audience, level, archived_at, status, state }) => {
    // An archived task is synced until its issue has heard how it ended.
    const isAtRest =
      archived_at !== null && (JSON.parse(state) as LinkState).agreed.state.here === digestOf(stateOf({ status }));
    const why = audience !== null || level !== 0 ? "restricted" : isAtRest ? "archived" : null;
    const withheld = paused === null ? why : null;
    return { task_id, number: number as number, is_live: paused === null && why === null, withheld };
  });
}

/** Pauses the links of just these issues, and returns them. */
export async function markMissing(context: Context, repository: string, missing: readonly number[]) {
  const links = context.db.updateTable("issue_links").where("repository", "=", repository);
  await links.set({ paused: null }).where("paused", "=", "missing").execute();
  const marked = [];
  for (const { task_id, number, is_live } of await counterparts(context, repository)) {
    if (!is_live || !missing.includes(number)) continue;
    await links.set({ paused: "missing" }).where("task_id", "=", task_id).execute();
    marked.push({ task: taskRef(task_id), issue: number });
  }
  return marked;
}

/** A sync that has not been heard of for this long has died. */
export const LEASE = 5 * MINUTE;

export const requireMaySync = (context: Context) => requireWritesEverywhere(context, "sync with GitHub");

/** One sync runs at a time for a repository. This renews its lease, or ends it if another has taken over. */
export async function requireLease(context: Context, run: SyncRun): Promise<void> {
  requireMaySync(context);
  if (run.is_dry) return;
  const renewed = await context.db
    .updateTable("syncs")
    .set({ held_until: context.now + LEASE })
    .where((sync) => sync.and({ repository: run.repository, holder: run.id }))
    .returning("repository")
    .execute();
  if (renewed.length === 0)
    throw new VouchError(
      "conflict",
      "Another sync has taken over from this one.",
      "It goes on where this one stopped.",
    );
}

/**
 * The context in which GitHub's changes are made. They stand under a name such as "ann (GitHub)", which nobody here has.
 * GitHub does not say who changed a field, so that is "someone".
 */
export function asGitHubUser(context: Context, login: string | null = null): Context {
  const name = formerName("github", login ?? "someone");
  const caller = { ...context.caller, kind: "person", name, harness: null, session: null, subagent: null } as const;
  // No session wrote this, so the caller's own is told of it like any other.
  return { ...context, caller, session: { ...context.session, id: NO_SESSION, level: 0 }, tell() {} };
}

const NO_SESSION = -1;

export const isGitHubUser = (actor: string): boolean => actor.endsWith(formerName("github", ""));
