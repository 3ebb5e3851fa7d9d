import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { checkName, name } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { APPLICATION_CHECK, sortsServing, usualEvidence } from "../../core/task/contract.ts";
import { REGRESSION_CHECK } from "../../core/task/task.ts";
import type { Measurement } from "../../core/verdict/measurement.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { insert, type Row } from "../../store/store.ts";
import { quoted, shellWord, someOf, unique } from "../../util/text/text.ts";
import { type Context, defineOperation } from "../context.ts";
import { recordEvent } from "../events.ts";
import { saveTask } from "../tasks/save.ts";
import { hasPinnedCommand } from "../tasks/task.ts";
import { unjudged } from "./check.ts";
import { required } from "./runs.ts";
import { belongsTo, ownerColumns, ownSubject, type Provable, type Subject } from "./subject.ts";

// A check can rest on paths being absent or present. No result is stored: each look measures them again.

export type WatchedPath = Row<"watched_paths">;

/** A later word on the same path replaces an earlier one. Other paths add to it, so that none can be hidden. */
export async function watchedPaths({ db }: Context, proof: Provable): Promise<WatchedPath[]> {
  if (proof.started_at === null) return [];
  const rows = await db.selectFrom("watched_paths").selectAll().where(belongsTo(proof)).orderBy("id").execute();
  return [...new Map(rows.map((row) => [`${row.check_name} ${row.path}`, row])).values()];
}

export function judgePaths(
  check: string,
  watched: readonly WatchedPath[],
  measurement: Measurement | undefined,
  taskFlag: string,
): Requirement {
  const looked = watched.map((row) => {
    const isHere = measurement?.place.machine === row.machine;
    return { ...row, state: (isHere && measurement.paths.find(({ path }) => path === row.path)?.state) || "elsewhere" };
  });
  const describe = (rows: typeof looked) =>
    someOf(
      rows.map(
        ({ path, state, machine }) => `${path} is ${state === "elsewhere" ? `to be measured on ${machine}` : state}`,
      ),
    );
  const amiss = looked.filter(({ state, expected }) => state !== expected);
  const wrong = amiss.filter(({ state }) => state === "present" || state === "absent");
  const first = wrong[0] ?? amiss[0];
  if (!first) return unjudged(check, "passed", describe(looked));
  return {
    ...unjudged(check, wrong.length > 0 ? "failed" : "unavailable", describe(wrong.length > 0 ? wrong : amiss)),
    changed: wrong.map(({ path }) => path),
    next: `vouch verify ${check}${taskFlag} --${first.expected} ${shellWord(first.path)}`,
  };
}

export interface PathsToWatch {
  machine: string;
  paths: string[];
  expected: WatchedPath["expected"];
  /** Whether the checkout's vouch.toml gives the check a command. */
  has_command: boolean;
  /** Those of the contract's targets that are paths, spelt as `paths` are. */
  targets: string[];
}

export const watchPaths = defineOperation({
  summary: "Rest a check on the state of paths",
  effect: "write",
  input: () => z.strictObject({ task: name(), check: checkName() }),
  async handler(context, { task: ref, check }, measured: PathsToWatch | undefined) {
    const watch = required(measured);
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
  if (isDeclared || check === REGRESSION_CHECK || sortsServing(check).length > 0) {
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
