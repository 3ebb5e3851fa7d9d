// Finds the task of an issue that has no link yet, or files one.

import { foldId } from "../../core/import/import-formats.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { digestOf, fromGitHub, keyIn, oneLine } from "../../core/sync/issue-text.ts";
import type { Issue, SyncRun } from "../../core/sync/sync.ts";
import type { Context } from "../context/context.ts";
import type { FieldChange } from "../events/events.ts";
import { originKey } from "../import/earlier.ts";
import type { Outline } from "../import/input.ts";
import { enterSpace } from "../membership/membership.ts";
import { loadTask } from "../tasks/tasks.ts";
import { createTask } from "../workflow/create.ts";
import { asGitHubUser, attach, both, type Link, linkOfTask, newLink, toLink } from "./links.ts";
import { finishUnverified } from "./pull.ts";
import { agreeOn } from "./writes.ts";

/** `named` is by its number, `matching` by a label or as one of all, and `marked` only since Vouch seems to have made it. */
export const REASONS = ["named", "matching", "marked"] as const;

export interface Arrival {
  run: SyncRun;
  issue: Issue;
  reason: (typeof REASONS)[number];
  /** The ids of the tasks that are about to get an issue. */
  outgoing: number[];
  project: ProjectChecks | undefined;
}

export async function linkIssue(context: Context, arrival: Arrival): Promise<{ link: Link; isNew: boolean } | null> {
  const { run, issue, reason } = arrival;
  const found =
    (await sentEarlier(context, arrival)) ?? (await twinOf(context, arrival)) ?? (await importedFrom(context, arrival));
  if (!found && reason === "marked") return null;
  const link = found ?? (await fileTask(context, arrival));
  await attach(context, run, link, issue.number);
  return { link, isNew: !found };
}

/** The link whose issue was made, although its reply never came. Anyone can copy a marker, so its author must fit. */
async function sentEarlier({ db }: Context, { run, issue }: Arrival): Promise<Link | undefined> {
  const waiting = db.selectFrom("issue_links").selectAll().where("repository", "=", run.repository);
  const links = (await waiting.where("number", "is", null).execute()).map(toLink);
  const [key, title] = [keyIn(issue.body, "task"), digestOf(oneLine(fromGitHub(issue.title)))];
  for (const link of links.filter(({ accounts }) => issue.has_say || accounts.includes(issue.author))) {
    const sent = link.sending.flatMap(({ effect, at }) => (effect.field === "issue" ? { ...effect, at } : []));
    // An edit may have removed the marker since.
    const isUnmarked = (one: (typeof sent)[number]) =>
      !key &&
      one.title.there === title &&
      link.accounts.includes(issue.author) &&
      issue.created_at > one.at - CLOCKS_DIFFER;
    const effect = link.key === key ? sent.at(-1) : sent.find(isUnmarked);
    if (effect) agreeOn(link, effect);
    if (effect || link.key === key) return { ...link, sending: [] };
  }
  return undefined;
}

const CLOCKS_DIFFER = 10 * 60_000;

/** Another ledger may have sent the same task, as when two clones have imported one plan. */
async function twinOf(context: Context, { run, issue, outgoing }: Arrival): Promise<Link | undefined> {
  if (!issue.has_say || !keyIn(issue.body, "task") || issue.state !== "open") return undefined;
  const [title, text] = [oneLine(fromGitHub(issue.title)), fromGitHub(issue.body)];
  const alike = context.db.selectFrom("tasks").select(["id", "description"]).where("title", "=", title);
  const twin = (await alike.where("issue", "is", null).orderBy("id").execute()).find(
    ({ id, description }) => outgoing.includes(id) && digestOf(description) === digestOf(text),
  );
  return twin && ((await linkOfTask(context, twin.id)) ?? newLink(run, twin.id));
}

/**
 * The task that `vouch import` made of this issue. What it had then counts as agreed, so that each side's later edits
 * carry over. It checks no access, since a hidden task must not be doubled by a public one.
 */
async function importedFrom(context: Context, { run, issue }: Arrival): Promise<Link | undefined> {
  const { db } = context;
  const candidates = await db
    .selectFrom("origins")
    .innerJoin("tasks", "tasks.id", "origins.task_id")
    .select(["id", "title", "description", "assignee", "created_at"])
    .where((row) => row.and({ source: "github", folded_id: foldId(`#${issue.number}`), issue: null }))
    .orderBy("id")
    .execute();
  for (const task of candidates) {
    const events = db.selectFrom("events").select(["type", "data"]).where("task_id", "=", task.id).orderBy("id");
    const story = await events.where("type", "in", ["imported", "edited"]).execute();
    const { fields = [], old_status = "open" } = JSON.parse(
      story.find(({ type }) => type === "imported")?.data ?? "{}",
    );
    const changes = story.flatMap(({ data }): FieldChange[] => JSON.parse(data).changes ?? []);
    const first = (field: "title" | "description" | "assignee") =>
      String((changes.find((change) => change.field === field) ?? { from: task[field] }).from ?? "");
    const url: string | undefined = fields.find(({ name }: { name: string }) => name === "url")?.value;
    const isSame =
      task.created_at === issue.created_at ||
      (url ? url.toLowerCase() === issue.url.toLowerCase() : oneLine(first("title")) === oneLine(issue.title));
    const link = (await linkOfTask(context, task.id)) ?? newLink(run, task.id);
    if (!isSame || link.repository !== run.repository) continue;
    const state = old_status === "open" ? "open" : old_status === "closed" ? "completed" : "not_planned";
    const assignee = first("assignee");
    const mapped = run.users.find(({ login }) => login === assignee)?.name ?? assignee;
    Object.assign(link.agreed, {
      title: both(oneLine(first("title"))),
      text: both(first("description")),
      state: both(state),
      assignee: { here: digestOf(assignee), there: digestOf(assignee === mapped ? assignee : "") },
    });
    return link;
  }
  return undefined;
}

/** Anyone may open an issue, so an outsider's waits in triage unless a person has named it. */
async function fileTask(context: Context, { run, issue, reason, project }: Arrival): Promise<Link> {
  const title = oneLine(fromGitHub(issue.title)) || `Issue ${issue.number}`;
  const description = fromGitHub(issue.body);
  const triage = issue.is_by_outsider && reason !== "named";
  await enterSpace(context, run.space);
  const author = asGitHubUser(context, issue.author);
  const filed = await createTask.handler(author, { title, description, triage, space: run.space }, project);
  const task = await loadTask(context, filed.id);
  if (issue.state === "completed") await finishUnverified(asGitHubUser(context, issue.closed_by), task, false);
  const link = newLink(run, task.id);
  Object.assign(link.agreed, { title: both(title), text: both(description) });
  if (issue.state === "completed") link.agreed.state = both(issue.state);
  return link;
}

/** Lets a later import know the issue, and `#12` name its task. No import has the backlog 0. */
export async function noteOrigin({ db }: Context, task_id: number, issue: Issue, outline: ImportKey): Promise<void> {
  const [old_id, key] = [`#${issue.number}`, originKey(0, outline as Outline, task_id)];
  await db
    .insertInto("origins")
    .values({ task_id, source: "github", key, old_id, folded_id: foldId(old_id) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

type ImportKey = Pick<Outline, "key" | "title_digest">;
