import { VouchError } from "../../core/errors/errors.ts";
import { DAY, isoTime } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseRef, runRef, taskRef } from "../../core/input/refs.ts";
import type { RunInputs } from "../../core/measurement/measurement.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { isRunner } from "../../core/operation/roles.ts";
import type { Receipt } from "../../core/verdict/receipt.ts";
import type { RunEvidence, RunResult } from "../../core/verdict/run-evidence.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { Row } from "../../store/store.ts";
import { mayEnter } from "../access/reader.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { belongsTo, type ProofTarget } from "./evidence.ts";

/** The receipt of a command run. */
export interface Run extends Receipt {
  id: number;
  check: string;
  command: string;
  inputs: RunInputs;
  result: RunResult | null;
  protocol: number;
}

export interface RunView {
  id: string;
  /** Null for the run of a recheck, or of a contract without a task. */
  task: string | null;
  space: string;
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

export function toRun({ id, check_name, command, inputs, result, started_at, protocol }: Row<"runs">): Run {
  return {
    id,
    check: check_name,
    command,
    inputs: JSON.parse(inputs),
    result: JSON.parse(result ?? "null"),
    at: started_at,
    protocol,
  };
}

/** The target's runs, in the order in which they began. */
export async function runsOf({ db }: Context, proof: ProofTarget): Promise<Run[]> {
  if (proof.started_at === null) return [];
  return (await db.selectFrom("runs").selectAll().where(belongsTo(proof)).orderBy("id").execute()).map(toRun);
}

/** The latest runs that the reader may see of a check, for any task or for none, oldest first. `source` narrows them to one content.
 * A runner gets only its own, since it must take nobody's word. */
export async function latestRunsOf(context: Context, check: string, source = ""): Promise<Run[]> {
  const { db, reader } = context;
  const newest = await db.selectFrom("runs").select("id").orderBy("id", "desc").limit(1).executeTakeFirst();
  const rows = await db
    .selectFrom("runs")
    .selectAll()
    .where("id", ">", (newest?.id ?? 0) - LIMITS.reusableRuns)
    .where("check_name", "=", check)
    .where("inputs", "like", `%${source}%`)
    .$if(isRunner(context.token?.roles), (runs) => runs.where("actor", "=", actorKey(context.caller)))
    .where(isOnVisibleTask(context, "runs.task_id"))
    .orderBy("id")
    .execute();
  return rows.filter(({ space }) => mayEnter(reader, space)).map(toRun);
}

/** The commands among these runs that failed or never finished, and have not passed since. */
export function outstandingCommands(runs: readonly Run[]): string[] {
  const latest = new Map(runs.filter(({ result }) => result?.outcome !== "void").map((run) => [run.command, run]));
  return [...latest.values()].filter(({ result }) => result?.outcome !== "passed").map(({ command }) => command);
}

export async function loadRun(context: Context, id: number): Promise<Row<"runs">> {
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
    space: row.space,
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

/**
 * Deletes expired logs among the oldest few. That costs the same on any ledger, and removes more than the one log that
 * a run adds.
 */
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

/** The version of the content on which the run that decided a requirement was made. */
export async function sourceOf(context: Context, { run }: Requirement): Promise<string | undefined> {
  const ref = run && parseRef(run.id);
  return ref?.type === "run" ? (await viewRun(context, ref.id)).inputs.source : undefined;
}
