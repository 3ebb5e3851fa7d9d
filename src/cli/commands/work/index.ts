// Commands that edit and check a task's cited work.

import type { OperationName } from "../../../app/operations.ts";
import type { Scalar } from "../../../util/json/json.ts";
import { type AnyCommand, type Command, command } from "../../command-spec/command-spec.ts";
import { modelControls } from "../../command-spec/controls.ts";
import { PROFILE, REASON } from "../../command-spec/shared-flags.ts";
import { renderContent, renderEdited, renderJournaled, renderRevised, renderSnapshot, renderWork } from "./render.ts";
import {
  renderArtifactCheck,
  renderAssessment,
  renderAudit,
  renderCalculation,
  renderRecordCheck,
} from "./render-checks.ts";
import { renderFreshAssessment, renderProseReview } from "./render-fresh-reviews.ts";
import { renderPacket, renderProsePacket } from "./render-packets.ts";

function work<Name extends OperationName>(declaration: Command<Name>): AnyCommand {
  const plain = command(declaration);
  return { ...plain, taskFirst: true, flags: { ...plain.flags, "--task ID": "task", "--as-of TIME": "as_of" } };
}

const FULL = { "--full": "full" } as const;
const FILE = {
  "--file PATH": "file",
  "--file-version VERSION": "file_version",
  "--file-sha256 HASH": "file_sha256",
} as const;

const reviewOfFile = ({ file, review }: { file?: unknown; review?: unknown }) =>
  file !== undefined && review === undefined ? { review: {} } : {};

/** A number that JSON would spell otherwise, such as 007 or one of 20 digits, stays text. Double quotes make text of anything. */
function scalarOf(typed: string): Scalar {
  if (["true", "false", "null"].includes(typed)) return JSON.parse(typed);
  const isNumber = /^-?(0|[1-9]\d*)(\.\d+)?$/.test(typed) && typed.replace(/\D/g, "").length <= 15;
  return isNumber ? Number(typed) : typed.replace(/^"(.*)"$/s, "$1");
}

const QUESTIONS = '[{"id":"size","path":"/size","answerType":"number","refs":["note:42"]}]';

const CALC = command({
  operation: "calc",
  usage: "EXPRESSION",
  example: "vouch calc 19 - 5 - 6",
  words: "expression",
  render: renderCalculation,
});

