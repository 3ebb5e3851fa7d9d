import { sql } from "kysely";
import { runRef } from "../../core/input/refs.ts";
import type { StoredFile } from "../../core/measurement/file-diff.ts";
import { type Remark, withoutLines } from "../../core/task/remark.ts";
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
  if (run.task_id !== null) await eraseFromDiffs(rewriter, run.task_id, quoted);
  // The run of a recheck or a landing belongs to no task, and serves many.
  const isServed = either(
    isAmong("id", [run.task_id ?? 0]),
    sql<boolean>`id in (select task_id from handoffs where ${holds("waits_on", `"${runRef(run.id)}"`)})`,
    sql<boolean>`id in (select task_id from witnesses where ${holds("body", `"${runRef(run.id)}"`)})`,
    ...["rechecks", "landing_refusal"].map((column) => holds(column, `"${runRef(run.id)}"`)),
  );
  for (const { id } of await db.selectFrom("tasks").select("id").where(isServed).execute())
    await eraseFromRecords(rewriter, id, erase);
}

/** The lines that a concern quotes are also in the task's diffs, and a remark may quote them from there. */
async function eraseFromDiffs(rewriter: Rewriter, task: number, quoted: readonly string[]): Promise<void> {
  const lines = new Set(quoted.map((text) => text.trim()).filter(Boolean));
  // A long line is quoted only in part.
  const starts = (text: string, part: string) => part.endsWith("…") && text.startsWith(part.slice(0, -1));
  const cut = [...lines].filter((line) => line.endsWith("…") && line.length > 1);
  const isQuoted = (text: string) => lines.has(text) || cut.some((line) => starts(text, line));
  const ofTask = isAmong("task_id", [task]);
  await rewriter.change("diffs", ofTask, ({ files }) => ({
    files: JSON.stringify(
      (JSON.parse(files) as StoredFile[]).map((file) => ({
        ...file,
        lines: file.lines.map((line) => (isQuoted(line.slice(1).trim()) ? line.charAt(0) + ERASED : line)),
      })),
    ),
  }));
  const quoting: Remark[] = [];
  const withoutQuotation = (remark: Remark): Remark => {
    const { text } = remark;
    if (!text || !(isQuoted(text) || [...lines].some((line) => starts(line, text)))) return remark;
    quoting.push(remark);
    return { ...remark, text: null };
  };
  await rewriter.change("reviews", ofTask, ({ remarks }) => ({
    remarks: remarks && JSON.stringify(JSON.parse(remarks).map(withoutQuotation)),
  }));
  await rewriter.change("inbox", ofTask, ({ message }) => ({ message: withoutLines(message, quoting) }));
}
