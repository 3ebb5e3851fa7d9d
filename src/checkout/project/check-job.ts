import { relative, resolve } from "node:path";
import { join } from "shlex";
import { LIMITS } from "../../core/input/limits.ts";
import { type SecretMask, secretMask } from "../../system/environment/secrets.ts";
import type { ProcessCommand } from "../../system/process/process.ts";
import { clip } from "../../util/text/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Check, undeclaredCheck } from "./project.ts";
import { recogniseCommand } from "./recognise.ts";

/** A check with the command that will serve it. */
export interface CheckJob {
  check: Check;
  command: ProcessCommand;
  /** The command as receipts and handoffs show it. */
  shown: string;
  secrets: SecretMask;
  /** Whether its output is read for test results. */
  readsTests: boolean;
  /** Whether the guard watches the project's tests for it. That is so even if their output cannot be read. */
  runsTests: boolean;
  /** Set where the command only prepares a scratch copy for the check. */
  isSetup?: boolean;
}

export function checkJobOf(workspace: Workspace, root: string, check: Check, argv: string[], cwd: string): CheckJob {
  const env = { ...workspace.env, ...check.env };
  const folder = relative(root, cwd);
  // A scratch copy lacks the ignored files, so they are read from the checkout.
  const secrets = secretMask(env, workspace.checkout?.root ?? root);
  const shown = clip(`${join(argv.map(secrets.mask))}${folder && ` (in ${folder})`}`, LIMITS.lineLength);
  const isTestCommand = recogniseCommand(argv) === "tests";
  const readsTests = check.kind === "tests" || (check.argv === null && isTestCommand);
  const runsTests = readsTests || isTestCommand || undeclaredCheck(check.name).kind === "tests";
  return { check, command: { argv, cwd, env }, shown, secrets, readsTests, runsTests };
}

/** Returns the job of a check that declares its command, or an empty list if it declares none. */
export function declaredJob(workspace: Workspace, root: string, check: Check): CheckJob[] {
  return check.argv ? [checkJobOf(workspace, root, check, check.argv, resolve(root, check.cwd))] : [];
}

/** The job of any check, for the guard. One that declares no command has no words, and cannot be run. */
export const jobToGuard = (workspace: Workspace, root: string, check: Check): CheckJob =>
  checkJobOf(workspace, root, check, check.argv ?? [], resolve(root, check.cwd));
