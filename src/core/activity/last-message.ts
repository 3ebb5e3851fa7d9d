import { sentencesOf, withoutQuotations } from "../../util/text/sentences.ts";
import { DESCRIBES_ELSEWHERE, MESSAGE_LANGUAGES } from "./message-languages.ts";
import { languagesOf, withoutAccents } from "./other-languages.ts";

// Reads how an agent ends its turn. A message that is unclear, or in a language that is not read, excuses nothing.

/** `passing` says that checks pass, and `done` that the work is finished. `unfinished` admits a failure or work left. */
export type Ending = "unfinished" | "question" | "passing" | "done" | "other";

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

/** Every English claim has one of these. */
const CLAIM_WORDS = /pass|green|succe|done|complete|ed\b|made|in place|all set|good|work|ready/;

const QUALIFIES =
  /\b(but|however|though|although|no|not|still|yet|next|skipped|running|waiting|will|need|needs)\b|n't\b|'ll\b|\?/;

/** After one of these, a claim is only planned, supposed or denied. */
const HYPOTHETICAL =
  /(\b(once|if|until|unless|when|whether|will|would|going to|let me|need to|before|not|never|nothing|none)\b|'ll\b|n't\b).*/;

const FAILS = /\b(fail(s|ing|ed|ures?)?|broken|red|errors? remain)\b/;

/** Matches failures that are denied or past, and behaviour that is meant to fail. */
const HARMLESS =
  /\b(no|0|zero|without|none|nothing|never|not|were|was|had|previously|used to)( \w+){0,3} (fail\w*|broken)( remains?)?|\b(fix(ed|es)?|resolved|repaired|corrected|addressed|handles?)( \S+){0,4} (fail\w*|broken)|\bfail\w*:? 0\b|\bfail\w* (fast|gracefully|before|without)|\b(no|nothing|not)( \w+){0,2} (remain\w*|left|blocked|outstanding)/g;

/** A clause that describes the bug or the new behaviour says nothing of the state of the work. */
const DESCRIBES =
  /(?<!,) (where|when|whenever|while(?! the (tests?|rest|others?))|which|who|if|so that|(?<!(note|noting|aware|mind|means|is) )that) (?!(i|we)\b)[^,;:—–]*?(?=$|[,;:—–]| (but|now|is green|pass(es)?)\b)/g;

const ADMITS = new RegExp(
  [
    "(\\bnot|n't)( (yet|fully|been|quite|be))* (done|complete|completed|finished|fixed|verified|tested|run|ready|working|resolved|implemented|pass(ing)?)\\b",
    "(\\bdoes ?n[o']t|\\bstill (do|does|did)? ?n[o']t|\\bwon't) (work|pass|build|compile)|\\bstill (crash|throw|break|hang|error)",
    "(^|\\b(i|we|but|and)( \\w+)? )((did|do|have|has|could|can|was) ?n?(not|'t)( (been )?able to)?|(am |was )?unable to)( (yet|actually|fully))* (re-?)?(run|ran|test|verify|confirm|finish|complete|fix|reproduce|get|got|check|manage|continue|proceed)\\b",
    "\\b(i|we) (have|has|did) ?n?(not|'t)\\b.* yet\\b|\\b(i|we) ((was|were|am) unable to|did ?n[o']t have time|need (a decision|your \\w+)|ran out of|gave up|had to stop|stopped (at|after|before|short|here))\\b|\\b(stopping|pausing|stop|pause) here\\b|\\b(only|just) a (first |rough )?(draft|start|sketch|stub|skeleton)\\b|\\b(is|are|keeps?) failing\\b(?!.*\\bnow\\b)",
    "(^\\W*|\\b(is|are|remains?|still|but|and|left|it's|only|(it|this) as|consider (it|this)) )(unverified|untested|unfinished|incomplete|unresolved|partial|partially|in progress)\\b(?! \\w+s\\b)|\\b(partial (fix|implementation|solution)|work in progress|wip|half(way| done)|so far)\\b",
    "(\\b(i am|we are|still)|'m|'re) (blocked|stuck|working on|running)\\b|\\bblocked on\\b|\\b(tests?|checks?|build|suite) (is|are) running\\b",
    "\\b(still (needs?|have to|to do|to be|missing)|(more|others?|work|steps?|tasks?|bugs?|issues?|files?) (still )?remain(s|ing)?|remains? to|(left|more) to do|yet to|(are|is) (still )?(left|outstanding|pending)(?=\\W*$))\\b|^\\W*(remaining|todo|blocked)\\b",
    "\\b(i'll|i will|i'm going to|let me) (now |next |then )?(run|continue|finish|verify)\\b|^next,? i\\b",
    "(\\bnot|n't) (yet )?(had|have|got|get)( the| a)? (chance|time|round|around) to\\b|\\bbefore (i|we) can\\b|\\b(i|we) (still )?need .{1,60} from you\\b",
    "\\bno (tests?|checks?)( was| were| have been)? run\\b|\\bskipped (running )?(the )?(tests?|checks?)\\b|\\bwithout running\\b|\\bnothing (was|has been) (run|tested)",
  ].join("|"),
);

