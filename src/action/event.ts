// Says, for the event that started the job, which commit is judged against what, and whose reviews count.

import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { VouchError } from "../core/errors/errors.ts";
import type { Environment } from "../system/environment/environment.ts";
import { unique } from "../util/text/text.ts";
import type { GitHub } from "./github.ts";
import { variable } from "./job.ts";

export interface Subject {
  head: string;
  headName: string;
  baseName: string;
  /** Without this, the base is the present tip of the branch `baseName`. */
  base?: string;
  /** The numbers of the pull requests that made the change, given its commits on the first-parent line. */
  pulls(commits: readonly string[]): Promise<number[]>;
}

const commitId = z.string().check(z.regex(/^([\da-f]{40}|[\da-f]{64})$/));

const pullSchema = z.object({
  number: z.int(),
  head: z.object({ sha: commitId, ref: z.string() }),
  base: z.object({ ref: z.string() }),
});

const branchOf = (ref: string) => ref.replace(/^refs\/(heads|tags)\//, "");

const isNoCommit = (id: string) => /^0+$/.test(id);

/** The event's `base.sha` can be older than what the head has merged in, so the branch itself is the base. */
function ofPull({ number, head, base }: z.output<typeof pullSchema>): Subject {
  return { head: head.sha, headName: head.ref, baseName: base.ref, pulls: async () => [number] };
}

const ofPullEvent = (event: unknown) => ofPull(z.object({ pull_request: pullSchema }).parse(event).pull_request);

/** The queue makes a commit for each pull request on top of those ahead of it, and names the branch after it. */
function ofMergeGroup(event: unknown): Subject {
  const group = z.object({ head_sha: commitId, head_ref: z.string(), base_sha: commitId, base_ref: z.string() });
  const { head_sha, head_ref, base_sha, base_ref } = z.object({ merge_group: group }).parse(event).merge_group;
  const number = /\/pr-(\d+)-[\da-f]+$/.exec(head_ref)?.[1];
  return {
    head: head_sha,
    headName: branchOf(head_ref),
    base: base_sha,
    baseName: branchOf(base_ref),
    pulls: async () => (number ? [Number(number)] : []),
  };
}

/** Another branch is judged against the default one, or a second push would clear the concerns of the first. */
function ofPush(event: unknown, github: GitHub): Subject {
  const { ref, before, after, repository } = z
    .object({
      ref: z.string(),
      before: commitId,
      after: commitId,
      repository: z.object({ id: z.number(), default_branch: z.string() }),
    })
    .parse(event);
  if (isNoCommit(after))
    throw new VouchError("not_found", "This push deleted its branch.", "Skip the job if github.event.deleted is true.");
  const baseName = repository.default_branch;
  const isLanding = ref === `refs/heads/${baseName}` && !isNoCommit(before);
  return {
    head: after,
    headName: branchOf(ref),
    baseName,
    ...(isLanding && { base: before }),
    async pulls(commits) {
      const numbers: number[] = [];
      for (const commit of isLanding ? commits : [after])
        for (const { number, base, head, merged_at } of await github.pullsWith(commit)) {
          const isSource = isLanding ? merged_at !== null : head.sha === after;
          if (isSource && base.repo.id === repository.id && base.ref === baseName) numbers.push(number);
        }
      return unique(numbers);
    },
  };
}

/** The event lists no pull request that comes from a fork, so GitHub is asked. */
async function ofWorkflowRun(event: unknown, github: GitHub): Promise<Subject> {
  const run = z.object({
    head_sha: commitId,
    head_branch: z.string(),
    head_repository: z.object({ owner: z.object({ login: z.string() }) }),
  });
  const { head_sha, head_branch, head_repository } = z.object({ workflow_run: run }).parse(event).workflow_run;
  const pulls = await github.openPullsFrom(`${head_repository.owner.login}:${head_branch}`);
  const [pull, ...others] = pulls.filter(({ head }) => head.sha === head_sha);
  if (pull && others.length === 0) return ofPull(pull);
  const message = `${pull ? "More than one" : "No"} open pull request has ${head_sha} as its head.`;
  throw new VouchError("not_found", message, "Run the Action on pull_request.");
}

interface EventKind {
  subjectOf(event: unknown, github: GitHub): Subject | Promise<Subject>;
  /** Whether a fork's pull request gets the repository's secrets, caches and a token that can write. */
  isPrivileged?: boolean;
}

const EVENTS = new Map<string, EventKind>([
  ["pull_request", { subjectOf: ofPullEvent }],
  ["pull_request_review", { subjectOf: ofPullEvent }],
  ["merge_group", { subjectOf: ofMergeGroup }],
  ["push", { subjectOf: ofPush }],
  ["pull_request_target", { subjectOf: ofPullEvent, isPrivileged: true }],
  ["workflow_run", { subjectOf: ofWorkflowRun, isPrivileged: true }],
]);

export async function subjectOf(env: Environment, github: GitHub, noRun: boolean): Promise<Subject> {
  const name = variable(env, "GITHUB_EVENT_NAME");
  const kind = EVENTS.get(name);
  if (!kind) {
    const hint = `Run the Action on one of: ${[...EVENTS.keys()].join(", ")}.`;
    throw new VouchError("invalid_input", `The event ${name} names no change to judge.`, hint);
  }
  if (kind.isPrivileged && !noRun) {
    const message = `Under ${name}, a pull request's code would run with this repository's secrets.`;
    throw new VouchError("not_allowed", message, "Run the Action on pull_request, or give it `no-run: true`.");
  }
  try {
    return await kind.subjectOf(JSON.parse(readFileSync(variable(env, "GITHUB_EVENT_PATH"), "utf8")), github);
  } catch (error) {
    if (!(error instanceof z.core.$ZodError)) throw error;
    const message = `The ${name} event has no valid ${error.issues[0]?.path.join(".")}.`;
    throw new VouchError("invalid_input", message, "Run the Action on an event of a pull request.");
  }
}
