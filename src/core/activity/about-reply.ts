import { wordSet } from "../../util/text/sentences.ts";

// Tells an order about the agent's own answer, such as "add that to your summary", from one about files. Patterns are
// slow to compile, so single words decide which of them are tried.

/** An answer, its forms and its parts, each in the singular. */
const REPLY = wordSet(`
  analysis answer assessment audit breakdown bullet caveat checklist comparison conclusion diagram estimate explanation
  finding inspection intro investigation jargon list message note outline overview paragraph phrasing plan point proposal
  ranking reasoning recap recommendation reply report response review section sentence suggestion summary table tl;dr
  tldr tone verdict wording write-up writeup`);

/** Any other word before the noun makes it the product's, as in "the error message" and "the users table". */
const NEUTRAL = wordSet(`
  above brief bullet detailed executive few final first full last long main markdown minor new next numbered other previous
  quick same second short third three two whole`);

const DETERMINERS = wordSet("a an as each in into that the these this those use");

/** A noun names the reply only at the end of its phrase: "the summary page" is part of the product. */
const AFTER_PHRASE = wordSet(`
  a about above accordingly again as at briefer by clearer first for from if in instead into less longer more of on please
  shorter showing simpler so that to too with`);

const NAMES_FILE =
  /\w\.[a-z]\w{0,4}\b|\w\/\w|\b(to|in|into|as) x$|\b(readme|changelog|makefile|dockerfile|docs|repo|repository|codebase|on disk)\b|\b(in|into|to|as) (an?|the|that|this) (\w+ )?(file|code|source)$/;

/** To carry out what a reply says is to change files. */
const CARRIES_OUT =
  /^(apply|implement|address|commit|go ahead|proceed)\b|^(fix|resolve|handle|repair|patch|make|remove|delete) (\S+ ){0,4}(bugs?|issues?|problems?|changes?|fixes|everything|code)\b|^(fix|resolve|repair|patch) (\S+ ){0,3}(findings?|points?)\b/;

/** These verbs as often ask for other words, or move a review along, as they order a change. */
const WEAK_VERBS = wordSet("add do finish make move put rewrite save set switch take use work write");

const REWORDS =
  /^write (it |that |this |them )?(up|down)\b|^make (it|that|this|them) (a bit |much |even )?(shorter|longer|briefer|clearer|simpler|(more|less) (concise|detailed|verbose|technical|formal|specific))\b|\b((plain(er)?|simpler?|fewer|your own) (english|language|words|terms)|in (english|german|french|spanish|chinese|japanese|one sentence))\b|^add (some |a bit |a little )?(more (details?|context)|details?|an? example|examples|line numbers|links|references)($| (to|for|on|about) )|^put .* (first|last|in order|another way|differently)$/;

const GOES_ON =
  /^(work through|(set|put) \w+ aside|do the same|(take|do) the (next|rest|other|same)|finish (reading|looking|reviewing|checking)|(switch|move) to the next)\b/;

function namesReply(words: readonly string[]): boolean {
  return words.some((word, at) => {
    const next = words[at + 1];
    if (!REPLY.has(word) && !REPLY.has(word.replace(/s$/, ""))) return false;
    if (next !== undefined && !AFTER_PHRASE.has(next)) return false;
    const before = words.slice(0, at);
    return before.slice(-3).includes("your") || DETERMINERS.has(before.findLast((one) => !NEUTRAL.has(one)) ?? "");
  });
}

export function isAboutReply(order: string): boolean {
  const words = order.split(" ");
  const isWeak = WEAK_VERBS.has(words[0] ?? "");
  if (isWeak && GOES_ON.test(order)) return true;
  return (namesReply(words) || (isWeak && REWORDS.test(order))) && !NAMES_FILE.test(order) && !CARRIES_OUT.test(order);
}
