// Entries as replies show them: in a line, in full, or in a feed.

import { isoTime } from "../../core/input/duration.ts";
import { refOf, taskRef } from "../../core/input/refs.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { EntryKind } from "../../core/task/entry-kinds.ts";
import { trailTexts } from "../../core/task/trail.ts";
import { clip, unique } from "../../util/text/text.ts";
import type { Phrase } from "../../util/text/words.ts";
import { disclose } from "../access/label.ts";
import { visibleEntries, visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "../entries/entries.ts";
import { excerptOf, findPassage } from "../entries/excerpt.ts";
import { addressesOf } from "../entries/links.ts";
import { reportsOn } from "../entries/report-record.ts";
import { textsOf } from "../entries/texts.ts";
import { viewSessions } from "../membership/presence.ts";
import { isBriefWithheld } from "../tasks/policies.ts";
import { withClaims } from "../tasks/tasks.ts";
import { type ChoiceCard, cardOf, type DocumentCard } from "./card-view.ts";

/** What every view of an entry says. */
interface Heading {
  id: string;
  kind: EntryKind;
  space: string;
  by: string;
  at: string;
  /** For a chronicle entry, the day that it is about. */
  date?: string;
  /** A task's status, a session's presence, or else `current`, `disputed`, `superseded` or `retired`. */
  status: string;
  /** The task that a note is on. */
  task: string | null;
  reply_to: string | null;
  replaces: string | null;
  replaced_by: string | null;
}

/** An entry in a line, as lists show it. */
export interface EntryLine extends Heading {
  /** A task's title, an asset's path, or else the text where it matches. */
  text: string;
  /** The matching passage of a task, an asset or a trail, where `text` does not show it. */
  match: { text: string; line: number | null } | null;
  /** The reason that a note's trail gives. */
  why: string | null;
}

/**
 * An entry with its whole text, as threads and feeds show it. A task's `body` is its title, and an asset's is its path.
 */
export interface Post extends Heading {
  body: string;
  mentions: string[];
  attachments: string[];
  card: ChoiceCard | DocumentCard | null;
}

/** Discloses every entry that a line or a post names. */
export function disclosePosts(context: Context, views: readonly (EntryLine | Post)[]): void {
  for (const view of views) {
    const asset = "card" in view && view.card && "asset" in view.card ? view.card.asset : null;
    disclose(context, view.id, view.reply_to, view.replaces, view.replaced_by, asset);
  }
}

async function headingsOf(context: Context, entries: readonly Entry[]) {
  const numbers = (type: Entry["type"]) => entries.filter((entry) => entry.type === type).map(({ number }) => number);
  const taskRows =
    numbers("task").length === 0
      ? []
      : await visibleTasks(context).selectAll().where("id", "in", numbers("task")).execute();
  const tasks = new Map((await withClaims(context, taskRows)).map((task) => [task.ref, task]));
  const sessions = new Map((await viewSessions(context, numbers("session"))).map((session) => [session.id, session]));

  const linked = unique(entries.flatMap(({ parent_id, replaces_id }) => [parent_id ?? [], replaces_id ?? []].flat()));
  const replaced = entries.filter(({ status }) => status === "superseded" || status === "retired").map(({ id }) => id);
  const relatives =
    linked.length + replaced.length === 0
      ? []
      : await visibleEntries(context)
          .select(["id", "type", "number", "replaces_id"])
          .where((entry) => entry.or([entry("id", "in", [0, ...linked]), entry("replaces_id", "in", [0, ...replaced])]))
          .execute();
  const refs = new Map<number | null, string>(relatives.map((relative) => [relative.id, refOf(relative)]));
  const replacements = new Map(relatives.map((relative) => [relative.replaces_id, refOf(relative)]));

  const headingOf = (entry: Entry): Heading => ({
    id: entry.ref,
    kind: entry.kind,
    space: sessions.get(entry.ref)?.spaces.join(", ") ?? entry.space,
    by: actorName(entry.author),
    at: isoTime(entry.at),
    ...(entry.type === "chronicle" && { date: JSON.parse(entry.detail ?? "{}").date }),
    status: tasks.get(entry.ref)?.status ?? sessions.get(entry.ref)?.presence ?? entry.status,
    task: entry.type === "task" || entry.task_id === null ? null : taskRef(entry.task_id),
    reply_to: refs.get(entry.parent_id) ?? null,
    replaces: refs.get(entry.replaces_id) ?? null,
    replaced_by: replacements.get(entry.id) ?? null,
  });
  return { headingOf, tasks };
}

/** With `phrases`, each line shows where its entry holds one of them. */
export async function linesOf(
  context: Context,
  entries: readonly Entry[],
  phrases: readonly Phrase[] = [],
): Promise<EntryLine[]> {
  const { headingOf, tasks } = await headingsOf(context, entries);
  const textOf = await textsOf(context, entries);
  const reportsOf = await reportsOn(
    context,
    entries.filter(({ type }) => type === "note" || phrases.length > 0),
  );
  const lines = [];
  for (const entry of entries) {
    const [first = "", ...others] = textOf(entry);
    const trails = reportsOf(entry).map(({ trail }) => trail);
    const task = tasks.get(entry.ref);
    const own = findPassage([first], phrases);
    const match =
      own || (task && (await isBriefWithheld(context, task)))
        ? null
        : findPassage([...others, ...trails.flatMap(trailTexts)], phrases);
    const why = entry.type === "note" ? trails.findLast(({ why }) => why)?.why : undefined;
    const isNamed = entry.type === "task" || entry.type === "asset";
    lines.push({
      ...headingOf(entry),
      text: isNamed ? first : excerptOf(first, own),
      match:
        match && match.source !== why
          ? {
              text: excerptOf(match.line, match),
              line: entry.type === "asset" && match.source === others[0] ? match.number : null,
            }
          : null,
      why: why ? clip(why, 200) : null,
    });
  }
  disclosePosts(context, lines);
  return lines;
}

export async function postsOf(context: Context, entries: readonly Entry[]): Promise<Post[]> {
  const [{ headingOf }, textOf, addressOf] = await Promise.all([
    headingsOf(context, entries),
    textsOf(
      context,
      entries.filter(({ path }) => path === null),
    ),
    addressesOf(context, entries),
  ]);
  const posts = [];
  for (const entry of entries)
    posts.push({
      ...headingOf(entry),
      body: entry.path ?? textOf(entry)[0] ?? "",
      ...addressOf(entry),
      card: await cardOf(context, entry),
    });
  disclosePosts(context, posts);
  return posts;
}
