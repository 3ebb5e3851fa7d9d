// What the runner tells a step about its job.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { VouchError } from "../core/errors/errors.ts";
import { parseDuration } from "../core/input/duration.ts";
import type { Environment } from "../system/environment/environment.ts";

export function variable(env: Environment, name: string): string {
  const value = env[name];
  if (value) return value;
  throw new VouchError("invalid_input", `${name} is not set.`, "Run this as a step of a GitHub workflow.");
}

export function checkoutFolder(env: Environment): string {
  const folder = resolve(variable(env, "GITHUB_WORKSPACE"), env.INPUT_PATH ?? ".");
  if (existsSync(resolve(folder, ".git"))) return folder;
  const hint = "Put actions/checkout before this step. If that has a `path`, give this step the same.";
  throw new VouchError("no_repository", `There is no git repository in ${folder}.`, hint);
}

/** A misspelt `no-run` must not start the code that it was meant to hold back. */
export function isNoRun({ INPUT_NO_RUN: value = "false" }: Environment): boolean {
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === "true";
  throw new VouchError("invalid_input", "The input no-run is neither true nor false.", "Write: no-run: true");
}

/** The job's credentials, the Action's inputs, and the files through which a step speaks to the runner. */
const RUNNER_ONLY =
  /^(GH_(ENTERPRISE_)?TOKEN|GITHUB_(TOKEN|ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)|ACTIONS_(ID_TOKEN_.*|RUNTIME_TOKEN)|INPUT_.*)$/;

/** Only the last step reaches a ledger, and only the one that the Action's inputs name. */
const LEDGER_ADDRESS = /^VOUCH_(URL|.*TOKEN)$/;

/** The environment that the change's code may see. `hidden` names more variables to leave out. */
export function environmentForChange(env: Environment, hidden: readonly string[] = []): Environment {
  const isHidden = (name: string) => RUNNER_ONLY.test(name) || LEDGER_ADDRESS.test(name) || hidden.includes(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isHidden(name)));
}

/** The team's ledger, if the workflow names one. A fork's job is given no secrets, and so has no token. */
export function ledgerOf({ INPUT_LEDGER_URL: url, INPUT_LEDGER_TOKEN: token, INPUT_WAIT: wait }: Environment) {
  const waitMs = wait ? parseDuration(wait) : 0;
  if (waitMs === undefined)
    throw new VouchError(
      "invalid_input",
      "The input wait-for-approval is not a duration.",
      "Write: wait-for-approval: 30m",
    );
  if (token && !url)
    throw new VouchError(
      "invalid_input",
      "The input ledger-token is set, and ledger-url is empty.",
      "Write: ledger-url: https://vouch.example.com",
    );
  return url ? { url, token, waitMs } : undefined;
}
