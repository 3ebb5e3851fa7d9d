// Parses a model's review, and rejects one that is malformed.

import { LIMITS } from "../../core/input/limits.ts";
import { clip, quoted, unique } from "../../util/text/text.ts";
import type { Criterion } from "../criteria/criteria.ts";
import { findingsOf, hasFindingsHeading, LEVELS, missingPartOf } from "./review-findings.ts";

export const OUTCOMES = ["pass", "warn", "fail", "report"] as const;

export type Outcome = (typeof OUTCOMES)[number];

export const isOutcome = (value: unknown): value is Outcome => OUTCOMES.some((outcome) => outcome === value);

/** An answer that is not acceptable. Its message completes "it was rejected, since …", and goes back to the model. */
export class Rejection extends Error {}

export interface Review {
  criterion: Criterion;
  outcome: Outcome;
  text: string;
}

/** At any level or in bold, since one that is missed takes the review above it down too. */
const GATE_HEADING = /^(?:# Gate: *|(?:#+ +\**|\*\*)Gate\b[*: ]{1,16}(?=\S+\/))[`*]{0,8}(\S{1,500}?)[`*: ]{0,16} *$/im;

/**
 * Why the model cannot judge, if its first heading is "Problem". A later such heading may belong to a suggested revision.
 * A problem with one gate of several is none of the whole answer.
 */
export function problemIn(answer: string): string | undefined {
  const [own = ""] = answer.split(/^<revised>/m);
  if (sectionsOf(own).length > 1 && /^## Result:/m.test(own)) return undefined;
  const [, problem] = /^#+ Problem\b:?(.*)/is.exec(own.slice(Math.max(0, own.search(/^#+ (?!Gate:)/m)))) ?? [];
  return problem === undefined ? undefined : clip(problem.trim(), LIMITS.lineLength);
}

export const unfenced = (answer: string): string =>
  /^(`{3,})(?:markdown|md|yaml)?\n(.*)\n\1$/s.exec(answer)?.[2] ?? answer;

/** The paths, if the answer is a request for files. */
export function requestIn(answer: string): string[] | undefined {
  const paths = [...answer.matchAll(/^## Read:(.*)/gm)].flatMap(
    ([, path = ""]) => clip(path.trim().replace(/^`|`$/g, ""), LIMITS.pathLength) || [],
  );
  return paths.length > 0 && !/^## Result:/m.test(answer) ? unique(paths) : undefined;
}

function sectionsOf(answer: string): { id: string; text: string }[] {
  const [, ...parts] = answer.split(GATE_HEADING);
  return parts.flatMap((id, index) => (index % 2 === 0 ? { id, text: parts[index + 1] ?? "" } : []));
}

/** The review of one criterion. Where several were asked for, each stands under its gate's heading. */
export function reviewIn(answer: string, criterion: Criterion, note: string, isOneOfSeveral = false): Review {
  const whole = unfenced(answer);
  const sections = sectionsOf(whole);
  const own = sections.filter(({ id }) => id === criterion.id);
  const isAlone = !isOneOfSeveral && own.length === sections.length;
  if (own.length > 1 || (!isAlone && own.length === 0))
    throw new Rejection(`it must have exactly one line "# Gate: ${criterion.id}"`);
  const text = (isAlone ? whole : (own[0]?.text ?? ""))
    .trim()
    .replace(/\n[-*_]{3,}$/, "")
    .trim();
  try {
    return { criterion, outcome: outcomeOf(text, criterion, note), text };
  } catch (error) {
    throw error instanceof Rejection && !isAlone ? new Rejection(`under ${criterion.id}, ${error.message}`) : error;
  }
}

/** The gravest thing that an answer which cannot be used says of a criterion. What is under no heading of its own may be of any. */
export function objectionIn(answer: string, { id }: Criterion): "warn" | "fail" | undefined {
  const own = sectionsOf(answer).filter((section) => section.id === id);
  const text = own.length > 0 ? own.map((section) => section.text).join("\n") : answer;
  const said = [
    ...findingsOf(text).map(({ level }) => level),
    ...[...text.matchAll(/^[#*_ ]*(?:[^\W_]\w* )?(?:result|verdict|outcome)[*_:\s]+(warn|fail)/gim)].map(([, word]) =>
      word?.toLowerCase(),
    ),
  ];
  return (["fail", "warn"] as const).find((level) => said.includes(level));
}

export const isGraver = (outcome: Outcome, than: Outcome): boolean =>
  OUTCOMES.indexOf(outcome) > OUTCOMES.indexOf(than);

const VERDICT_WORD = "(pass|warn|fail|report|info|ok|error|unknown)(ed|ing)?\\b";

/** What could be taken for a second result. A heading "Outcome" is one only with a verdict, since a revision may quote it. */
const LIKE_A_RESULT = [
  new RegExp(`^[#*_ ]*((revised|final|overall) )?(result|verdict|outcome)[*_ ]*(:|$)[*_\\s]*${VERDICT_WORD}`, "im"),
  /^[#*_ ]*(revised |final |overall )?verdict[*_ ]*(:|$)/im,
  /^## Result:/m,
  new RegExp(`^(?! *>).*\\bflagging as\\W+${VERDICT_WORD}`, "im"),
  /^[#*_ ]*(PASS|WARN|FAIL|REPORT)(ED|ING)?[*_. ]*$/m,
];

function outcomeOf(review: string, { kind }: Criterion, note: string): Outcome {
  const allowed = OUTCOMES.filter((outcome) => (outcome === "report") === (kind === "critique"));
  const lineOf = (outcome: Outcome) => `## Result: ${outcome.toUpperCase()}`;
  const end = review.lastIndexOf("\n") + 1;
  const outcome = allowed.find((one) => review.slice(end).trim() === lineOf(one));
  if (!outcome)
    throw new Rejection(`its last line must be exactly ${allowed.map((one) => `"${lineOf(one)}"`).join(" or ")}`);
  const rest = review.slice(0, end);
  const second = LIKE_A_RESULT.map((pattern) => pattern.exec(rest)?.[0]).find(Boolean);
  if (second) throw new Rejection(`${quoted(second.trim())} reads as a second result`);
  if (kind === "critique" ? rest.trim() === "" : !hasFindingsHeading(rest))
    throw new Rejection('it has no heading "## Findings"');

  const findings = findingsOf(rest);
  const invented = findings
    .flatMap(({ quotes }) => quotes)
    .map((quote) => missingPartOf(note, quote))
    .find(Boolean);
  if (invented !== undefined) throw new Rejection(`the note does not hold the quotation ${quoted(invented)}`);
  const serious = findings.filter(({ level }) => level === "warn" || level === "fail");
  const bare = serious.find(({ quotes }) => quotes.length === 0);
  if (bare)
    throw new Rejection(
      `the finding ${quoted(bare.message)} quotes nothing from the note, on a line below it that starts with ">"`,
    );
  if (outcome === "report") return outcome;
  if (outcome !== "pass" && serious.length === 0)
    throw new Rejection(
      `its result is ${outcome.toUpperCase()}, and it has no WARN or FAIL finding, as a line that starts with "- ${outcome.toUpperCase()}:"`,
    );
  const worst = LEVELS.findLast((level) => serious.some((finding) => finding.level === level));
  if (worst && worst !== outcome && outcome !== "fail")
    throw new Rejection(`its result is ${outcome.toUpperCase()}, and it has a ${worst.toUpperCase()} finding`);
  return outcome;
}
