import type { Output } from "../../../app/operations.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import { columns, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { openingCommand } from "../landing/render.ts";
import { obstacleLines } from "../proof/render-refusal.ts";

export function renderWorker({ items, stopped, landing }: Output<"run_worker">, screen: Screen): Rendering {
  const rows = items.map(({ id, outcome, verdict, reason, attempts, branch }) => [
    screen.paint("bold", id),
    landing?.landed.includes(id) ? "landed" : outcome === "todo" ? "released" : outcome,
    joined(
      [
        reason === null ? verdict : shorten(branch ? reason.replace(/\.$/, "") : reason, 400, screen),
        attempts > 1 && !reason && plural(attempts, "attempt"),
        branch,
      ],
      ", ",
    ),
  ]);
  const idle = items.length === 0 && !stopped ? ["No task is ready that this worker is capable of."] : [];
  return {
    lines: [
      ...columns(rows),
      ...idle,
      ...(landing ? landingLines(landing, screen) : []),
      ...(stopped ? [stopped.message] : []),
    ],
    next: landing?.pull_request
      ? openingCommand(landing.branch, landing.pull_request, false)
      : items.length > 0
        ? "vouch catch-up"
        : "vouch list",
  };
}

function landingLines(landing: NonNullable<Output<"run_worker">["landing"]>, screen: Screen): string[] {
  const { branch, landed, commit, runs, refused, waiting, flaky, broken, pull_request } = landing;
  const all = (names: readonly string[]) => someOf(names, names.length, 20);
  const where = joined([branch, commit && `(${commit.slice(0, 7)})`], " ");
  return [
    ...refused.map(({ task, reason }) => `${task} was sent back: it ${reason}.`),
    pull_request
      ? `${all(pull_request.tasks)} can be merged into ${branch} from ${pull_request.branch}.`
      : landed.length > 0
        ? `Landed ${all(landed)} on ${where}${runs > 0 ? `, in ${plural(runs, "more run")}` : ""}.`
        : `Nothing landed on ${branch}.`,
    ...(broken ? [`${branch} ${broken.reason} by itself.`, ...obstacleLines(broken, 1500, screen)] : []),
    ...waiting.map(({ task, reason }) => `${screen.paint("bold", task)} has not landed: it ${reason}.`),
    ...(flaky.length > 0 ? [`Flaky, and blamed on nobody: ${all(flaky)}.`] : []),
  ];
}
