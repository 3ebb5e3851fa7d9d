import { sql } from "kysely";
import { CLOSED_STATUSES } from "../../core/task/task.ts";
import { VERDICTS } from "../../core/verdict/verdict.ts";
import { visibleEntries } from "../access/visibility.ts";
import { visibleAttachments } from "../entries/links.ts";
import { markedAs } from "../entries/marks.ts";
import { isUnread } from "../posts/read-positions.ts";
import { hasCautions, isLanded, isWaived } from "../queue/conditions.ts";
import { anyOf, type Condition, isAmong, isTaskWith, type Scope } from "./conditions.ts";

type Conditions = Record<string, (scope: Scope) => Condition>;

const isSessionAmong = (ids: unknown): Condition => sql`(entries.type = 'session' and entries.number in ${ids})`;

const MEMBERS = sql`(select session_id from memberships where left_at is null)`;

/** Matches an entry that asks someone who has neither answered nor closed it. `to:` says who that must be. */
function isUnanswered({ recipients }: Scope): Condition {
  const whose = recipients.length === 0 ? sql`` : sql`and recipient in (${sql.join(recipients)})`;
  return isAmong(sql`(select entry_id from inbox where closed_at is null and answered_at is null
    and closer is not null and (is_mention = 1 or code = 'NOTE') ${whose})`);
}

export const IS: Conditions = {
  open: ({ context }) => sql`(entries.kind in ('task', 'poll', 'event') and case when entries.kind = 'task'
    then entries.number not in (select id from tasks where status in (${sql.join(CLOSED_STATUSES)}))
    else entries.id not in ${markedAs(context, "closed")} end)`,
  done: () => isTaskWith(sql`tasks.status = 'done'`),
  archived: () => isTaskWith(sql`archived_at is not null`),
  ...Object.fromEntries(
    VERDICTS.map((verdict) => [
      verdict,
      () => isTaskWith(sql`tasks.status in ('review', 'done') and verdict = ${verdict}`),
    ]),
  ),
  waived: () => isTaskWith(isWaived),
  landed: () => isTaskWith(isLanded),
  pending: () =>
    anyOf([
      isTaskWith(sql`tasks.status = 'todo' and assignee is not null and accepted_at is null`),
      isAmong(sql`(select entry_id from answers where proposal is not null)`),
    ]),
  accepted: () => isTaskWith(sql`accepted_at is not null`),
  unread: ({ context }) => isUnread(context),
  unanswered: isUnanswered,
  handled: ({ context }) => isAmong(markedAs(context, "handled")),
  pinned: ({ context }) => isAmong(markedAs(context, "pinned")),
  current: () => sql`entries.status = 'current'`,
  disputed: () => sql`entries.status = 'disputed'`,
  replaced: () => sql`entries.status = 'superseded'`,
  superseded: () => sql`entries.status = 'superseded'`,
  deleted: () => sql`entries.status = 'retired'`,
  retired: () => sql`(entries.status = 'retired' or (entries.type = 'session' and entries.number not in ${MEMBERS}))`,
  listening: ({ context }) =>
    isSessionAmong(sql`(select id from sessions where listening_until > ${context.now} and id in ${MEMBERS})`),
};

const hasLink = (role: string) => isAmong(sql`(select entry_id from links where role = ${role})`);

export const HAS: Conditions = {
  attachment: ({ context }) => isAmong(visibleAttachments(context).select("entry_id")),
  file: ({ context }) =>
    isAmong(
      visibleAttachments(context)
        .select("entry_id")
        .where((link) => link.or([link("target", "like", "asset:%"), link("target_id", "is", null)])),
    ),
  cautions: () => isTaskWith(hasCautions),
  mention: () => hasLink("mention"),
  refs: () => hasLink("ref"),
  replies({ context }) {
    const answers = visibleEntries(context).where("thread_id", "is not", null).where("status", "!=", "retired");
    return anyOf([
      isAmong(answers.select("thread_id")),
      isAmong(answers.select("parent_id").where("parent_id", "is not", null)),
    ]);
  },
};

/** What `is:` and `has:` take. */
export const SEARCH_VALUES = { is: Object.keys(IS), has: Object.keys(HAS) };
