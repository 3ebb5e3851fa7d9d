// The first step. It has the token, and starts none of the change's code.

import { setOutput } from "@actions/core";
import { openVouch } from "../app/app.ts";
import { VouchError } from "../core/errors/errors.ts";
import type { Environment } from "../system/environment/environment.ts";
import { Clone } from "./clone.ts";
import { subjectOf } from "./event.ts";
import { GitHub } from "./github.ts";
import { checkoutFolder, environmentForChange, isNoRun, variable } from "./job.ts";
import { type Approval, type Plan, savePlan } from "./plan.ts";
import { type ApprovingReview, approvingReviews } from "./reviews.ts";

export async function prepare(env: Environment): Promise<void> {
  const [token, noRun] = [variable(env, "INPUT_TOKEN"), isNoRun(env)];
  const github = new GitHub(env, token);
  const subject = await subjectOf(env, github, noRun);
  const { head, headName, baseName } = subject;
  const clone = new Clone(checkoutFolder(env), environmentForChange(env), token);
  const base = await clone.fetchChange(head, subject.base, baseName);
  const hidden = Object.keys(env).filter((name) => clone.holdsToken(env[name] ?? ""));
  const plan: Plan = { head, headName, base, baseName, noRun, approvals: [], remarks: [], hidden };

  for (const pull of await subject.pulls(await clone.commitsBetween(base, head)))
    for (const review of await approvingReviews(github, pull)) {
      const approval = review.objection ?? (await approvalOf(review, clone, plan));
      if (typeof approval === "string") plan.remarks.push(`The approval of ${review.by} does not count: ${approval}.`);
      else plan.approvals.push(approval);
    }

  if (!noRun) await clone.forgetToken(environmentForChange(env, hidden));
  setOutput("plan", savePlan(plan, variable(env, "RUNNER_TEMP")));
}

/** What the reviewer saw, or else why that is not known. */
async function approvalOf(
  { by, commit }: ApprovingReview,
  clone: Clone,
  { head, base }: Plan,
): Promise<Approval | string> {
  const tree = await clone.fetchTreeOf(commit);
  if (tree === null) return `the reviewed commit ${commit.slice(0, 12)} is gone`;
  const isOfSameTree = tree === (await clone.treeOf(head));
  const vouch = openVouch(clone.call);
  try {
    const seen = await vouch.call("inspect_change", { ref: commit, base });
    return { by, isOfSameTree, base: seen.base, concerns: seen.concerns.map(({ id }) => id) };
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return `the reviewed commit could not be read (${error.message})`;
  } finally {
    await vouch.close();
  }
}
