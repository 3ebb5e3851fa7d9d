import type { Output } from "../../../app/operations.ts";
import { formatSpend } from "../../../core/model-call/spend.ts";
import type { Unjudged } from "../../../doc-review/criteria/selection.ts";
import type { SkippedFile } from "../../../doc-review/documents/file-cache.ts";
import type { ReviewStatus, StatusRow } from "../../../doc-review/pair-status/pair-status.ts";
import type { Amended } from "../../../doc-review/review-runs/amend-run.ts";
import type { SweepReport, SweptPair } from "../../../doc-review/sweep/sweep.ts";
import { clip, grouped, plural, shellWord, someOf, unique } from "../../../util/text/text.ts";
import type { Colour } from "../../output/colours.ts";
import { columns, moreOf, type Rendering, type Screen, section, shorten } from "../../output/output.ts";
import { counted, countsLine } from "../proof/render-review-counts.ts";

const SHOWN = 15;
const FINDINGS_SHOWN = 10;

const COLOURS: Record<string, Colour> = {
  pass: "green",
  warn: "yellow",
  fail: "red",
  report: "cyan",
  stale: "yellow",
  missing: "dim",
};

/** Colours the word in each row's first cell. */
const table = (rows: string[][], { paint }: Screen) =>
  columns(rows, (cell, column) =>
    column === 0 ? paint(COLOURS[cell.trim()] ?? "red", cell) : column > 2 ? paint("dim", cell) : cell,
  );

/** Adds each row's finding below it, for the first few rows. */
function withFindings(lines: string[], pairs: { finding: string | null }[], { full }: Screen): string[] {
  return lines.flatMap((line, index) => {
    const finding = pairs[index]?.finding;
    return finding && (full || index < FINDINGS_SHOWN) ? [line, `      ${finding}`] : line;
  });
}

const firstOf = (lines: string[], { full }: Screen) =>
  full || lines.length <= SHOWN
    ? lines
    : [...lines.slice(0, SHOWN), `  … and ${lines.length - SHOWN} more. Add --json for all.`];

export const flawLines = (flaws: SkippedFile[], screen: Screen) =>
  section(
    "Files with a fault",
    firstOf(
      flaws.map(({ path, message }) => `  ${path}: ${clip(message, 200)}`),
      screen,
    ),
    screen,
  );

/** One line for each note and reason, after the lines of any jobs that have no answer. */
export function unjudgedLines(unjudged: readonly Unjudged[], screen: Screen, stuck: string[] = []): string[] {
  const keyOf = ({ note, reason }: Unjudged) => `${note} ${reason}`;
  const alike = grouped(unjudged, keyOf);
  const lines = [...new Map(unjudged.map((one) => [keyOf(one), one]))].map(
    ([key, { note, reason }]) =>
      `  ${note} against ${someOf(alike(key).map(({ criterion }) => criterion))}: ${reason}.`,
  );
  return section("Not judged", firstOf([...stuck, ...lines], screen), screen);
}

export const sarifText = (sarif: object): string => `${JSON.stringify(sarif, null, 2)}\n`;

function rowOf({ note, criterion, state, changed, outcome, model }: StatusRow): string[] {
  const by = `by ${model ?? "an unnamed model"}`;
  const detail =
    state === "stale" ? `${someOf(changed)} changed; was ${outcome}, ${by}` : state === "fresh" ? `fresh, ${by}` : "";
  return [state === "fresh" ? (outcome ?? "") : state, note, criterion, detail];
}

export function renderReviewStatus(status: ReviewStatus, screen: Screen): Rendering {
  const { items, counts, orphaned, flaws, next, sarif } = status;
  if (sarif) return { lines: sarifText(sarif).trimEnd().split("\n") };
  const finding = items.find(({ state, outcome }) => state === "fresh" && outcome !== "pass")?.result;
  const isEmpty = Object.values(counts).every((count) => count === 0);
  return {
    lines: [
      `Reviews: ${countsLine(counts)}`,
      ...withFindings(
        table(items.map(rowOf), screen),
        items.map(({ state, finding }) => ({ finding: state === "fresh" ? finding : null })),
        screen,
      ),
      ...section(
        "Orphaned, and safe to delete",
        firstOf(
          orphaned.map((file) => `  ${file}`),
          screen,
        ),
        screen,
      ),
      ...unjudgedLines(status.unjudged, screen),
      ...flawLines(flaws, screen),
    ],
    more: moreOf(status),
    next: finding ? `read the findings, as in ${finding}` : (next ?? (isEmpty ? "vouch review status FOLDER" : null)),
  };
}

