import { sentencesOf } from "../../util/text/sentences.ts";
import { languagesOf, withoutAccents } from "./other-languages.ts";
import { ownWords, type Request, readRequest } from "./prompt-intent.ts";
import { PROMPT_LANGUAGES } from "./prompt-languages.ts";

/** Reads a prompt in other languages too. Only in an inspection does an order that is not understood hold the agent up. */
export function readRequestInInspection(prompt: string): Request {
  const request = readRequest(prompt);
  return (request === "other" || request === "question") && ordersInOtherLanguage(ownWords(prompt))
    ? "change"
    : request;
}

/** A negation anywhere may be a ban, so it leaves an inspection as it is. */
function ordersInOtherLanguage(text: string): boolean {
  const languages = languagesOf(text, PROMPT_LANGUAGES);
  const plain = withoutAccents(text).replace(/[¿¡]/g, "");
  const sentences = sentencesOf(plain);
  const ordering = languages.filter(({ orders }) => sentences.some((sentence) => orders.test(sentence)));
  return ordering.length > 0 && !ordering.some(({ negation, reply }) => negation.test(plain) || reply.test(plain));
}
