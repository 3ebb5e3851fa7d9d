import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { checkName, name } from "../../core/input/input-fields.ts";
import { parseRef, runRef } from "../../core/input/refs.ts";
import type { RunBeginning } from "../../core/measurement/task-facts.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { RunEvidence } from "../../core/verdict/run-evidence.ts";
import { insert } from "../../store/store.ts";
import { saveAlterations } from "../alterations/alterations.ts";
import { defineOperation, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { ownerColumns, ownSubject } from "../evidence/evidence.ts";
import { loadRun, saveEvidence } from "../evidence/runs.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { requiredChecks } from "../tasks/tasks.ts";

export const beginRun = defineOperation({
  summary: "Record that a check is about to run, which withdraws its earlier pass on the same content",
  effect: "write",
  input: () => z.strictObject({ task: name(), check: checkName() }),
  async handler(context, { task: ref, check }, measured: RunBeginning | undefined) {
    const { command, inputs, call } = requireMeasured(measured);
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
      protocol: context.protocol,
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
    const evidence = requireMeasured(measured);
    const run = await loadRun(context, parseRef(input.run).id ?? 0);
    if (run.result !== null || run.actor !== actorKey(context.caller)) {
      throw new VouchError(
        "not_allowed",
        `${input.run} is not a run of yours that is under way.`,
        "Run the check with: vouch run",
      );
    }
    await saveEvidence(context, run.id, evidence);
    const { concerns, base } = evidence.result;
    await saveAlterations(context, concerns, { ...run, check: run.check_name, base: base?.commit ?? null });
    await recordEvent(context, run.task_id, {
      type: "ran",
      run: runRef(run.id),
      check: run.check_name,
      outcome: evidence.result.outcome,
    });
    return {};
  },
});
