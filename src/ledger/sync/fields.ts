// Compares each field of a task and its issue with what they last agreed on.

import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import { bodyFor, digestOf, fromGitHub, keyIn, marker, oneLine, titleFor } from "../../core/sync/issue-text.ts";
import { mergeSet, mergeValue } from "../../core/sync/merge.ts";
import {
  type Issue,
  type SetField,
  type SingleField,
  type SyncRun,
  UNSHARED,
  type Write,
} from "../../core/sync/sync.ts";
import type { Context } from "../context/context.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import type { Pull } from "./comments.ts";
import { type Counterpart, counterparts, type Link, type LinkState, stateOf } from "./links.ts";
import { edit, needsPerson, pullValue } from "./pull.ts";
import { agreeOn, type Intent } from "./writes.ts";

export interface Sides {
  context: Context;
  run: SyncRun;
  task: Task;
  link: Link;
  issue: Issue;
}

export interface Merged {
  pulls: Pull[];
  intents: Intent[];
  conflicts: LinkState["conflicts"];
}

/** A field with one value, as both sides have it. */
interface Single {
  field: SingleField;
  there: string;
  /** What GitHub would hold after `write`, in the terms of `there`. */
  sent: string;
  write: Write;
  obstacle?: string | undefined;
  /** These are set where a pull or a push would lose something that the other side never had. */
  isPullRisky?: boolean;
  isPushRisky?: boolean;
}

/** No value has this digest, so the one that a person has chosen to keep counts as changed, and is sent. */
export const CHOSEN = "chosen";

const fold = (text: string) => text.toLowerCase();

export async function valueHere(context: Context, { repository }: Link, task: Task, field: SingleField) {
  if (field === "title") return oneLine(task.title);
  if (field === "text") return task.description;
  if (field === "state") return stateOf(task);
  if (field === "assignee") return task.assignee ?? "";
  if (task.parent_id === null) return "";
  const [parent] = await counterparts(context, repository, { tasks: [task.parent_id] });
  return parent ? String(parent.number) : UNSHARED;
}

export async function mergeFields(sides: Sides): Promise<Merged> {
  const { context, run, task, link, issue } = sides;
  const { db } = context;
  const merged: Merged = { pulls: [], intents: [], conflicts: {} };
  const labels = await db.selectFrom("labels").select("label").where("task_id", "=", task.id).execute();
  const after = await db.selectFrom("dependencies").select("after_id").where("task_id", "=", task.id).execute();
  const related = await counterparts(context, run.repository, {
    tasks: [...after.map(({ after_id }) => after_id), task.parent_id ?? 0],
    issues: [...(issue.after ?? []), ...link.agreed.after.map(Number), issue.parent ?? 0],
  });
  noteUndone(sides);
  const parent = await parentOf(sides, related);
  for (const single of [...textsOf(sides), assigneeOf(sides), ...parent, stateSides(sides)])
    await mergeSingle(sides, single, merged);

  const spelling = (names: string[], member: string) => names.find((name) => fold(name) === member) ?? member;
  const own = labels.map(({ label }) => label);
  mergeMembers(sides, merged, "label", own.map(fold), issue.labels.map(fold), (member, is_added) => ({
    what: `label ${member}`,
    change: is_added
      ? { labels: [spelling(issue.labels, member)] }
      : { drop_labels: own.filter((one) => fold(one) === member) },
    write: { kind: "label", label: spelling(is_added ? own : issue.labels, member), is_added },
    obstacle: labelObstacle(member, is_added),
  }));
  if (issue.after === null) return merged;
  const live = related.filter(({ is_live }) => is_live);
  const here = live.filter(({ task_id }) => after.some(({ after_id }) => after_id === task_id));
  const numbers = here.map(({ number }) => String(number));
  mergeMembers(sides, merged, "after", numbers, issue.after.map(String), (member, is_added) => {
    const other = live.find(({ number }) => String(number) === member);
    if (!other) return undefined;
    return {
      what: `dependency on #${member}`,
      change: { [is_added ? "after" : "drop_after"]: [taskRef(other.task_id)] },
      write: { kind: "after", issue: other.number, is_added },
    };
  });
  return merged;
}

function labelObstacle(label: string, isAdded: boolean): string | undefined {
  if (isAdded) return label.length > LIMITS.issueLabelLength ? "It is too long for a label." : undefined;
  // In an address, these would lead to all the issue's labels, or to the issue.
  return label === "." || label === ".." ? "Remove it on GitHub." : undefined;
}

/** Takes as agreed each write whose reply never came, but whose effect the issue shows. */
function noteArrivals(link: Link, hasArrived: (effect: Link["sending"][number]["effect"]) => boolean): void {
  const arrived = link.sending.filter(({ effect }) => hasArrived(effect));
  for (const { effect } of arrived) agreeOn(link, effect);
  link.sending = link.sending.filter((one) => !arrived.includes(one));
}

/** A write may have arrived and been undone since, which only the issue's history shows. */
function noteUndone({ run, link, issue }: Sides): void {
  for (const { field, value, is_added, at } of issue.history ?? []) {
    if (at <= link.updated_at) continue;
    const name = run.users.find(({ login }) => fold(login) === fold(value))?.name ?? value;
    const there = digestOf(field !== "assignee" ? fromGitHub(value) : is_added ? name : "");
    noteArrivals(link, (effect) => {
      if (effect.field !== field) return false;
      return "member" in effect
        ? effect.member === fold(value) && effect.is_added === is_added
        : effect.there === there;
    });
  }
}

