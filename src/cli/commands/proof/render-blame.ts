import type { Output } from "../../../app/operations.ts";
import type { Blamed } from "../../../checkout/blame/blame.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import { localTime, paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { requirementLines } from "./render.ts";

const TASKS_SHOWN = 20;

/** Up to this many tasks are each shown with their proof and handoffs. */
const TASKS_IN_DETAIL = 3;

const short = (commit: string) => commit.slice(0, 7);

export function renderBlame({ items, other_commits, complete }: Output<"blame">, screen: Screen): Rendering {
  const others = other_commits.length > 0 && someOf(other_commits.map(short));
  if (items.length === 0) {
    const next = other_commits[0] ? `git show ${short(other_commits[0])}` : null;
    return { lines: [`No task is known to be behind ${others || "it"}.`], next };
  }
  const inDetail = screen.full || items.length <= TASKS_IN_DETAIL;
  const shown = screen.full ? items : items.slice(0, TASKS_SHOWN);
  const known = items.find(({ source }) => source === "ledger");
  const proof = items.find(({ proof_commit }) => proof_commit)?.proof_commit;
  return {
    lines: [
      ...shown.flatMap((task) => [headingOf(task, screen), ...(inDetail ? detailsOf(task, screen) : [])]),
      ...(others ? [screen.paint("dim", `No task is known to be behind ${others}.`)] : []),
      ...(complete ? [] : [screen.paint("dim", "Older commits were not looked at.")]),
    ],
    more: shown.length < items.length ? `Of ${plural(items.length, "task")}. Add --json for each.` : undefined,
    next: known ? `vouch show ${known.id}` : proof ? `vouch attest verify ${short(proof)}` : null,
  };
}

function headingOf({ id, title, verdict, regressed, commits, uncommitted }: Blamed, screen: Screen): string {
  const where = someOf([...(uncommitted ? ["not committed"] : []), ...commits.map(short)]);
  return joined([
    screen.paint("bold", id),
    shorten(title, 100, screen),
    verdict && paintVerdict(verdict, screen),
    regressed && "regressed",
    screen.paint("dim", `(${where})`),
  ]);
}

function detailsOf({ source, requirements, handoffs, trailers }: Blamed, screen: Screen): string[] {
  if (source === "trailers")
    return [
      ...(trailers?.checks ?? []).slice(0, 32).map((check) => `  ${shorten(check, 200, screen)}`),
      screen.paint("dim", "  No ledger here has this task. This is what the commit says, and it is not signed."),
    ];
  return [
    ...requirementLines(requirements, screen),
    ...handoffs.slice(-3).map(({ by, at, what, rejection }) => {
      const handedOff = `Handed off by ${by}, ${localTime(at)}${rejection ? `, and rejected by ${rejection.by}` : ""}`;
      return `  ${handedOff}: ${shorten(what.replace(/\s+/g, " "), 300, screen)}`;
    }),
  ];
}
