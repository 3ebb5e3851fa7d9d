import type { Output } from "../../../app/operations.ts";
import { formatBudget, formatSpend } from "../../../core/model-call/spend.ts";
import { joined, plural } from "../../../util/text/text.ts";
import { columns, type Rendering, type Screen, shorten } from "../../output/output.ts";

export function renderChangeReview(reply: Output<"review_change">, screen: Screen): Rendering {
  const { task, outcome, reused, model, findings, unread, verdict, next } = reply;
  const { paint } = screen;
  const painted = paint(outcome === "no-findings" ? "green" : "yellow", outcome);
  return {
    lines: [
      joined([paint("bold", task), painted, reused && paint("dim", "(asked before)")]),
      ...findings.flatMap(({ source, path, line, quote, reason }) => {
        const place = path === null ? `the ${source}` : joined([path, line !== null && `${line}`], ":");
        return [
          `  ${paint("yellow", "!")} ${paint("bold", place)}  "${shorten(quote, 200, screen)}"`,
          `      ${shorten(reason, 400, screen)}`,
        ];
      }),
      ...unread.map((path) => `  Not read: ${path}`),
    ],
    more: paint("dim", `The opinion of ${model}. It proves and approves nothing. ${task} is ${verdict}.`),
    next,
  };
}

export function renderSpending(spending: Output<"review_spend">, { paint }: Screen): Rendering {
  const { space, month, budget, share, spend, items } = spending;
  const budgetUse = budget
    ? paint((share ?? 0) < 1 ? "green" : "red", `${Math.floor(100 * (share ?? 0))}% of ${formatBudget(budget)}`)
    : "no budget";
  const rows = items.map((item) => [
    `  ${item.purpose}`,
    item.profile,
    item.model ?? "",
    joined([plural(item.calls, "call"), item.unanswered > 0 && `(${item.unanswered} unanswered)`], " "),
    formatSpend(item),
  ]);
  return {
    lines: [
      joined([paint("bold", space), month, `${plural(spend.calls, "call")}, ${formatSpend(spend)}`, budgetUse]),
      ...columns(rows),
      ...(spend.unpriced > 0 ? [`The cost of ${plural(spend.unpriced, "call")} is unknown.`] : []),
    ],
    next: budget && (share ?? 0) < 1 ? null : `vouch config set budget.monthly.${space} AMOUNT`,
  };
}

export function renderJudges({ items }: Output<"review_judges">, { paint }: Screen): Rendering {
  if (items.length === 0)
    return { lines: ["No model has reviewed a task yet."], next: "vouch work artifact-review-fresh --help" };
  const lines = items.flatMap((judge) => [
    joined([
      paint("bold", judge.model),
      plural(judge.opinions, "opinion"),
      judge.decided > 0 ? `${judge.agreed} of ${judge.decided} decided its way` : "none for or against is decided yet",
    ]),
    ...columns(
      (["for", "against", "unsure"] as const).map((opinion) => [
        `  ${opinion}`,
        ...Object.entries(judge[opinion]).map(([decision, count]) => `${count} ${decision}`),
      ]),
    ),
  ]);
  return { lines };
}