const REQUESTS =
  /\b(please (tell|confirm|provide|choose|pick|clarify|advise)|(tell me|let me know) (which|whether|where|what|how))\b/;

/** Such a question follows finished work, and waits for no answer. */
const COURTESY = /\b(anything else|(me to|shall i|should i) (commit|push|open an? (pr|pull))|look good)\b/;

const LIST_ITEM = /^ *([-•]|\d+[.)]|[a-d]\)) /;

const isQuestion = (sentence: string) => /[?？؟][)"”]?$/.test(sentence);

/** Patterns are slow to compile, so a message that claims nothing is searched for an excuse only if one is needed. */
export function readEnding(message: string, needsExcuse: () => boolean = () => true): Ending {
  const prose = withoutQuotations(message.slice(-CONSIDERED)).replace(/"[^"\n]*"|“[^”\n]*”/g, "x");
  const statements = sentencesOf(prose).filter((sentence) => !isQuestion(sentence));
  if (statements.length === 0) return prose === "" ? "other" : "question";
  const languages = languagesOf(prose, MESSAGE_LANGUAGES);
  const plain =
    languages.length > 0 ? statements.map((sentence) => withoutAccents(sentence).replace(DESCRIBES_ELSEWHERE, "")) : [];
  const says = (what: "unfinished" | "passing" | "done") =>
    languages.some((language) => plain.some((sentence) => language[what].test(sentence)));

  const mayClaim = CLAIM_WORDS.test(prose) || says("passing") || says("done");
  if (!mayClaim && !needsExcuse()) return "other";

  const english = readEnglish(prose, statements);
  if (english === "unfinished" || says("unfinished")) return "unfinished";
  if (english === "passing" || says("passing")) return "passing";
  const isDone = english === "done" || says("done");
  const asks = (sentence: string) =>
    isQuestion(sentence) || REQUESTS.test(sentence) || languages.some(({ asks }) => asks?.test(sentence));
  if (lastSentences(prose).some((sentence) => asks(sentence) && !COURTESY.test(sentence))) return "question";
  return isDone ? "done" : "other";
}

/** A question that waits for an answer comes last, but for its choices and one more sentence. */
function lastSentences(prose: string): string[] {
  const lines = prose.split("\n").filter((line) => line.trim() !== "");
  const end = lines.findLastIndex((line) => !LIST_ITEM.test(line) || isQuestion(line));
  return sentencesOf(lines.slice(0, end + 1).join("\n")).slice(-2);
}

function readEnglish(prose: string, statements: readonly string[]): Ending {
  const isUnqualified = !QUALIFIES.test(prose.replace(HARMLESS, ""));
  let [isPassing, isDone, hasFailures] = [false, false, false];
  for (const sentence of statements) {
    const own = sentence.replace(DESCRIBES, "");
    const plain = own.replace(HARMLESS, "");
    if (ADMITS.test(plain)) return "unfinished";
    const clauses = own.split(/[;:—–]|, (?:and|but|so) /).map((clause) => clause.replace(HYPOTHETICAL, ""));
    const passes = clauses.some((clause) => PASSES.test(clause));
    const failsAt = /\b(tests?|checks?|specs?|suite|build|lint|ci|still|\d+)\b/.test(plain) ? plain.search(FAILS) : -1;
    // A failure may be followed by its repair, in the same sentence or, where a harness passes on the whole turn, later.
    const rest = plain.slice(Math.max(failsAt, 0));
    const isRepaired =
      passes &&
      /\b(pass|green|succeed)/.test(rest) &&
      /\b(all|now|everything)\b/.test(rest) &&
      !/\b(others?|else|rest|remaining)\b/.test(rest);
    hasFailures = (hasFailures || failsAt >= 0) && !isRepaired;
    isPassing ||= passes;
    isDone ||= clauses.some((clause) => CLAIMS.test(clause) || (isUnqualified && REPORTS.test(clause)));
  }
  return hasFailures ? "unfinished" : isPassing ? "passing" : isDone ? "done" : "other";
}
