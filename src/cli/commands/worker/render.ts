import type { Output } from "../../../app/operations.ts";
import { joined, plural } from "../../../util/text/text.ts";
import { columns, type Rendering, type Screen, shorten } from "../../output/output.ts";

export function renderWorker({ items, stopped }: Output<"run_worker">, screen: Screen): Rendering {
  const rows = items.map(({ id, outcome, verdict, reason, attempts, branch }) => [
    screen.paint("bold", id),
    outcome === "todo" ? "released" : outcome,
    joined(
      [
        reason === null ? verdict : shorten(reason, 400, screen),
        attempts > 1 && !reason && plural(attempts, "attempt"),
        branch,
      ],
      ", ",
    ),
  ]);
  const idle = items.length === 0 && !stopped ? ["No task is ready that this worker is capable of."] : [];
  return {
    lines: [...columns(rows), ...idle, ...(stopped ? [stopped.message] : [])],
    next: items.length > 0 ? "vouch catch-up" : "vouch list",
  };
}
