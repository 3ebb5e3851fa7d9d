import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, PRICED } from "../support/branches.ts";
import { gitHubApi } from "../support/published-schemas/schemas.ts";
import { sandbox } from "../support/sandbox.ts";
import { runAction } from "./runner.ts";
import { BASIC, REPOSITORY, scriptedGitHub, TOKEN } from "./scripted-github.ts";

const NUMBER = 7;
const PERMISSIONS = { author: "write", maintainer: "write", owner: "admin", reader: "read" };

const WEBHOOKS = {
  pull_request: "pull-request-synchronize",
  pull_request_target: "pull-request-synchronize",
  pull_request_review: "pull-request-review-submitted",
  merge_group: "merge-group-checks-requested",
  push: "push",
  workflow_run: "workflow-run-completed",
};

/** A pull request from a fork, so only its own refs reach its commits. `pull.box` has its branch checked out. */
export async function pullRequest(change, base = PRICED) {
  const box = sandbox(base);
  const remote = join(box.home, "host", REPOSITORY);
  box.sh(`git init -q --bare ${remote} && git remote add origin ${remote} && git push -q origin main`);
  box.sh("git checkout -q -b feature");
  const commitOf = (name) => box.sh(`git rev-parse ${name}`).trim();
  const described = () => ({
    number: NUMBER,
    user: { login: "author" },
    head: { sha: commitOf("feature"), ref: "feature" },
    base: { ref: "main", repo: { id: 1 } },
  });
  const listed = () => [{ ...described(), merged_at: pull.mergedAt }];
  const routes = {
    "/pulls/{pull_number}": described,
    "/pulls/{pull_number}/reviews": ({ pull_number }) => (pull_number === NUMBER ? pull.reviews : []),
    "/pulls/{pull_number}/commits": () => pull.commits,
    "/issues/{issue_number}/timeline": () => pull.timeline,
    "/collaborators/{username}/permission": ({ username }) =>
      PERMISSIONS[username] ? { permission: PERMISSIONS[username] } : 404,
    "/commits/{commit_sha}/pulls": listed,
    "/pulls": ({ head }) => (head === "author:feature" ? listed() : []),
  };
  const github = await scriptedGitHub(join(box.home, "host"), box.env, routes);

  const pull = {
    box,
    github,
    routes,
    commitOf,
    reviews: [],
    timeline: [],
    commits: [{ author: { login: "author" }, parents: [{}] }, { author: null }],
    mergedAt: null,
    push(files = {}) {
      commitFiles(box, files);
      box.sh(`git checkout -q --detach main && git merge -q --no-ff --no-edit feature`);
      box.sh(`git push -qf origin main feature:refs/pull/${NUMBER}/head HEAD:refs/pull/${NUMBER}/merge`);
      box.sh("git checkout -q feature");
    },
    land(files) {
      box.sh("git checkout -q main");
      commitFiles(box, files);
      box.sh("git push -q origin main && git checkout -q feature");
    },
    review(login, state = "APPROVED", more = {}) {
      const submitted_at = new Date(Date.UTC(2025, 0, 1, 0, pull.reviews.length)).toISOString();
      const commit_id = more.commit_id ?? commitOf("feature");
      pull.reviews.push({ user: { login, type: "User" }, state, commit_id, submitted_at, ...more });
    },
    /** As actions/checkout does by default: one commit, with the token in git's settings. */
    checkOut(ref = `refs/pull/${NUMBER}/merge`) {
      const workspace = box.at(mkdtempSync(join(box.home, "workspace-")));
      workspace.sh(`git init -q && git fetch -q --depth=1 file://${remote} ${ref} && git checkout -q FETCH_HEAD`);
      workspace.sh(`git remote add origin ${github.url}/${REPOSITORY}`);
      workspace.sh(`git config http.${github.url}/.extraheader "AUTHORIZATION: basic ${BASIC}"`);
      return workspace;
    },
    run({ event = "pull_request", payload, inputs = {}, env = {}, workspace = pull.checkOut() } = {}) {
      const { user: _, ...pull_request } = described();
      const schema = `#/components/schemas/webhook-${WEBHOOKS[event] ?? WEBHOOKS.pull_request}`;
      box.write("../event.json", JSON.stringify(gitHubApi().complete(schema, payload ?? { pull_request })));
      const job = workspace.with({
        GITHUB_WORKSPACE: workspace.cwd,
        GITHUB_REPOSITORY: REPOSITORY,
        GITHUB_SERVER_URL: github.url,
        GITHUB_API_URL: github.apiUrl,
        GITHUB_EVENT_NAME: event,
        GITHUB_EVENT_PATH: box.path("../event.json"),
        ...env,
      });
      return runAction(job, inputs, TOKEN);
    },
    verdict: async (options) => (await pull.run(options)).outputs.verdict,
  };
  pull.push(change);
  return pull;
}