async function mergeSingle({ context, run, task, link, issue }: Sides, single: Single, merged: Merged): Promise<void> {
  const { field, there, sent, write, obstacle } = single;
  const here = await valueHere(context, link, task, field);
  const now = { here: digestOf(here), there: digestOf(there) };
  noteArrivals(link, (effect) => effect.field === field && "there" in effect && effect.there === now.there);
  const isSame = now.there === digestOf(sent) || (now.here === now.there && field !== "parent");
  const decision = mergeValue(link.agreed[field], now, isSame || (field === "parent" && isNoParent(here, there)));
  const isChosen = link.agreed[field].here === CHOSEN;
  const isRisky = decision === "pull" ? single.isPullRisky : decision === "push" && single.isPushRisky && !isChosen;
  if (decision === "conflict" || isRisky) merged.conflicts[field] = there;
  else if (decision === "agree") link.agreed[field] = now;
  else if (decision === "push")
    merged.intents.push({ write, obstacle, effect: { field, here: now.here, there: digestOf(sent) } });
  else if (decision === "pull") {
    const apply = async () => {
      await pullValue(context, run, await loadTask(context, task.id), field, there, issue.closed_by);
      const taken = await valueHere(context, link, await loadTask(context, task.id), field);
      link.agreed[field] = { here: digestOf(taken), there: now.there };
    };
    merged.pulls.push({ what: field === "state" ? `state ${there.replace("_", " ")}` : field, apply });
  }
}

const isNoParent = (...values: string[]) => values.every((value) => value === "" || value === UNSHARED);

function textsOf({ task, issue, link }: Sides): Single[] {
  const key = keyIn(issue.body, "task");
  const title = titleFor(task.title, issue.title);
  const body = bodyFor(task.description, key && marker("task", key), issue.body);
  const single = (field: "title" | "text", there: string, text: string, whole: string): Single => {
    const sent = fromGitHub(text);
    const { here, there: agreed } = link.agreed[field];
    // GitHub has only the start of a text that was cut, so an edit there must not replace the whole.
    const isPullRisky = here !== agreed && digestOf(sent) !== digestOf(whole);
    return { field, there, sent, write: { kind: field, text }, isPullRisky };
  };
  return [
    single("title", oneLine(fromGitHub(issue.title)) || `Issue ${issue.number}`, title, oneLine(task.title)),
    single("text", fromGitHub(issue.body), body, task.description),
  ];
}

function stateSides({ context, task, issue }: Sides): Single {
  const state = stateOf(task);
  const isPullRisky = needsPerson(context, task, issue.state);
  return { field: "state", there: issue.state, sent: state, write: { kind: "state", state }, isPullRisky };
}

/** A task has one assignee and an issue several. The one that counts is the agreed one, while the issue has it. */
function assigneeOf({ run: { users }, task, link, issue }: Sides): Single {
  const name = task.assignee ?? "";
  const login = users.find((user) => user.name === name)?.login ?? name;
  const nameOf = (other: string) =>
    fold(other) === fold(login) ? name : (users.find((user) => fold(user.login) === fold(other))?.name ?? other);
  const agreed = issue.assignees.find((other) => digestOf(nameOf(other)) === link.agreed.assignee.there);
  const old = agreed ?? issue.assignees.find((other) => fold(other) === fold(login)) ?? issue.assignees[0] ?? "";
  return {
    field: "assignee",
    there: old && nameOf(old),
    sent: name,
    write: {
      kind: "assignee",
      login,
      old,
      others: issue.assignees.filter((one) => one !== old && fold(one) !== fold(login)),
    },
    obstacle: /^[\w-]{0,39}$/.test(login) ? undefined : `Give their login with: --user LOGIN=${JSON.stringify(name)}`,
  };
}

async function parentOf({ context, run, task, link, issue }: Sides, related: Counterpart[]): Promise<Single[]> {
  const own = related.find(({ task_id }) => task_id === task.parent_id);
  const theirs = related.find(({ number }) => number === issue.parent);
  // A missing or hidden parent leaves the field alone. GitHub drops the link to a deleted issue, which is no edit.
  if (issue.parent === null || own?.is_live === false || theirs?.is_live === false) return [];
  const there = theirs ? String(theirs.number) : issue.parent === 0 ? "" : UNSHARED;
  if (there === "" && link.agreed.parent.there !== digestOf("")) {
    const all = await counterparts(context, run.repository);
    const old = all.find(({ number }) => digestOf(String(number)) === link.agreed.parent.there);
    if (old && !old.is_live) link.agreed.parent = { ...link.agreed.parent, there: digestOf("") };
  }
  return [
    {
      field: "parent",
      there,
      sent: own ? String(own.number) : "",
      write: { kind: "parent", issue: own?.number ?? 0, old: theirs?.number ?? 0 },
      isPullRisky: task.parent_id !== null && !own,
      isPushRisky: there === UNSHARED,
    },
  ];
}

type Member = Pick<Intent, "write" | "obstacle"> & { what: string; change: Parameters<typeof edit>[2] };

/** `describe` gives nothing for a member that is to be left alone. */
function mergeMembers(
  { context, task, link }: Sides,
  merged: Merged,
  field: SetField,
  here: string[],
  there: string[],
  describe: (member: string, isAdded: boolean) => Member | undefined,
): void {
  noteArrivals(link, (one) => one.field === field && "member" in one && there.includes(one.member) === one.is_added);
  for (const { member, decision, is_added } of mergeSet(link.agreed[field], here, there)) {
    const described = describe(member, is_added);
    if (!described) continue;
    const { what, change, write, obstacle } = described;
    const effect = { field, member, is_added };
    if (decision === "agree") agreeOn(link, effect);
    else if (decision === "push") merged.intents.push({ write, effect, obstacle });
    else {
      const apply = () => edit(context, task, change).then(() => agreeOn(link, effect));
      merged.pulls.push({ what: is_added ? what : `${what} removed`, apply });
    }
  }
}
