import type { Output } from "../../../app/operations.ts";
import type { Rechecked } from "../../../ledger/recheck/recheck.ts";
import { joined, plural } from "../../../util/text/text.ts";
import type { Colour } from "../../output/colours.ts";
import { columns, paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { runLines } from "./render.ts";

const COLOURS: Record<Rechecked["outcome"], Colour> = {
  holds: "green",
  regressed: "red",
  "not in this checkout": "yellow",
  unavailable: "yellow",
};

const TASKS_SHOWN = 20;

export function renderRecheck({ items, runs }: Output<"recheck">, screen: Screen): Rendering {
  if (items.length === 0) return { lines: ["No done task has checks to rerun."], next: "vouch list --all" };
  const { paint } = screen;
  const rows = items.slice(0, TASKS_SHOWN).map(({ id, title, outcome, reason, verdict }) => {
    const finding = joined([paint(COLOURS[outcome], outcome), reason && shorten(reason, 200, screen)], ": ");
    return [
      id,
      joined([
        shorten(title, 50, screen),
        finding,
        outcome === "holds" && verdict !== "verified" && `(${paintVerdict(verdict, screen)})`,
      ]),
    ];
  });
  const counts = Object.keys(COLOURS).map(
    (outcome) => [outcome, items.filter((item) => item.outcome === outcome).length] as const,
  );
  const summary = `Of ${plural(items.length, "task")}: ${counts
    .filter(([, count]) => count > 0)
    .map(([outcome, count]) => `${count} ${outcome}`)
    .join(", ")}. Add --json for each.`;
  const doubtful = items.find(
    ({ outcome, verdict }) => outcome === "regressed" || outcome === "unavailable" || verdict === "needs-review",
  );
  return {
    lines: [...runLines(runs, screen, 3000), ...columns(rows)],
    more: items.length > TASKS_SHOWN ? summary : undefined,
    next: doubtful ? `vouch show ${doubtful.id}` : "vouch ready",
  };
}
