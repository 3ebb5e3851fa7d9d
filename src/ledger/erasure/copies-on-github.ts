// An erasure does not reach GitHub, so the person is told what a sync has left there.

import type { ActorKey } from "../../core/operation/caller.ts";
import { someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "../entries/entries.ts";

const NOT_REACHED = "Vouch erases nothing there.";

export async function tellOfCopyOnGitHub({ db, tell }: Context, entry: Entry): Promise<void> {
  const task = entry.type === "task" ? entry.number : entry.task_id;
  if (task === null || !(entry.type === "task" || entry.type === "note")) return;
  const link = await db
    .selectFrom("issue_links")
    .innerJoin("tasks", "tasks.id", "issue_links.task_id")
    .select(["issue", "state"])
    .where("issue_links.task_id", "=", task)
    .executeTakeFirst();
  if (!link) return;
  const say = (message: string) => tell("STILL_ON_GITHUB", `${message} ${NOT_REACHED}`);
  const { sending } = JSON.parse(link.state) as { sending: { effect: { field: string } }[] };
  // What was sent without a reply may have arrived.
  const isInDoubt = (field: string) => sending.some(({ effect }) => effect.field === field);
  if (entry.type === "task") {
    if (link.issue)
      say(
        `The issue ${link.issue} still has its title, text and comments. Delete it on GitHub, since an edit keeps the old text.`,
      );
    else if (isInDoubt("issue"))
      say("A sync has sent it to GitHub without a reply. Look for its issue, and delete that.");
    return;
  }
  const posted = await db
    .selectFrom("comment_links")
    .select("comment")
    .where("entry_id", "=", entry.id)
    .executeTakeFirst();
  if (posted)
    say(`The issue ${link.issue} still has it, as #issuecomment-${posted.comment}. Delete that comment on GitHub.`);
  else if (isInDoubt("comment")) say(`The issue ${link.issue} may have it as a comment. Delete that on GitHub.`);
}

/** Comments name whoever wrote a note, and held, handed off or approved the task. Call it while the story has the name. */
export async function tellOfNameOnGitHub({ db, tell }: Context, actors: readonly ActorKey[]): Promise<void> {
  const rows = await db
    .selectFrom("tasks")
    .select("issue")
    .where("issue", "is not", null)
    .where("id", "in", db.selectFrom("events").select("task_id").where("actor", "in", actors))
    .orderBy("id")
    .execute();
  const issues = rows.flatMap(({ issue }) => issue ?? []);
  if (issues.length > 0)
    tell(
      "STILL_ON_GITHUB",
      `These issues may still have that name: ${someOf(issues, issues.length, 20)}. ${NOT_REACHED}`,
    );
}
