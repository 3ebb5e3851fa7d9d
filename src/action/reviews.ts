// Finds the approving reviews of a pull request that may settle concerns.

import { compareText } from "../util/text/text.ts";
import type { GitHub } from "./github.ts";

export interface ApprovingReview {
  by: string;
  commit: string;
  /** Why it does not count, if it does not. */
  objection: string | null;
}

/** A comment leaves a reviewer's earlier decision standing. */
const DECISIVE = ["APPROVED", "CHANGES_REQUESTED", "DISMISSED"];

export async function approvingReviews(github: GitHub, pull: number): Promise<ApprovingReview[]> {
  const decisions = (await github.reviewsOf(pull))
    .filter(({ state }) => DECISIVE.includes(state))
    // A review that was begun first may be submitted last.
    .sort((a, b) => compareText(a.submitted_at ?? "", b.submitted_at ?? ""));
  const latest = new Map(decisions.map((review) => [review.user?.login, review]));
  const approving = [...latest.values()].filter(({ state }) => state === "APPROVED");
  if (approving.length === 0) return [];

  const [author, commits, baseChanges] = await Promise.all([
    github.authorOf(pull),
    github.commitsOf(pull),
    github.baseChangesOf(pull),
  ]);
  // To bring the branch up to date with a merge does not make a maintainer its author.
  const writers = commits
    .filter(({ parents }) => parents.length < 2)
    .flatMap(({ author }) => (author && "login" in author ? author.login : []));
  async function objectionTo({ login, type }: { login: string; type: string }, at: string): Promise<string | null> {
    if (type === "Bot") return "it is a bot's";
    if (login === author) return "they opened the pull request";
    if (writers.includes(login)) return "they wrote some of its commits";
    // What the old base held was not in the diff that they read.
    if (baseChanges.some((changed) => compareText(changed, at) >= 0)) return "the base was changed after it";
    return (await github.canWrite(login)) ? null : "they have no write access";
  }

  const reviews: ApprovingReview[] = [];
  for (const { user, commit_id, submitted_at } of approving)
    if (user && commit_id)
      reviews.push({ by: user.login, commit: commit_id, objection: await objectionTo(user, submitted_at ?? "") });
  return reviews;
}
