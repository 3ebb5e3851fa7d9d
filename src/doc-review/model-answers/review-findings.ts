import { findPassage, type Place } from "../../util/markdown/find-passage.ts";
import { clip } from "../../util/text/text.ts";

export const LEVELS = ["info", "warn", "fail"] as const;

export interface Finding {
  /** Null for what stands before the first finding, or under a heading that names no level. */
  level: (typeof LEVELS)[number] | null;
  message: string;
  /** Passages of the note. One of several lines may be one passage, or one to a line. */
  quotes: string[];
}

// Models word a finding in many ways, and one that is not recognised is not checked. So a line counts wherever it stands.

/** After any marks and numbering: the level in capitals, or in any case before a colon. */
const LABELS = [
  /^(?:[^\p{L}]|Finding|Severity|Level)*(INFO|WARN|FAIL)(?:ING)?(?![\p{L}\d]|-\p{L})[*_`\]):—– .-]*(.*)/u,
  /^(?:[^\p{L}]|Finding|Severity|Level)*(info|warn|fail)(?:ing)?[*_`]*[:\]][*_`: ]*(.*)/iu,
];

const HEADING = /^(?:#+ +(.*)|[*_]{2}([^*_]+)[*_]{2}:? *)$/;

export const hasFindingsHeading = (review: string): boolean => /^(#+ +|[*_]{2})Findings[*_: ]*$/im.test(review);

/** A review's findings, each with the block quotes below it. Its suggested revision is new text, and is passed over. */
export function findingsOf(review: string): Finding[] {
  const findings: Finding[] = [];
  let [isQuoting, isRevision] = [false, false];
  for (const line of review.split("\n")) {
    const heading = HEADING.exec(line)?.slice(1).join("");
    if (heading !== undefined)
      isRevision = /^Suggested Revision/i.test(heading) || (isRevision && !/^(Findings|Summary)/i.test(heading));
    if (isRevision) continue;
    const [, quote] = /^\s*(?:[-*+] +)?>(.*)/.exec(line) ?? [];
    const [, level, words = line] =
      (quote === undefined && LABELS.map((label) => label.exec(line)).find(Boolean)) || [];
    if (level || line.startsWith("#") || findings.length === 0)
      findings.push({ level: LEVELS.find((known) => known === level?.toLowerCase()) ?? null, message: "", quotes: [] });
    const finding = findings.at(-1) as Finding;
    if (quote === undefined) finding.message = `${finding.message} ${words.trim()}`.trim();
    else if (quote.trim()) finding.quotes.push(`${isQuoting ? `${finding.quotes.pop()}\n` : ""}${quote.trim()}`);
    isQuoting = Boolean(quote?.trim());
  }
  return findings.filter(({ level, quotes }) => level !== null || quotes.length > 0);
}

/** The first of a review's most severe findings, to show beside its outcome. */
export function worstFinding(review: string): string | null {
  const findings = findingsOf(review);
  const found = findings.find(({ level }) => level === "fail") ?? findings.find(({ level }) => level === "warn");
  return found ? clip(found.message, 160) : null;
}

/** The part of a quotation that the text does not have, if any. */
export const missingPartOf = (text: string, quote: string): string | undefined =>
  locateQuote(text, quote) ? undefined : quote.split("\n").find((line) => !locateQuote(text, line));

/** Brackets without a target: a shortcut link in a note, or what a model has kept of a link. */
const BARE_LINK = /(?<![[\]])\[([^[\]^][^[\]]{0,500})\](?![([\]])/g;

/** A zero-width space is passed over like markup, and keeps every offset. */
const unbracketed = (text: string) => text.replace(BARE_LINK, "\u200b$1\u200b");

/** Where the text first has a model's quotation, which it may have put in quotation marks. */
export function locateQuote(text: string, quote: string): Place | undefined {
  const find = (within: string, words: string) =>
    findPassage(within, words) ?? findPassage(within, words.replace(/^["“](.+)["”]$/s, "$1"));
  return quote === "" ? undefined : (find(text, quote) ?? find(unbracketed(text), unbracketed(quote)));
}
