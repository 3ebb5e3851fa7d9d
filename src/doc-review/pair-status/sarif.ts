import { sarifMessage } from "../../util/text/escape.ts";
import { plural } from "../../util/text/text.ts";
import type { Unjudged } from "../criteria/selection.ts";
import type { SkippedFile } from "../documents/file-cache.ts";
import { type Finding, findingsOf, locateQuote } from "../model-answers/review-findings.ts";
import type { PairFreshness } from "../results/freshness.ts";

// SARIF 2.1.0, which code review tools show beside the lines.

const LEVELS = { info: "note", warn: "warning", fail: "error" };

/** The findings of the fresh results. A stale one speaks of another text, so it is only counted. */
export function sarifOf(
  pairs: readonly PairFreshness[],
  unjudged: readonly Unjudged[],
  flaws: readonly SkippedFile[],
): object {
  const fresh = pairs.filter(({ state }) => state === "fresh");
  const rules = new Map(
    fresh.map(({ criterion: { id, description } }) => [id, { id, shortDescription: sarifMessage(description || id) }]),
  );
  const due = pairs.length - fresh.length;
  const remarks = [
    ...(due > 0 ? [`${plural(due, "pair")} without a fresh result.`] : []),
    ...unjudged.map(({ note, criterion, reason }) => `${note}: not judged against ${criterion}, since ${reason}.`),
    ...flaws.map(({ path, message }) => `${path}: ${message}`),
  ];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Vouch", rules: [...rules.values()] } },
        invocations: [
          {
            executionSuccessful: true,
            toolExecutionNotifications: remarks.map((text) => ({ level: "warning", message: sarifMessage(text) })),
          },
        ],
        columnKind: "utf16CodeUnits",
        results: fresh.flatMap(resultsOf),
      },
    ],
  };
}

function resultsOf({ note, criterion, result }: PairFreshness): object[] {
  const outcome = result?.basis.outcome;
  if (outcome !== "warn" && outcome !== "fail") return [];
  const found = findingsOf(result?.review ?? "").filter(({ level }) => level !== null);
  // A result that another program wrote may have its findings in another form.
  const findings: Finding[] =
    found.length > 0 ? found : [{ level: outcome, message: `See ${result?.file}.`, quotes: [] }];
  const positionOf = (offset: number) => {
    const lines = note.text.slice(0, offset).split("\n");
    return [lines.length, (lines.at(-1)?.length ?? 0) + 1];
  };
  return findings.map(({ level, message, quotes: [quote = ""] }) => {
    const place = locateQuote(note.text, quote) ?? locateQuote(note.text, quote.split("\n")[0] ?? "");
    const [[startLine, startColumn], [endLine, endColumn]] = [
      positionOf(place?.start ?? 0),
      positionOf(place?.end ?? 0),
    ];
    const physicalLocation = {
      artifactLocation: { uri: note.path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
      region: place ? { startLine, startColumn, endLine, endColumn } : { startLine },
    };
    return {
      ruleId: criterion.id,
      level: LEVELS[level ?? outcome],
      message: sarifMessage(message || criterion.id),
      locations: [{ physicalLocation }],
    };
  });
}
