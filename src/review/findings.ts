export const LEVELS = ["info", "warn", "fail"] as const;

export interface Finding {
  /** Null where it names none. */
  level: (typeof LEVELS)[number] | null;
  message: string;
  /** Passages of the note. */
  quotes: string[];
}

/** The items under a review's heading "Findings". Each is a line of text, with its quotations as block quotes below. */
export function findingsOf(review: string): Finding[] {
  const section = review.split(/^#{2,3} +Findings *$/im)[1]?.split(/^## /m)[0] ?? "";
  const findings: Finding[] = [];
  let isQuoting = false;
  for (const line of section.split("\n")) {
    const [, quote] = /^\s*>(.*)/.exec(line) ?? [];
    const [item, level, rest = ""] =
      /^(?:[-*+]|\d+[.)]|#{3,}) +(?:[*_[`]*(info|warn|fail)\b[*_\]`:—– -]*)?(.*)/i.exec(line) ?? [];
    if (item !== undefined || (findings.length === 0 && line.trim() !== ""))
      findings.push({
        level: LEVELS.find((known) => known === level?.toLowerCase()) ?? null,
        message: rest,
        quotes: [],
      });
    const finding = findings.at(-1);
    if (finding && quote !== undefined)
      finding.quotes.push(`${isQuoting ? finding.quotes.pop() : ""} ${quote.trim()}`.trim());
    else if (finding && item === undefined) finding.message = `${finding.message} ${line.trim()}`.trim();
    isQuoting = Boolean(quote?.trim());
  }
  return findings.map((finding) => ({ ...finding, quotes: finding.quotes.filter(Boolean) }));
}

/** Where the text first has the quotation: letter for letter, but however its lines are wrapped and indented. */
export function locateQuote(text: string, quote: string): { start: number; end: number } | undefined {
  const gap = /(?:\s+>(?=\s))*\s+/g;
  const flat = text.replace(gap, " ");
  // A model may put it in quotation marks.
  const forms = [quote, quote.replace(/^["“](.+)["”]$/s, "$1")].map((form) => ` ${form}`.replace(gap, " ").trim());
  const wanted = forms.find((form) => form !== "" && flat.includes(form));
  if (wanted === undefined) return undefined;
  const offsetOf = (at: number) => {
    for (const { 0: space, index } of text.matchAll(gap)) {
      if (index >= at) break;
      at += space.length - 1;
    }
    return at;
  };
  const start = flat.indexOf(wanted);
  return { start: offsetOf(start), end: offsetOf(start + wanted.length) };
}
