import { existsSync } from "node:fs";
import { join } from "node:path";
import { join as joinWords } from "shlex";
import type { Notice } from "../../core/errors/notices.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { readText } from "../../system/files/files.ts";
import { someOf } from "../../util/text/text.ts";
import { type Checkout, markPlainFolder, PROJECT_FILE } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { declaredChecks } from "./declaration.ts";
import { commandLineOf, detectChecksIn, folderOnDisk, tableOf } from "./detect-checks.ts";
import { parseProject } from "./project.ts";

export interface InitResult {
  file: string;
  /** Is false if vouch.toml was left as it was. */
  written: boolean;
  /** `from` says why a check that was written just now has this command. */
  checks: { name: string; run: string | null; from?: string }[];
  owner: string | null;
  /** What the preset turned on. */
  settings: Record<string, unknown>;
  notices: Notice[];
}

const HEADER = '# The checks that back a task\'s "done". Commit this file.\n';

const EXAMPLE = '\n# [checks.tests]\n# run = "make test"\n# kind = "tests"\n';

export async function initProject(workspace: Workspace, checkout: Checkout, preset?: "fleet"): Promise<InitResult> {
  const file = join(checkout.root, PROJECT_FILE);
  const existing = existsSync(file) ? readText(file) : undefined;
  const declared = parseProject(existing ?? "").checks.map(({ name }) => name);
  const detected = await detectChecksIn(folderOnDisk(checkout.root, workspace.env));
  const found = detected.checks.filter(({ name }) => !declared.includes(name));
  // A check that cannot start would keep every task from being verified.
  const undeclared = found.filter(({ missing }) => missing.length === 0);

  // A file that declares a check is left alone, since the user may have removed the others on purpose.
  const written = existing === undefined || (declared.length === 0 && undeclared.length > 0);
  const source = written ? `${existing ?? HEADER}${undeclared.map(tableOf).join("") || EXAMPLE}` : existing;
  const project = parseProject(source);
  const { checks } = project;

  markPlainFolder(checkout);
  const measured = { declared: declaredChecks(project) };
  const { owner, settings } = await workspace.ledger.call("establish_ledger", { preset }, { measured });
  if (written) writeAtomically(file, source);

  const notices: Notice[] = (written ? [] : undeclared).map((check) => ({
    code: "UNDECLARED_CHECK",
    message: `Found but not declared: ${commandLineOf(check)}. To use it, add [checks.${check.name}] to ${PROJECT_FILE}.`,
  }));
  for (const check of found.filter(({ missing }) => missing.length > 0)) {
    const then = checks.length === 0 ? "run vouch init again" : `add [checks.${check.name}] to ${PROJECT_FILE}`;
    const message = `Left out ${commandLineOf(check)}, since ${someOf(check.missing)} is not installed. Install it, then ${then}.`;
    notices.push({ code: "NOT_INSTALLED", message });
  }
  for (const check of written ? detected.otherSuites : [])
    notices.push({
      code: "OTHER_SUITE",
      message: `Also found: ${commandLineOf(check)}. If it runs other tests, give it a check of its own in ${PROJECT_FILE}.`,
    });
  if (!checkout.repository) {
    notices.push({
      code: "NO_REPOSITORY",
      message: "This is not a git repository: tasks are kept in .vouch/, and checks can run after `git init`.",
    });
  }
  return {
    file,
    written,
    checks: checks.map(({ name, argv }) => {
      const from = written && undeclared.find((check) => check.name === name)?.from;
      return { name, run: argv && joinWords(argv), ...(from && { from }) };
    }),
    owner,
    settings,
    notices: [...notices, ...(await workspace.ledger.call("pending_notices", {})).notices],
  };
}
