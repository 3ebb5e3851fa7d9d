import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { DAY, isoTime } from "../../core/input/duration.ts";
import { checkName, name } from "../../core/input/input-fields.ts";
import { parseRef, runRef, taskRef } from "../../core/input/refs.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import type { RunEvidence, RunInputs, RunResult } from "../../core/verdict/measurement.ts";
import type { Receipt } from "../../core/verdict/receipt.ts";
import { insert, type Row } from "../../store/store.ts";
import { mayEnter } from "../access/reader.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context.ts";
import { recordEvent } from "../events.ts";
import { saveTask } from "../tasks/save.ts";
import { requiredChecks } from "../tasks/task.ts";
import { belongsTo, ownerColumns, ownSubject, type Provable } from "./subject.ts";

/** The receipt of a command run. */
export interface Run extends Receipt {
  id: number;
  check: string;
  command: string;
  inputs: RunInputs;
  result: RunResult | null;
}

export interface RunView {
  id: string;
  /** Null for the run of a recheck, or of a contract without a task. */
  task: string | null;
  check: string;
  command: string;
  /** The harness's tool call that ran it. Null where Vouch did. */
  tool_call: string | null;
  by: string;
  at: string;
  inputs: RunInputs;
  /** Null while it runs, or if its runner died. */
  result: RunResult | null;
  log: string;
  /** Whether its log and the names of its tests have been dropped for their age. */
  log_pruned: boolean;
  tests: RunEvidence["tests"];
}

function toRun({ id, check_name, command, inputs, result, started_at }: Row<"runs">): Run {
  return {
    id,
    check: check_name,
    command,
    inputs: JSON.parse(inputs),
    result: JSON.parse(result ?? "null"),
    at: started_at,
  };
}

/** In the order in which they began. */
export async function runsOf({ db }: Context, proof: Provable): Promise<Run[]> {
  if (proof.started_at === null) return [];
  return (await db.selectFrom("runs").selectAll().where(belongsTo(proof)).orderBy("id").execute()).map(toRun);
}

/** The commands among these runs that failed or never finished, and have not passed since. */
export function outstandingCommands(runs: readonly Run[]): string[] {
  const latest = new Map(runs.filter(({ result }) => result?.outcome !== "void").map((run) => [run.command, run]));
  return [...latest.values()].filter(({ result }) => result?.outcome !== "passed").map(({ command }) => command);
}

async function loadRun(context: Context, id: number): Promise<Row<"runs">> {
  const runs = context.db.selectFrom("runs").selectAll().where(isOnVisibleTask(context, "runs.task_id"));
  const row = await runs.where("id", "=", id).executeTakeFirst();
  if (!row || !mayEnter(context.reader, row.space))
    throw new VouchError("not_found", `There is no ${runRef(id)}.`, "A task's runs are in its story: vouch show ID");
  return row;
}

export async function viewRun(context: Context, id: number): Promise<RunView> {
  const row = await loadRun(context, id);
  const { check, command, inputs, result, at } = toRun(row);
  const kept = await context.db
    .selectFrom("run_logs")
    .select(["log", "tests"])
    .where("run_id", "=", id)
    .executeTakeFirst();
  const [task, by] = [row.task_id === null ? null : taskRef(row.task_id), actorName(row.actor)];
  return {
    id: runRef(id),
    task,
    check,
    command,
    tool_call: row.tool_call,
    by,
    at: isoTime(at),
    inputs,
    result,
    log: kept?.log ?? "",
    log_pruned: result !== null && kept === undefined,
    tests: JSON.parse(kept?.tests ?? "[]"),
  };
}

const LOG_LIFE = 30 * DAY;
const PRUNED_AT_ONCE = 20;

/** It looks only at the oldest few, so it costs the same on any ledger and still outpaces the one log that a run adds. */
async function pruneLogs({ db, now }: Context): Promise<void> {
  const oldest = db.selectFrom("run_logs").select("run_id").orderBy("run_id").limit(PRUNED_AT_ONCE);
  const expired = db
    .selectFrom("runs")
    .select("id")
    .where("id", "in", oldest)
    .where("started_at", "<", now - LOG_LIFE);
  await db.deleteFrom("run_logs").where("run_id", "in", expired).execute();
}

export async function saveEvidence(context: Context, id: number, { result, log, tests }: RunEvidence): Promise<void> {
  const { db } = context;
  await pruneLogs(context);
  await db
    .updateTable("runs")
    .set({ result: JSON.stringify(result) })
    .where("id", "=", id)
    .execute();
  await db
    .insertInto("run_logs")
    .values({ run_id: id, log, tests: JSON.stringify(tests) })
    .execute();
}

export function required<Measured>(measured: Measured | undefined): Measured {
  if (measured !== undefined) return measured;
  throw new VouchError("not_allowed", "Only Vouch's own runner reports a run.", "Run the check with: vouch run");
}

export interface RunBeginning {
  command: string;
  inputs: RunInputs;
  /** For a command that a harness runs. `at` is for one that has already run. */
  call?: { id: string; at?: number };
}

export const beginRun = defineOperation({
  summary: "Record that a check is about to run, which withdraws its earlier pass on the same content",
  effect: "write",
  input: () => z.strictObject({ task: name(), check: checkName() }),
  async handler(context, { task: ref, check }, measured: RunBeginning | undefined) {
    const { command, inputs, call } = required(measured);
    const { proof, task } = await ownSubject(context, ref);
    const { db, caller, now } = context;
    const started_at = Math.min(call?.at ?? now, now);
    const run = {
      ...ownerColumns(proof),
      tool_call: call?.id ?? null,
      check_name: check,
      space: task?.space ?? context.session.home,
      actor: actorKey(caller),
      command,
      inputs: JSON.stringify(inputs),
      started_at,
    };
    const id = runRef(await insert(db, "runs", run));
    await recordEvent(context, proof.id, { type: "run_began", run: id, check });
    if (task && requiredChecks(task).includes(check))
      await saveTask(context, task, { report: null, verdict: "unverified" });
    return { id };
  },
});

export const finishRun = defineOperation({
  summary: "Record how a run ended",
  effect: "write",
  input: () => z.strictObject({ run: name() }),
  async handler(context, input, measured: RunEvidence | undefined) {
    const evidence = required(measured);
    const run = await loadRun(context, parseRef(input.run).id ?? 0);
    if (run.result !== null || run.actor !== actorKey(context.caller)) {
      throw new VouchError(
        "not_allowed",
        `${input.run} is not a run of yours that is under way.`,
        "Run the check with: vouch run",
      );
    }
    await saveEvidence(context, run.id, evidence);
    await recordEvent(context, run.task_id, {
      type: "ran",
      run: runRef(run.id),
      check: run.check_name,
      outcome: evidence.result.outcome,
    });
    return {};
  },
});
