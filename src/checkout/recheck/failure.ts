import { someOf } from "../../util/text/text.ts";

/** Tests of one check that fail for one cause. */
export interface Failure {
  check: string;
  /** Empty if the check failed without naming a test. */
  tests: string[];
  /**
   * - `commit`, `uncommitted`: a change broke them.
   * - `flaky`: they failed and then passed on the same content.
   * - `checkout`: they fail here, and pass in a copy of the same content.
   * - `environment`: they now fail on content on which they have passed.
   * - `no-pass`, `shallow`, `too-many-runs`: the search found no pass to start from, or did not end.
   */
  cause: "commit" | "uncommitted" | "flaky" | "checkout" | "environment" | "no-pass" | "shallow" | "too-many-runs";
  commit: string | null;
  task: string | null;
  /** The commits just before `commit` that could not be tested, any of which may be the cause instead. */
  suspects: string[];
  /** The tasks that have regressed through it. */
  regressed: string[];
  message: string;
}

const short = (commit: string) => commit.slice(0, 7);

const REASONS = {
  flaky: "failed and then passed on the same content, so it is flaky",
  checkout: "fails here but passes in a copy, so the cause is an ignored file or the folder itself",
  environment: "fails on content where it passed before, so the cause is outside the files",
  "no-pass": "fails, and no earlier content was found on which it passes",
  shallow: "fails as far back as this shallow clone goes (get the rest with: git fetch --unshallow)",
  "too-many-runs": "fails, and the search for its cause took too many runs (recheck again to go on)",
};

function reasonFor(cause: keyof typeof REASONS, worktrees: readonly string[]): string {
  if (cause !== "checkout" || worktrees.length === 0) return REASONS[cause];
  const which = worktrees.length === 1 ? "a git worktree" : "git worktrees";
  return `fails here but passes in a copy, probably because the check also reads ${which} inside this checkout (${someOf(worktrees)})`;
}

/** One sentence, without its full stop. `worktrees` are those inside the checkout. */
export function describeFailure(
  { check, tests, cause, commit, task, suspects }: Omit<Failure, "regressed" | "message">,
  worktrees: readonly string[],
): string {
  const what = tests.length > 0 ? someOf(tests) : check;
  if (cause !== "commit" && cause !== "uncommitted")
    return `${tests.length > 1 ? "each of " : ""}${what} ${reasonFor(cause, worktrees)}`;
  const doubt = suspects.length > 0 ? `, or in ${someOf(suspects.map(short))}, which could not be tested` : "";
  return `${what} broke in ${commit ? short(commit) : "uncommitted changes"}${task ? ` (${task})` : ""}${doubt}`;
}
