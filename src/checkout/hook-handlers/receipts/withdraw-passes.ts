import { stripVTControlCharacters } from "node:util";
import { categoriesImpliedBy } from "../../../core/task/contract.ts";
import { loadRunners } from "../../../ecosystems/index.ts";
import type { ToolResult } from "../../../harnesses/interface/hook-events.ts";
import type { ProofPlan } from "../../../ledger/proof/proof-plan.ts";
import type { Check, Project } from "../../project/project.ts";
import { isSameCommand, recogniseCommand } from "../../project/recognise.ts";
import { evidenceOf } from "../../runner/check-run.ts";
import { plainResult } from "../../runner/run-reader.ts";
import { inputsOf, scanCheckout } from "../../snapshot/checkout-scan.ts";
import { OutputReader } from "../../test-reports/test-reports.ts";
import type { HookContext } from "../hook-context.ts";
import type { ClassifiedCall } from "../tool-call.ts";
import { plannedChecks } from "./match-command.ts";

// Withdraws an earlier pass when a rerun fails, even though the rerun itself could not have earned a receipt.

async function failureOf(result: ToolResult): Promise<string | undefined> {
  if (result.ended === "background" || result.ended === "timeout") return "was not seen to end";
  if (result.ended !== "exit") return undefined;
  if (result.status !== 0) return "failed";
  const runners = await loadRunners();
  const reader = new OutputReader(runners);
  const text = "text" in result.output ? stripVTControlCharacters(result.output.text) : "";
  for (const line of text.split("\n")) reader.read(line);
  return reader.end().counts()?.failed || runners.some(({ failedTail }) => failedTail?.test(text))
    ? "failed"
    : undefined;
}

/** Finds the checks whose command one of these begins with or, failing that, the checks of the same sort. */
function rerunChecks(checks: readonly Check[], commands: readonly (readonly string[])[]): Check[] {
  const named = checks.filter(
    ({ argv }) => argv && commands.some((words) => isSameCommand(argv, words.slice(0, argv.length))),
  );
  const sorts = commands.map(recogniseCommand);
  const sortsOf = ({ argv, name }: Check) =>
    argv && recogniseCommand(argv) ? [recogniseCommand(argv)] : categoriesImpliedBy(name);
  return named.length > 0 ? named : checks.filter((check) => sortsOf(check).some((sort) => sorts.includes(sort)));
}

/** Returns the names of the checks whose pass was withdrawn. */
export async function withdrawPasses(
  { ledger, checkout, env }: HookContext,
  project: Project,
  plan: ProofPlan,
  { id, shell }: ClassifiedCall,
  result: ToolResult,
): Promise<string[]> {
  const failure = await failureOf(result);
  const passedBy = ({ name }: Check) => plan.checks.find((planned) => planned.name === name)?.last_pass;
  const checks = failure ? rerunChecks(plannedChecks(project, plan), shell?.checks ?? []).filter(passedBy) : [];
  if (checks.length === 0 || !checkout.repository) return [];
  const scanned = await scanCheckout(checkout.repository, env, true, project);
  const withdrawn: string[] = [];
  for (const check of checks) {
    const { inputs } = inputsOf(scanned, check);
    const { command = "", source } = passedBy(check) ?? {};
    // A pass on other content is already stale, and stays valid for that content.
    if (source !== inputs.source) continue;
    const run = await ledger.call(
      "begin_run",
      { task: plan.task, check: check.name },
      { measured: { command, inputs, call: { id } } },
    );
    const measured = evidenceOf({
      result: plainResult("unavailable", `a later run of it, which earned no receipt, ${failure}`),
    });
    await ledger.call("finish_run", { run: run.id }, { measured });
    withdrawn.push(check.name);
  }
  return withdrawn;
}
