// The second step. It runs the change's code, and has no token.

import { setOutput } from "@actions/core";
import { openVouch } from "../app/app.ts";
import { VouchError } from "../core/errors/errors.ts";
import { HOUR } from "../core/input/duration.ts";
import type { Environment } from "../system/environment/environment.ts";
import { secretMask } from "../system/environment/secrets.ts";
import { LineSplitter } from "../system/process/line-splitter.ts";
import { runProcess } from "../system/process/process.ts";
import { checkoutFolder, environmentForChange, variable } from "./job.ts";
import { saveResult, takePlan } from "./plan.ts";
import { type Log, withCommandsOff } from "./present.ts";

/** GitHub's own limit for a job on its runners. */
const INSTALL_TIMEOUT = 6 * HOUR;

export async function check(jobEnv: Environment, signal: AbortSignal): Promise<void> {
  const { plan, folder } = takePlan(variable(jobEnv, "INPUT_PLAN"));
  const place = { cwd: checkoutFolder(jobEnv), env: environmentForChange(jobEnv, plan.hidden) };
  const change = { ref: plan.head, base: plan.base };
  const vouch = openVouch(place);
  const measured = await withCommandsOff(async (log) => {
    if (plan.noRun) return vouch.call("inspect_change", change, { signal });
    if (jobEnv.INPUT_INSTALL) await install(jobEnv.INPUT_INSTALL, place, signal, log);
    return vouch.call("check_change", change, {
      signal,
      onProgress(progress) {
        if (progress.type === "check_began") log(`Running ${progress.check}`);
        if (progress.type === "output") log(`  ${progress.line}`);
      },
    });
  }).finally(() => vouch.close());
  setOutput("result", saveResult({ plan, report: measured }, folder));
}

async function install(script: string, place: { cwd: string; env: Environment }, signal: AbortSignal, log: Log) {
  log("Installing");
  const sink = () => new LineSplitter(secretMask(place.env, place.cwd), (line) => log(`  ${line}`));
  const { exitCode, stoppedBy } = await runProcess(
    { ...place, argv: ["bash", "-e", "-o", "pipefail", "-c", script] },
    { timeoutMs: INSTALL_TIMEOUT, signal, sink },
  );
  if (stoppedBy) throw new VouchError("interrupted", "The install script was stopped.", "Run the job again.");
  if (exitCode !== 0) throw new VouchError("invalid_config", "The install script failed.", "See its output above.");
}
