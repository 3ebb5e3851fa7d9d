import * as z from "zod/mini";
import { checkName, name } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { runRef } from "../../core/input/refs.ts";
import { changedInputs } from "../../core/verdict/receipt.ts";
import { mayEnter } from "../access/reader.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import { defineOperation } from "../context/context.ts";
import { toRun } from "../evidence/runs.ts";

export const latestRunOn = defineOperation({
  summary: "Find the latest run of a check on some content, whichever task or branch it was for",
  effect: "read",
  input: () => z.strictObject({ check: checkName(), declaration: name(), source: name() }),
  async handler(context, { check, ...inputs }) {
    const { db, reader, now } = context;
    const newest = await db.selectFrom("runs").select("id").orderBy("id", "desc").limit(1).executeTakeFirst();
    const rows = await db
      .selectFrom("runs")
      .selectAll()
      .where("id", ">", (newest?.id ?? 0) - LIMITS.reusableRuns)
      .where("check_name", "=", check)
      .where("inputs", "like", `%${inputs.source}%`)
      .where(isOnVisibleTask(context, "runs.task_id"))
      .orderBy("id")
      .execute();
    const runs = rows
      .filter(({ space }) => mayEnter(reader, space))
      .map(toRun)
      .filter((run) => changedInputs(run, inputs).length === 0);
    const run = runs.at(-1);
    if (!run) return { run: null };
    const inRow = runs.length - 1 - runs.findLastIndex(({ result }) => result?.outcome !== run.result?.outcome);
    return { run: { id: runRef(run.id), result: run.result, age_ms: now - run.at, in_a_row: inRow } };
  },
});
