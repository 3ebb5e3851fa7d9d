import type { ToolResult } from "../../../harnesses/interface/hook-events.ts";
import { loadCall } from "../../sessions/call-records.ts";
import type { HookContext } from "../hook-context.ts";
import type { Reaction } from "../reaction.ts";
import type { ClassifiedCall } from "../tool-call.ts";
import { commandFolder, loadMatching, planFor } from "./receipts.ts";

/** Says why a test, lint or type-check command earned no receipt, if the caller had one to earn. */
export async function explainCall(
  context: HookContext,
  call: ClassifiedCall,
  result: ToolResult,
): Promise<Reaction | null> {
  const [{ shell, action }, cwd] = [call, commandFolder(context, call)];
  const plan = cwd === null ? null : await planFor(context, call);
  if (plan === null || cwd === null || !shell) return null;
  if (plan === "several")
    return { type: "no-receipt", why: "could be for any of your tasks", next: "vouch run --task ID" };

  const [{ loadProject }, { matchCommandToCheck, plannedChecks }] = await loadMatching();
  const project = loadProject(context.checkout.root);
  const checks = plannedChecks(project, plan);
  const bare = checks.length > 0 && checks.every(({ argv }) => argv === null);
  const next = bare ? `vouch run ${checks.length === 1 ? checks[0]?.name : "CHECK"} -- COMMAND` : "vouch run";
  const withdrawn = await (await import("./withdraw-passes.ts")).withdrawPasses(context, project, plan, call, result);
  const none = { type: "no-receipt", next, withdrawn } as const;
  if (action.type === "shell" && action.background) return { ...none, why: "ran in the background" };
  if (typeof shell.direct === "string") return { ...none, why: shell.direct };
  const { jobs, why, isNarrowed } = matchCommandToCheck(context, project, plan, shell.direct, cwd);
  const ended = loadCall(context.records, call.id)?.ended;
  const isOffered = ended && ended.flaw === undefined && !isNarrowed;
  return {
    ...none,
    why: jobs.length > 0 ? "was not seen to begin, so there is no snapshot from before it" : why,
    link: isOffered ? call.id : undefined,
  };
}
