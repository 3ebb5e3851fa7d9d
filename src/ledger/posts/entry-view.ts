import { linksIn } from "../../core/task/trail.ts";
import type { Row } from "../../store/store.ts";
import { disclose } from "../access/label.ts";
import { type AccessView, viewAccess } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import { type MarkView, marksOn, viewMark } from "../entries/marks.ts";
import { type Report, reportsOn } from "../entries/report-record.ts";
import { exchangeOf, openerOf } from "../entries/threads.ts";
import { type VersionView, versionsOf } from "../entries/versions.ts";
import { type Post, postsOf } from "./posts.ts";

/** What a write replies with. */
export interface Written extends Post, AccessView {
  version: number;
}

export interface EntryView extends Written {
  path: string | null;
  versions: VersionView[];
  disputes: MarkView[];
  retired: MarkView | null;
  /** Its `reason` is the note that answers it, if any. */
  handled: MarkView | null;
  pinned: boolean;
  reports: Report[];
  /** The message or note that opened the exchange, and its latest answers. Empty where there are none. */
  thread: Post[];
  thread_total: number;
}

const THREAD_POSTS = 20;

export async function viewWritten(context: Context, entry: Entry): Promise<Written> {
  const [post] = (await postsOf(context, [entry])) as [Post];
  return { ...post, ...viewAccess(entry), version: entry.version };
}

export async function viewEntry(context: Context, entry: Entry): Promise<EntryView> {
  const marks = await marksOn(context, entry, ["disputed", "retired", "handled", "pinned"]);
  const marked = (mark: Row<"marks">["mark"]) => marks.filter((row) => row.mark === mark).map(viewMark);
  const opener = await openerOf(context, entry);
  const answers = exchangeOf(context, opener).where("id", "!=", opener.id).where("status", "!=", "retired");
  const latest = (await answers.selectAll().orderBy("id", "desc").limit(THREAD_POSTS).execute()).reverse().map(toEntry);
  const [handled, reports] = [marked("handled").at(-1) ?? null, (await reportsOn(context, [entry]))(entry)];
  disclose(context, handled?.reason, ...reports.flatMap(({ trail }) => linksIn(trail)));
  return {
    ...(await viewWritten(context, entry)),
    path: entry.path,
    versions: await versionsOf(context, entry),
    disputes: marked("disputed"),
    retired: marked("retired").at(-1) ?? null,
    handled,
    pinned: marked("pinned").length > 0,
    reports,
    thread: latest.length === 0 ? [] : await postsOf(context, [opener, ...latest]),
    thread_total: latest.length === 0 ? 0 : 1 + (await countOf(answers)),
  };
}
