// Commands for a model's review and editing of Markdown.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { modelControls } from "../../command-spec/controls.ts";
import { PROFILE, SPACE } from "../../command-spec/shared-flags.ts";
import { sweepControls, workflowControls } from "./controls.ts";
import { renderAmended, renderCriteria, renderReviewStatus, renderSweep, sarifText } from "./render.ts";
import { renderPackets, renderWorkflow } from "./render-editing.ts";
import { renderChangeReview, renderJudges, renderSpending } from "./render-judging.ts";

const SCOPE = { "-c, --criteria CRITERION…": "criteria", "-r, --recursive": "recursive" } as const;

const CALLS = { ...PROFILE, "--budget AMOUNT": "budget", "--timeout DURATION": "timeout" } as const;

const WORKFLOW = { ...CALLS, "--new-brief": "new_brief" } as const;

export const COMMANDS: Record<string, AnyCommand> = {
  "review status": command({
    operation: "review_status",
    usage: "[NOTE…]",
    example: "vouch review status docs/ --fresh --outcome warn",
    args: ["notes"],
    flags: {
      ...SCOPE,
      "--fresh": "fresh",
      "--stale": "stale",
      "--outcome OUTCOME…": "outcomes",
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
      ...CALLS,
      "-j, --jobs, --max-workers N": "max_workers",
      "-f, --force": "force",
      "--resume RUN": "resume",
      "-n, --dry-run": "dry_run",
    },
    controls: sweepControls,
    render: renderSweep,
    isYes: ({ complete, dry_run }) => complete || dry_run,
  }),
  "review run full-pass": command({
    operation: "review_full_pass",
    usage: "NOTE",
    example: "vouch review run full-pass docs/design.md --profile sonnet --budget 5",
    args: ["note"],
    flags: {
      "--direction TEXT": "direction",
      "--skip CRITERION…": "skip",
      ...WORKFLOW,
      "-j, --jobs, --max-workers N": "max_workers",
      "-n, --dry-run": "dry_run",
    },
    controls: workflowControls,
    render: renderWorkflow,
    isYes: ({ complete, dry_run = false }) => complete || dry_run,
  }),
  "review run revise": command({
    operation: "review_revise",
    usage: "FILE",
    example: "vouch review run revise docs/design.md --plan plan.yaml",
    args: ["note"],
    flags: {
      "--plan FILE": "plan",
      "--assess": "assess",
      "--purpose TEXT": "purpose",
      "--defend TEXT": "defend",
      ...WORKFLOW,
      "--profile-simple PROFILE": "profile_simple",
      "--profile-judgment PROFILE": "profile_judgment",
    },
    controls: workflowControls,
    render: renderWorkflow,
    isYes: ({ complete }) => complete,
  }),
  "review approve": command({
    operation: "review_approve",
    usage: "RUN FILE --key KEY",
    example: "vouch review approve last artifact/publication.json --key 3f2a9c1d07be",
    args: ["run", "file"],
    flags: { "--key KEY": "key", "--quote TEXT": "quote" },
    render: ({ file, next }) => ({ lines: [`${file} is approved.`], next }),
  }),
  "review packet": command({
    operation: "review_packet",
    usage: "[NOTE…]",
    example: "vouch review packet docs/design.md",
    args: ["notes"],
    render: renderPackets,
    isYes: ({ items }) => items.every(({ state }) => state === "current"),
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
  "review change": command({
    operation: "review_change",
    usage: "ID",
    example: "vouch review change T-7",
    args: ["task"],
    flags: PROFILE,
    controls: modelControls,
    render: renderChangeReview,
    isYes: ({ outcome }) => outcome === "no-findings",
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
