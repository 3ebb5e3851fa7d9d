import type { Output } from "../../../app/operations.ts";
import { formatSpend, type Spend } from "../../../core/model-call/spend.ts";
import type { FullPassReport } from "../../../doc-review/full-pass/full-pass.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import { columns, facts, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { flawLines, guardLines, spendLines, unjudgedLines } from "./render.ts";

function forecastLines({ estimate, with_repair }: FullPassReport): string[] {
  if (!estimate || !with_repair) return [];
  if (estimate.calls === 0) return ["No new call to make."];
  const cost = (spend: Spend) => `${plural(spend.calls, "new call")}, about ${formatSpend(spend)}`;
  return [
    `${cost(estimate)}.`,
    ...(with_repair.calls > estimate.calls ? [`With a repair: ${cost(with_repair)}.`] : []),
    ...(estimate.unpriced > 0 ? ["For the cost in dollars, give the profile a price."] : []),
  ];
}

export function renderWorkflow(report: FullPassReport, screen: Screen): Rendering {
  const { note, workflow, status, steps, "waiting-for": waiting, "unapproved-edits": unapproved } = report;
  const { paint } = screen;
  const rows = steps.map(({ name, state, reason }) => [
    `  ${name}`,
    state,
    shorten((reason ?? "").replace(/\s+/g, " "), 140, screen),
  ]);
  const approval = waiting?.["approve-command"];
  return {
    lines: [
      joined([paint("bold", note), workflow, paint(waiting ? "yellow" : "green", status)]),
      ...columns(rows, (cell, column) => (column === 2 ? paint("dim", cell) : cell)),
      ...spendLines(report, screen),
      ...forecastLines(report),
      ...unjudgedLines(report.unjudged, screen),
      ...flawLines(report.flaws, screen),
      ...guardLines(report, screen),
      ...(unapproved.length > 0
        ? ["", `${paint("yellow", "Edited, and not approved so:")} ${someOf(unapproved)}`]
        : []),
      ...(waiting
        ? [
            "",
            waiting.what,
            ...facts(
              [
                ["Look at", waiting.file],
                ["Approve", approval],
              ],
              screen,
            ),
          ]
        : []),
    ],
    next:
      status === "planned"
        ? "the same without --dry-run, and with --budget to cap it"
        : waiting && (approval ? `once it is approved, ${waiting.command}` : waiting.command),
  };
}

export function renderPackets({ items }: Output<"review_packet">): Rendering {
  const rows = items.map(({ note, state, changed, file, disposition, merge_target, closing, resolution, problem }) => [
    state,
    note,
    joined(
      [merge_target ? `merge into ${merge_target}` : disposition, closing, resolution && `resolution ${resolution}`],
      ", ",
    ),
    changed.length > 0 ? `${someOf(changed)} changed` : joined([file, problem], " "),
  ]);
  return { lines: items.length > 0 ? columns(rows) : ["No note has a packet."] };
}
