// The last step. It tells the team's ledger what the checks showed, takes the approvals from there, and shows the result.

import { asWitness } from "../app/witness.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { Environment } from "../system/environment/environment.ts";
import { withBoardApprovals } from "./board.ts";
import { checkoutFolder, environmentForChange, ledgerOf, variable } from "./job.ts";
import { type Result, takeResult } from "./plan.ts";
import { present } from "./present.ts";
import { type Report, withNotice, withReviews } from "./settle.ts";

export async function report(env: Environment, signal: AbortSignal): Promise<Verdict> {
  const { folder, ...result } = takeResult(variable(env, "INPUT_RESULT"));
  const settled = withReviews(await withLedger(env, result, signal), result.plan);
  await present(settled, folder);
  return settled.verdict;
}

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
    return withBoardApprovals(told, { witness, plan, ledger, signal });
  });
}
