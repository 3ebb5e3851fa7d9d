// What a person's prompt asks for, judged by its English wording. Where that is unclear, the session stays as it is.

/** `continue` covers status questions too. `other` is new, and neither a question nor a clear call for changes. */
export type Request = "read-only" | "change" | "question" | "continue" | "other";

/** A long prompt says what it wants at its beginning or its end. */
const CONSIDERED = 4000;

const EDIT = "(edit|chang|modif|touch|alter|writ|fix|implement)";
const ANYTHING = "(anything|a thing|(any|the|my) (of the )?(files?|code|source)|files|code|it)";

/** Ends a clause, so that "don't change anything else" and "don't edit any files in docs/" limit a change instead. */
const CLAUSE_END =
  "( (yet|for now|right now|at all|please|here|now))*( *($|[.,;:!)\\n—–-])| (and|just|only|until|unless|before|while|but)\\b)";

const FORBIDS = new RegExp(
  [
    `\\b(do not|don'?t|never|must not|without) (${EDIT}\\w*(,| or|, or| and) )*${EDIT}\\w*( (to )?${ANYTHING})?${CLAUSE_END}`,
    `\\b(do not|don'?t|without) mak(e|ing) (any )?(code |file )?(changes|edits|modifications)${CLAUSE_END}`,
    `(^|[.,;:(\\n—–-] *|\\b(make|with|and|but|please) )no (code |file )?(changes|edits|editing|modifications)${CLAUSE_END}`,
    `\\b(change|edit|modify|touch) nothing${CLAUSE_END}`,
  ].join("|"),
  "g",
);

const LOOK = "(inspect|inspection|review|audit|investigat(e|ion)|analy[sz](e|is)|look|read|diagnos(e|is))";

const ONLY_LOOKS = new RegExp(
  [
    `(^|[.,;:(\\n—–-] *|\\b(stay|remain|be|work|is|keep (it|this)|in|a) )read[- ]only(${CLAUSE_END}| (mode|task|session|pass|check|${LOOK})\\b)`,
    `(^|[.,;:(\\n—–-] *)(please )?(only ${LOOK}|just (inspect|review|audit|investigate))\\b`,
    `\\b${LOOK}[- ]only${CLAUSE_END}`,
  ].join("|"),
  "g",
);

const ACTION =
  "(fix|implement|add|remove|delete|change|edit|modify|update|upgrade|refactor|rename|rewrite|write|create|build|make|" +
  "apply|install|uninstall|migrate|replace|move|revert|commit|merge|patch|repair|correct|convert|enable|disable|" +
  "set up|clean up|resolve|address|bump)";

/** An action verb where a sentence gives an order. */
const ORDERS = new RegExp(
  "(^|[.,;:!?\\n—–-] *|\\b(please|now|then|and|so|ok|okay|yes|just|let'?s|(can|could|would|will) you|you (can|may|should)|" +
    `(want|need|like) you to|free to) )(${ACTION}\\b(?! (sure|sense|me|us|a (list|plan|summary|report)|(an? |the )?(summary|report|plan)\\b))|do (it|that|them)\\b)`,
);

const CONTINUES =
  /^((yes|yep|yeah|y|ok|okay|sure|good|great|thanks|thank you|please|continue|proceed|go on|go ahead|carry on|keep going|resume|next|again|and|so)[ ,.!?]*)+$|^(please )?(continue|keep going|carry on|go on)\b/;

const ASKS_STATUS =
  /^(so |and |ok,? )?(status|progress|any (progress|updates?|news)|(what'?s|what is) (the |your )?(current )?(status|progress|left|next)|(is|are) (it|you|we|that|this|they|everything) (all )?(done|finished|ready|complete|working|fixed)|done yet|how('s| is) it going|where (are we|do we stand)|how far|did (it|you|that|the tests?) )/;

const ASKS =
  /^(please |(can|could|would) you )?(what|why|how|where|when|which|who|is|are|does|do|did|should|explain|describe|summari[sz]e|show|list|tell|find|review|inspect|audit|investigate|analy[sz]e|check|look|compare|read)\b/;

export function readRequest(prompt: string): Request {
  const text = ownWords(prompt);
  // The two large patterns take milliseconds to compile, which most prompts are spared.
  const allowed = /\b(no|not|don'?t|never|without|nothing)\b/.test(text) ? text.replace(FORBIDS, ". ") : text;
  const rest = /only|just/.test(allowed) ? allowed.replace(ONLY_LOOKS, ". ") : allowed;
  const orders = ORDERS.test(rest);
  // "Make the field read-only" and "review only, then fix it" call for changes. A ban on all edits outranks an order.
  if (allowed !== text || (rest !== text && !orders)) return "read-only";
  if (orders && !/^(what|why|how|where|when|which|who)\b[^.!?\n]*\??$/.test(rest)) return "change";
  if (text === "" || CONTINUES.test(text) || ASKS_STATUS.test(text)) return "continue";
  return ASKS.test(text) || text.endsWith("?") ? "question" : "other";
}

function ownWords(prompt: string): string {
  const ends = prompt.length > 2 * CONSIDERED ? `${prompt.slice(0, CONSIDERED)}\n${prompt.slice(-CONSIDERED)}` : prompt;
  return withoutQuotations(ends).replace(/"[^"\n]*"|“[^”\n]*”/g, "x");
}

/** Prose in lower case, without the code and the block quotes in it, which are not its writer's own words. */
export function withoutQuotations(text: string): string {
  return text
    .replace(/```[\s\S]*?```|^ *>.*$/gm, "")
    .replace(/`[^`\n]*`/g, "x")
    .replace(/[*_#]+/g, "")
    .replaceAll("’", "'")
    .replace(/[^\S\n]+/g, " ")
    .toLowerCase()
    .trim();
}
