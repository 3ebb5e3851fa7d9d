import type { Briefing, Reaction } from "../checkout/hook-handlers/reaction.ts";
import type { Notice } from "../core/errors/notices.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { Confinement } from "../core/task/allowed-tools.ts";
import { type Caution, describeCaution } from "../core/verdict/caution.ts";
import { describeTests } from "../core/verdict/run-result.ts";
import type { Requirement } from "../core/verdict/verdict.ts";
import type { TaskStatusView } from "../ledger/proof/status.ts";
import { clipEscaped, escapedCopy } from "../util/text/escape.ts";
import { countFitting, plural, someOf } from "../util/text/text.ts";

// The texts that hooks give the agent. Each starts with "Vouch:", so that it is recognised if it returns as a prompt.

const SHOWN = 4;

const READ_ONLY = "This session is a read-only inspection: edits are denied until the person asks for changes.";

export function reactionText(raw: Reaction): string {
  const reaction = escapedCopy(raw);
  const [lines, next] = linesOf(reaction);
  const ending = next ? [`Next: ${clipEscaped(next, 300)}`] : [];
  const room = LIMITS.briefingBytes - Buffer.byteLength(`Vouch: ${ending.join()}`);
  return `Vouch: ${[...lines.slice(0, countFitting(lines, room)), ...ending].join("\n")}`;
}

const nameOf = ({ task, contract }: TaskStatusView, your = "your") =>
  task ?? `${your} ${contract?.is_implied ? "change" : "contract"}`;

function openLines(requirements: readonly Requirement[]): string[] {
  const open = requirements.filter(({ state }) => state !== "passed");
  const lines = open
    .slice(0, SHOWN)
    .map(({ name, state, reason }) => `- ${name} ${state}${reason ? `: ${clipEscaped(reason, 140)}` : ""}`);
  return open.length > SHOWN ? [...lines, `- and ${open.length - SHOWN} more: vouch status`] : lines;
}

/** That nothing has changed is no news to an agent that runs the tests before it begins. */
function cautionLines(cautions: readonly Caution[]): string[] {
  return cautions
    .filter(({ kind }) => kind !== "no-change")
    .slice(0, SHOWN)
    .map((caution) => `- caution: ${clipEscaped(describeCaution(caution), 200)}`);
}

const noticeLine = ({ message, next }: Pick<Notice, "message" | "next">) =>
  `- ${clipEscaped(message, 160)}${next ? ` (${clipEscaped(next, 80)})` : ""}`;

function linesOf(reaction: Reaction): [lines: string[], next?: string | null] {
  switch (reaction.type) {
    case "briefing":
      return briefingLines(reaction);
    case "news":
      return [[reaction.read_only ? READ_ONLY : "there is news for you.", ...reaction.notices.map(noticeLine)]];
    case "denial": {
      if (reaction.reason) return [[clipEscaped(reaction.reason, 1500)]];
      const advice = 'Report what you found, and what you would change. The person ends it by saying "do it".';
      const what = reaction.unknown
        ? `${clipEscaped(reaction.unknown, 100)} is not known to only read`
        : "that would change files";
      return [[`${what}. ${READ_ONLY} ${advice}`]];
    }
    case "no-receipt": {
      const { why, next, link, withdrawn = [] } = reaction;
      const lost = withdrawn.length > 0 ? [`The earlier pass of ${someOf(withdrawn)} no longer counts.`] : [];
      const linking = link ? [`If it does show a check, link it: vouch verify CHECK --tool-call ${link}`] : [];
      return [[`that command earned no receipt, since it ${clipEscaped(why, 300)}.`, ...lost, ...linking], next];
    }
    case "receipt": {
      const { runs, status } = reaction;
      const results = runs.map(({ check, outcome, reason, tests }) => {
        const detail = reason ?? (tests && describeTests(tests));
        return `${check} ${outcome === "unavailable" ? "earned no receipt" : outcome}${detail ? ` (${clipEscaped(detail, 200)})` : ""}`;
      });
      const unreported = status.requirements.filter(
        ({ name }) => !runs.some((run) => run.check === name && run.outcome !== "passed"),
      );
      return [
        [
          `recorded: ${results.join("; ")}. ${nameOf(status, "Your")} is ${status.verdict}.`,
          ...openLines(unreported),
          ...cautionLines(status.cautions),
        ],
        status.next,
      ];
    }
    case "reminder": {
      const { status, isClaim } = reaction;
      if (status.contract?.is_implied && status.verdict === "needs-review") {
        const advice = "Undo that if it was not asked for, or else tell the person plainly. You are told this once.";
        return [
          ["your change needs review, and no task brings it to anyone.", ...openLines(status.requirements), advice],
        ];
      }
      const isHandedOff = status.judged.from === "handoff";
      const next = status.next ?? status.requirements.find(({ state }) => state !== "passed")?.next;
      const lines = [
        `${isClaim ? "you report this as done" : "you have changed files"}, but ${nameOf(status)} ${isHandedOff ? "was handed off" : "is"} ${status.verdict}.`,
        ...openLines(status.requirements),
        "Show the proof, or say plainly what is not verified. You are told this once.",
      ];
      return [lines, next];
    }
  }
}

function briefingLines({
  status,
  other_tasks,
  ready,
  read_only,
  confinements,
  waiting,
  notices,
}: Briefing): [string[], string | null] {
  const rest = [
    ...(other_tasks.length > 0 ? [`You also hold ${someOf(other_tasks)}.`] : []),
    ...(read_only ? [READ_ONLY] : []),
    ...(waiting.total > 0 ? [`${plural(waiting.total, "item")} waiting for you (vouch catch-up):`] : []),
    ...waiting.items.map(({ message, next }) => noticeLine({ message, ...(next && { next }) })),
    ...notices.filter(({ message }) => !waiting.items.some((item) => item.message === message)).map(noticeLine),
  ];
  if (!status) {
    const next =
      waiting.total > 0
        ? "vouch catch-up"
        : ready > 0
          ? "vouch ready, then vouch start ID"
          : 'vouch add "TITLE", to track work';
    return [[`you hold no task. ${plural(ready, "task")} ready.`, ...rest], next];
  }
  const { task, title, contract, verdict, requirements, judged } = status;
  const what = task
    ? `you hold ${task} "${clipEscaped(title ?? "", 160)}"`
    : `you are bound by a contract (${contract?.operation})`;
  const state = status.status === "blocked" ? `blocked and ${verdict}` : verdict;
  const place = judged.place ? ` in ${clipEscaped(judged.place.worktree, 160)}` : "";
  const brief = task ? [`Its brief and notes: vouch show ${task}`] : [];
  const limits = confinements.map(confinementLine);
  return [
    [`${what}, which is ${state}${place}.`, ...limits, ...openLines(requirements), ...rest, ...brief],
    status.next,
  ];
}

function confinementLine(confinement: Confinement): string {
  if ("halted" in confinement) return `No tool is allowed, since ${clipEscaped(confinement.halted, 200)}.`;
  const { definition, tools, scope } = confinement;
  const within = scope ? `, and changes only in ${someOf(scope, scope.length, 10) || "no file"}` : "";
  return clipEscaped(`${definition} allows ${someOf([...tools, "Vouch's own"], tools.length + 1, 20)}${within}.`, 400);
}
