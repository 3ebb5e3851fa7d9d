// The last step. It tells the team's ledger what the checks showed, takes the approvals from there, and shows the result.

import { setTimeout as sleep } from "node:timers/promises";
import { asWitness } from "../app/witness.ts";
import type { Notice } from "../core/errors/notices.ts";
import { SECOND } from "../core/input/duration.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { Environment } from "../system/environment/environment.ts";
import { checkoutFolder, environmentForChange, ledgerOf, variable } from "./job.ts";
import { type Result, takeResult } from "./plan.ts";
import { present } from "./present.ts";
import { type Report, withConcerns, withReviews } from "./settle.ts";

const POLL_INTERVAL = 2 * SECOND;

export async function report(env: Environment, signal: AbortSignal): Promise<Verdict> {
  const { folder, ...result } = takeResult(variable(env, "INPUT_RESULT"));
  const settled = withReviews(await withLedger(env, result, signal), result.plan);
  await present(settled, folder);
  return settled.verdict;
}

const withNotice = (report: Report, notice: Notice): Report => ({ ...report, notices: [...report.notices, notice] });

async function withLedger(jobEnv: Environment, { plan, report }: Result, signal: AbortSignal): Promise<Report> {
  const ledger = ledgerOf(jobEnv);
  if (!ledger) return report;
  if (!ledger.token)
    return withNotice(report, {
      code: "NOT_WITNESSED",
      message:
        "The job has no token for the ledger, as is so for a fork. So it records nothing, and no approval there counts.",
    });
  const env = { ...environmentForChange(jobEnv, plan.hidden), VOUCH_URL: ledger.url, VOUCH_TOKEN: ledger.token };
  return asWitness({ cwd: checkoutFolder(jobEnv), env }, { ref: plan.head, base: plan.base }, async (witness) => {
    const told = plan.noRun ? report : withNotice(report, await witness.record(report.requirements));
    for (const deadline = performance.now() + ledger.waitMs; ; ) {
      const settled = withConcerns(told, await witness.withApprovals(report.concerns));
      if (withReviews(settled, plan).verdict !== "needs-review") return settled;
      if (signal.aborted || performance.now() >= deadline)
        return withNotice(settled, {
          code: "NEEDS_REVIEW",
          message: `An approval of the task at ${ledger.url} settles the concerns too. Then run this job again.`,
        });
      await sleep(POLL_INTERVAL, undefined, { signal }).catch(() => {});
    }
  });
}
