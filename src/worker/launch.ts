import { spaceMeter } from "../checkout/judging/space-meter.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { estimateOf } from "../models/cost.ts";
import { type Launch, type Launched, launchHarness } from "../models/launch-harness.ts";
import { checkAttempt } from "../models/models.ts";
import type { Profile } from "../models/profile-schema.ts";

/** The tokens that a launch is taken to read and write, until one has used more. */
const LAUNCH_TOKENS = [100_000, 10_000] as const;

const OUTCOMES = {
  finished: "answered",
  interruption: "interrupted",
  timeout: "timeout",
  failed: "failed",
  "usage-limit": "usage-limit",
} as const;

/** Launches the harness on the budget of a space. `jobs` launches may run at once, and a part is left for reviews. */
export async function launchOnBudget(
  holder: Workspace,
  { space, profile, jobs }: { space: string; profile: Profile; jobs: number },
  launch: Launch,
): Promise<Launched> {
  const meter = spaceMeter(holder, "worker", space);
  const timed = { ...profile, timeout_ms: launch.timeoutMs };
  const { call, held, release } = await meter.admit(timed, estimateOf(profile, ...LAUNCH_TOKENS), jobs + 1);
  try {
    const launched = await launchHarness({ ...launch, dollars: held?.unit === "usd" ? held.amount : undefined });
    const { usage } = checkAttempt(profile, { outcome: "failed", text: "", usage: launched.usage }, launch);
    await meter.record(profile, { ...launched, usage, outcome: OUTCOMES[launched.outcome] }, call);
    return launched;
  } finally {
    await release();
  }
}
