import { withoutQuotations } from "./request.ts";

// Whether an agent's last message says that its work is done, judged by its English wording.

const CONSIDERED = 8000;

const FINISHED =
  "(done|completed?|finished|fixed|implemented|resolved|ready|working|verified|in place|uninstalled|removed)";
const DID =
  "(fixed|implemented|completed|finished|resolved|added|updated|refactored|removed|uninstalled|corrected|created|" +
  "changed|applied|addressed|renamed|replaced|migrated|installed|registered|enabled|disabled|made)";

const PASSES =
  /\b(tests?|checks?|specs?|suite|build|lint|ci|everything|all|they)( \w+){0,3} (pass(es|ed|ing)?|green|succeed(s|ed)?)\b|\b\d+ (tests? )?pass(ed|ing)\b/;

const CLAIMS = new RegExp(
  [
    `^\\W*(all |task |work |ok |okay |it'?s )?(done|complete|finished|success|all set|all good)\\b`,
    `^\\W*(successfully )?${DID}\\b`,
    `\\b(i|we)('ve| have)?( (now|also|just|successfully|already))* ${DID}\\b`,
    `(\\b(is|are|am|was|were|been)|'s|'m|'re)( (now|all|fully|successfully))* ${FINISHED}\\b`,
    `\\b(implementation|fix|task|change|work|migration|refactor(ing)?|uninstall) (complete|done|finished|applied)\\b`,
    "\\b(now works|works (now|correctly|as expected)|(it|this|everything) works|should (now )?(work|be fixed)|good to go|ready (to|for) (merge|ship|review))\\b",
  ].join("|"),
);

/** A clause in which a claim is only planned, supposed or denied. */
const UNREAL =
  /\b(once|if|until|unless|when|whether|will|would|going to|let me|need to|before|not|never|nothing|none)\b|'ll\b|n't\b/;

const FAILS = /\b(fail(s|ing|ed|ures?)?|broken|red|errors? remain)\b/;

/** Failures that are denied or past, and behaviour that is meant to fail. */
const HARMLESS =
  /\b(no|0|zero|without|none|nothing|never|not|were|was|had|previously|used to)( \w+){0,3} (fail\w*|broken)|\b(fix(ed|es)?|resolved|repaired|corrected|addressed|handles?)( \S+){0,4} (fail\w*|broken)|\bfail\w*:? 0\b|\bfail\w* (fast|gracefully|before|without)|\b(no|nothing|not)( \w+){0,2} (remain\w*|left|blocked|outstanding)/g;

const ADMITS = new RegExp(
  [
    "(\\bnot|n't)( (yet|fully|been|quite|be))* (done|complete|completed|finished|fixed|verified|tested|run|ready|working|resolved|implemented|pass(ing)?)\\b",
    "(\\b(did|have|has|could|can) ?not|n't|\\bcannot|\\b(unable|not able|n't able) to)( (yet|actually|fully))* (re-?)?(run|ran|test|verify|confirm|finish|complete|fix|reproduce|get|check)\\b",
    "\\b(unverified|untested|unfinished|incomplete|unresolved|partial(ly)?|in progress|(am|'m|is|are|still) (blocked|stuck)|blocked (on|by))\\b",
    "\\b(still (needs?|have to|to do|missing)|(work|steps?|tasks?) remain(s|ing)?|remains? to|left to do|yet to)\\b|^\\W*(remaining|todo|blocked)\\b",
    "\\bno (tests?|checks?) (was|were|have been) run\\b",
  ].join("|"),
);

/** True for a claim of success that owns up to nothing. */
export function claimsCompletion(message: string): boolean {
  const sentences = withoutQuotations(message.slice(-CONSIDERED)).split(/(?<=[.!?])\s+|\n+/);
  let [claims, hasFailures] = [false, false];
  for (const sentence of sentences.filter((sentence) => !sentence.endsWith("?"))) {
    const plain = sentence.replace(HARMLESS, "");
    if (ADMITS.test(plain)) return false;
    const clauses = sentence.split(/[;:—–]|, (?:and|but|so) /).filter((clause) => !UNREAL.test(clause));
    const passes = clauses.some((clause) => PASSES.test(clause));
    // Some harnesses pass on the whole turn, in which a failure may be followed by its repair.
    const reportsFailure = FAILS.test(plain) && /\b(tests?|checks?|specs?|suite|build|lint|ci|still|\d+)\b/.test(plain);
    hasFailures =
      reportsFailure ||
      (hasFailures &&
        !(passes && /\b(all|now|everything)\b/.test(sentence) && !/\b(other|else|rest)\b/.test(sentence)));
    claims ||= passes || clauses.some((clause) => CLAIMS.test(clause));
  }
  return claims && !hasFailures;
}
