import { runRef } from "../../core/input/refs.ts";
import type { Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { toRun } from "../evidence/runs.ts";
import { ERASED, eraseFromRecords, eraserOf, inRecord } from "./quotations.ts";
import { either, holds, isAmong, type Rewriter } from "./rewriter.ts";

/** Erases what a run showed: its log, the names of its tests, and the lines that its concerns quote. Its outcome stays. */
export async function eraseRun({ db }: Context, rewriter: Rewriter, run: Row<"runs">): Promise<void> {
  const { result } = toRun(run);
  const { failures = [], retried = [] } = result?.tests ?? {};
  const quoted = result?.concerns.flatMap(({ removed, added }) => [...removed, ...added].map(({ text }) => text)) ?? [];
  const erase = eraserOf([result?.reason ?? "", ...failures, ...retried, ...quoted]);
  await rewriter.change("run_logs", isAmong("run_id", [run.id]), () => ({ log: ERASED, tests: "[]" }));
  await rewriter.change("runs", isAmong("id", [run.id]), (row) => ({ result: inRecord(row.result, erase) }));
  // The run of a recheck or a landing belongs to no task, and serves many.
  const isServed = either(
    isAmong("id", [run.task_id ?? 0]),
    ...["rechecks", "landing_refusal"].map((column) => holds(column, `"${runRef(run.id)}"`)),
  );
  for (const { id } of await db.selectFrom("tasks").select("id").where(isServed).execute())
    await eraseFromRecords(rewriter, id, erase);
}
