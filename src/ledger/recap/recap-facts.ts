import { LIMITS } from "../../core/input/limits.ts";
import { actorName } from "../../core/operation/caller.ts";
import { CONTEXT_KINDS, type EntryKind } from "../../core/task/entry-kinds.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { clip, unique } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import { textsOf } from "../entries/texts.ts";
import { postsIn } from "../posts/feed.ts";
import { summaryOf } from "../task-views/space-board.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";
import { asAnyoneIn, headOfEvent, newsOf } from "./news.ts";

/** An entry's text. A text that is cut ends in an ellipsis. */
export interface EntryText {
  id: string;
  kind: EntryKind;
  by: string;
  status: string;
  text: string;
}

/** A task, thread or document in which something happened lately. */
export interface RecapSubject extends EntryText {
  task?: { holder: string | null; verdict: Verdict; reason: string | null; handoff: string | null };
  /** The last of its notes or replies, oldest first. */
  posts: EntryText[];
}

export interface RecapFacts {
  space: string;
  tasks: Record<TaskStatus, number>;
  /** The newest shared notes that still hold, and the newest other posts that stand alone. Newest first. */
  holds: EntryText[];
  latest: EntryText[];
  subjects: RecapSubject[];
}

const EVENTS_LOOKED_AT = 1000;
const POSTS = 10;
const [HEAD_LENGTH, POST_LENGTH] = [3000, 500];

async function entryTextsOf(context: Context, entries: readonly Entry[], length: number): Promise<EntryText[]> {
  const textOf = await textsOf(context, entries);
  return entries.map((entry) => {
    const { ref: id, kind, author, status } = entry;
    return { id, kind, by: actorName(author), status, text: clip(textOf(entry).join("\n"), length) };
  });
}

async function subjectOf(context: Context, head: Entry, posts: readonly Entry[]): Promise<RecapSubject> {
  const [said] = await entryTextsOf(context, [head], HEAD_LENGTH);
  const subject = { ...(said as EntryText), posts: await entryTextsOf(context, posts, POST_LENGTH) };
  if (head.type !== "task") return subject;
  const task = await loadTask(context, head.number);
  const { title, description, status, verdict, reason, holders } = task;
  const handoff = status === "done" || status === "review" ? await latestHandoff(context, task) : null;
  // The brief is withheld from everyone, since the task's assignee reads the recap too.
  const isWithheld = context.settings["policy.brief_after_start"] && status === "todo";
  return {
    ...subject,
    status,
    text: isWithheld ? title : clip(`${title}\n${description}`.trimEnd(), HEAD_LENGTH),
    task: { holder: holders[0]?.name ?? null, verdict, reason, handoff: handoff && clip(handoff.what, POST_LENGTH) },
  };
}

/** What a recap is made from, with the entries whose text it holds and the last event that it covers. */
export async function factsOf(
  caller: Context,
  space: string,
): Promise<{ facts: RecapFacts; entries: Entry[]; event: number }> {
  const context = asAnyoneIn(caller, space);
  const posts = postsIn(context).selectAll().where("space", "=", space);
  const newest = async (some: typeof posts) => (await some.orderBy("id", "desc").limit(POSTS).execute()).map(toEntry);
  const news = await newsOf(context)
    .select(["events.id", headOfEvent.as("head")])
    .orderBy("events.id", "desc")
    .limit(EVENTS_LOOKED_AT)
    .execute();
  const order = unique(news.map(({ head }) => head));
  const heads = await posts
    .where("id", "in", [0, ...order])
    .where((head) =>
      head.or([
        head("type", "in", ["task", "asset"]),
        head(
          "id",
          "in",
          postsIn(context)
            .select("thread_id")
            .where("thread_id", "in", [0, ...order]),
        ),
      ]),
    )
    .execute();
  const carded = heads
    .sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id))
    .slice(0, LIMITS.recapCards)
    .map(toEntry);

  const current = posts.where("status", "!=", "superseded");
  const holds = await newest(current.where("kind", "in", CONTEXT_KINDS));
  const latest = await newest(
    current
      .where("type", "in", ["note", "msg", "chronicle"])
      .where("kind", "not in", CONTEXT_KINDS)
      .where("thread_id", "is", null),
  );
  const entries = [...carded, ...holds, ...latest];
  const subjects = [];
  for (const head of carded) {
    const thread = (await newest(posts.where("thread_id", "=", head.id))).reverse();
    entries.push(...thread);
    subjects.push(await subjectOf(context, head, thread));
  }
  const facts = {
    space,
    tasks: (await summaryOf(context, space, context.now)).counts,
    holds: await entryTextsOf(context, holds, POST_LENGTH),
    latest: await entryTextsOf(context, latest, POST_LENGTH),
    subjects,
  };
  return { facts, entries, event: news[0]?.id ?? 0 };
}
