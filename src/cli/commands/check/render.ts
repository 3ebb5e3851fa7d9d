import type { Output } from "../../../app/operations.ts";
import type { ApprovedChange } from "../../../checkout/check/approve.ts";
import { describeSize } from "../../../core/verdict/change-size.ts";
import { type Concern, messageOfConcern } from "../../../core/verdict/concern.ts";
import { describeTests } from "../../../core/verdict/run-result.ts";
import type { ApprovedHandoffs } from "../../../ledger/review/approve-several.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import { paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { padded, widest } from "../../output/wrap.ts";
import { mark } from "../proof/render.ts";
import { cautionLines } from "../proof/render-cautions.ts";
import { alteredLines } from "../proof/render-concerns.ts";

type Report = Output<"check_change">;

/** The failing output of all runs shares this room, and the altered lines of all concerns share these lines. */
const [OUTPUT_ROOM, ALTERED_LINES] = [3500, 36];

export function renderCheck(report: Report, screen: Screen): Rendering {
  if (report.report !== null) return { lines: report.report.split("\n") };
  const { paint } = screen;
  const { files, added, removed } = report.size;
  const size = joined(
    [describeSize({ files, added, removed }), report.head === report.base && files === 0 && "so no test was compared"],
    ", ",
  );
  const title = `${paint("bold", report.head_name ?? "The working tree")} against ${report.base_name}`;
  return {
    lines: [
      joined([title, paintVerdict(report.verdict, screen), paint("dim", `(${size})`)]),
      ...checkLines(report, screen),
      ...findingLines(report.concerns, screen),
      ...cautionLines(report.cautions, screen),
    ],
    next: report.next,
  };
}

function checkLines({ requirements, runs }: Report, screen: Screen): string[] {
  const { paint } = screen;
  const width = widest(requirements.map(({ name }) => name));
  const share = OUTPUT_ROOM / Math.max(1, runs.filter(({ excerpt }) => excerpt).length);
  return requirements.flatMap(({ name, state, reason, notices }) => {
    const run = runs.find(({ check }) => check === name);
    const passed = run?.outcome === "passed";
    const isUnread = run?.concerns.some(({ kind }) => kind === "unread-output");
    const ofPass = isUnread ? "exit status only" : run?.tests ? describeTests(run.tests) : (run?.reason ?? "passed");
    const finding = passed ? ofPass : state === "missing" ? reason : joined([state, reason], ": ");
    const shown = passed && !isUnread ? "passed" : state;
    return [
      `  ${mark(shown, screen)} ${joined([padded(name, width), finding, run?.reused && paint("dim", `(reused from ${run.id})`)])}`,
      ...(run?.excerpt ? indented(shorten(run.excerpt, share, screen), "      ") : []),
      ...(run?.excerpt && run.id ? [paint("dim", `    Whole log: vouch show ${run.id}`)] : []),
      ...(run?.hint ? [`    ${run.hint}`] : []),
      ...notices.map(({ message }) => `    ${message}`),
    ];
  });
}

/** Every concern gets its own line, and the open ones share the room for their altered lines. */
function findingLines(concerns: readonly Concern[], screen: Screen): string[] {
  const open = concerns.filter(({ approved_by }) => approved_by === null);
  const room = Math.floor(ALTERED_LINES / Math.max(1, open.length));
  return concerns.flatMap((concern) => {
    const { path, line, approved_by } = concern;
    const place = path !== null && screen.paint("bold", line ? `${path}:${line}` : path);
    const approval = approved_by !== null && screen.paint("dim", `(approved by ${approved_by})`);
    const lines = approval ? [] : alteredLines(concern, screen);
    return [
      `  ${mark(approval ? "passed" : "needs-review", screen)} ${joined([place, messageOfConcern(concern), approval])}`,
      ...lines.slice(0, room),
      ...(room > 0 && lines.length > room
        ? [screen.paint("dim", `      … and ${plural(lines.length - room, "more line")}: --format markdown`)]
        : []),
    ];
  });
}

export function renderApprovedChange({ target, approved, tasks }: ApprovedChange, screen: Screen): Rendering {
  const subject = target ?? "the working tree";
  if (approved.length === 0) return { lines: [`Nothing in ${subject} waits for review.`] };
  return {
    lines: [
      `Approved ${plural(approved.length, "concern")} in ${subject}:`,
      ...findingLines(
        approved.map((concern) => ({ ...concern, approved_by: null })),
        screen,
      ).map((line) => line.replace(mark("needs-review", screen), mark("passed", screen))),
      ...(tasks.length > 0 ? [`That also settles ${someOf(tasks)}, with the same lines.`] : []),
    ],
  };
}

export function renderApprovedHandoffs({ items, refused }: ApprovedHandoffs, screen: Screen): Rendering {
  const approved = items.map(({ id, verdict }) => `${id} is approved, and ${paintVerdict(verdict, screen)}.`);
  return { lines: [...approved, ...refused.map(({ reason }) => `Not approved: ${reason}`)], next: "vouch catch-up" };
}
