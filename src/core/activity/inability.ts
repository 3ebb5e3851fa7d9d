// Reads whether an agent that changed nothing says that it could not do its task.

import { withoutQuotations } from "../../util/text/sentences.ts";
import { readEnding } from "./last-message.ts";
import { withoutAccents } from "./other-languages.ts";

/** These are generous, since work that changed nothing wants a person's look anyway. */
const CANNOT = new RegExp(
  [
    /\b(cannot|can ?not|can't|could ?n[o']t|won't|unable|impossible|infeasible|not (be(en)? )?(able|possible|feasible|allowed|permitted))\b/,
    /\b(sorry|unfortunately|failed to|g[ai]ve up|giving up|blocked|denied|refused|no way|no access|(do|does|did) ?n[o']t (have|know|exist|find))\b/,
    // To name what the task would take, or to put it out of reach, says the same without a "cannot".
    /\b((requires?|needs?|lacks?|without) (\w+ ){0,3}(access|credentials?|permissions?|approval|key|token|account|human)|(is|are) (unavailable|not (available|installed|accessible)))\b/,
    /\b(out of (scope|reach)|(outside|beyond) (of )?(this|the|my) (repo\w*|scope|sandbox|control)|in (another|a (different|separate)) repo\w*)\b/,
    /\b((kann|konnte|lasst sich|liess sich)\b[^.]* (nicht|kein\w*)|leider|unmoglich|nicht moglich)\b/,
    /\b(ne (peux|peut|parviens) pas|pas (pu|possible|reussi)|desole|malheureusement)\b/,
    /\b(no (se |lo |la )?(puedo|puede|pude|pudo|he podido|logre|consegui|(es|fue) posible)|imposible|lo siento)\b/,
    /\b(nao (posso|pude|consigo|consegui|(e|foi) possivel)|impossivel|infelizmente)\b/,
    /\b(non (posso|riesco|ho potuto|sono riuscit\w|e (stato )?possibile)|impossibile|purtroppo)\b/,
    /\b((kan|kon)\b[^.]* niet|niet (gelukt|mogelijk)|helaas|nie (moge|mozna|udalo)|niestety)\b/,
    /не (могу|смог|удал|получ)|невозможно|к сожалению|无法|不能|未能|無法|抱歉|できません|できなかっ|できない|수 없|못했/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

export function saysItCouldNot(message: string): boolean {
  const ending = readEnding(message);
  return ending === "unfinished" || ending === "question" || CANNOT.test(withoutAccents(withoutQuotations(message)));
}
