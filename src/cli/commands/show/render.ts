import type { Output } from "../../../app/operations.ts";
import { formatDuration } from "../../../core/input/duration.ts";
import { describeResult } from "../../../core/verdict/run-result.ts";
import type { RunView } from "../../../ledger/evidence/runs.ts";
import { indented } from "../../../util/text/escape.ts";
import { countFitting, plural, shellWord } from "../../../util/text/text.ts";
import { LOG_PRUNED } from "../../../wording/wording.ts";
import { localTime, type Rendering, type Screen } from "../../output/output.ts";
import { peopleLines, renderBoard } from "./render-board.ts";
import { renderFeed, renderReport, renderSource } from "./render-source.ts";
import { renderTask } from "./render-task.ts";

const LONG_TEXT = 6000;

export function renderShown(shown: Output<"read">, screen: Screen): Rendering {
  switch (shown.type) {
    case "task":
      return shown.markdown ? { lines: indented(shown.markdown, "") } : renderTask(shown, screen);
    case "run":
      return renderRunLog(shown, screen);
    case "report":
      return renderReport(shown, screen);
    case "session":
      return { lines: peopleLines([shown], screen), next: `vouch say "…" --mention ${shown.id}` };
    case "board":
      return renderBoard(shown, screen);
    case "feed":
      return renderFeed(shown, screen);
    default:
      return renderSource(shown, screen);
  }
}

function renderRunLog(run: RunView, { paint, full }: Screen): Rendering {
  const ending = run.result
    ? `${describeResult(run.result) ?? "passed"}, ${formatDuration(run.result.duration_ms)}`
    : "not finished";
  const { toolchain = [], variables = [] } = run.result?.environment ?? {};
  const heading = [
    `${paint("bold", run.id)}  ${run.check} ${run.task ? `on ${run.task}` : "in a recheck"}, by ${run.by}, ${localTime(run.at)}: ${ending}`,
    ...(toolchain.length > 0 ? [paint("dim", `With ${toolchain.join(", ")}`)] : []),
    `$ ${variables.map(({ name, value }) => `${name}=${shellWord(value)} `).join("")}${run.command}`,
  ];
  const log = run.log_pruned ? [paint("dim", LOG_PRUNED)] : indented(run.log);
  const start = full ? 0 : log.length - countFitting(log.toReversed(), LONG_TEXT);
  const cut = start > 0 ? [paint("dim", `… ${plural(start, "earlier line")}: vouch show ${run.id} --full`)] : [];
  return { lines: [...heading, ...cut, ...log.slice(start)], next: run.task && `vouch status ${run.task}` };
}
