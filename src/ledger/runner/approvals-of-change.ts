import * as z from "zod/mini";
import type { ConcernsOfChange } from "../../core/measurement/witness-facts.ts";
import { isSameConcern } from "../../core/verdict/alteration.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { withSharedApprovals } from "../alterations/approvals.ts";
import { defineOperation, requireMeasured } from "../context/context.ts";
import { judge } from "../proof/judge.ts";
import { loadTask } from "../tasks/tasks.ts";
import { matchHandoffs } from "./match.ts";

export interface ApprovalsOfChange {
  concerns: Concern[];
  /** The handoffs in the change. `asks` is set where approving that task would settle one of its open concerns. */
  tasks: { id: string; verdict: Verdict; asks: boolean }[];
}

export const approvalsOfChange = defineOperation({
  summary: "Say which of a change's concerns are approved: by their lines, or on a task whose change it is",
  effect: "read",
  isWaiting: true,
  input: () => z.strictObject({}),
  async handler(context, _, measured: ConcernsOfChange | undefined): Promise<ApprovalsOfChange> {
    const { concerns, of } = requireMeasured(measured);
    const approved: Concern[] = [];
    const handoffs: { id: string; verdict: Verdict; open: Concern[] }[] = [];
    for (const { task: number, fit } of await matchHandoffs(context, of)) {
      const task = await loadTask(context, number);
      const { requirements, verdict } = await judge(context, task, undefined);
      // Where the change holds more than the task's, what only a run shows may not be what the reviewer saw.
      const isSeen = ({ path }: Concern) => fit === "exact" || fit === "alone" || path !== null;
      const own = requirements.flatMap(({ concerns }) => concerns).filter(isSeen);
      if (fit) approved.push(...own.filter(({ approved_by }) => approved_by));
      handoffs.push({ id: task.ref, verdict, open: own.filter(({ approved_by }) => !approved_by) });
    }
    const onTasks = concerns.map((concern) => ({
      ...concern,
      approved_by: concern.approved_by ?? approved.find((other) => isSameConcern(concern, other))?.approved_by ?? null,
    }));
    const settled = await withSharedApprovals(context, onTasks, {});
    const isOpenHere = (other: Concern) => settled.some((one) => !one.approved_by && isSameConcern(one, other));
    const tasks = handoffs.map(({ open, ...task }) => ({ ...task, asks: open.some(isOpenHere) }));
    return { concerns: settled, tasks };
  },
});
