// Tells the tasks from the branches among the names that a landing was given, and judges the branches.

import { VouchError } from "../../../core/errors/errors.ts";
import { tryRef } from "../../../core/input/refs.ts";
import { summarizeConcerns } from "../../../core/verdict/concern.ts";
import { quoted, shellWord, someOf } from "../../../util/text/text.ts";
import { namesRevision } from "../../check/approve.ts";
import { checkChange } from "../../check/check.ts";
import { fetchTask } from "../../workspace/fetch-task.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Target } from "../target.ts";
import type { NamedBranch } from "./queue.ts";

export async function sortNames(workspace: Workspace, names: readonly string[]) {
  const [tasks, branches]: [string[], string[]] = [[], []];
  for (const name of new Set(names)) ((await namesRevision(workspace, name)) ? branches : tasks).push(name);
  // What is neither may still be the id that a task had in another tracker.
  for (const name of tasks.filter((one) => !tryRef(one)))
    await fetchTask(workspace, name).catch((error: unknown) => {
      if (!(error instanceof VouchError) || !["invalid_input", "not_found"].includes(error.code)) throw error;
      throw new VouchError(
        "not_found",
        `There is no task or branch ${quoted(name)}.`,
        "List them with: vouch list --status done, or git branch",
      );
    });
  return { tasks, branches };
}

/** A branch has no handoff, so it is verified as `vouch check` would. What a waiver covers is not run by itself. */
export async function judgeBranch(
  workspace: Workspace,
  ref: string,
  base: string,
  isWaived: boolean,
): Promise<NamedBranch> {
  const read = await checkChange(workspace, { ref, base, no_run: true });
  const needsNoRun = isWaived || read.size.files === 0 || read.review_key !== null;
  const { head, verdict, requirements, concerns, size } = needsNoRun
    ? read
    : await checkChange(workspace, { ref: read.head, base });
  if (verdict === "verified" || isWaived || size.files === 0)
    return { id: ref, head, verdict, requirements, isWaived: verdict !== "verified", accepted: concerns };

  const open = concerns.filter(({ approved_by }) => approved_by === null);
  const unmet = requirements.flatMap(({ name, state, reason }) =>
    state === "passed" ? [] : `${name}: ${reason ?? state}`,
  );
  const why =
    verdict !== "failing" && open.length > 0
      ? `needs review (${summarizeConcerns(open)})`
      : `is ${verdict} (${someOf(unmet) || "there are no checks"})`;
  throw new VouchError(
    "proof_required",
    `${ref} ${why}, so it cannot land.`,
    `See it with \`vouch check ${shellWord(ref)}\`. Or a person waives that: vouch land ${shellWord(ref)} --waive REASON`,
  );
}

/** A push takes along the commits that only the local branch has, and nobody has accepted those yet. */
export async function requireUnpushedSound(workspace: Workspace, { branch, tip, remote }: Target): Promise<void> {
  if (!remote?.commit || remote.commit === tip) return;
  const { concerns } = await checkChange(workspace, { ref: tip, base: remote.commit, no_run: true });
  const open = concerns.filter(
    ({ kind, approved_by, inherited }) => approved_by === null && kind !== "caution" && !inherited,
  );
  if (open.length === 0) return;
  const named = `${shellWord(branch)} --base ${shellWord(`${remote.name}/${branch}`)}`;
  throw new VouchError(
    "proof_required",
    `Commits on ${branch} that were never pushed need review (${summarizeConcerns(open)}).`,
    `See them with \`vouch check ${named}\`. A person settles that with: vouch approve ${named}`,
  );
}