const WORK: Record<string, AnyCommand> = {
  show: work({
    operation: "work_show",
    usage: "[REVISION]",
    example: "vouch work T-7 show 4",
    args: ["revision"],
    flags: FULL,
    render: renderWork,
  }),
  set: {
    ...command({
      operation: "work_set",
      usage: "FIELD VALUE --from SOURCE --quote TEXT",
      example: 'vouch work T-7 set traffic 10 --from note:42 --quote "Maximum traffic is 10 percent."',
      args: ["field", "value"],
      flags: {
        "--from SOURCE": "from",
        "--quote TEXT": "quote",
        "--because TEXT": "because",
        "--revision N": "revision",
        "--task ID": "task",
      },
      complete: ({ value }) => (typeof value === "string" ? { value: scalarOf(value) } : {}),
      render: renderRevised,
    }),
    taskFirst: true,
  },
  patch: work({
    operation: "work_patch",
    usage: "REVISION JSON",
    example: `vouch work T-7 patch 0 '{"traffic":20}'`,
    args: ["revision", "values"],
    render: renderRevised,
  }),
  cite: work({
    operation: "work_cite",
    usage: "REVISION JSON",
    example: `vouch work T-7 cite 1 '{"field":"traffic","ref":"note:42","quote":"Maximum traffic is 10 percent."}'`,
    args: ["revision", "citation"],
    render: renderRevised,
  }),
  expect: work({
    operation: "work_expect",
    usage: "REVISION JSON",
    example: `vouch work T-7 expect 2 '{"field":"traffic","op":"lte","expected":10,"citation":"c2"}'`,
    args: ["revision", "check"],
    render: renderRevised,
  }),
  check: work({
    operation: "work_check",
    usage: "[fresh]",
    example: "vouch work T-7 check fresh",
    args: ["fresh"],
    render: renderRecordCheck,
    isYes: ({ outcome }) => outcome === "consistent",
  }),
  propose: work({
    operation: "work_propose",
    usage: "REVISION JSON",
    example: `vouch work T-7 propose 4 '{"traffic":5}'`,
    args: ["revision", "values"],
    render: renderRevised,
  }),
  accept: work({
    operation: "work_accept",
    usage: "REVISION PROPOSAL",
    example: "vouch work T-7 accept 5 p5",
    args: ["revision", "id"],
    render: renderRevised,
  }),
  retire: work({
    operation: "work_retire",
    usage: "REVISION ITEM REASON",
    example: "vouch work T-7 retire 6 c2 Replaced by a newer measurement",
    args: ["revision", "id"],
    tail: "reason",
    flags: REASON,
    render: renderRevised,
  }),
  renew: work({
    operation: "work_renew",
    usage: "REVISION ITEM…",
    example: "vouch work T-7 renew 6 c2 batch-bound",
    args: ["revision", "ids"],
    render: renderRevised,
  }),
  "artifact-edit": work({
    operation: "artifact_edit",
    usage: "REVISION JSON",
    example: `vouch work T-7 artifact-edit 1 '[{"op":"set","path":"/items/0/value","value":37}]'`,
    args: ["revision", "edits"],
    flags: { ...FILE, "--file-revision N": "file_revision", ...FULL },
    complete: ({ file, edits }) => (file !== undefined && edits === undefined ? { edits: [] } : {}),
    render: renderEdited,
  }),
  render: work({
    operation: "artifact_render",
    usage: "[REVISION]",
    example: "vouch work T-7 render",
    args: ["revision"],
    bytes: ({ content }) => Buffer.from(content),
    render: renderContent,
  }),
  "artifact-source": work({
    operation: "artifact_source",
    usage: "REVISION JSON",
    example: `vouch work T-7 artifact-source 2 '{"path":"/citations","ref":"note:42","pick":{"quote":"/statements/0"}}'`,
    args: ["revision", "source"],
    flags: FULL,
    render: renderEdited,
  }),
  "artifact-rule": work({
    operation: "artifact_rule",
    usage: "REVISION JSON",
    example: `vouch work T-7 artifact-rule 3 '{"id":"bound","path":"/size","op":"lte","expected":37}'`,
    args: ["revision", "rule"],
    render: renderRevised,
  }),
  "artifact-rules": work({
    operation: "artifact_rules",
    usage: "REVISION JSON",
    example: `vouch work T-7 artifact-rules 4 '[{"id":"named","path":"/name","op":"required"}]'`,
    args: ["revision", "rules"],
    render: renderRevised,
  }),
  "artifact-unrule": work({
    operation: "artifact_unrule",
    usage: "REVISION RULE REASON",
    example: "vouch work T-7 artifact-unrule 5 bound The limit was lifted",
    args: ["revision", "id"],
    tail: "reason",
    flags: REASON,
    render: renderRevised,
  }),
  "artifact-check": work({
    operation: "artifact_check",
    usage: "[fresh]",
    example: "vouch work T-7 artifact-check",
    args: ["fresh"],
    render: renderArtifactCheck,
    isYes: ({ outcome }) => outcome === "matches-declared-checks",
  }),
  "artifact-review": work({
    operation: "artifact_review",
    usage: "JSON",
    example: `vouch work T-7 artifact-review '${QUESTIONS}'`,
    args: ["questions"],
    render: renderPacket,
  }),
  "artifact-assess": work({
    operation: "artifact_assess",
    usage: "JSON",
    example: "vouch work T-7 artifact-assess @answers.json",
    args: ["assessment"],
    render: renderAssessment,
    isYes: ({ outcome }) => outcome === "agrees-with-assessment",
  }),
  "artifact-review-fresh": work({
    operation: "artifact_review_fresh",
    usage: "JSON",
    example: `vouch work T-7 artifact-review-fresh '{"questions":${QUESTIONS}}'`,
    args: ["review"],
    flags: PROFILE,
    controls: modelControls,
    render: renderFreshAssessment,
    isYes: ({ outcome }) => outcome === "agrees-with-assessment",
  }),
  "artifact-evidence": work({
    operation: "artifact_evidence",
    usage: "REVISION JSON",
    example: "vouch work T-7 artifact-evidence 12 @plan.json",
    args: ["revision", "plan"],
    render: renderRevised,
  }),
  "artifact-audit": work({
    operation: "artifact_audit",
    usage: "JSON",
    example: "vouch work T-7 artifact-audit @audit.json --file submission.json",
    args: ["audit"],
    flags: FILE,
    render: renderAudit,
    isYes: ({ outcome }) => outcome === "matches-declared-evidence",
  }),
  "prose-review": work({
    operation: "prose_review",
    usage: "JSON",
    example: `vouch work T-7 prose-review '{"refs":["note:42"]}' --file handoff.md`,
    args: ["review"],
    flags: FILE,
    complete: reviewOfFile,
    render: renderProsePacket,
  }),
  "prose-review-fresh": work({
    operation: "prose_review_fresh",
    usage: "JSON",
    example: `vouch work T-7 prose-review-fresh '{"reasoningEffort":"low"}' --file handoff.md`,
    args: ["review"],
    flags: { ...FILE, ...PROFILE },
    complete: reviewOfFile,
    controls: modelControls,
    render: renderProseReview,
    isYes: ({ outcome }) => outcome === "no-findings",
  }),
  "prose-audit": work({
    operation: "prose_audit",
    usage: "JSON",
    example: "vouch work T-7 prose-audit @audit.json --file handoff.md",
    args: ["audit"],
    flags: FILE,
    render: renderAudit,
    isYes: ({ outcome }) => outcome === "matches-declared-evidence",
  }),
  journal: work({
    operation: "work_journal",
    usage: "REVISION ENTRY",
    example: `vouch work T-7 journal 7 '{"text":"Phase 1 is out. Phase 2 waits for ops."}'`,
    args: ["revision", "entry"],
    render: renderJournaled,
  }),
  handoff: work({
    operation: "work_handoff",
    usage: "[REVISION]",
    example: "vouch work T-7 handoff --file HANDOFF.md",
    args: ["revision"],
    flags: {
      ...FILE,
      "--section NAME": "section",
      "--sha256 HASH": "sha256",
      "--from PATH": "from",
      "--from-version VERSION": "from_version",
    },
    bytes: ({ markdown, file }) => (file ? undefined : Buffer.from(markdown)),
    render: renderSnapshot,
  }),
  calc: {
    ...CALC,
    example: "vouch work T-7 calc 19 - 5 - 6",
    taskFirst: true,
    presets: { "--task ID": { input: {}, help: "Accepted, and of no account" } },
  },
};

export const COMMANDS: Record<string, AnyCommand> = {
  ...Object.fromEntries(Object.entries(WORK).map(([name, declared]) => [`work ${name}`, declared])),
  calc: CALC,
};
