import { type AnyCommand, command } from "../command.ts";
import { sweepControls } from "../controls.ts";
import { renderJudges, renderSpending } from "../render/judging.ts";
import { renderAmended, renderCriteria, renderReviewStatus, renderSweep, sarifText } from "../render/review.ts";
import { PROFILE, SPACE } from "./shared-flags.ts";

const SCOPE = { "-c, --criteria CRITERION…": "criteria", "-r, --recursive": "recursive" } as const;

export const REVIEW_COMMANDS: Record<string, AnyCommand> = {
  "review status": command({
    operation: "review_status",
    usage: "[NOTE…]",
    example: "vouch review status docs/ --fresh --outcome warn",
    args: ["notes"],
    flags: {
      ...SCOPE,
      "--fresh": "fresh",
      "--stale": "stale",
      "--outcome NAME": "outcomes",
      "--limit N": "limit",
      "--format FORMAT": "format",
    },
    render: renderReviewStatus,
    bytes: ({ sarif }) => sarif && Buffer.from(sarifText(sarif)),
  }),
  "review criteria": command({
    operation: "review_criteria",
    usage: "",
    example: "vouch review criteria",
    render: renderCriteria,
  }),
  "review run gates": command({
    operation: "review_gates",
    usage: "NOTE…",
    example: "vouch review run gates docs/ --criteria clarity --profile sonnet --budget 2",
    args: ["notes"],
    flags: {
      ...SCOPE,
      "--all-gates": "all_gates",
      "--grouping WAY": "grouping",
      ...PROFILE,
      "-j, --max-workers N": "max_workers",
      "--budget AMOUNT": "budget",
      "--force": "force",
      "--resume RUN": "resume",
      "--dry-run": "dry_run",
    },
    controls: sweepControls,
    render: renderSweep,
    isYes: ({ complete, dry_run }) => complete || dry_run,
  }),
  "review retry": command({
    operation: "review_retry",
    usage: "RUN JOB",
    example: "vouch review retry last docs/api.md::clarity/undefined-terms",
    args: ["run", "job"],
    flags: { "--key KEY": "key" },
    render: renderAmended("Dismissed"),
  }),
  "review acknowledge": command({
    operation: "review_acknowledge",
    usage: "RUN LAUNCH",
    example: "vouch review acknowledge last 7",
    args: ["run", "launch"],
    render: renderAmended("Acknowledged"),
  }),
  "review judges": command({
    operation: "review_judges",
    usage: "",
    example: "vouch review judges",
    flags: SPACE,
    render: renderJudges,
  }),
  "review spend": command({
    operation: "review_spend",
    usage: "",
    example: "vouch review spend",
    flags: SPACE,
    render: renderSpending,
  }),
};
