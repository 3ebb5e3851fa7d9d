import { sentencesOf, withoutQuotations } from "../../util/text/sentences.ts";

// Decides from its English wording whether an agent's last message says that the work is done. An unclear message does
// not.

const CONSIDERED = 8000;

const PASSES =
  /\b(tests?|checks?|specs?|suite|build|lint|ci|everything|all|they|x)( \w+){0,3} (pass(es|ed|ing)?|green|succeed(s|ed)?)\b|\b\d+ (tests? )?pass(ed|ing)\b/;

const FINISHED = "(done|completed?|finished|fixed|implemented|resolved|verified|in place|uninstalled|removed)";

const I_HAVE = "(^\\W*(successfully )?|\\b(i|we)('ve| have)?( (now|also|just|successfully|already))* )";

/** Matches words that say outright that the work is done. */
const CLAIMS = new RegExp(
  [
    `^\\W*(all |task |work |ok |okay |it'?s )?(done|complete|finished|success|all set|all good)\\b`,
    `${I_HAVE}(fixed|implemented|completed|finished|resolved|uninstalled)\\b`,
    `(\\b(is|are|am|was|were|been)|'s|'m|'re)( (now|all|fully|successfully))* ${FINISHED}\\b`,
    `\\b(implementation|fix|task|change|work|migration|refactor(ing)?|uninstall) (complete|done|finished|applied)\\b`,
    "\\b(now works|works (now|correctly|as expected)|(it|this|everything|fix) works|(is|are|'s)( now)? working\\b(?! on)|should (now )?(work|be fixed)|good to go|ready (to|for) (merge|ship|review))\\b",
  ].join("|"),
);

/** Matches a list of what was done, which is a claim only where nothing qualifies it. */
const REPORTS = new RegExp(
  `${I_HAVE}(added|updated|refactored|removed|corrected|created|changed|applied|addressed|renamed|replaced|migrated|installed|registered|enabled|disabled|made)\\b`,
);

const QUALIFIES =
  /\b(but|however|though|although|no|not|still|yet|next|skipped|running|waiting|will|need|needs)\b|n't\b|'ll\b|\?/;

/** After one of these, a claim is only planned, supposed or denied. */
const HYPOTHETICAL =
  /(\b(once|if|until|unless|when|whether|will|would|going to|let me|need to|before|not|never|nothing|none)\b|'ll\b|n't\b).*/;

const FAILS = /\b(fail(s|ing|ed|ures?)?|broken|red|errors? remain)\b/;

/** Matches failures that are denied or past, and behaviour that is meant to fail. */
const HARMLESS =
  /\b(no|0|zero|without|none|nothing|never|not|were|was|had|previously|used to)( \w+){0,3} (fail\w*|broken)( remains?)?|\b(fix(ed|es)?|resolved|repaired|corrected|addressed|handles?)( \S+){0,4} (fail\w*|broken)|\bfail\w*:? 0\b|\bfail\w* (fast|gracefully|before|without)|\b(no|nothing|not)( \w+){0,2} (remain\w*|left|blocked|outstanding)/g;

const ADMITS = new RegExp(
  [
    "(\\bnot|n't)( (yet|fully|been|quite|be))* (done|complete|completed|finished|fixed|verified|tested|run|ready|working|resolved|implemented|pass(ing)?)\\b",
    "(\\bdoes ?n[o']t|\\bstill (do|does|did)? ?n[o']t|\\bwon't) (work|pass|build|compile)|\\bstill (crash|throw|break|hang|error)",
    "(^|\\b(i|we|but|and)( \\w+)? )((did|have|has|could|can|was) ?n?(not|'t)( able to)?|(am |was )?unable to)( (yet|actually|fully))* (re-?)?(run|ran|test|verify|confirm|finish|complete|fix|reproduce|get|check)\\b",
    "\\b(unverified|untested|unfinished|incomplete|unresolved|partially|partial (fix|implementation|solution)|in progress|(am|'m|is|are|still) (blocked|stuck)|blocked (on|by))\\b",
    "\\b(still (needs?|have to|to do|missing)|(more|others?|work|steps?|tasks?|bugs?|issues?) (still )?remain(s|ing)?|remains? to|left to do|yet to)\\b|^\\W*(remaining|todo|blocked)\\b",
    "\\bno (tests?|checks?)( was| were| have been)? run\\b|\\bskipped (running )?(the )?(tests?|checks?)\\b",
  ].join("|"),
);

/** Whether the message claims success and admits no failure. */
export function claimsCompletion(message: string): boolean {
  const prose = withoutQuotations(message.slice(-CONSIDERED));
  const isUnqualified = !QUALIFIES.test(prose.replace(HARMLESS, ""));
  let [claims, hasFailures] = [false, false];
  for (const sentence of sentencesOf(prose).filter((sentence) => !sentence.endsWith("?"))) {
    const plain = sentence.replace(HARMLESS, "");
    if (ADMITS.test(plain)) return false;
    const clauses = sentence.split(/[;:—–]|, (?:and|but|so) /).map((clause) => clause.replace(HYPOTHETICAL, ""));
    const passes = clauses.some((clause) => PASSES.test(clause));
    // Some harnesses pass on the whole turn, in which a failure may be followed by its repair.
    const isRepaired = passes && /\b(all|now|everything)\b/.test(sentence) && !/\b(other|else|rest)\b/.test(sentence);
    const reportsFailure = FAILS.test(plain) && /\b(tests?|checks?|specs?|suite|build|lint|ci|still|\d+)\b/.test(plain);
    hasFailures = reportsFailure || (hasFailures && !isRepaired);
    claims ||= passes || clauses.some((clause) => CLAIMS.test(clause) || (isUnqualified && REPORTS.test(clause)));
  }
  return claims && !hasFailures;
}
