import { sentencesOf, withoutQuotations, wordSet } from "../../util/text/sentences.ts";
import { isAboutReply } from "./about-reply.ts";

// What a person's prompt asks for, judged by its English wording, clause by clause.

/**
 * `continue` covers status questions too, and `question` whatever asks only for an answer. `other` is new, and neither a
 * question nor a clear call to change files.
 */
export type Request = "read-only" | "change" | "question" | "continue" | "other";

/** A long prompt says what it wants at its beginning or its end. */
const CONSIDERED = 4000;

/** What may come before the verb of an order. */
const LEAD =
  /^((please|now|then|and|but|so|also|ok|okay|yes|first|next|just|kindly|let'?s|go ahead and|feel free to|try to|you (can|may|should)|(can|could|would|will) you|i('d| would)? (want|need|like) you to) )+/;

const ACTIONS = wordSet(`
  add address adjust apply build bump change clean commit convert correct create delete disable drop edit enable extract
  finish fix handle implement improve inline insert install make merge migrate modify move optimise optimize patch port
  put refactor remove rename repair replace resolve restore revert rewrite save set simplify split swap switch take tidy turn undo
  uninstall update upgrade use work write`);

/** After a verb of change, these words show that it is used as a noun, or that the prompt asks only for an answer. */
const NO_CHANGE =
  /^(\w+ (of|is|are|was|were|has|fail\w*|looks|seems|sure|sense|me|us|no|nothing|note|your time)\b|move on|turn (to|your)|work out|take (a|another) (\w+ )?look|use (the )?(grep|git|search))/;

const GOES_AHEAD =
  /^(do (it|that|them|this|so|both|the|t-\d)|(go ahead|proceed|go|continue) with (?!(the|your) (review|analysis|audit|investigation))|get rid of|get .+ (done|working|to pass)|(edits?|changes?|editing) (is|are) (now )?(allowed|fine|ok|okay))|^(edit|change|modify) now/;

/** A wish names its verb last, as in "I'd like the regex moved". */
const WISH =
  /^(i|we)('d| would)? (want|need|like) (?!to |you |an? )(?<what>.+?) (to be )?(?<verb>\w+ed|rewritten|split)\b(?<rest>.*)/;

/** Gives a wish as the order that it stands for. */
function asOrder(clause: string): string {
  const { what = "", verb = "", rest = "" } = (/^(i|we)\b/.test(clause) && WISH.exec(clause)?.groups) || {};
  const stems = [
    verb,
    verb.slice(0, -1),
    verb.slice(0, -2),
    verb.slice(0, -3),
    verb.replace(/ied$/, "y").replace(/tten$/, "te"),
  ];
  const action = stems.find((stem) => ACTIONS.has(stem));
  const isDescribed = /\b(no|not|nothing|you|i|we|of|\w+ that|which|what|who|is|are|was|were)\b/.test(what);
  const isPast = /^ (by|since|in (the last|this|that) |last|yesterday|today|recently)/.test(rest);
  return action && !isDescribed && !isPast ? `${action} ${what}${rest}` : clause;
}

const NEGATION = /^(you )?(do not|don'?t|never|(must|should|may) ?(not|n't))( ever)? (?<what>.*)/;

const EDITING =
  "(?:(?:create|edit|change|modify|touch|alter|write|fix|implement|delete|rename|move|add|remove)(?:,? or|,? and|,)? ?)+";

/**
 * A ban must end in these words, so that "don't change anything else" and "don't edit any files in docs/" only limit a
 * change.
 */
const EVERYWHERE =
  "( (to|in) (this|the|my|our) (repo|repository|project|code|codebase|source|files))?( (yet|for now|right now|at all|please|here|now))*($|,| (and|just|only|until|unless|before|while|but)\\b)";

const ALL = "(anything|a thing|nothing|any (of the )?(files?|code|changes|edits|modifications))";
const SOME = "((the|my) (files?|code|source)|files|code|things|it|(code |file )?(changes|edits|editing|modifications))";

/** These patterns are built on use, since they are slow to compile and most prompts forbid nothing. */
const bans = () => ({
  /** A total ban outranks an order in the same prompt. */
  total: new RegExp(`^((${EDITING}(to )?|make )${ALL})${EVERYWHERE}`),
  /** Beside an order, a partial ban says only what to leave alone. */
  partial: new RegExp(`^(${EDITING}(to )?(${SOME})?|make ${SOME})${EVERYWHERE}`),
  aside: new RegExp(
    `\\bwithout (editing|changing|modifying|touching|making) (${ALL}|${SOME})${EVERYWHERE}|^(make |with )?no ${SOME}${EVERYWHERE}|^(change|edit|modify|touch) nothing${EVERYWHERE}`,
  ),
});

