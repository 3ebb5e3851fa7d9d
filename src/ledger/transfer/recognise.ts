// Says whether what a checkout holds belongs to this ledger. Hidden tasks count too, and the caller learns nothing else of them.

import * as z from "zod/mini";
import { ASKED_AT_ONCE } from "../../core/export/carried-content.ts";
import { isoTime } from "../../core/input/duration.ts";
import { listOf, name } from "../../core/input/input-fields.ts";
import { pathText } from "../../core/input/measured-fields.ts";
import { parseTaskId, taskRef } from "../../core/input/refs.ts";
import { pagesOf } from "../../store/bulk.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import { defineOperation } from "../context/context.ts";
import type { Terms } from "../evidence/session-contract.ts";
import { handoffBody } from "../tasks/handoff-record.ts";

export const keptCommits = defineOperation({
  summary: "Pick the commits of kept content that a start, a handoff or a contract names",
  effect: "read",
  isTraceless: true,
  input: () => z.strictObject({ commits: listOf(name(), ASKED_AT_ONCE) }),
  async handler({ db }, { commits }) {
    const named = new Set<string | undefined>();
    for await (const rows of pagesOf(db, "tasks"))
      for (const { baseline } of rows) named.add((JSON.parse(baseline ?? "null") as Terms["baseline"])?.commit);
    for await (const rows of pagesOf(db, "handoffs")) for (const row of rows) named.add(handoffBody(row).code?.commit);
    for await (const rows of pagesOf(db, "session_contracts"))
      for (const { terms } of rows) named.add((JSON.parse(terms) as Terms).baseline?.commit);
    return { commits: commits.filter((commit) => named.has(commit)) };
  },
});

export const keptForTasks = defineOperation({
  summary: "List the starts and handoffs that name these commits of kept content, and the handoffs of a machine",
  effect: "read",
  isTraceless: true,
  input: () => z.strictObject({ commits: listOf(name(), ASKED_AT_ONCE), machine: z.optional(pathText) }),
  async handler(context, { commits, machine }) {
    const [{ db }, asked] = [context, new Set<string | undefined>(commits)];
    const kept: { task: string; commit: string; worktree: string | null }[] = [];
    for await (const rows of pagesOf(db, "tasks", { where: isOnVisibleTask(context, "tasks.id") }))
      for (const { id, baseline } of rows) {
        const start = JSON.parse(baseline ?? "null") as Terms["baseline"];
        if (start && asked.has(start.commit)) kept.push({ task: taskRef(id), commit: start.commit, worktree: null });
      }
    for await (const rows of pagesOf(db, "handoffs", { where: isOnVisibleTask(context, "handoffs.task_id") }))
      for (const row of rows) {
        const { code } = handoffBody(row);
        if (code && (asked.has(code.commit) || code.machine === machine))
          kept.push({ task: taskRef(row.task_id), commit: code.commit, worktree: code.worktree });
      }
    return { kept };
  },
});

export const recogniseTasks = defineOperation({
  summary:
    "Name the first of these tasks that is not this ledger's, and its latest event, and say whether it has this one",
  effect: "read",
  isTraceless: true,
  input: () =>
    z.strictObject({
      tasks: listOf(z.strictObject({ id: name(), created: name(), updated: z.optional(name()) }), ASKED_AT_ONCE),
      event: z.optional(z.strictObject({ id: z.int().check(z.maximum(2 ** 31 - 1)), at: name() })),
    }),
  async handler({ db }, { tasks, event }) {
    const ids = [0, ...tasks.map(({ id }) => parseTaskId(id))];
    const events = db.selectFrom("events").select(["id", "at"]).limit(1);
    const [rows, last, same] = await Promise.all([
      db.selectFrom("tasks").select(["id", "created_at", "updated_at"]).where("id", "in", ids).execute(),
      events.orderBy("id", "desc").executeTakeFirst(),
      event && events.where("id", "=", event.id).executeTakeFirst(),
    ]);
    const own = new Map(rows.map((row) => [taskRef(row.id), row]));
    const foreign = tasks.find(({ id, created, updated = "" }) => {
      const row = own.get(id);
      return !row || isoTime(row.created_at) !== created || isoTime(row.updated_at) < updated;
    });
    return {
      foreign: foreign?.id ?? null,
      latest: last ? { id: last.id, at: isoTime(last.at) } : null,
      has_event: event?.at === (same && isoTime(same.at)),
    };
  },
});
