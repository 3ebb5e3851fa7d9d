import { plural } from "../../core/text.ts";
import type { Output } from "../../vouch.ts";
import type { Rendering, Screen } from "../command.ts";
import { columns, joined, shortened } from "./layout.ts";

const STOPS = {
  interrupted: "It was interrupted, and has released its tasks.",
  "usage-limit": "It stopped at a usage limit, and has released its tasks.",
  "harness-failed": "It stopped, since the harness keeps failing.",
  "left-changes":
    "It stopped, since an unfinished task left changes in this checkout. Keep or undo them, then start it again.",
  unconfined: "It stopped, since the harness does not call Vouch's hooks.",
};

export function renderWorker({ items, stopped }: Output<"run_worker">, screen: Screen): Rendering {
  const rows = items.map(({ task, outcome, verdict, reason, attempts, branch }) => [
    screen.paint("bold", task),
    outcome === "todo" ? "released" : outcome,
    joined(
      [
        reason === null ? verdict : shortened(reason, 400, screen),
        attempts > 1 && !reason && plural(attempts, "attempt"),
        branch,
      ],
      ", ",
    ),
  ]);
  const idle = items.length === 0 && !stopped ? ["No task is ready that this worker is capable of."] : [];
  return {
    lines: [...columns(rows), ...idle, ...(stopped ? [STOPS[stopped]] : [])],
    next: items.length > 0 ? "vouch catch-up" : "vouch list",
  };
}
