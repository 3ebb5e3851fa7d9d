import type { OpenAlteration } from "../../core/verdict/alteration.ts";
import { requirementIn, withNext } from "../../core/verdict/requirement-states.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { CheckJob } from "../project/check-job.ts";
import type { CheckRun } from "../runner/check-run.ts";
import type { Commands } from "./check.ts";
import { concernsOf } from "./findings.ts";
import type { Proposal } from "./proposal.ts";

/** A check as it stands before any approval, with the run that decided it. */
export interface JudgedCheck {
  requirement: Requirement;
  run?: CheckRun;
}

/** Gives each check the concerns that its files show. None has run, so none has passed. */
export async function judgeUnrun(
  proposal: Proposal,
  jobs: readonly CheckJob[],
  open: readonly OpenAlteration[],
  commands: Commands,
): Promise<JudgedCheck[]> {
  const judged: JudgedCheck[] = [];
  for (const job of jobs) {
    const { name, argv } = job.check;
    const unrun = requirementIn(
      "missing",
      { kind: "check", name },
      argv ? "not run" : "vouch.toml gives it no command",
    );
    const { concerns } = await concernsOf(proposal, job, open);
    judged.push({ requirement: withNext({ ...unrun, concerns }, argv && { action: "run", text: commands.check }) });
  }
  return judged;
}
