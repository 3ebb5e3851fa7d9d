import * as z from "zod/mini";
import { checkName, name } from "../../core/input/input-fields.ts";
import { runRef } from "../../core/input/refs.ts";
import { changedInputs } from "../../core/verdict/receipt.ts";
import { defineOperation } from "../context/context.ts";
import { latestRunsOf } from "../evidence/runs.ts";

export const latestRunOn = defineOperation({
  summary: "Find the latest run of a check on some content, whichever task or branch it was for",
  effect: "read",
  input: () => z.strictObject({ check: checkName(), declaration: name(), source: name() }),
  async handler(context, { check, ...inputs }) {
    const { now } = context;
    const runs = (await latestRunsOf(context, check, inputs.source)).filter(
      (run) => changedInputs(run, inputs).length === 0,
    );
    const run = runs.at(-1);
    if (!run) return { run: null };
    const inRow = runs.length - 1 - runs.findLastIndex(({ result }) => result?.outcome !== run.result?.outcome);
    return { run: { id: runRef(run.id), result: run.result, age_ms: now - run.at, in_a_row: inRow } };
  },
});
