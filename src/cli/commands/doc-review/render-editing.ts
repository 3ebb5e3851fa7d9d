import type { Output } from "../../../app/operations.ts";
import type { WorkflowReport } from "../../../doc-review/editing/workflow-report.ts";
import { joined, someOf } from "../../../util/text/text.ts";
import { columns, facts, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { flawLines, guardLines, spendLines } from "./render.ts";

export function renderWorkflow(report: WorkflowReport, screen: Screen): Rendering {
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
    next: waiting && (approval ? `once it is approved, ${waiting.command}` : waiting.command),
  };
}

export function renderPackets({ items }: Output<"review_packet">): Rendering {
  const rows = items.map(({ note, state, changed, file, disposition, merge_target, closing, resolution }) => [
    state,
    note,
    joined(
      [merge_target ? `merge into ${merge_target}` : disposition, closing, resolution && `resolution ${resolution}`],
      ", ",
    ),
    changed.length > 0 ? `${someOf(changed)} changed` : (file ?? ""),
  ]);
  return { lines: items.length > 0 ? columns(rows) : ["No note has a packet."] };
}
