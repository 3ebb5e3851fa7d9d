// Tells an order about the agent's own answer, such as "add that to your summary", from one about files.

const REPLY =
  "(summary|explanation|answer|reply|response|message|report|review|analysis|audit|investigation|inspection|assessment|findings?|notes|plan|proposal|recommendations?|suggestions?|conclusions?|overview|write-?up|list|table|outline|wording|reasoning|estimates?|tl;?dr|bullets?( points?)?|points?|paragraphs?|sentences?)";

/** Any other word before the noun makes it the product's, as in "the error message" and "the users table". */
const NEUTRAL =
  "(first|second|third|last|previous|next|final|whole|full|short|brief|quick|long|detailed|minor|main|other|same|above|numbered|markdown|executive|new|few|two|three)";

/** A noun names the reply only at the end of its phrase: "the summary page" is part of the product. */
const PHRASE_END =
  "($| (to|with|for|so|if|in|into|of|on|about|above|as|by|again|too|please|a bit|instead|first|more|less|accordingly)\\b)";

const PATTERNS = {
  namesFile:
    /\w\.[a-z]\w{0,4}\b|\w\/\w|\b(to|in|into) x$|\b(readme|changelog|makefile|dockerfile|docs|repo|repository|codebase|on disk)\b|\b(in|into|to|as) (an?|the|that|this) (\w+ )?(file|code|source)$/,
  /** To carry out what a reply says is to change files. */
  carriesOut:
    /^(apply|implement|address|commit|go ahead|proceed)\b|^(fix|resolve|handle|repair|patch|make|remove|delete) (\S+ ){0,4}(bugs?|issues?|problems?|changes?|fixes|everything|code)\b|^(fix|resolve|repair|patch) (\S+ ){0,3}(findings?|points?)\b/,
  namesReply: new RegExp(
    `\\b(your (\\S+ ){0,2}|(the|that|this|those|these|an?|each|use|as|into) (${NEUTRAL} )*)${REPLY}${PHRASE_END}`,
  ),
  rewords:
    /^write (up|down)\b|^make (it|that|this|them) (a bit |much |even )?(shorter|longer|briefer|clearer|simpler|(more|less) (concise|detailed|verbose|technical|formal|specific))\b|\b(plain(er)? (english|language|words)|simpler (terms|words)|in (english|german|french|spanish|chinese|japanese|one sentence|your own words))\b|^add (some |a bit |a little )?(more (details?|context)|details?|an? example|examples|line numbers)$/,
  /** These verbs as often move a review along as they order a change. */
  goesOn:
    /^(work through|do the same|(take|do) the (next|rest|other|same)|finish (reading|looking|reviewing|checking)|switch to|move to)\b/,
};

export function isAboutReply(order: string): boolean {
  const { namesFile, carriesOut, namesReply, rewords, goesOn } = PATTERNS;
  if (goesOn.test(order)) return true;
  return (namesReply.test(order) || rewords.test(order)) && !namesFile.test(order) && !carriesOut.test(order);
}
