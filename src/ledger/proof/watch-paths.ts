import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { checkName, name } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { PathsToWatch } from "../../core/measurement/task-facts.ts";
import { APPLICATION_CHECK, categoriesImpliedBy, usualEvidence } from "../../core/task/contract.ts";
import { isSuppliedCheck } from "../../core/task/task.ts";
import { insert } from "../../store/store.ts";
import { quoted, shellWord, unique } from "../../util/text/text.ts";
import { defineOperation, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { ownerColumns, ownSubject, type Subject } from "../evidence/evidence.ts";
import { watchedPaths } from "../evidence/watched-paths.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { hasPinnedCommand } from "../tasks/tasks.ts";

export const watchPaths = defineOperation({
  summary: "Rest a check on the state of paths",
  effect: "write",
  input: () => z.strictObject({ task: name(), check: checkName() }),
  async handler(context, { task: ref, check }, measured: PathsToWatch | undefined) {
    const watch = requireMeasured(measured);
    const { machine, paths, expected } = watch;
    const subject = await ownSubject(context, ref);
    requireShownByPaths(subject, check, watch);
    const { proof, task } = subject;
    const earlier = (await watchedPaths(context, proof)).filter(({ check_name }) => check_name === check);
    if (unique([...earlier.map(({ path }) => path), ...paths]).length > LIMITS.targets)
      throw new VouchError("too_many", `A check can rest on ${LIMITS.targets} paths.`, "Name their folder instead.");
    for (const path of paths)
      await insert(context.db, "watched_paths", { ...ownerColumns(proof), check_name: check, machine, path, expected });
    await recordEvent(context, proof.id, { type: "watched", check, paths, expected });
    if (task) await saveTask(context, task, { report: null, verdict: "unverified" });
    return {};
  },
});

function requireShownByPaths({ proof, contract }: Subject, check: string, watch: PathsToWatch): void {
  const refuse = (message: string, hint: string) => new VouchError("not_proof", message, hint);
  const isDeclared = watch.has_command || hasPinnedCommand(proof, check);
  if (isDeclared || isSuppliedCheck(check) || categoriesImpliedBy(check).length > 0) {
    const hint = `Run it with: vouch run ${check}${isDeclared ? "" : " -- COMMAND"}`;
    throw refuse(`The check "${check}" is shown by running a command, not by a path.`, hint);
  }
  const usual = contract?.operation === "uninstall" ? usualEvidence(check) : undefined;
  if (usual && usual !== watch.expected)
    throw refuse(
      `That a path is ${watch.expected} cannot show "${check}".`,
      `Use: vouch verify ${check} --${usual} PATH`,
    );
  if (!usual || check !== APPLICATION_CHECK) return;
  const isTarget = (path: string) => watch.targets.includes(path);
  const [target] = watch.targets;
  if (target !== undefined && !watch.paths.some(isTarget)) {
    const message = `${quoted(watch.paths[0] ?? "")} is none of the contract's targets.`;
    throw refuse(message, `Name one of them, as in: vouch verify ${check} --absent ${shellWord(target)}`);
  }
}
