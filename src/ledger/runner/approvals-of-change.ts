import * as z from "zod/mini";
import type { ConcernsOfChange } from "../../core/measurement/witness-facts.ts";
import { isSameConcern } from "../../core/verdict/alteration.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import { withSharedApprovals } from "../alterations/approvals.ts";
import { defineOperation, requireMeasured } from "../context/context.ts";
import { judge } from "../proof/judge.ts";
import { loadTask } from "../tasks/tasks.ts";
import { matchHandoffs } from "./match.ts";

export const approvalsOfChange = defineOperation({
  summary: "Say which of a change's concerns are approved: by their lines, or on a task whose change it is",
  effect: "read",
  isWaiting: true,
  input: () => z.strictObject({}),
  async handler(context, _, measured: ConcernsOfChange | undefined): Promise<{ concerns: Concern[] }> {
    const { concerns, of } = requireMeasured(measured);
    const approved: Concern[] = [];
    for (const { task, fit } of (await matchHandoffs(context, of)).filter(({ fit }) => fit)) {
      const { requirements } = await judge(context, await loadTask(context, task), undefined);
      // Where the change holds more than the task's, what only a run shows may not be what the reviewer saw.
      const isSeen = ({ path }: Concern) => fit !== "among" || path !== null;
      approved.push(
        ...requirements.flatMap(({ concerns }) => concerns).filter((one) => one.approved_by && isSeen(one)),
      );
    }
    const onTasks = concerns.map((concern) => ({
      ...concern,
      approved_by: concern.approved_by ?? approved.find((other) => isSameConcern(concern, other))?.approved_by ?? null,
    }));
    return { concerns: await withSharedApprovals(context, onTasks, {}) };
  },
});
