// With a runner's token, tells the ledger what the checks showed, so that it need not take a holder's word.

import type { Notice } from "../../core/errors/notices.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { tryRef } from "../../core/input/refs.ts";
import type { WitnessedChange, WitnessedCheck, WitnessFacts } from "../../core/measurement/witness-facts.ts";
import { isRunner } from "../../core/operation/roles.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { gitLines } from "../../system/git/git.ts";
import { editKey } from "../../util/hash/edit-key.ts";
import { someOf } from "../../util/text/text.ts";
import type { Change } from "../change/change.ts";
import { changedPathsOrModes, type FileTree } from "../content/content.ts";
import { textAt } from "../guard/compare/file-version.ts";
import type { Workspace } from "../workspace/workspace.ts";

export async function isRunnerHere({ isServed, ledger }: Workspace): Promise<boolean> {
  return isServed() && isRunner((await ledger.call("identify", {})).roles);
}

/** Describes a change so that the ledger can find the handoffs in it. `head` is its commit, or the one checked out. */
export async function describeChange(
  change: Change & { base: { content: FileTree } },
  head: string,
): Promise<WitnessedChange> {
  const { repository, env, base, content } = change;
  const committed = await change.filesAt(head);
  const isCommit = committed && changedPathsOrModes(committed, content).length === 0;
  const [tree = null] = isCommit ? await gitLines(["rev-parse", `${head}^{tree}`], { cwd: repository.root, env }) : [];
  const files: WitnessedChange["files"] = [];
  for (const path of changedPathsOrModes(base.content, content)) {
    const isEdited = files.length < LIMITS.diffFiles && base.content.has(path) && content.has(path);
    const [old, now] = isEdited ? await Promise.all([textAt(base.content, path), textAt(content, path)]) : [];
    const edit = old && now && editKey(old.text.split("\n"), now.text.split("\n"));
    files.push({ path, id: content.get(path)?.id ?? null, ...(edit && { edit }) });
  }
  return { tree, files };
}

/** It is empty unless the runs tell: one has failed, or else every check that has a command has passed. */
export function witnessedChecks(
  requirements: readonly Requirement[],
  declarationOf: (check: string) => string | null = () => null,
): WitnessedCheck[] {
  const ran = requirements.flatMap(({ name, state, reason, run, concerns, fails_at_base }): WitnessedCheck[] => {
    if (!run || !(run.passed || state === "failed")) return [];
    const { id, command, duration_ms, tests, passed } = run;
    const cited = { id: tryRef(id) ? id : null, command, duration_ms, tests };
    const found = concerns.map((concern): Concern => ({ ...concern, approved_by: null }));
    return [
      {
        name,
        declaration: declarationOf(name),
        passed,
        fails_at_base,
        reason: passed ? null : reason,
        run: cited,
        concerns: found,
      },
    ];
  });
  const isUntold = requirements.some(({ state }) => state === "unavailable" || state === "stale");
  return isUntold && ran.every(({ passed }) => passed) ? [] : ran;
}

/** The page of the job, on GitHub and on GitLab. */
function jobPage({ GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_RUN_ID, CI_JOB_URL }: Environment): string | null {
  const url = GITHUB_RUN_ID ? `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}` : CI_JOB_URL;
  return url && /^https?:\/\//.test(url) ? url : null;
}

/** Returns the notice that says for which tasks it counted. */
export async function recordWitness({ ledger, env }: Workspace, facts: Omit<WitnessFacts, "url">): Promise<Notice> {
  if (facts.checks.length === 0)
    return { code: "NOT_WITNESSED", message: "No task has a witness, since not every check could run." };
  const { items, missed } = await ledger.call("record_witness", {}, { measured: { ...facts, url: jobPage(env) } });
  const named = items.map(({ id, verdict }) => `${id} (${verdict})`);
  const whose = items.length > 0 ? someOf(named, named.length, 20) : "no handoff so far";
  const reasons = missed.slice(0, 5).map(({ id, reason }) => ` It does not count for ${id}: ${reason}.`);
  return {
    code: items.length > 0 ? "WITNESSED" : "NOT_WITNESSED",
    message: `This run is the witness of ${whose}.${reasons.join("")}`,
  };
}
