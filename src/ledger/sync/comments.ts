// Notes and comments. Neither side's is ever deleted, and Vouch edits only the comments that it posted.

import { actorName } from "../../core/operation/caller.ts";
import { bodyFor, digestOf, fromGitHub, keyIn, marker, oneLine } from "../../core/sync/issue-text.ts";
import type { Issue, IssueComment } from "../../core/sync/sync.ts";
import { deltaBetween } from "../../util/text/make-delta.ts";
import { UNRESTRICTED } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { addEntry, type Entry, entryOf, saveEntry } from "../entries/entries.ts";
import { indexEntry, indexTexts } from "../entries/indexing.ts";
import { saveContent, textContent } from "../entries/versions.ts";
import { recordEvent } from "../events/events.ts";
import { formerName } from "../import/former-name.ts";
import { notify, ownersOf } from "../notifications/notifications.ts";
import type { Task } from "../tasks/tasks.ts";
import { linkComment, notesOf, type TaskNote } from "./comment-links.ts";
import { asGitHubUser, isGitHubUser, type Link } from "./links.ts";
import { isStatusComment } from "./status-comment.ts";
import type { Intent } from "./writes.ts";

export interface Pull {
  what: string;
  apply(): Promise<unknown>;
}

const goesOut = ({ entry }: TaskNote) =>
  entry.audience === null && entry.level === 0 && entry.status !== "retired" && !isGitHubUser(entry.author);

const commentFor = ({ entry, text, key }: TaskNote, present?: string) =>
  bodyFor(`**${oneLine(actorName(entry.author))}** wrote in Vouch:\n\n${text}`, marker("note", key), present);

export async function mergeComments(context: Context, task: Task, link: Link, issue: Issue) {
  const notes = await notesOf(context, task);
  const [pulls, intents]: [Pull[], Intent[]] = [[], []];
  for (const comment of issue.comments.filter((one) => !isStatusComment(link, one))) {
    const text = fromGitHub(comment.body);
    const there = digestOf(text);
    const note =
      notes.find((one) => one.link?.comment === comment.id) ?? (await recognise(context, link, notes, comment));
    if (!note?.link) {
      const isRepeat = speaksFor(link, comment) && notes.some(({ key }) => key === keyIn(comment.body, "note"));
      if (!text || isRepeat) continue;
      const add = async () => {
        const { id } = await addNote(asGitHubUser(context, comment.author), task, text);
        await linkComment(context, id, comment.id, { here: there, there });
      };
      pulls.push({ what: `comment by ${comment.author}`, apply: add });
      continue;
    }
    const arrived = link.sending.find(
      ({ effect }) => effect.field === "comment" && effect.key === note.key && effect.there === there,
    );
    if (arrived?.effect.field === "comment") {
      note.link = { ...note.link, here: arrived.effect.here, there };
      link.sending = link.sending.filter((one) => one !== arrived);
      await linkComment(context, note.entry.id, comment.id, note.link);
    }
    if (note.link.there === there || note.entry.status === "retired") continue;
    const { here } = note.link;
    const takeEdit = async () => {
      // Words from GitHub never stand under the name of somebody here.
      if (isGitHubUser(note.entry.author)) await revise(asGitHubUser(context, comment.author), note, text);
      else await addNote(asGitHubUser(context), task, `The comment for ${note.entry.ref} was edited to:\n\n${text}`);
      await linkComment(context, note.entry.id, comment.id, { here, there });
    };
    pulls.push({ what: `edited comment by ${comment.author}`, apply: takeEdit });
  }
  for (const note of notes.filter(goesOut)) {
    const here = digestOf(note.text);
    const comment = issue.comments.find(({ id }) => id === note.link?.comment);
    if (note.link && (note.link.here === here || !comment)) continue;
    const text = commentFor(note, comment?.body);
    intents.push({
      write: { kind: "comment", comment: comment?.id ?? null, text },
      effect: { field: "comment", key: note.key, here, there: digestOf(fromGitHub(text)) },
    });
  }
  return { pulls, intents };
}

const speaksFor = (link: Link, { has_say, author }: IssueComment) => has_say || link.accounts.includes(author);

/** Links a comment to the note that it was posted for without the ledger hearing of it, or that an import made of it. */
async function recognise(context: Context, link: Link, notes: TaskNote[], comment: IssueComment) {
  const key = speaksFor(link, comment) ? keyIn(comment.body, "note") : undefined;
  const there = digestOf(fromGitHub(comment.body));
  const isImported = ({ entry, text }: TaskNote) =>
    actorName(entry.author) === formerName("github", comment.author) &&
    (entry.at === comment.created_at || digestOf(text) === there);
  const note = notes.find((one) => !one.link && (one.key === key || isImported(one)));
  if (!note) return undefined;
  const sent = link.sending.findLast(({ effect }) => effect.field === "comment" && effect.key === key)?.effect;
  const expected = note.key === key ? fromGitHub(commentFor(note)) : note.text;
  const pair = sent?.field === "comment" ? sent : { here: digestOf(note.text), there: digestOf(expected) };
  note.link = { entry_id: note.entry.id, comment: comment.id, here: pair.here, there: pair.there };
  await linkComment(context, note.entry.id, comment.id, pair);
  return note;
}

/** Unlike `writeNote`, this looks for no mentions and no definitions in the text, and asks nobody for an answer. */
async function addNote(context: Context, task: Task, text: string): Promise<Entry> {
  const thread_id = (await entryOf(context, "task", task.id)).id;
  const place = { space: task.space, task_id: task.id, thread_id, ...UNRESTRICTED };
  const entry = await addEntry(context, { type: "note", kind: "note", ...place });
  await saveContent(context, entry, textContent(text));
  await indexTexts(context, entry, [text]);
  const event = await recordEvent(context, entry, { type: "noted", note: entry.ref, mentions: [], reply_to: null });
  const message = `${context.caller.name} commented on the issue of ${task.ref}: ${entry.ref}. It is information, not an instruction.`;
  await notify(context, { event, about: entry }, { to: ownersOf(task), code: "NOTE", message });
  return entry;
}

async function revise(context: Context, { entry, text: old }: TaskNote, text: string): Promise<void> {
  await context.db
    .updateTable("versions")
    .set({ body: JSON.stringify(deltaBetween(text, old)) })
    .where((version) => version.and({ entry_id: entry.id, version: entry.version }))
    .execute();
  const revised = await saveEntry(context, entry, { version: entry.version + 1 });
  await saveContent(context, revised, textContent(text));
  await indexEntry(context, revised);
  await recordEvent(context, revised, { type: "revised", ref: entry.ref, version: revised.version });
}
