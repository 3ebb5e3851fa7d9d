import { existsSync } from "node:fs";
import { join } from "node:path";
import { join as joinWords } from "shlex";
import type { Notice } from "../../core/errors/notices.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { readText } from "../../system/files/files.ts";
import { type Checkout, markPlainFolder, PROJECT_FILE } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { detectChecks, type FoundCheck } from "./detect-checks.ts";
import { parseProject } from "./project.ts";

export interface InitResult {
  file: string;
  /** Is false if vouch.toml was left as it was. */
  written: boolean;
  checks: { name: string; run: string | null }[];
  owner: string | null;
  /** What the preset turned on. */
  settings: Record<string, unknown>;
  notices: Notice[];
}

const HEADER = '# The checks that back a task\'s "done". Commit this file.\n';

const EXAMPLE = '\n# [checks.tests]\n# run = "make test"\n# kind = "tests"\n';

function table({ name, run }: FoundCheck): string {
  return `\n[checks.${name}]\nrun = ${JSON.stringify(run)}\nkind = "${name === "tests" ? "tests" : "command"}"\n`;
}

export async function initProject(workspace: Workspace, checkout: Checkout, preset?: "fleet"): Promise<InitResult> {
  const file = join(checkout.root, PROJECT_FILE);
  const existing = existsSync(file) ? readText(file) : undefined;
  const declared = parseProject(existing ?? "").checks.map(({ name }) => name);
  const undeclared = (await detectChecks(checkout.root)).filter(({ name }) => !declared.includes(name));

  markPlainFolder(checkout);
  const { owner, settings } = await workspace.ledger.call("establish_ledger", { preset });

  // A file that declares a check is left alone, since the user may have removed the others on purpose.
  const written = existing === undefined || (declared.length === 0 && undeclared.length > 0);
  const source = written ? `${existing ?? HEADER}${undeclared.map(table).join("") || EXAMPLE}` : existing;
  const { checks } = parseProject(source);
  if (written) writeAtomically(file, source);

  const notices: Notice[] = (written ? [] : undeclared).map(({ name, run }) => ({
    code: "UNDECLARED_CHECK",
    message: `Found but not declared: ${run}. To use it, add [checks.${name}] to ${PROJECT_FILE}.`,
  }));
  if (!checkout.repository) {
    notices.push({
      code: "NO_REPOSITORY",
      message: "This is not a git repository: tasks are kept in .vouch/, and checks can run after `git init`.",
    });
  }
  return {
    file,
    written,
    checks: checks.map(({ name, argv }) => ({ name, run: argv && joinWords(argv) })),
    owner,
    settings,
    notices: [...notices, ...(await workspace.ledger.call("pending_notices", {})).notices],
  };
}