const ONLY_LOOKS =
  /^((stay|remain|be|work|this is|keep (it|this)) (in |an? )?)?read[- ]only( (mode|task|session|pass|check|review|audit|inspection|investigation|analysis)\b|( for now| please)?$)|^(only|just) (inspect|review|audit|investigate)\b|^only (look|read|analy[sz]e)\b|^(inspect(ion)?|review|audit|analysis|look)[- ]only\b/;

const CONTINUES =
  /^((yes|yep|yeah|y|ok|okay|sure|good|great|thanks|thank you|please|continue|proceed|go on|go ahead|carry on|keep going|resume|next|again|and|so)[ ,.!?]*)+$|^(please )?(continue|keep going|carry on|go on)\b/;

const ASKS_STATUS =
  /^(so |and |ok,? )?(status|progress|any (progress|updates?|news)|(what'?s|what is) (the |your )?(current )?(status|progress|left|next)|(is|are) (it|you|we|that|this|they|everything) (all )?(done|finished|ready|complete|working|fixed)|done yet|how('s| is) it going|where (are we|do we stand)|how far|did (it|you|that|the tests?) )/;

const INQUIRIES = wordSet(`
  what why how where when which who is are does do did should explain describe summarise summarize show list tell find
  review inspect audit investigate analyse analyze check look compare read`);

const firstWord = (clause: string) => /^[a-z]*/.exec(clause)?.[0] ?? "";

/** Compiling a pattern slows a hook, so no pattern is tried where the first word settles the matter. */
function withoutLead(whole: string): string {
  const clause = whole.trim();
  return ACTIONS.has(firstWord(clause)) ? clause : clause.replace(LEAD, "");
}

const NEGATIVES = ["not", "n't", "dont", "never"];

function isOrder(clause: string): boolean {
  return ACTIONS.has(firstWord(clause)) ? clause.includes(" ") && !NO_CHANGE.test(clause) : GOES_AHEAD.test(clause);
}

type Sign = "ban" | "look" | "order" | "reword";

/** A negation covers a whole list of verbs, so a stretch does not end at a comma. */
const STRETCH_END =
  /[;:()—–]| - |,? (?=but )|, (?=just |only |(?:please )?(?:do not|don'?t) )| (?=and (?:do not|don'?t) )/;

function signsIn(sentence: string): Sign[] {
  const isQuestion = sentence.endsWith("?") && !/(^|, |\bplease )(can|could|would|will) you /.test(sentence);
  return sentence
    .replace(/[.!?]+$/, "")
    .split(STRETCH_END)
    .flatMap((stretch) => {
      const mayForbid = NEGATIVES.some((word) => stretch.includes(word));
      const forbidden = mayForbid ? NEGATION.exec(withoutLead(stretch))?.groups?.what : undefined;
      if (forbidden === undefined)
        return stretch.split(/, | (?=and |then )/).flatMap((clause) => signsOfClause(clause.trim(), isQuestion));
      const { total, partial } = bans();
      return total.test(forbidden) ? "ban" : partial.test(forbidden) ? "look" : [];
    });
}

function signsOfClause(whole: string, isQuestion: boolean): Sign[] {
  const clause = asOrder(withoutLead(whole));
  const isAside = /\b(without|no|nothing)\b/.test(clause) && bans().aside.test(clause);
  const looks = isAside || (/only|just/.test(whole) && ONLY_LOOKS.test(whole.replace(/^(please|and|but) /, "")));
  const signs: Sign[] = looks ? ["look"] : [];
  return !isQuestion && isOrder(clause) ? [...signs, isAboutReply(clause) ? "reword" : "order"] : signs;
}

export function readRequest(prompt: string): Request {
  const text = ownWords(prompt);
  const signs = sentencesOf(text).flatMap(signsIn);
  if (signs.includes("ban")) return "read-only";
  if (signs.includes("order")) return "change";
  if (signs.includes("look")) return "read-only";
  if (text === "" || CONTINUES.test(text) || ASKS_STATUS.test(text)) return "continue";
  if (signs.includes("reword") || INQUIRIES.has(firstWord(withoutLead(text)))) return "question";
  return /[?？؟]$/.test(text) ? "question" : "other";
}

export function ownWords(prompt: string): string {
  const ends = prompt.length > 2 * CONSIDERED ? `${prompt.slice(0, CONSIDERED)}\n${prompt.slice(-CONSIDERED)}` : prompt;
  return withoutQuotations(ends).replace(/"[^"\n]*"|“[^”\n]*”/g, "x");
}
