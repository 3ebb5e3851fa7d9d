import type { Output } from "../../../app/operations.ts";
import type { Failure } from "../../../checkout/recheck/failure.ts";
import type { Rechecked } from "../../../ledger/recheck/recheck.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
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
const WAITING_SHOWN = 8;
const FAILURES_SHOWN = 10;

export function renderRecheck({ items, runs, failures }: Output<"recheck">, screen: Screen): Rendering {
  if (items.length === 0) return { lines: ["No done task has checks to rerun."], next: "vouch list --all" };
  const { paint } = screen;
  // The line of each failure speaks for the tasks that only wait on it, unless they are few.
  const listed =
    items.length > WAITING_SHOWN
      ? items.filter(({ outcome, waits_on }) => outcome === "regressed" || waits_on.length === 0)
      : items;
  const rows = listed.slice(0, TASKS_SHOWN).map(({ id, title, outcome, reason, verdict }) => {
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
  // A notice tells of what is flaky.
  const lasting = failures.filter(({ cause }) => cause !== "flaky");
  const shown = lasting.find(({ task }) => task)?.task ?? doubtful?.id;
  const commit = lasting.find((failure) => failure.commit)?.commit;
  return {
    lines: [...runLines(runs, screen, 3000), ...columns(rows), ...failureLines(lasting, items, screen)],
    more: listed.length > TASKS_SHOWN || lasting.length > FAILURES_SHOWN ? summary : undefined,
    next: shown
      ? `vouch show ${shown}`
      : commit
        ? `git show ${commit.slice(0, 7)}`
        : lasting.length > 0
          ? null
          : "vouch ready",
  };
}

function failureLines(failures: readonly Failure[], items: readonly Rechecked[], screen: Screen): string[] {
  const holding = items.filter(({ outcome }) => outcome === "holds").length;
  const waiting = items.filter(({ outcome, waits_on }) => outcome === "unavailable" && waits_on.length > 0).length;
  return failures.slice(0, FAILURES_SHOWN).map(({ message, task, regressed }, index, shown) => {
    // The task that caused it comes first, so that a long list does not leave it out.
    const named = regressed.toSorted((a, b) => Number(b === task) - Number(a === task));
    const effects = joined(
      [
        named.length > 0 && `${someOf(named)} regressed`,
        index === shown.length - 1 && holding > 0 && `${holding} ${holding === 1 ? "holds" : "hold"}`,
        index === shown.length - 1 && waiting > 0 && `${waiting} cannot be verified until it is mended`,
      ],
      "; ",
    );
    return joined([shorten(message, 600, screen), effects && `${effects}.`], " ");
  });
}
