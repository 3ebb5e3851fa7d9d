// Says whether what a checkout holds belongs to this ledger. Hidden tasks count too, and the caller learns nothing else of them.

import * as z from "zod/mini";
import { ASKED_AT_ONCE } from "../../core/export/carried-content.ts";
import { isoTime } from "../../core/input/duration.ts";
import { listOf, name } from "../../core/input/input-fields.ts";
import { parseTaskId, taskRef } from "../../core/input/refs.ts";
import { pagesOf } from "../../store/bulk.ts";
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

export const recogniseTasks = defineOperation({
  summary: "Name the first of these tasks that this ledger did not create at that time, and say when its history began",
  effect: "read",
  isTraceless: true,
  input: () => z.strictObject({ tasks: listOf(z.strictObject({ id: name(), created: name() }), ASKED_AT_ONCE) }),
  async handler({ db }, { tasks }) {
    const ids = [0, ...tasks.map(({ id }) => parseTaskId(id))];
    const [rows, first] = await Promise.all([
      db.selectFrom("tasks").select(["id", "created_at"]).where("id", "in", ids).execute(),
      db.selectFrom("events").select("at").orderBy("id").limit(1).executeTakeFirst(),
    ]);
    const own = new Map(rows.map(({ id, created_at }) => [taskRef(id), isoTime(created_at)]));
    const foreign = tasks.find(({ id, created }) => own.get(id) !== created)?.id ?? null;
    return { foreign, began: first ? isoTime(first.at) : null };
  },
});
