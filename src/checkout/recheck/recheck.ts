import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { Rechecked } from "../../ledger/recheck/recheck.ts";
import { requireRepository } from "../repository/repository.ts";
import type { CheckRun } from "../runner/check-run.ts";
import { scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Failure } from "./failure.ts";
import { Reruns } from "./reruns.ts";

export interface RecheckReport {
  total: number;
  complete: true;
  /** The tasks that do not hold come first. */
  items: Rechecked[];
  more: null;
  /** The first of `failures` that was traced to a commit or a task. */
  culprit: Pick<Failure, "commit" | "task" | "check" | "tests"> | null;
  /** One for each independent cause. */
  failures: Failure[];
  runs: CheckRun[];
  /** How many more runs it took to trace the failures. */
  search_runs: number;
  notices: Notice[];
}

const BATCH = 200;

/** Reruns the checks of done tasks, each distinct check once, and tells the ledger what that showed for each task. */
export async function recheck(
  workspace: Workspace,
  input: { task?: string | undefined; clean?: boolean | undefined },
): Promise<RecheckReport> {
  const { ledger, env } = workspace;
  const repository = requireRepository(workspace.checkout);
  if (input.clean && input.task === undefined)
    throw new VouchError(
      "invalid_input",
      "--clean reruns one task, at the content of its handoff.",
      "Name it: vouch recheck ID --clean",
    );
  const { subjects, notices } = await ledger.call("recheck_plan", input);
  const reruns = new Reruns(workspace, await scanCheckout(repository, env, true));
  const findings = await (input.clean ? reruns.atHandoff(subjects) : reruns.inCheckout(subjects));

  const items: Rechecked[] = [];
  for (let start = 0; start < findings.length; start += BATCH) {
    const measured = { clean: input.clean === true, findings: findings.slice(start, start + BATCH) };
    items.push(...(await ledger.call("record_recheck", {}, { measured })).items);
  }
  const rank = ({ outcome }: Rechecked) =>
    ["regressed", "unavailable", "not in this checkout", "holds"].indexOf(outcome);
  const { failures } = reruns;
  const traced = failures.find(({ commit, task }) => commit ?? task);
  return {
    total: items.length,
    complete: true,
    items: items.sort((a, b) => rank(a) - rank(b)),
    more: null,
    culprit: traced ? { commit: traced.commit, task: traced.task, check: traced.check, tests: traced.tests } : null,
    failures,
    runs: reruns.runs,
    search_runs: reruns.searchRuns,
    notices: [
      ...notices,
      ...failures.flatMap(({ cause, message }): Notice[] => (cause === "flaky" ? [{ code: "FLAKY", message }] : [])),
      ...(await ledger.call("pending_notices", {})).notices,
    ],
  };
}
