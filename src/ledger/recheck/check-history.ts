import * as z from "zod/mini";
import { checkName, name } from "../../core/input/input-fields.ts";
import { runRef } from "../../core/input/refs.ts";
import { STATE_OF_OUTCOME } from "../../core/verdict/requirement-states.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import { defineOperation } from "../context/context.ts";
import { latestRunsOf } from "../evidence/runs.ts";

/** A run that was bent or could not be read says nothing about its content. */
const isTelling = ({ outcome, concerns }: RunResult) =>
  ["passed", "failed"].includes(STATE_OF_OUTCOME[outcome]) &&
  !concerns.some(({ kind }) => kind === "command" || kind === "environment");

export const checkHistory = defineOperation({
  summary: "List the contents on which a check has lately passed or failed, oldest first",
  effect: "read",
  input: () => z.strictObject({ check: checkName(), declaration: name() }),
  async handler(context, { check, declaration }) {
    const items = (await latestRunsOf(context, check)).flatMap(({ id, inputs, result }) =>
      result && inputs.declaration === declaration && isTelling(result)
        ? { id: runRef(id), source: inputs.source, outcome: result.outcome }
        : [],
    );
    return { items };
  },
});
