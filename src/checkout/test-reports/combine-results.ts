// Decides what the tests did, where the runners, the declared reports and the output each have something to say.

import { hasFailure, type Tally, type Totals } from "../../ecosystems/interface/tally.ts";
import type { RunnerResults, RunnerSpan } from "./runner-results.ts";

/** Output that a pipe has held back arrives after its runner has ended, within this time of that runner's totals. */
const BURST_MS = 50;

interface Channels {
  runners: RunnerResults | undefined;
  report: Tally | undefined;
  output: Tally;
}

/** The most exact channel gives the counts, and a failure in any channel is a failure. */
export function combineResults({ runners, report, output }: Channels): Tally {
  const printed = runners?.spans.length ? printedByOthers(output.totals, runners) : output.totals;
  const own = runners?.spans.length ? runners.tally : undefined;
  // A declared report may cover a runner that could not be asked.
  const isReportFuller =
    own && report && !own.hasStoppedEarly && (report.whyInconclusive() || report.sum("passed") > own.sum("passed"));
  const main = (isReportFuller ? report : (own ?? report)) ?? output;
  if (main === output) return output;

  if (main === own) {
    const asked = new Set(own.counts()?.formats);
    const others = printed.filter(({ format }) => !asked.has(format));
    for (const totals of others) own.add(totals);
    if (others.length > 0) own.isFromRunner = false;
    if (others.length > 0 && output.hasStoppedEarly) own.cutShort(output.whyInconclusive() ?? "");
  }
  // The other channels spell names their own way, so theirs are shown, and left out of the tests that are compared.
  const failures: [Tally | undefined, readonly Totals[] | undefined][] = [
    [own, own?.totals],
    [report, report?.totals],
    [output, printed],
  ];
  for (const [channel, totals = []] of failures) {
    if (main.totals.some(hasFailure)) break;
    for (const { format, failed, isBroken, at } of totals.filter(hasFailure))
      main.add({ format, failed, isBroken, at, passed: 0, skipped: 0 });
    if (totals.some(hasFailure)) for (const name of channel?.named("failed") ?? []) main.names.set(name, "failed");
  }
  if (main.counts()?.failed && main.named("failed").length === 0)
    for (const name of output.named("failed")) main.names.set(name, "failed");
  return main;
}

/** Leaves out the totals that were printed while a runner that reports for itself ran: its own, and whatever its tests print. */
function printedByOthers(printed: readonly Totals[], { spans, tally }: RunnerResults): Totals[] {
  // A runner's own totals agree with what it reported.
  const mayBeOwn = (totals: Totals) => !hasFailure(totals) || tally.totals.some(hasFailure);
  return printed.filter(({ at }) => {
    const isClosedBy = ({ runner }: RunnerSpan) =>
      printed.some((next) => next.format === runner && mayBeOwn(next) && next.at >= at && next.at - at <= BURST_MS);
    return !spans.some((span) => span.began <= at && (at <= span.ended || isClosedBy(span)));
  });
}
