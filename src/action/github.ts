// The few questions that the Action asks of GitHub's API. It never writes.

import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { messageOf, VouchError } from "../core/errors/errors.ts";
import type { Environment } from "../system/environment/environment.ts";
import { variable } from "./job.ts";

const PaginatingOctokit = Octokit.plugin(paginateRest);

export class GitHub {
  readonly #api: InstanceType<typeof PaginatingOctokit>;
  readonly #repository: { owner: string; repo: string };

  constructor(env: Environment, token: string) {
    const [owner = "", repo = ""] = variable(env, "GITHUB_REPOSITORY").split("/");
    this.#repository = { owner, repo };
    this.#api = new PaginatingOctokit({ auth: token, baseUrl: variable(env, "GITHUB_API_URL"), userAgent: "vouch" });
  }

  get #list() {
    return { ...this.#repository, per_page: 100 };
  }

  async authorOf(pull_number: number): Promise<string | undefined> {
    const asking = this.#api.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", {
      ...this.#repository,
      pull_number,
    });
    return (await asking.catch(refused("the pull request"))).data.user?.login;
  }

  reviewsOf(pull_number: number) {
    return this.#api
      .paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", { ...this.#list, pull_number })
      .catch(refused("the reviews"));
  }

  /** GitHub lists the first 250. */
  commitsOf(pull_number: number) {
    return this.#api
      .paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/commits", { ...this.#list, pull_number })
      .catch(refused("the pull request's commits"));
  }

  /** When the pull request was given another base by hand. GitHub's own change, after a merge of the base, is not listed. */
  async baseChangesOf(issue_number: number): Promise<string[]> {
    const events = await this.#api
      .paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/timeline", { ...this.#list, issue_number })
      .catch(refused("the pull request's timeline"));
    return events.flatMap((one) => ("created_at" in one && one.event === "base_ref_changed" ? one.created_at : []));
  }

  pullsWith(commit_sha: string) {
    return this.#api
      .paginate("GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls", { ...this.#list, commit_sha })
      .catch(refused("a commit's pull requests"));
  }

  /** `head` is OWNER:BRANCH. */
  openPullsFrom(head: string) {
    return this.#api
      .paginate("GET /repos/{owner}/{repo}/pulls", { ...this.#list, state: "open", head })
      .catch(refused("the pull requests"));
  }

  async canWrite(username: string): Promise<boolean> {
    try {
      const { data } = await this.#api.request("GET /repos/{owner}/{repo}/collaborators/{username}/permission", {
        ...this.#repository,
        username,
      });
      // The role `maintain`, and custom roles, are given as one of these.
      return data.permission === "admin" || data.permission === "write";
    } catch (error) {
      return statusOf(error) === 404 ? false : refused(`the permission of ${username}`)(error);
    }
  }
}

const statusOf = (error: unknown) => (error instanceof Error && "status" in error ? Number(error.status) : 0);

const refused =
  (what: string) =>
  (error: unknown): never => {
    const message = `GitHub did not give ${what}: ${messageOf(error)}`;
    if ([401, 403, 404].includes(statusOf(error)) && !/rate limit/i.test(message))
      throw new VouchError("not_allowed", message, "Give the job `contents: read` and `pull-requests: read`.");
    throw new VouchError("internal", message, "Run the job again.");
  };
