// Takes the approvals that people give on a team's board, and waits for them if the workflow says so.

import { setTimeout as sleep } from "node:timers/promises";
import type { Witnessing } from "../app/witness.ts";
import { VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import type { Plan } from "./plan.ts";
import { withCommandsOff } from "./present.ts";
import { type Report, withConcerns, withNotice, withReviews } from "./settle.ts";

const POLL_INTERVAL = 2 * SECOND;

type Approvals = Awaited<ReturnType<Witnessing["approvals"]>>;

interface Asking {
  witness: Witnessing;
  plan: Plan;
  ledger: { url: string; waitMs: number };
  signal: AbortSignal;
}

export async function withBoardApprovals(report: Report, { witness, plan, ledger, signal }: Asking): Promise<Report> {
  const isOpen = ({ concerns }: Approvals) =>
    withReviews(withConcerns(report, concerns), plan).verdict === "needs-review";
  const deadline = performance.now() + ledger.waitMs;
  const first = await witness.approvals(report.concerns);
  if (isOpen(first) && ledger.waitMs > 0)
    await withCommandsOff((log) => log(`Waiting for an approval. ${whereToApprove(first, ledger.url)}`));

  let [latest, sentBack]: [Approvals, string[]] = [first, []];
  while (isOpen(latest) && sentBack.length === 0 && !signal.aborted && performance.now() < deadline) {
    await sleep(POLL_INTERVAL, undefined, { signal }).catch(() => {});
    const next = (await witness.approvals(report.concerns).catch(unlessServerIsAway)) ?? latest;
    sentBack = asking(latest).filter((id) => !next.tasks.some((task) => task.id === id));
    latest = next;
  }

  let settled = withConcerns(report, latest.concerns);
  for (const { id, verdict } of latest.tasks)
    if (!first.tasks.some((task) => task.id === id && task.verdict === verdict))
      settled = withNotice(settled, { code: "WITNESSED", message: `While the job waited, ${id} became ${verdict}.` });
  if (!isOpen(latest)) return settled;
  const message =
    sentBack.length > 0
      ? `While the job waited, the handoff of ${sentBack.join(", ")} was rejected or withdrawn.`
      : `${whereToApprove(latest, ledger.url)} Then run this job again.`;
  return withNotice(settled, { code: "NEEDS_REVIEW", message });
}

const asking = ({ tasks }: Approvals) => tasks.filter(({ asks }) => asks).map(({ id }) => id);

function whereToApprove(approvals: Approvals, url: string): string {
  const pages = asking(approvals).map((id) => `${url.replace(/\/+$/, "")}/tasks/${id}`);
  return pages.length > 0
    ? `An approval at ${pages.join(" and at ")} settles that task's concerns here too.`
    : `No handoff at ${url} puts the open concerns up for review. To settle them there, hand this change off and approve it.`;
}

/** A restart of the server must not end a long wait. */
function unlessServerIsAway(error: unknown): undefined {
  if (!(error instanceof VouchError && AWAY.includes(error.code))) throw error;
}

const AWAY: VouchError["code"][] = ["ledger_unreachable", "ledger_busy", "rate_limited"];
