import type { ClaimPeriod } from "../../core/activity/activity.ts";
import { type Activity, activityOf, type JournalEntry } from "../../core/activity/activity.ts";
import { isoTime } from "../../core/input/duration.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { isUnmet, needsChoice } from "../../core/verdict/verdict.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import type { Checkout } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { watchedCalls } from "./call-records.ts";
import { digest } from "./record-files.ts";
import { SessionRecords } from "./session-records.ts";

const LINKABLE_SHOWN = 3;

/** A call belongs to a task if its holder made it, in its worktree, while holding it. */
function journalsOf(checkout: Checkout, periods: readonly ClaimPeriod[]): JournalEntry[][] {
  const from = Math.min(...periods.map((period) => period.from));
  return SessionRecords.all(checkout)
    .filter(({ activeAt }) => activeAt >= from)
    .map((records) => {
      const { who } = records;
      const own = periods
        .filter(
          ({ name, harness, sessions }) =>
            name === who?.name && (harness === null || sessions.includes(who.session) || sessions.includes(null)),
        )
        .map((period) => ({ ...period, places: period.worktrees.map(digest) }));
      const isWithin = ({ at, place }: JournalEntry) =>
        own.some(({ from, to, places }) => at >= from && at <= (to ?? at) && places.includes(place));
      return own.length > 0 ? records.journal().filter(isWithin) : [];
    });
}

async function taskActivity({ ledger }: Workspace, checkout: Checkout, task: string): Promise<Activity | null> {
  return activityOf(journalsOf(checkout, (await ledger.call("task_stints", { task })).stints));
}

export async function activityAround(
  workspace: Workspace,
  checkout: Checkout,
  { task, contract, requirements }: TaskStatusView,
): Promise<TaskStatusView["activity"]> {
  const records = SessionRecords.of(checkout, workspace.caller);
  const journal = records.journal();
  const since = contract ? Date.parse(contract.bound_at) : 0;
  const activity = {
    task:
      task === null
        ? activityOf([journal.filter(({ at }) => at >= since)])
        : await taskActivity(workspace, checkout, task),
    session: activityOf([journal]),
  };
  if (!activity.task && !activity.session) return null;
  const needsOne = requirements.some((found) => isUnmet(found) && needsChoice(found));
  const linkable = (needsOne ? watchedCalls(records) : [])
    .filter(
      (call) =>
        call.task === (task ?? contract?.id) && call.began_at >= since && call.ended && call.ended.flaw === undefined,
    )
    .slice(0, LINKABLE_SHOWN);
  return { ...activity, linkable: linkable.map(({ id, shown }) => ({ id, command: shown })) };
}

export interface Coaching {
  /** How many sessions were counted. `since` is when the first began. */
  sessions: number;
  since: string | null;
  task: string | null;
  activity: Activity | null;
}

export async function coach(
  workspace: Workspace,
  { task, mine }: { task?: string | undefined; mine?: boolean | undefined },
): Promise<Reply<Coaching>> {
  const { checkout, caller, ledger } = workspace;
  const periods = task === undefined ? undefined : await ledger.call("task_stints", { task });
  const agents = checkout ? (mine ? [SessionRecords.of(checkout, caller)] : SessionRecords.all(checkout)) : [];
  const all = checkout && periods ? journalsOf(checkout, periods.stints) : agents.map((records) => records.journal());
  const journals = all.filter((journal) => journal.length > 0);
  return {
    sessions: journals.length,
    since: journals.length > 0 ? isoTime(Math.min(...journals.map(([first]) => first?.at ?? 0))) : null,
    task: periods?.task ?? null,
    activity: activityOf(journals),
    notices: (await ledger.call("pending_notices", {})).notices,
  };
}