export function renderCriteria({ items, own_folder, flaws }: Output<"review_criteria">, screen: Screen): Rendering {
  const rows = items.map(({ id, description, requires_type, requires_trait }) => {
    const only = [...requires_type, ...requires_trait];
    return [id, shorten(`${only.length > 0 ? `[${only.join(", ")}] ` : ""}${description}`, 110, screen)];
  });
  const lenses = [
    ["type", "A note against the spec that its `type` names."],
    ["collection", "A note against the nearest COLLECTION.md."],
    ["critique", "An open-ended report, with no verdict."],
  ];
  return {
    lines: [
      ...columns([...rows, ...lenses]),
      ...flawLines(flaws, screen),
      "",
      `The part before a slash names a bundle. Add your own as ${own_folder}/BUNDLE/NAME.md.`,
    ],
  };
}

export function spendLines(
  { spend, replayed, run }: Pick<SweepReport, "spend" | "replayed" | "run">,
  { paint }: Screen,
  destination = "",
): string[] {
  const calls = `${plural(spend.calls, "call")}${replayed > 0 ? ` (${replayed} replayed)` : ""}${destination}`;
  return spend.calls > 0 ? [paint("dim", `${calls}, ${formatSpend(spend)}; ${run}`)] : [];
}

export function guardLines({ guard }: Pick<SweepReport, "guard">, { paint }: Screen): string[] {
  const changed = guard ? [...(guard.head_moved ? ["HEAD"] : []), ...guard.changed] : [];
  return changed.length > 0
    ? ["", `${paint("yellow", "Changed while it ran:")} ${someOf(changed, changed.length, 10)}. Nothing was reverted.`]
    : [];
}

export function renderSweep(report: SweepReport, screen: Screen): Rendering {
  const { pairs, counts, calls, stopped, unjudged, flaws, run } = report;
  if (report.dry_run) {
    const due = `${plural(counts["not-run"], "pair")} to review in ${plural(calls, "call")}`;
    return {
      lines: [`${due}; ${counts.fresh} fresh.`, ...unjudgedLines(unjudged, screen), ...flawLines(flaws, screen)],
      next: calls > 0 ? "the same without --dry-run, and with --budget to cap it" : null,
    };
  }
  const found = pairs.filter(({ outcome }) => outcome !== null && outcome !== "pass");
  const stuck = [...new Map(pairs.filter(({ reason }) => reason !== null).map((pair) => [pair.job, pair])).values()];
  const outcomes = Object.fromEntries(
    unique(pairs.flatMap(({ outcome }) => outcome ?? [])).map((one) => [
      one,
      pairs.filter(({ outcome }) => outcome === one).length,
    ]),
  );
  const rows = found.map(({ outcome, note, criterion, result }) => [outcome ?? "", note, criterion, result ?? ""]);
  const retriable = stuck.find(({ state }) => state !== "not-run");
  return {
    lines: [
      `${plural(pairs.length, "pair")}${pairs.length > 0 ? `: ${counted(counts)}` : ""}${found.length + (outcomes.pass ?? 0) > 0 ? `. Outcomes: ${counted(outcomes)}` : ""}.`,
      ...spendLines(report, screen, ` to ${report.profile}`),
      ...withFindings(firstOf(table(rows, screen), screen), found, screen),
      ...unjudgedLines(
        unjudged,
        screen,
        stuck.map((pair) => stuckLine(pair, screen)),
      ),
      ...flawLines(flaws, screen),
      ...(stopped ? ["", `${screen.paint("red", "Stopped:")} ${stopped.message}`] : []),
      ...guardLines(report, screen),
    ],
    next:
      retriable?.job && !stopped
        ? `mend the cause, then: vouch review retry ${shellWord(run ?? "")} ${shellWord(retriable.job)}`
        : report.next,
  };
}

const stuckLine = ({ job, state, reason }: SweptPair, screen: Screen) =>
  `  ${job} (${state}): ${shorten((reason ?? "").replace(/\s+/g, " "), 240, screen)}`;

export const renderAmended =
  (act: string) =>
  ({ launches, next }: Amended): Rendering => ({ lines: [`${act} launch ${launches.join(", ")}.`], next });
