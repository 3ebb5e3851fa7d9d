// The start and end of a sync: what is chosen, who holds the repository, and which issues are missing.

import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { line, listOf, name, positive, spaceField, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import { runSchema, type SyncRun, usersSchema } from "../../core/sync/sync.ts";
import { OPEN_STATUSES } from "../../core/task/task.ts";
import { unique } from "../../util/text/text.ts";
import { isPerson, notAllowed, requirePerson } from "../access/permissions.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { confiningTasks } from "../definitions/confinement.ts";
import { ERASED } from "../erasure/quotations.ts";
import { spaceOf } from "../membership/membership.ts";
import { loadTask } from "../tasks/tasks.ts";
import { clearConflicts } from "./conflicts.ts";
import {
  counterparts,
  LEASE,
  linkOfTask,
  markMissing,
  mayLeave,
  newLink,
  requireLease,
  requireMaySync,
  saveLink,
  toLink,
} from "./links.ts";

/** What is remembered for a repository. */
interface Choice {
  labels: string[];
  all: boolean;
  /** Those that were named and have not come in yet. */
  issues: number[];
  users: SyncRun["users"];
  /** Whether a person has seen what this choice sends. */
  is_approved: boolean;
}

const NOTHING: Choice = { labels: [], all: false, issues: [], users: [], is_approved: false };

export const listSyncs = defineOperation({
  summary: "List the repositories that this ledger is synced with",
  effect: "read",
  input: () => z.strictObject({}),
  async handler(context) {
    requireMaySync(context);
    const syncs = context.db.selectFrom("syncs").select(["address", "remote", "holder", "held_until"]);
    const rows = await syncs.orderBy("repository").execute();
    const items = rows.map(({ held_until, holder, ...row }) => ({
      ...row,
      holder: held_until > context.now ? holder : null,
    }));
    return { items };
  },
});

const beginInput = () =>
  z.strictObject({
    run: z.omit(runSchema(), { space: true, users: true, may_send: true }),
    /** The repository of the clone's git remote, by which a later sync there finds this one. */
    remote: text(LIMITS.lineLength),
    /** The id of a sync that the caller knows to have died. */
    replaces: z.optional(line()),
    space: spaceField(),
    labels: listOf(name()),
    issues: listOf(positive()),
    tasks: listOf(name()),
    drop: listOf(name()),
    users: usersSchema(),
    all: z.boolean(),
    forget: z.boolean(),
    retry: z.boolean(),
    approves: z.boolean(),
  });

type BeginInput = z.output<ReturnType<typeof beginInput>>;

export const beginSync = defineOperation({
  summary: "Remember what is to be synced with a repository, and take the turn to sync it",
  effect: "write",
  input: beginInput,
  isDryRun: ({ run }) => run.is_dry,
  async handler(context, input) {
    const { db, now } = context;
    const { repository, address, id, is_dry } = input.run;
    requireMaySync(context);
    if ((await confiningTasks(context)).length > 0)
      throw notAllowed("You hold a task under a definition, so you cannot sync.", "Finish or release it first.");
    const old = await db.selectFrom("syncs").selectAll().where("repository", "=", repository).executeTakeFirst();
    if (!is_dry && old?.holder && old.held_until > now && ![id, input.replaces].includes(old.holder))
      throw new VouchError(
        "run_held",
        `Another sync with ${address} is running.`,
        "Run it again when that has ended. One that has died gives way after five minutes.",
      );
    const space = input.space === undefined && old ? old.space : await spaceOf(context, input.space);
    const before: Choice = old ? JSON.parse(old.choice) : NOTHING;
    const choice = chosen(context, before, input, space !== (old?.space ?? space));
    const run: SyncRun = { ...input.run, space, users: choice.users, may_send: false };
    if ((await chooseNamed(context, run, input)) && !input.approves) choice.is_approved = false;

    const linked = await counterparts(context, repository);
    if (linked.length > 0 && input.issues.length > 0 && !input.approves) choice.is_approved = false;
    choice.issues = choice.issues.filter((number) => !linked.some((link) => link.number === number));
    const links = (await db.selectFrom("issue_links").selectAll().where("repository", "=", repository).execute()).map(
      toLink,
    );
    if (!old && links.length + choice.issues.length + choice.labels.length === 0 && !choice.all)
      throw new VouchError(
        "invalid_input",
        `Nothing is chosen to sync with ${address}.`,
        "Choose with --label NAME, --issue NUMBER, --task ID or --all. Later runs remember it.",
      );
    if (input.retry) for (const link of links) await saveLink(context, { ...link, refused: [] });
    const row = { address, space, choice: JSON.stringify(choice), holder: id, held_until: now + LEASE };
    await db
      .insertInto("syncs")
      .values({ repository, remote: input.remote, ...row })
      .onConflict((conflict) => conflict.column("repository").doUpdateSet(row))
      .execute();

    const missing = new Set(links.filter(({ paused }) => paused === "missing").map(({ task_id }) => task_id));
    const isWatched = ({ is_live, task_id }: (typeof linked)[number]) => is_live || missing.has(task_id);
    const unanswered = links.flatMap(({ number, sending }) => (number === null ? sending.map(({ at }) => at) : []));
    const outgoing = await outgoingTasks(context, run, choice);
    return {
      run: { ...run, may_send: is_dry || choice.is_approved },
      labels: choice.labels,
      all: choice.all,
      issues: choice.issues,
      is_approved: choice.is_approved,
      was_approved: before.is_approved,
      may_approve: isPerson(context),
      linked: linked.filter(isWatched).map(({ number }) => number),
      /** These have a task that is not synced at present, and must not come in again. */
      left_alone: linked.filter((link) => !isWatched(link)).map(({ number }) => number),
      withheld: linked.flatMap(({ number, withheld }) => (withheld ? { issue: number, why: withheld } : [])),
      outgoing,
      /** When an issue was first asked for that may have been made without the ledger hearing of it. */
      unanswered_since: unanswered.length > 0 ? Math.min(...unanswered) : null,
    };
  },
});

function chosen(context: Context, before: Choice, input: BeginInput, isMoved: boolean): Choice {
  const kept = input.forget ? { ...NOTHING, users: before.users } : before;
  const isRenamed = (user: Choice["users"][number]) =>
    input.users.some(({ login, name }) => login.toLowerCase() === user.login.toLowerCase() || name === user.name);
  const choice = {
    labels: unique([...kept.labels, ...input.labels.map((label) => label.toLowerCase())]),
    all: kept.all || input.all,
    issues: unique([...kept.issues, ...input.issues]),
    users: [...kept.users.filter((user) => !isRenamed(user)), ...input.users],
  };
  if (Math.max(choice.labels.length, choice.users.length) > LIMITS.listLength) {
    const message = `A sync remembers up to ${LIMITS.listLength} labels, and as many users.`;
    throw new VouchError("too_many", message, "Choose the labels anew with --forget.");
  }
  const isWider = isMoved || choice.all > before.all || choice.labels.some((label) => !before.labels.includes(label));
  const named = [input.issues, input.tasks, input.drop, input.users].flat();
  if (isWider || input.forget || named.length > 0) requirePerson(context, "choose what is synced with GitHub");
  if (input.approves && !before.is_approved) requirePerson(context, "approve the first push to GitHub");
  return { ...choice, is_approved: input.approves || (before.is_approved && !isWider) };
}

/** Links, resumes or drops the tasks and issues that were named. Returns whether more may now be sent. */
async function chooseNamed(context: Context, run: SyncRun, { tasks, issues, drop }: BeginInput): Promise<boolean> {
  let isWider = false;
  const ofIssues = await counterparts(context, run.repository, { issues });
  for (const named of [...tasks, ...ofIssues.map(({ task_id }) => task_id)]) {
    const task = await loadTask(context, named);
    const link = await linkOfTask(context, task.id);
    if (!mayLeave(task) || task.title === ERASED || link?.paused === "erased")
      throw notAllowed(`${task.ref} is restricted, archived or erased, so it is not synced.`, "Leave it out.");
    if (link && link.repository !== run.repository)
      throw notAllowed(`${task.ref} is synced with another repository.`, "A task has one issue. Leave it out.");
    if (link && link.paused !== "dropped") continue;
    await saveLink(context, { ...(link ?? newLink(run, task.id)), paused: null });
    isWider = true;
  }
  for (const named of drop) {
    const task = await loadTask(context, named);
    const link = (await linkOfTask(context, task.id)) ?? newLink(run, task.id);
    await clearConflicts(context, link);
    await saveLink(context, { ...link, paused: link.paused === "erased" ? "erased" : "dropped" });
  }
  return isWider;
}

/** The tasks that are to get an issue, each with those that it is linked to and that have or get one too. */
async function outgoingTasks({ db }: Context, { repository, space }: SyncRun, { labels, all }: Choice) {
  // The two databases fold case differently, so it is done here.
  const known = labels.length > 0 ? await db.selectFrom("labels").select("label").distinct().execute() : [];
  const spellings = known.map(({ label }) => label).filter((label) => labels.includes(label.toLowerCase()));
  const rows = await db
    .selectFrom("tasks")
    .leftJoin("issue_links as link", "link.task_id", "tasks.id")
    .select(["id", "parent_id", "number"])
    .where((task) => task.and({ audience: null, level: 0, archived_at: null, paused: null }))
    .where("title", "!=", ERASED)
    .where((task) => {
      const labelled = task
        .selectFrom("labels")
        .select("labels.task_id")
        .where("label", "in", ["", ...spellings]);
      const isChosen = task.and([
        task("repository", "is", null),
        task("space", "=", space),
        task("status", "in", OPEN_STATUSES),
        all ? task.lit(true) : task("id", "in", labelled),
      ]);
      return task.or([task("repository", "=", repository), isChosen]);
    })
    .orderBy("id")
    .execute();
  const shared = new Set(rows.map(({ id }) => id));
  const outgoing = [];
  for (const { id, parent_id } of rows.filter(({ number }) => number === null)) {
    const after = await db.selectFrom("dependencies").select("after_id").where("task_id", "=", id).execute();
    outgoing.push({
      task: taskRef(id),
      parent: parent_id !== null && shared.has(parent_id) ? taskRef(parent_id) : null,
      after: after.flatMap(({ after_id }) => (shared.has(after_id) ? taskRef(after_id) : [])),
    });
  }
  return outgoing;
}

export const recordMissingIssues = defineOperation({
  summary: "Say which issues GitHub no longer shows. Their tasks stay as they are",
  effect: "write",
  input: () => z.strictObject({ run: runSchema(), missing: listOf(positive(), LIMITS.syncedIssues) }),
  isDryRun: ({ run }) => run.is_dry,
  async handler(context, { run, missing }) {
    await requireLease(context, run);
    const { db } = context;
    const items = await markMissing(context, run.repository, missing);
    const syncs = await db.selectFrom("syncs").select("choice").where("repository", "=", run.repository).execute();
    for (const choice of syncs.map((sync): Choice => JSON.parse(sync.choice))) {
      const issues = choice.issues.filter((number) => !missing.includes(number));
      const update = db.updateTable("syncs").set({ choice: JSON.stringify({ ...choice, issues }) });
      await update.where("repository", "=", run.repository).execute();
    }
    return { items };
  },
});

export const endSync = defineOperation({
  summary: "Give up the turn to sync a repository",
  effect: "write",
  input: () => z.strictObject({ repository: line(), holder: line() }),
  async handler(context, held) {
    requireMaySync(context);
    const syncs = context.db.updateTable("syncs").set({ holder: null, held_until: 0 });
    await syncs.where((sync) => sync.and(held)).execute();
    return {};
  },
});
